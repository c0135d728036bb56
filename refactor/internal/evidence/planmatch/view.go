package planmatch

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/tfshift/tfshift/refactor/internal/evidence"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// viewer turns the values of one side into the terms that the matcher compares.
// Both sides go through it, so that an old object and its prediction come out alike.
type viewer struct {
	*matching
	isNew   bool
	holders *holders
	refs    map[*evidence.Change]*term.Term
	// outline digests a term with the paired objects named by their new address, and the others by type.
	outline *term.Hasher

	// self is the object that is being viewed, or nil for the outputs.
	self *evidence.Change
	// loose gathers, by target, what the vague parts of the current argument come from.
	loose map[target][]*evidence.Change
}

func (m *matching) newViewer(isNew bool) *viewer {
	v := &viewer{matching: m, isNew: isNew, holders: newHolders(), refs: map[*evidence.Change]*term.Term{}}
	v.outline = term.NewLooseHasher(func(ref *term.Term) term.Digest {
		if current := v.paired(m.Plan.At(ref.Target().Addr)); current != nil {
			return term.DigestOf(current.Addr.String())
		}
		return term.DigestOf(ref.Target().Addr.Resource.Type)
	})
	return v
}

// paired returns the new object of the pair that an object of this side is in, or nil.
func (v *viewer) paired(c *evidence.Change) *evidence.Change {
	switch {
	case !v.isNew:
		return v.newOf[c]
	case v.oldOf[c] != nil:
		return c
	}
	return nil
}

func (v *viewer) ref(c *evidence.Change) *term.Term {
	if v.refs[c] == nil {
		v.refs[c] = term.Ref(&term.Target{Addr: c.Addr, Configured: func(string) *term.Term { return nil }})
	}
	return v.refs[c]
}

// arguments returns the view of an object's attributes.
func (v *viewer) arguments(self *evidence.Change, attributes map[string]any, s *shape) *term.Term {
	v.self = self
	arguments := make(map[string]*term.Term, len(attributes))
	for name, value := range attributes {
		if v.Ignore != nil && self != nil && v.Ignore(self.Addr.Resource.Type, name) {
			continue
		}
		v.loose = nil
		if t := v.view(value, s.member(name)); t != nil {
			arguments[name] = t
		}
		for t, objects := range v.loose {
			arguments[name+" from "+t.String()] = v.origins(t, objects)
		}
	}
	return term.Object(arguments)
}

// view returns nil for a part that says nothing.
func (v *viewer) view(value any, s *shape) *term.Term {
	if s != nil && s.kind == computedPart || evidence.Unset(value) {
		return nil
	}
	switch value := value.(type) {
	case derived:
		return v.view(value.value, s)
	case vague:
		v.note(value)
	case map[string]any:
		members := make(map[string]*term.Term, len(value))
		for name, member := range value {
			if t := v.view(member, s.member(name)); t != nil {
				members[name] = t
			}
		}
		if len(members) > 0 {
			return term.Object(members)
		}
	case []any:
		return v.list(value, s.elements())
	case string:
		return v.text(evidence.Canonical(value), s)
	case json.Number:
		if s == nil {
			return evidence.Term(value)
		}
		return v.text(value.String(), s)
	case bool:
		return term.Bool(value)
	}
	return nil
}

func (v *viewer) list(values []any, s *shape) *term.Term {
	var elements []*term.Term
	for _, value := range values {
		if t := v.view(value, s); t != nil {
			elements = append(elements, t)
		} else if s == nil {
			elements = append(elements, term.Null)
		}
	}
	switch {
	case len(elements) == 0:
		return nil
	case s == nil, v.self == nil, v.self.Addr.Resource.Type == "terraform_data":
		return term.Tuple(elements...)
	}
	// It may be a set, whose order follows values that are not known.
	order := func(a, b *term.Term) int {
		x, y := v.outline.Digest(a), v.outline.Digest(b)
		return bytes.Compare(x[:], y[:])
	}
	slices.SortStableFunc(elements, order)
	for i, element := range elements[1:] {
		if order(elements[i], element) == 0 && !term.Same(elements[i], element) {
			return v.unordered(elements)
		}
	}
	return term.Tuple(elements...)
}

// unordered holds terms that cannot be lined up with those of the other side
// until more objects have their pair. It equals nothing there, so the matcher
// sees whom an object uses, and draws nothing from the order.
func (v *viewer) unordered(terms []*term.Term) *term.Term {
	return term.Symbol(strconv.FormatBool(v.isNew), term.Result{}, terms...)
}

// text turns the parts of a text that came from other objects into references.
func (v *viewer) text(text string, s *shape) *term.Term {
	if s == nil || len(s.targets) == 0 {
		return term.String(text)
	}
	pieces := v.holders.split(text, s.targets, v.self)
	if s.kind == vaguePart {
		if v.noteHolders(pieces) {
			return nil
		}
		return term.String(text)
	}
	parts := make([]*term.Term, len(pieces))
	for i, p := range pieces {
		if len(p.holders) == 1 {
			parts[i] = term.Waiting(term.OpIndex, "", term.Result{}, v.ref(p.holders[0].change), term.String(p.holders[0].attribute))
		} else {
			parts[i] = term.String(p.text)
		}
	}
	if !slices.ContainsFunc(parts, func(part *term.Term) bool { return !part.Known() }) {
		return term.String(text)
	}
	return term.Waiting(term.OpTemplate, "", term.Result{}, parts...)
}
