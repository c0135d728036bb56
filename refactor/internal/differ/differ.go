// Package differ lines up two terms and finds the smallest parts that differ.
//
// It never overlooks a difference: where it cannot line two terms up, as with lists
// of two lengths, the whole is the part. It does not say whether the values differ,
// which terms over unknowns may leave open.
package differ

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Path leads from a resource's arguments to a part of one.
type Path []addr.Key

// String returns the path as a reference would spell it, such as ingress[0].port.
func (p Path) String() string {
	var text strings.Builder
	for i, key := range p {
		switch {
		case key.Kind() == addr.Count:
			text.WriteString("[" + strconv.Itoa(key.Index()) + "]")
		case i == 0:
			text.WriteString(key.Name())
		case hclsyntax.ValidIdentifier(key.Name()):
			text.WriteString("." + key.Name())
		default:
			text.WriteString(key.String())
		}
	}
	return text.String()
}

// Argument returns the name of the top-level argument, or "" for the empty path.
func (p Path) Argument() string {
	if len(p) == 0 {
		return ""
	}
	return p[0].Name()
}

// Name returns the last name on the path.
func (p Path) Name() string {
	for _, key := range slices.Backward(p) {
		if key.Kind() == addr.ForEach {
			return key.Name()
		}
	}
	return ""
}

// HasPrefix reports whether p is prefix or lies below it.
func (p Path) HasPrefix(prefix Path) bool {
	return len(p) >= len(prefix) && slices.Equal(p[:len(prefix)], prefix)
}

// Part is a place at which two terms differ. Old or New is nil where that side has nothing.
type Part struct {
	Path     Path
	Old, New *term.Term
}

// Comparer says when an old and a new term are the same.
type Comparer struct {
	Old, New func(*term.Term) term.Digest
	// Loose looks through marks and conversions, as term.NewLooseHasher does.
	Loose bool
}

// Same reports whether the terms have one digest.
func (c Comparer) Same(before, after *term.Term) bool { return c.Old(before) == c.New(after) }

// Parts returns the places at which two terms differ. It is empty only if they are the same.
func (c Comparer) Parts(before, after *term.Term) []Part { return c.walk(nil, nil, before, after) }

func (c Comparer) walk(parts []Part, path Path, before, after *term.Term) []Part {
	if before != nil && after != nil && c.Same(before, after) {
		return parts
	}
	whole := Part{slices.Clone(path), before, after}
	if before == nil || after == nil {
		return append(parts, whole)
	}
	if c.Loose {
		before, after = before.Bare(), after.Bare()
	}
	found := len(parts)
	switch {
	case !c.Loose && before.Op() != after.Op():
	case before.IsMapping() && after.IsMapping():
		for _, key := range Keys(before, after) {
			parts = c.walk(parts, append(path, addr.StringKey(key)), before.Get(key), after.Get(key))
		}
	case before.IsSequence() && after.IsSequence() && len(before.Args()) == len(after.Args()):
		for i, element := range before.Args() {
			parts = c.walk(parts, append(path, addr.IntKey(i)), element, after.Args()[i])
		}
	}
	if len(parts) == found {
		return append(parts, whole)
	}
	return parts
}

// Keys returns the keys of either object or map, sorted.
func Keys(a, b *term.Term) []string {
	if slices.Equal(a.Keys(), b.Keys()) {
		return a.Keys()
	}
	keys := slices.Concat(a.Keys(), b.Keys())
	slices.Sort(keys)
	return slices.Compact(keys)
}

// Leaves calls visit for each part of a term that is not a collection of terms.
func Leaves(t *term.Term, visit func(Path, *term.Term)) { leaves(nil, t, visit) }

func leaves(path Path, t *term.Term, visit func(Path, *term.Term)) {
	bare := t.Bare()
	if bare.Members() == nil {
		visit(path, bare)
		return
	}
	for i, member := range bare.Args() {
		key := addr.IntKey(i)
		if bare.IsMapping() {
			key = addr.StringKey(bare.Keys()[i])
		}
		leaves(append(path, key), member, visit)
	}
}

// At returns the part of a term at a path, or nil if the term does not spell it out.
func At(t *term.Term, path Path) *term.Term {
	for _, key := range path {
		switch members := t.Members(); {
		case members == nil:
			return nil
		case members.IsMapping():
			t = members.Get(key.Name())
		case key.Kind() == addr.Count && key.Index() < len(members.Args()):
			t = members.Args()[key.Index()]
		default:
			return nil
		}
		if t == nil {
			return nil
		}
	}
	return t
}
