package outputs

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// exposed holds what a reader can get from a module's outputs: the value at each path, in each sample.
// It is nil in a sample that has none.
type exposed map[Path][]*term.Term

func (e exposed) paths() []Path { return slices.Sorted(maps.Keys(e)) }

func (e exposed) digests(hasher *term.Hasher) map[Path][]term.Digest {
	digests := make(map[Path][]term.Digest, len(e))
	for path, values := range e {
		digests[path] = digestsOf(values, hasher)
	}
	return digests
}

// digestsOf has the zero digest for a value that is absent or in error.
func digestsOf(values []*term.Term, hasher *term.Hasher) []term.Digest {
	digests := make([]term.Digest, len(values))
	for i, value := range values {
		if value != nil && !value.Has(term.Failed) {
			digests[i] = hasher.Digest(value)
		}
	}
	return digests
}

// onlyElements returns what the function one makes of the values at some paths.
func (e Evidence) onlyElements(values exposed, paths []Path) exposed {
	elements := exposed{}
	for _, path := range paths {
		elements[path] = e.read("one(value)", values[path])
	}
	return elements
}

// maxElements bounds the lists in which an old output is looked for.
const maxElements = 8

// explorer lists the paths into one module's outputs.
type explorer struct {
	machine  *ops.Machine
	hasher   *term.Hasher
	isMadeUp func(key string) bool
	// selected holds the keys that the other module's outputs take from each unknown
	// object, such as a resource. They are the only ones of its members to look at.
	selected map[term.Digest][]*term.Term
	found    exposed
}

// expose returns what one version exposes.
func (e Evidence) expose(own, other Version) exposed {
	x := explorer{ops.NewMachine(e.Providers), own.Hasher, e.IsMadeUp, map[term.Digest][]*term.Term{}, exposed{}}
	for _, byName := range other.Samples {
		term.Walk(term.Object(byName), term.Refers|term.Reads, func(t *term.Term) bool {
			if t.Op() != term.OpIndex {
				return true
			}
			if from, key := t.Indexed(); key.IsPrimitive() {
				x.selected[other.Hasher.Digest(from)] = append(x.selected[other.Hasher.Digest(from)], key)
			}
			return true
		})
	}
	for name := range own.Config.Outputs {
		x.add(Path(name), mapTerms(own.Samples, func(byName map[string]*term.Term) *term.Term { return byName[name] }))
	}
	return x.found
}

func mapTerms[T any](items []T, f func(T) *term.Term) []*term.Term {
	terms := make([]*term.Term, len(items))
	for i, item := range items {
		terms[i] = f(item)
	}
	return terms
}

func (x explorer) add(path Path, values []*term.Term) {
	x.found[path] = values
	for step, key := range x.keysOf(values, !path.HasIndex()) {
		x.add(path+step, mapTerms(values, func(value *term.Term) *term.Term { return x.member(value, key) }))
	}
	if !path.HasIndex() && !slices.ContainsFunc(values, x.hasOwnKeys) {
		x.addEach(path+EachMember, values)
	}
}

// hasOwnKeys reports whether a value is an object whose keys no caller decides.
func (x explorer) hasOwnKeys(t *term.Term) bool {
	return t != nil && slices.ContainsFunc(t.Bare().Keys(), func(key string) bool { return !x.isMadeUp(key) })
}

// addEach adds the paths into all members of collections at once.
func (x explorer) addEach(path Path, collections []*term.Term) {
	var members []*term.Term
	for _, collection := range collections {
		members = append(members, membersOf(collection)...)
	}
	for step, key := range x.keysOf(members, false) {
		projected := mapTerms(collections, func(collection *term.Term) *term.Term { return x.project(collection, key) })
		x.found[path+step] = projected
		x.addEach(path+step, projected)
	}
}

// membersOf returns those of a list or map, or the one that stands for all of a waiting loop's. collection may be nil.
func membersOf(collection *term.Term) []*term.Term {
	switch {
	case collection == nil, collection.Type().IsSetType():
	case collection.Bare().Members() != nil:
		return collection.Bare().Args()
	case collection.Bare().Op() == term.OpFor && ops.Form(collection.Bare().Text()) != ops.Grouped:
		return []*term.Term{collection.Bare().Loop().Value}
	}
	return nil
}

func isKeyed(collection *term.Term) bool {
	return collection != nil && (collection.Bare().IsMapping() || ops.Form(collection.Bare().Text()) == ops.Keyed)
}

// keysOf returns the constant keys of some values by their steps, with or without positions.
func (x explorer) keysOf(values []*term.Term, positions bool) map[Path]*term.Term {
	var keys []*term.Term
	for _, value := range values {
		switch {
		case value == nil:
		case value.Bare().IsMapping():
			keys = append(keys, mapTerms(value.Bare().Keys(), term.String)...)
		case value.Bare().IsSequence() && !value.Type().IsSetType() && len(value.Bare().Args()) <= maxElements:
			for i := range value.Bare().Args() {
				keys = append(keys, term.Int(i))
			}
		case value.Has(term.Refers | term.Reads):
			keys = append(keys, x.selected[x.hasher.Digest(value)]...)
		}
	}
	steps := map[Path]*term.Term{}
	for _, key := range keys {
		if key.Op() == term.OpString && !x.isMadeUp(key.Text()) || key.Op() == term.OpNumber && positions {
			steps[Path("").Step(key.Value())] = key
		}
	}
	return steps
}

// member returns nil where a value has no such member.
func (x explorer) member(value, key *term.Term) *term.Term {
	if value == nil || value.Bare().IsMapping() != (key.Type() == cty.String) && value.Bare().Members() != nil {
		return nil
	}
	if outcome := x.machine.Attempt(func() *term.Term { return x.machine.Index(value.Bare(), key) }); outcome.Failure == nil {
		return outcome.Value
	}
	return nil
}

// project returns a collection with one member of each of its own in their place, or nil.
func (x explorer) project(collection, key *term.Term) *term.Term {
	members := mapTerms(membersOf(collection), func(each *term.Term) *term.Term { return x.member(each, key) })
	switch {
	case collection == nil, slices.Contains(members, nil):
	case collection.Bare().Members() != nil:
		return collection.Bare().Plain(members)
	case len(members) > 0:
		loop := collection.Bare().Loop()
		loop.Value = members[0]
		return loop.Term(collection.Bare().Text())
	}
	return nil
}
