package planmatch

import (
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/evidence"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// gather notes that a vague part of the current argument comes from an object.
func (v *viewer) gather(t target, c *evidence.Change) {
	if v.loose == nil {
		v.loose = map[target][]*evidence.Change{}
	}
	if !slices.Contains(v.loose[t], c) {
		v.loose[t] = append(v.loose[t], c)
	}
}

// note gathers the sources of a new object's vague part.
func (v *viewer) note(part vague) {
	if len(part) == 0 {
		v.gather(anyTarget, nil)
	}
	for _, s := range part {
		if s.address.Known() {
			v.gather(targetOf(s), v.Plan.At(s.address))
		} else {
			v.gather(targetOf(s), v.references.instances[s.address.Static()][0])
		}
	}
}

// noteHolders gathers the objects that an old text came from, and reports whether there are any.
func (v *viewer) noteHolders(pieces []piece) (found bool) {
	for _, p := range pieces {
		// The value of an object that stays would be known in the plan.
		stays := slices.ContainsFunc(p.holders, func(by holder) bool { return by.change.Action == evidence.NoOp })
		if !stays && (len(p.holders) == 1 || len(p.holders) > 1 && p.target == anyTarget) {
			v.gather(p.target, p.holders[0].change)
			found = true
		}
	}
	return found
}

// origins stands for the objects of one target that an argument comes from.
func (v *viewer) origins(t target, objects []*evidence.Change) *term.Term {
	if t == anyTarget {
		return term.True
	}
	if len(objects) == 1 && !t.block {
		return v.ref(objects[0])
	}
	var names, refs []*term.Term
	for _, c := range objects {
		current := v.paired(c)
		if v.isNew && t.block {
			current = c
		}
		refs = append(refs, v.ref(c))
		if current != nil {
			names = append(names, term.String(nameOf(current.Addr, t.block)))
		}
	}
	if len(names) < len(refs) {
		slices.SortFunc(refs, func(a, b *term.Term) int { return a.Target().Addr.Compare(b.Target().Addr) })
		return v.unordered(refs)
	}
	return term.StringSet(names)
}

func nameOf(address addr.Instance, block bool) string {
	if block {
		address = address.Static()
	}
	return address.String()
}
