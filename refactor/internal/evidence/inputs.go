package evidence

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/report"
)

// Inputs returns the values that var files, flags and settings give to a root.
func Inputs(root graph.Root) map[string]cty.Value {
	values := map[string]cty.Value{}
	for name, input := range root.Inputs {
		if input.Known() {
			values[name], _ = input.Value().UnmarkDeep()
		}
	}
	return values
}

// HasInputs reports whether the plan was made with these values, types aside.
func (p *Plan) HasInputs(inputs map[string]*term.Term) bool {
	for name, input := range inputs {
		if _, declared := p.Variables[name]; declared && !p.hasInput(name, input) {
			return false
		}
	}
	return true
}

func (p *Plan) hasInput(name string, input *term.Term) bool {
	hasher := term.NewLooseHasher((*term.Term).Digest)
	return hasher.Digest(Term(p.Variables[name])) == hasher.Digest(input)
}

// Outdated returns the finding that the plan was made with what the old tree's
// var files give, where the change edits them; or nil. Either graph may be nil.
func (p *Plan) Outdated(before, after *graph.Graph) *report.Finding {
	if before == nil || after == nil {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(p.Variables)) {
		was, is := before.Root.Inputs[name], after.Root.Inputs[name]
		if was != nil && is != nil && p.hasInput(name, was) && contradict(was, is) {
			return &report.Finding{
				Rule: report.PlanMismatch, Address: "var." + name, Help: "Plan this tree again, and all of it.",
				Message: "had its old value when the plan was made, so the plan is of another tree",
			}
		}
	}
	return nil
}

// DestroysBeyond returns an object that the plan deletes, and an earlier plan of the same state does not.
func (p *Plan) DestroysBeyond(earlier *Plan) (address addr.Instance, found bool) {
	kept := map[addr.Instance]bool{}
	for _, c := range earlier.Changes {
		if c.InState() && c.Action != Delete && c.Action != Replace {
			kept[c.Was] = true
		}
	}
	for _, c := range p.Changes {
		if c.Action == Delete && kept[c.Was] {
			return c.Was, true
		}
	}
	return address, false
}
