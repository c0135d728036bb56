package outputs

import (
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/migrate/naming"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// qualified completes a move with what digests overlook: types and sensitivity.
func (e Evidence) qualified(move Move, old, current []*term.Term) Move {
	move.Keyed = slices.ContainsFunc(current, isKeyed)
	if move.Through != Directly {
		return move
	}
	move.Unordered = gainsSet(together(old).Type(), together(current).Type())
	switch {
	case slices.ContainsFunc(old, isSet) && !slices.ContainsFunc(current, isSet):
		move.Through = ToSet
	case e.isFoldedWithSecret(move) && !soundsSecret(move.Old) && isPublic(together(old)) && isPublic(together(current)):
		move.Through = Nonsensitive
	case hasType(old, cty.Number) && hasType(current, cty.String):
		move.Through = ToNumber
	case hasType(old, cty.Bool) && hasType(current, cty.String):
		move.Through = ToBool
	}
	return move
}

// For returns the moves for a call, given its instances of the old module. What is
// public in the module may still be a secret there, by way of the call's arguments.
func For(moves []Move, instances []*graph.Module) []Move {
	moves = slices.Clone(moves)
	for i, move := range moves {
		isSecret := func(instance *graph.Module) bool { return !isPublic(instance.Output(move.Old.Output())) }
		if move.Through == Nonsensitive && slices.ContainsFunc(instances, isSecret) {
			moves[i].Through = Directly
		}
	}
	return moves
}

// together returns a tuple of the samples' values, with null where one has none.
func together(values []*term.Term) *term.Term {
	return term.Tuple(mapTerms(values, func(t *term.Term) *term.Term { return cmp.Or(t, term.Null) })...)
}

// hasType reports whether the samples show a value to have a type, and no other.
func hasType(values []*term.Term, ty cty.Type) bool {
	is := func(t *term.Term) bool { return t != nil && t.Type().Equals(ty) }
	isOther := func(t *term.Term) bool { return t != nil && t.Op() != term.OpNull && !is(t) }
	return slices.ContainsFunc(values, is) && !slices.ContainsFunc(values, isOther)
}

func isSet(t *term.Term) bool { return t != nil && t.Type().IsSetType() }

// gainsSet reports whether a new type has a set, at any depth, where the old had a list or a tuple.
func gainsSet(old, current cty.Type) bool {
	switch {
	case current.IsSetType():
		return old.IsListType() || old.IsTupleType()
	case old.IsCollectionType() && current.IsCollectionType():
		return gainsSet(old.ElementType(), current.ElementType())
	case old.IsTupleType() && current.IsTupleType() && old.Length() == current.Length():
		for i, element := range old.TupleElementTypes() {
			if gainsSet(element, current.TupleElementType(i)) {
				return true
			}
		}
	case old.IsObjectType() && current.IsObjectType():
		for name, attribute := range old.AttributeTypes() {
			if current.HasAttribute(name) && gainsSet(attribute, current.AttributeType(name)) {
				return true
			}
		}
	}
	return false
}

// isFoldedWithSecret reports whether an output that was not declared sensitive is now a part of one that is.
func (e Evidence) isFoldedWithSecret(move Move) bool {
	heir, within := move.New.Cut()
	return within != "" && e.New.Config.Outputs[heir].Sensitive && !e.Old.Config.Outputs[move.Old.Output()].Sensitive
}

var (
	// secretWords name the values that an author has more likely made sensitive on purpose.
	secretWords = []string{"password", "passphrase", "secret", "token", "key", "credential", "credentials", "connection"}
	// publicWords end the names of attributes that tell which object it is or where, and that providers do not hide.
	publicWords = []string{
		"id", "ids", "arn", "arns", "name", "link", "address", "host", "hostname", "fqdn", "endpoint", "ip", "port", "region", "location", "zone",
	}
)

func soundsSecret(path Path) bool {
	words := naming.Words(string(path))
	return len(words) > 0 && slices.Contains(secretWords, words[len(words)-1])
}

// isPublic reports whether a value is safe to show. A module's output carries a secret without declaring
// it, and only a provider's schema tells which attributes are one, so most count as if they were.
func isPublic(value *term.Term) bool {
	public := !value.Has(term.Sensitive)
	term.Walk(value, term.Refers|term.Reads, func(t *term.Term) bool {
		switch t.Op() {
		case term.OpIndex:
			_, key := t.Indexed()
			return key.Op() != term.OpString || !slices.Contains(publicWords, naming.Last(key.Text()))
		case term.OpRef, term.OpData:
			public = public && t.Target().Addr.Resource.Type == "terraform_data"
		}
		return public
	})
	return public
}
