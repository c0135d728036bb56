package planmatch

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// shape says where a prediction has unknown parts, and what those come from.
// The elements of a list share one shape, since a set's order is not stable.
// It is nil for a part that is known throughout.
type shape struct {
	kind    partKind
	targets []target
	members map[string]*shape
	element *shape
}

// partKind orders the kinds of part. Where elements differ, the last one counts.
type partKind uint8

const (
	nested partKind = iota
	derivedPart
	vaguePart
	computedPart
)

// target is a [source] without its name and keys, as an old object can be searched for it.
type target struct {
	resourceType, attribute string
	// block says that it is not known which instance is meant.
	block bool
}

// anyTarget stands for any attribute of any object that changes.
var anyTarget target

func targetOf(s source) target {
	return target{s.address.Resource.Type, s.attribute, !s.address.Known()}
}

func shapeOf(prediction any) *shape {
	switch part := prediction.(type) {
	case computed:
		return &shape{kind: computedPart}
	case derived:
		return sourced(derivedPart, part.sources)
	case vague:
		if len(part) == 0 {
			return &shape{kind: vaguePart, targets: []target{anyTarget}}
		}
		return sourced(vaguePart, part)
	case map[string]any:
		members := map[string]*shape{}
		for name, member := range part {
			if inner := shapeOf(member); inner != nil {
				members[name] = inner
			}
		}
		if len(members) > 0 {
			return &shape{members: members}
		}
	case []any:
		var element *shape
		for _, inner := range part {
			element = element.merge(shapeOf(inner))
		}
		if element != nil {
			return &shape{element: element}
		}
	}
	return nil
}

func sourced(kind partKind, sources []source) *shape {
	targets := make([]target, len(sources))
	for i, s := range sources {
		targets[i] = targetOf(s)
	}
	return (&shape{kind: kind}).merge(&shape{targets: targets})
}

func (s *shape) merge(other *shape) *shape {
	if s == nil || other == nil {
		return cmp.Or(s, other)
	}
	s.kind, s.element = max(s.kind, other.kind), s.element.merge(other.element)
	s.targets = append(s.targets, other.targets...)
	slices.SortFunc(s.targets, func(a, b target) int { return strings.Compare(a.String(), b.String()) })
	s.targets = slices.Compact(s.targets)
	for name, member := range other.members {
		if s.members == nil {
			s.members = map[string]*shape{}
		}
		s.members[name] = s.members[name].merge(member)
	}
	return s
}

func (t target) String() string {
	if t.block {
		return t.resourceType + "[*]." + t.attribute
	}
	return t.resourceType + "." + t.attribute
}

func (s *shape) member(name string) *shape {
	if s == nil || s.kind != nested {
		return s
	}
	return s.members[name]
}

func (s *shape) elements() *shape {
	if s == nil || s.kind != nested {
		return s
	}
	return s.element
}

// knowing returns the shape without those of the named members that are up to the provider.
func (s *shape) knowing(names []string) *shape {
	isComputed := func(name string) bool { return s.members[name] != nil && s.members[name].kind == computedPart }
	if s == nil || !slices.ContainsFunc(names, isComputed) {
		return s
	}
	members := maps.Clone(s.members)
	for _, name := range names {
		if isComputed(name) {
			delete(members, name)
		}
	}
	return &shape{members: members}
}

// count returns the number of parts of a kind.
func (s *shape) count(kind partKind) (n int) {
	switch {
	case s == nil:
		return 0
	case s.kind == kind:
		return 1
	}
	for _, member := range s.members {
		n += member.count(kind)
	}
	return n + s.element.count(kind)
}

// String returns a text that is the same only for equal shapes.
func (s *shape) String() string {
	if s == nil {
		return ""
	}
	parts := []string{string(rune('0' + s.kind)), s.element.String()}
	for _, t := range s.targets {
		parts = append(parts, t.String())
	}
	for _, name := range slices.Sorted(maps.Keys(s.members)) {
		parts = append(parts, name+"="+s.members[name].String())
	}
	return "(" + strings.Join(parts, "\x00") + ")"
}

func (s *shape) eachTarget(visit func(target)) {
	if s == nil {
		return
	}
	for _, t := range s.targets {
		visit(t)
	}
	for _, member := range s.members {
		member.eachTarget(visit)
	}
	s.element.eachTarget(visit)
}
