package advise

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/differ"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/prove"
	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// remedy is a value to try for a variable.
type remedy struct {
	variable string
	value    *term.Term
	secret   bool
}

// group is one argument that differs in the instances of one block.
type group struct {
	symptom
	members []member
	secret  bool
}

type member struct {
	instance *graph.Instance
	part     differ.Part
}

func groupDifferences(outcome *prove.Outcome, adopted map[addr.Module]addr.Module) []*group {
	var groups []*group
	bySymptom := map[symptom]*group{}
	for _, kept := range outcome.Kept {
		if _, ok := adopted[kept.New.Module.Source.Path]; !ok || kept.Change == nil {
			continue
		}
		for _, part := range kept.Change.Parts {
			if !part.Certain && part.Old == nil && kept.Change.Parts[0].Certain {
				continue // most likely the provider's own default, and not the first thing to mend
			}
			s := symptom{kept.New.Addr.Static(), part.Path.String()}
			if bySymptom[s] == nil {
				bySymptom[s] = &group{symptom: s}
				groups = append(groups, bySymptom[s])
			}
			g := bySymptom[s]
			g.members, g.secret = append(g.members, member{kept.New, part.Part}), g.secret || outcome.Describe(kept.New, part.Part).Old == ""
		}
	}
	return groups
}

// remedies offers the old value to each input behind the argument, in the shape that its type suggests.
func (g *group) remedies(module *graph.Module) []remedy {
	slices.SortStableFunc(g.members, func(a, b member) int { return a.instance.Addr.Compare(b.instance.Addr) })
	first := g.members[0]
	olds := make([]*term.Term, len(g.members))
	for i, m := range g.members {
		olds[i] = cmp.Or(m.part.Old, term.Null)
		if !olds[i].Known() {
			return nil
		}
	}
	var remedies []remedy
	for _, name := range inputsBehind(first.instance, first.instance.Locate(first.part.Path).Exprs, module) {
		variable := module.Source.Config.Variables[name]
		remedies = append(remedies, remedy{name, restoring(variable.Type, module.Variable(name), first.part.Path, olds), g.secret || variable.Sensitive})
	}
	return remedies
}

// restoring returns the value of a variable that would give the instances their old values at a path.
func restoring(ty cty.Type, current *term.Term, path differ.Path, olds []*term.Term) *term.Term {
	switch old := olds[0]; {
	case ty.IsListType() && old.Members() == nil:
		return term.Tuple(olds...)
	case ty.IsMapType() && len(path) > 1, ty.IsObjectType(), current.IsMapping() && ty == cty.DynamicPseudoType:
		return with(current, path.Name(), old)
	case ty == cty.Bool && old.Op() != term.OpBool && old.Op() != term.OpNull && current.Op() == term.OpBool:
		return term.Not(current)
	default:
		return old
	}
}

func with(mapping *term.Term, key string, value *term.Term) *term.Term {
	fields := map[string]*term.Term{}
	if mapping.IsMapping() {
		fields = mapping.Fields()
	}
	fields[key] = value
	return term.Object(fields)
}

// switches offers the opposite of each bool behind an instance's count.
func switches(created *graph.Instance, module *graph.Module) []remedy {
	var remedies []remedy
	for _, name := range inputsBehind(created, created.Repetition(), module) {
		if current := module.Variable(name); current.Op() == term.OpBool {
			remedies = append(remedies, remedy{variable: name, value: term.Not(current)})
		}
	}
	return remedies
}

// inputsBehind lists the variables of an enclosing module that expressions of
// an instance read. The longest names come first, as those tend to reach least.
func inputsBehind(instance *graph.Instance, exprs []hclsyntax.Expression, module *graph.Module) []string {
	var names []string
	for _, link := range instance.Trace(exprs) {
		if link.Module == module && link.Name.Kind == refs.Variable {
			names = append(names, link.Name.Name)
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return len(b) - len(a) })
	return names
}
