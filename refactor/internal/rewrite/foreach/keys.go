package foreach

import (
	"maps"
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// keys are the new keys of the block, in the order of its old indexes.
type keys struct {
	// in holds them for each instance of the module, by the name of its deployment.
	in map[string]map[addr.Module][]addr.Key
	// ofStrings says that every element of the list is a string.
	ofStrings bool
}

// reason is why a key will not do, as the end of a sentence about the keys.
type reason string

const (
	unknown   reason = "are not known"
	notText   reason = "would not be strings"
	repeated  reason = "would not be distinct"
	sensitive reason = "would be sensitive"
)

type obstacle struct {
	deployment string
	library    bool
	reason     reason
}

func (o *obstacle) help() string {
	switch {
	case o.reason == sensitive:
		return "The engine takes no sensitive value for for_each. Count a list that is not secret."
	case o.reason != unknown:
		return "Say what tells the elements apart, as in --key each.value.name."
	case o.library:
		return "Callers outside this tree would each need moved blocks of their own. If this folder is a root, give its values with --var or --var-file."
	}
	return "Give the list with --var or --var-file, or choose a --key that is known before apply."
}

// evaluateKeys works out the keys wherever the module is deployed.
func (c *conversion) evaluateKeys() (keys, *obstacle) {
	found := keys{in: map[string]map[addr.Module][]addr.Key{}, ofStrings: true}
	for _, s := range c.Set.Scenarios {
		if s.Before == nil {
			continue
		}
		found.in[s.Name] = map[addr.Module][]addr.Key{}
		for _, address := range slices.SortedFunc(maps.Keys(s.Before.Modules), addr.Module.Compare) {
			module := s.Before.Modules[address]
			if !c.Is(module.Source) {
				continue
			}
			list, why := c.keysIn(module)
			if why != "" && s.Decides() {
				return found, &obstacle{describe(s), s.Library, why}
			}
			found.in[s.Name][address] = list
			if len(list) > 0 {
				found.ofStrings = found.ofStrings && holdsStrings(evaluate(module, c.list.text))
			}
		}
	}
	return found, nil
}

func describe(s *scenario.Scenario) string {
	switch {
	case s.Library:
		return "the module taken for any inputs"
	case s.Name == ".":
		return "this root"
	}
	return s.Name
}

func (c *conversion) keysIn(module *graph.Module) ([]addr.Key, reason) {
	if count, known := module.Evaluate(c.count.Expr).Value.Int(); known && count == 0 {
		return nil, ""
	}
	l := c.loop(nil)
	l.over.condition = "" // the keys are the same whether or not it holds
	values := evaluate(module, "["+l.head(true)+" : "+l.key()+"]")
	switch {
	case values.Has(term.Failed):
		return nil, notText
	case values.Has(term.Sensitive):
		return nil, sensitive
	case values.Members() == nil:
		return nil, unknown
	}
	var list []addr.Key
	seen := map[addr.Key]bool{}
	for _, value := range values.Members().Args() {
		key := addr.StringKey(value.Text())
		switch {
		case value.Members() != nil, value.Op() == term.OpNull, value.Op() == term.OpRef:
			return nil, notText
		case !value.IsPrimitive():
			return nil, unknown
		case seen[key]:
			return nil, repeated
		}
		list, seen[key] = append(list, key), true
	}
	return list, ""
}

func evaluate(module *graph.Module, text string) *term.Term {
	expr, diags := config.ParseExpression([]byte(text), "")
	if diags.HasErrors() {
		return term.Null
	}
	return module.Evaluate(expr).Value
}

func holdsStrings(list *term.Term) bool {
	members := list.Members()
	return members != nil && !slices.ContainsFunc(members.Args(), func(element *term.Term) bool { return element.Op() != term.OpString })
}

// at returns the key at a position, if every deployment that has that position agrees on it.
func (k keys) at(position int) (key addr.Key, agreed bool) {
	for _, modules := range k.in {
		for _, list := range modules {
			switch {
			case position >= len(list):
			case agreed && list[position] != key:
				return key, false
			default:
				key, agreed = list[position], true
			}
		}
	}
	return key, agreed
}
