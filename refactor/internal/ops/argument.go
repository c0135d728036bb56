package ops

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/term"
)

// AsArgument drops what cannot matter once a provider's schema has converted
// the value to a fixed type: 1 against "1", tuple against list, object against
// map. Two values with the same result reach the provider as one value.
func AsArgument(value *term.Term) *term.Term {
	if value.Op() == term.OpString {
		return value
	}
	return argumentForms{}.of(value)
}

// argumentForms remembers the form of each term, since terms share their parts.
type argumentForms map[*term.Term]*term.Term

func (forms argumentForms) of(value *term.Term) *term.Term {
	if value.Op() == term.OpString {
		return value
	}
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
		return term.Mark(forms.of(value.Operand()), true)
	case value.IsPrimitive():
		return term.String(value.Text())
	case value.Members() != nil:
		return value.Members().Plain(mapTerms(value.Members().Args(), forms.of))
	case op == term.OpIf:
		return forms.choice(value.Choice())
	case IsNull(value) == term.True:
		return term.Null
	case op == term.OpConvert && widens(value), op == term.OpUnify && keepsOrder(args[0], args[1]):
		return forms.of(value.Operand())
	case op == term.OpFor:
		return forms.loop(value)
	case op == term.OpSparse:
		entries := sparseEntries(args)
		for i := range entries {
			entries[i].Value = forms.of(entries[i].Value)
		}
		return sparseTerm(formOf(value), entries)
	case value.IsCall(splat) && len(args) == 2:
		return forms.of(args[1])
	case value.IsCall("keys") && isMapping(value.Operand()) && !value.Has(term.Sensitive):
		return call("keys", nonNull, Domain(value.Operand()))
	case value.IsCall("merge"):
		return forms.merged(args)
	case value.IsCall("concat") && !unifiesElements(args):
		return forms.concatenated(args)
	}
	return value
}

// loop gives a loop that only lists a collection, or its keys, the form of that.
func (forms argumentForms) loop(t *term.Term) *term.Term {
	if source := copied(t); source != nil {
		return forms.of(source)
	}
	loop := t.Loop()
	if formOf(t) == Sequence && loop.Guard == term.True && loop.Bound.Type() == cty.String {
		if term.Same(loop.Value, loop.Bound) {
			return call("keys", nonNull, loop.Over)
		} else if yieldsMember(loop) {
			return call("values", nonNull, loop.Over)
		}
	}
	loop.Value = forms.of(loop.Value)
	return loop.Term(t.Text())
}

// unifiesElements reports whether concat may convert elements, as it does where all its arguments are lists.
func unifiesElements(args []*term.Term) bool {
	return !slices.ContainsFunc(args, isTuple) && !all(args, func(t *term.Term) bool { return ofStrings(t.Type()) })
}

// choice knows that x == null ? null : x is x.
func (forms argumentForms) choice(condition, then, otherwise *term.Term) *term.Term {
	if forms.of(then) == term.Null && term.Same(condition, IsNull(otherwise)) {
		return forms.of(otherwise)
	}
	return term.If(condition, forms.of(then), forms.of(otherwise))
}

// widens reports whether a conversion loses nothing that a later one could need.
func widens(conversion *term.Term) bool {
	to, from := conversion.Constraint().Type, conversion.Operand()
	switch {
	case ofStrings(to):
		return true
	case !to.IsListType() && !to.IsMapType() || conversion.Constraint().Defaults != nil:
		return false
	}
	element := elementType(from)
	return element != cty.NilType && element.Equals(to.ElementType())
}

// ofStrings reports whether a type is string, or lists and maps of strings.
func ofStrings(ty cty.Type) bool {
	for ty.IsListType() || ty.IsMapType() {
		ty = ty.ElementType()
	}
	return ty == cty.String
}

// keepsOrder reports whether unifying value with other cannot make a set of it, or of a member.
func keepsOrder(value, other *term.Term) bool {
	other = unlessItFails(other)
	if members := value.Members(); members != nil && len(members.Args()) <= 1 {
		return all(members.Args(), func(member *term.Term) bool { return member.Type().IsPrimitiveType() })
	}
	return value.Type().IsPrimitiveType() || ofStrings(value.Type()) || other.Type().IsPrimitiveType() ||
		isEmptyLiteral(other) && elementType(value) != cty.NilType
}

// merged flattens nested merges, joins neighbouring literals, and drops what a
// later argument overrides.
func (forms argumentForms) merged(args []*term.Term) *term.Term {
	var parts []*term.Term // last first
	keys, seen := map[string]bool{}, map[term.Digest]bool{}
	for _, piece := range slices.Backward(forms.flattened(args, "merge")) {
		if piece == term.Null || seen[piece.Digest()] {
			continue
		}
		seen[piece.Digest()] = true
		if !piece.IsMapping() {
			parts = append(parts, piece)
			continue
		}
		fields := piece.Fields()
		maps.DeleteFunc(fields, func(key string, _ *term.Term) bool { return keys[key] })
		for key := range fields {
			keys[key] = true
		}
		if last := len(parts) - 1; last >= 0 && parts[last].IsMapping() {
			maps.Copy(fields, parts[last].Fields())
			parts = parts[:last]
		}
		if len(fields) > 0 {
			parts = append(parts, term.Object(fields))
		}
	}
	slices.Reverse(parts)
	switch {
	case len(parts) == 0:
		return term.EmptyObject
	case len(parts) == 1 && parts[0].NonNull():
		return parts[0]
	}
	return call("merge", nonNull, parts...)
}

// concatenation is the form of a concat that converts no element.
const concatenation = "concat of"

func (forms argumentForms) concatenated(args []*term.Term) *term.Term {
	var parts, run []*term.Term
	flush := func() {
		if len(run) > 0 {
			parts, run = append(parts, term.Tuple(run...)), nil
		}
	}
	for _, piece := range forms.flattened(args, concatenation) {
		if piece.IsSequence() {
			run = append(run, piece.Args()...)
			continue
		}
		flush()
		parts = append(parts, piece)
	}
	flush()
	if len(parts) == 1 {
		return parts[0]
	}
	return call(concatenation, nonNull, parts...)
}

// flattened returns the forms of args, with those that are short calls of name spelled out.
func (forms argumentForms) flattened(args []*term.Term, name string) []*term.Term {
	var pieces []*term.Term
	for _, arg := range args {
		if form := forms.of(arg); form.IsCall(name) && len(form.Args()) <= maxSpelledOut {
			pieces = append(pieces, form.Args()...)
		} else {
			pieces = append(pieces, form)
		}
	}
	return pieces
}
