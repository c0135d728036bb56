package ops

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/term"
)

// length applies the function of that name.
func (m *Machine) length(value *term.Term) *term.Term {
	return m.splitOne(value, func(value *term.Term) *term.Term {
		switch {
		case value.Members() != nil:
			return term.Int(len(value.Members().Args()))
		case value.Known():
			return m.callKnown("length", []*term.Term{value})
		case value.Op() == term.OpFamily && isCounted(value):
			_, count, _ := value.Family()
			return count
		}
		if source := sameLength(value); source != nil {
			return m.length(source)
		}
		length := call("length", aNumber, value)
		if ty := value.Type(); ty == cty.DynamicPseudoType || ty == cty.Number || ty == cty.Bool {
			return m.risk(length)
		}
		m.needNonNull(value)
		return length
	})
}

// sameLength returns the operand that a waiting operation takes its length from, or nil.
func sameLength(value *term.Term) *term.Term {
	switch op := value.Op(); {
	case op == term.OpFamily:
		_, over, _ := value.Family()
		return over
	case op == term.OpFor && value.Loop().Guard == term.True && formOf(value) != Grouped:
		return value.Loop().Over
	case value.IsCall("keys"), value.IsCall("values"),
		op == term.OpConvert && (value.Type().IsListType() || value.Type().IsMapType()),
		op == term.OpUnify && value.Operand().Type().IsCollectionType():
		return value.Operand()
	}
	return nil
}
