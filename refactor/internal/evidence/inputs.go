package evidence

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/term"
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
	hasher := term.NewLooseHasher((*term.Term).Digest)
	for name, input := range inputs {
		if value, declared := p.Variables[name]; declared && hasher.Digest(Term(value)) != hasher.Digest(input) {
			return false
		}
	}
	return true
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
