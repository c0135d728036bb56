package planmatch

import (
	"cmp"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/evidence"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// The fields of an ARN.
const (
	regionField  = 3
	accountField = 4
)

// arnField returns "" where there is no such field.
func arnField(arn string, field int) string {
	if fields := strings.Split(arn, ":"); fields[0] == "arn" && field < len(fields) {
		return fields[field]
	}
	return ""
}

// inOtherPlace reports whether an old object lives where the new one's provider
// configuration would not find it. A plan does not say which configuration an
// old object belongs to, so the old tree or the object's ARN must.
func (m *matching) inOtherPlace(old, current *evidence.Change) bool {
	if before, after := instanceAt(m.Before, old.Was), instanceAt(m.After, current.Addr); before != nil && after != nil {
		return before.Provider.Ref.Alias != after.Provider.Ref.Alias && !term.Same(before.Provider.Settings, after.Provider.Settings)
	}
	differ := func(was, is string) bool { return was != "" && is != "" && was != is }
	arn, _ := old.Old.Attributes["arn"].(string)
	region, _ := evidence.Member(current.After, "region").(string)
	return differ(arnField(arn, regionField), cmp.Or(region, m.setting(current.Addr, "region"))) ||
		differ(arnField(arn, accountField), arnField(m.setting(current.Addr, "assume_role", "role_arn"), accountField))
}

// setting returns a text of a new object's provider configuration, or "" if that
// is not known. Of several nested blocks on the path, the last one counts.
func (m *matching) setting(address addr.Instance, path ...string) string {
	if instance := instanceAt(m.Tree, address); instance != nil {
		if text := settingIn(instance.Provider.Settings, path); text != "" {
			return text
		}
	}
	if listed := m.Plan.ProviderOf(address); listed != nil {
		return listedSetting(listed.Expressions, path)
	}
	return ""
}

func settingIn(value *term.Term, path []string) string {
	switch {
	case value == nil:
		return ""
	case value.IsSequence() && len(value.Args()) > 0:
		return settingIn(value.Args()[len(value.Args())-1], path)
	case value.IsMapping() && len(path) > 0:
		return settingIn(value.Get(path[0]), path[1:])
	case value.Op() == term.OpString:
		return value.Text()
	}
	return ""
}

func listedSetting(arguments map[string]*tfjson.Expression, path []string) string {
	switch expression := arguments[path[0]]; {
	case expression == nil:
		return ""
	case len(path) > 1 && len(expression.NestedBlocks) > 0:
		return listedSetting(expression.NestedBlocks[len(expression.NestedBlocks)-1], path[1:])
	default:
		text, _ := expression.ConstantValue.(string)
		return text
	}
}
