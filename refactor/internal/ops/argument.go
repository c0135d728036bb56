package ops

import (
	"maps"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/term"
)

// AsArgument drops what cannot matter once a provider's schema has converted
// the value to a fixed type: 1 against "1", tuple against list, object against
// map. Two values with the same result reach the provider as one value.
func AsArgument(value *term.Term) *term.Term {
	return argumentForms{}.of(value)
}

type argumentForms map[*term.Term]*term.Term

func (forms argumentForms) of(value *term.Term) *term.Term {
	form := forms[value]
	if form == nil {
		form = forms.derive(value)
		forms[value] = form
	}
	return form
}

func (forms argumentForms) derive(value *term.Term) *term.Term {
	args := value.Args()
	switch op := value.Op(); {
	case op == term.OpSensitive:
		return term.Mark(forms.of(args[0]), true)
	case IsNull(value) == term.True:
		return term.Null
	case value.IsPrimitive():
		return term.String(value.Text())
	case value.Members() != nil:
		return value.Members().Plain(mapTerms(value.Members().Args(), forms.of))
	case op == term.OpIf:
		return term.If(args[0], forms.of(args[1]), forms.of(args[2]))
	case op == term.OpConvert && widens(value.Constraint().Type), op == term.OpUnify && keepsOrder(args[0], args[1]):
		return forms.of(args[0])
	case op == term.OpFor && value.Text() != grouped:
		return value.WithArgs([]*term.Term{args[0], args[1], args[2], args[3], forms.of(args[4])})
	case value.IsCall("merge"):
		return forms.merged(value)
	}
	return value
}

// widens reports whether a conversion to ty loses nothing that a later one could need.
func widens(ty cty.Type) bool {
	for ty.IsListType() || ty.IsMapType() {
		ty = ty.ElementType()
	}
	return ty == cty.String
}

// keepsOrder reports whether unifying value with other cannot make a set of it.
func keepsOrder(value, other *term.Term) bool {
	return value.Type().IsPrimitiveType() || widens(value.Type()) || other.Type().IsPrimitiveType() ||
		other.Members() != nil && len(other.Members().Args()) == 0 && !mayBeSet(other)
}

// merged flattens nested merges and joins neighbouring literals.
func (forms argumentForms) merged(call *term.Term) *term.Term {
	var parts []*term.Term
	for _, arg := range call.Args() {
		pieces := []*term.Term{forms.of(arg)}
		if pieces[0].IsCall("merge") {
			pieces = pieces[0].Args()
		}
		for _, piece := range pieces {
			last := len(parts) - 1
			switch {
			case piece == term.Null, piece.IsMapping() && len(piece.Args()) == 0:
			case piece.IsMapping() && last >= 0 && parts[last].IsMapping():
				fields := parts[last].Fields()
				maps.Copy(fields, piece.Fields())
				parts[last] = term.Object(fields)
			default:
				parts = append(parts, piece)
			}
		}
	}
	return term.Waiting(term.OpCall, "merge", term.Result{}, parts...)
}
