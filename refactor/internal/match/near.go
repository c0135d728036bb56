package match

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// pairByIdentity pairs objects that alone have the same identifying arguments,
// trying the surest kind of identity first.
func (m *matcher) pairByIdentity() (found bool) {
	before, after := m.old.unpaired(), m.new.unpaired()
	for _, identity := range []func(*node) (term.Digest, bool){m.wholeIdentity, m.parentIdentity, m.nameIdentity, m.tagIdentity} {
		for _, namesakes := range group(before, after, identity) {
			classes := []*class{namesakes}
			if !namesakes.unique() { // one name may be in use in several regions
				classes = group(namesakes.old, namesakes.new, func(n *node) (term.Digest, bool) { return n.hash(n.Place), true })
			}
			for _, c := range classes {
				if old, current := c.old[0], c.new[0]; c.unique() && m.identical(old, current) {
					m.pair(old, current, SameIdentity)
					found = true
				}
			}
		}
		if found {
			return true
		}
	}
	return false
}

func (m *matcher) wholeIdentity(n *node) (term.Digest, bool) {
	traits := m.traitsOf(n)
	return digestOf(n, traits.identity), traits.complete
}

// parentIdentity counts a reference by its object alone, since a bucket is the
// same whether it is named by its id or by its name.
func (m *matcher) parentIdentity(n *node) (term.Digest, bool) {
	traits := m.traitsOf(n)
	if !traits.declared || !traits.complete {
		return term.Digest{}, false
	}
	identity := maps.Clone(traits.identity)
	for path := range identity {
		if parent := subject(follow(n.Args, path)); parent != nil && follow(n.Args, path).Bare().Op() != term.OpTemplate {
			identity[path] = parent
		}
	}
	return digestOf(n, identity), true
}

// nameIdentity is for objects whose name is the same while the rest of their
// identity, such as a resource group, is reached in another way.
func (m *matcher) nameIdentity(n *node) (term.Digest, bool) {
	name := m.traitsOf(n).identity["name"]
	return term.DigestOf(n.Type, n.hash(name)), name != nil
}

func (m *matcher) tagIdentity(n *node) (term.Digest, bool) {
	name := follow(n.view, "tags.Name")
	return term.DigestOf(n.Type, n.hash(name)), name != nil
}

func digestOf(n *node, identity map[string]*term.Term) term.Digest {
	var parts []term.Digest
	for _, path := range slices.Sorted(maps.Keys(identity)) {
		parts = append(parts, term.DigestOf(path, n.hash(identity[path])))
	}
	return term.DigestOf(n.Type, parts...)
}

// identical reports whether two objects with an equal identity are one. A name
// says nothing while the objects that they belong to are not known to be one.
func (m *matcher) identical(old, current *node) bool {
	m.wary = true
	defer func() { m.wary = false }()
	if old.Addr.IsModule() && m.likeness(old, current) < 0.6 {
		return false
	}
	return m.samePlace(old, current) && !m.conflict(old, current)
}

// compatible reports whether two objects that other evidence brings together can be one.
func (m *matcher) compatible(old, current *node) bool {
	return m.objection(old, current) == ""
}

// objection says, in a clause, why two objects cannot be one. It is "" if they can.
func (m *matcher) objection(old, current *node) string {
	switch {
	case familyCount(old) != familyCount(current):
		return "the keys of one of them are not known"
	case recounted(old, current):
		return "their counts are different unknowns, so an index may stand for another object"
	case !m.samePlace(old, current):
		return "their providers point to different places"
	}
	if path := m.conflicting(old, current); path != "" {
		return path + " names another object"
	}
	if m.likeness(old, current) < 0.5 {
		return "most of their arguments differ"
	}
	return ""
}

// samePlace reports whether one object could take the other's place at all.
func (m *matcher) samePlace(old, current *node) bool {
	switch {
	case old.Type != current.Type, familyCount(old) != familyCount(current), recounted(old, current):
		return false
	case old.hash(old.Place) != current.hash(current.Place):
		return old.Alias == current.Alias && !m.contradict(old.Place, current.Place)
	}
	return true
}

// recounted reports whether two families have different counts, or one a count and one a for_each.
func recounted(old, current *node) bool {
	for i := range min(familyCount(old), familyCount(current)) {
		a, b := old.Families.Args()[i], current.Families.Args()[i]
		if (a.Type() == cty.Number || b.Type() == cty.Number) && old.hash(a) != current.hash(b) {
			return true
		}
	}
	return false
}

func familyCount(n *node) int {
	if n.Families == nil {
		return 0
	}
	return len(n.Families.Args())
}

func (m *matcher) conflict(old, current *node) bool { return m.conflicting(old, current) != "" }

// conflicting returns an argument by which two objects have different names or
// belong to different parents, or "".
func (m *matcher) conflicting(old, current *node) string {
	before, after := m.traitsOf(old), m.traitsOf(current)
	for _, path := range slices.Sorted(maps.Keys(before.identity)) {
		if other := after.identity[path]; other != nil && m.contradict(before.identity[path], other) {
			return path
		}
	}
	if before.declared && before.complete && after.complete {
		return ""
	}
	for _, part := range m.comparer().Parts(old.view, current.view) {
		inList := slices.ContainsFunc(part.Path, func(key addr.Key) bool { return key.Kind() == addr.Count })
		if !inList && part.Old != nil && part.New != nil && m.otherObject(part.Old, part.New) {
			return part.Path.String()
		}
	}
	return ""
}
