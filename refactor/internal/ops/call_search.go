package ops

import (
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/term"
)

// search applies contains or index to a string and a known collection, in
// constant time after the first call. It returns nil for other arguments.
func (m *Machine) search(name string, collection, wanted *term.Term) *term.Term {
	if wanted.Op() != term.OpString || !collection.IsSequence() || !collection.Known() || collection.Has(term.Sensitive) ||
		len(collection.Args()) <= large || name == "index" && collection.Op() == term.OpSet {
		return nil
	}
	position, found := m.positionsIn(collection, collection.Args)[wanted.Digest()]
	switch {
	case name == "contains":
		return term.Bool(found)
	case found:
		return term.Int(position)
	}
	return m.Fail("the function index finds no such element")
}

// positionsIn returns where each of the terms that list gives for a collection first stands.
func (m *Machine) positionsIn(collection *term.Term, list func() []*term.Term) map[term.Digest]int {
	positions := m.positions[collection.Digest()]
	if positions == nil {
		m.Step(len(collection.Args()))
		positions = map[term.Digest]int{}
		for i, member := range slices.Backward(list()) {
			positions[member.Digest()] = i
		}
		m.positions[collection.Digest()] = positions
	}
	return positions
}

// distinct takes linear time where cty compares all pairs, or returns nil.
func (m *Machine) distinct(value *term.Term) *term.Term {
	if !value.Known() || !value.IsSequence() || value.Has(term.Sensitive) {
		return nil
	}
	list := m.ConvertTo(value, conversions["tolist"])
	if list.Op() != term.OpList {
		return nil
	}
	m.Step(list.Size())
	if !comparesByDigest(list) {
		m.stepPairs(len(list.Args()))
		return nil
	}
	seen := make(map[term.Digest]bool, len(list.Args()))
	return term.List(list.Type().ElementType(), slices.DeleteFunc(slices.Clone(list.Args()), func(member *term.Term) bool {
		repeated := seen[member.Digest()]
		seen[member.Digest()] = true
		return repeated
	}))
}

// comparesByDigest reports whether a constant equals no other of its type.
func comparesByDigest(t *term.Term) bool {
	return (t.Op() != term.OpNumber || t.Text() != "-0") && !isUntypedNull(t) && all(t.Args(), comparesByDigest)
}
