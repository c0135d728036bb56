package handover

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// selector returns an expression that has another value in each environment of
// the folder, and those values; or "" if an import cannot use one.
func (f *folder) selector() (expression string, keys map[*root]string) {
	if !f.supports(engine.ImportForEach) {
		return "", nil
	}
	if keys := f.distinct(func(r *root) string { return r.After.Root.Workspace }); keys != nil {
		return "terraform.workspace", keys
	}
	top := f.roots[0].After.Top
	envFirst := func(a, b string) int {
		return cmp.Or(cmp.Compare(strings.Count(b, "env"), strings.Count(a, "env")), cmp.Compare(a, b))
	}
	for _, name := range slices.SortedFunc(maps.Keys(top.Source.Config.Variables), envFirst) {
		switch keys := f.distinct(func(r *root) string { return r.writable(name) }); {
		case keys == nil:
		case top.Variable(name).Op() == term.OpString:
			return "var." + name, keys
		default:
			return "tostring(var." + name + ")", keys
		}
	}
	return "", nil
}

// distinct returns the key of each environment, or nil if one has none or shares it.
func (f *folder) distinct(keyOf func(*root) string) map[*root]string {
	keys, seen := map[*root]string{}, map[string]bool{}
	for _, r := range f.roots {
		key := keyOf(r)
		if key == "" || seen[key] {
			return nil
		}
		keys[r], seen[key] = key, true
	}
	return keys
}

// writable returns the value of a variable, or "" if that is unknown, sensitive or private.
func (r *root) writable(variable string) string {
	if value := r.After.Top.Variable(variable); value.IsPrimitive() && !r.After.Private {
		return value.Text()
	}
	return ""
}
