package planmatch

import (
	"slices"
	"strings"
	"time"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/evidence"
	"github.com/tfshift/tfshift/refactor/internal/match"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/internal/words"
)

// A new object that leaves an argument to the provider is not the equal of an old
// one that set it, or a volume with no type would equal every volume of its size.
// A plan does not say what the old configuration set. Only an old tree does.

// givenArguments names the attributes that an old object's configuration surely set. With no old
// tree the values must tell: providers write no descriptions, and note the prefix of a name that they generate.
func (b *builder) givenArguments(c *evidence.Change) (names []string) {
	if old := instanceAt(b.Before, c.Was); old != nil {
		for i, name := range old.Args.Keys() {
			if !old.Args.Args()[i].Has(term.Volatile) {
				names = append(names, name)
			}
		}
		return names
	}
	for name, value := range c.Old.Attributes {
		if stem, isPrefix := strings.CutSuffix(name, "_prefix"); isPrefix && value == "" {
			names = append(names, stem)
		}
	}
	return append(names, "description")
}

// withDropped returns a view that equals no new object's, so that a pair needs the evidence of an edited one.
func withDropped(view *term.Term) *term.Term { return with(view, "(dropped)", term.True) }

// doubtDefaults marks the candidates that no old tree describes, and that may have set what their
// like leaves to the provider. It marks their twins too, which must not win by default.
func (b *builder) doubtDefaults(old *side) {
	doubted, open := map[term.Digest]bool{}, map[*match.Object]term.Digest{}
	for i, c := range old.changes {
		object := &old.Objects[i]
		if object.Directed || instanceAt(b.Before, c.Was) != nil || b.Env.Providers.PlansDefaults(object.Type) {
			continue
		}
		g, outline := b.guiseOf(c), b.outline.Digest(object.Args)
		for _, f := range b.open[object.Type] {
			if fits := f.outlines[outline]; fits != nil && !b.isNamed(g, f.shape) && !fits.continues(c.Addr) {
				open[object] = term.DigestOf(object.Type, outline)
				doubted[open[object]] = doubted[open[object]] || f.holds(g.attributes, issuedTo(g))
			}
		}
	}
	for object, outline := range open {
		if doubted[outline] {
			object.Args = withDropped(object.Args)
		}
	}
}

// isSetIn reports whether a configuration sets a part that is up to the provider.
func (s *shape) isSetIn(given *term.Term) bool {
	if s == nil || given == nil {
		return false
	}
	given = given.Bare()
	switch {
	case s.kind == computedPart:
		isEmpty := given.Op() == term.OpNull || (given.IsSequence() || given.IsMapping()) && len(given.Args()) == 0
		return !isEmpty && !given.Has(term.Volatile)
	case given.IsSequence():
		return slices.ContainsFunc(given.Args(), s.element.isSetIn)
	case given.IsMapping():
		return slices.ContainsFunc(given.Keys(), func(name string) bool { return s.members[name].isSetIn(given.Get(name)) })
	}
	return false
}

// holds reports whether a value has something at a part that is up to the provider, other than what that issued.
func (s *shape) holds(value any, issued func(name string, value any) bool) bool {
	if s == nil || evidence.Unset(value) {
		return false
	}
	if elements, isList := value.([]any); isList {
		return slices.ContainsFunc(elements, func(element any) bool { return s.elements().holds(element, issued) })
	}
	members, isObject := value.(map[string]any)
	for name, member := range members {
		if !issued(name, member) && s.member(name).holds(member, issued) {
			return true
		}
	}
	return !isObject && s.kind == computedPart
}

// issuedNames are the attributes that no configuration sets.
var issuedNames = []string{"id", "arn", "self_link", "etag", "owner_id", "unique_id", "state", "status", "tags_all"}

// issuedTo returns a test for the attributes of an object that only its provider can
// have chosen: those above, its IDs, what is built from them, and the time of its creation.
func issuedTo(g guise) func(name string, value any) bool {
	id, _ := g.attributes["id"].(string)
	return func(name string, value any) bool {
		text, _ := value.(string)
		_, err := time.Parse(time.RFC3339, text)
		holdsID := id != "" && strings.Contains(text, id) && (text != id || strings.HasSuffix(name, "_id"))
		isOwnID := strings.HasSuffix(g.resourceType+"_id", "_"+name)
		return slices.Contains(issuedNames, name) || holdsID || isOwnID || err == nil && strings.Contains(name, "creat")
	}
}

// usualNames are the arguments by which people tell objects apart.
var usualNames = []string{"name", "name_prefix", "bucket_prefix", "description", "cidr_block", "triggers", "tags.Name"}

// isNamed reports whether an old object has a name that a new one of this shape must have too, to equal it.
func (b *builder) isNamed(g guise, s *shape) bool {
	compared := func(path string) bool {
		value, at := any(g.attributes), s
		for name := range strings.SplitSeq(path, ".") {
			if block, isList := value.([]any); isList && len(block) == 1 {
				value, at = block[0], at.elements()
			}
			value, at = evidence.Member(value, name), at.member(name)
		}
		return !evidence.Unset(value) && (at == nil || at.kind != computedPart)
	}
	if entry := b.Env.Providers.Type(g.resourceType); entry != nil && len(entry.Identity) > 0 {
		lacks := func(path string) bool { return !compared(path) && !slices.Contains(entry.OptionalIdentity, path) }
		if !slices.ContainsFunc(entry.Identity, lacks) && slices.ContainsFunc(entry.Identity, compared) {
			return true
		}
	}
	return slices.ContainsFunc(usualNames, compared)
}

// blocks is a set of resource blocks, each with the kinds of its keys.
type blocks map[block]bool

type block struct {
	static addr.Instance
	keys   string
}

func blockOf(address addr.Instance) block {
	var kinds []byte
	for _, key := range address.Keys() {
		kinds = append(kinds, byte(key.Kind()))
	}
	return block{address.Static(), string(kinds)}
}

func (bs blocks) with(address addr.Instance) blocks {
	if bs == nil {
		bs = blocks{}
	}
	bs[blockOf(address)] = true
	return bs
}

// continues reports whether one of the blocks is that of an old object, with other kinds of key or extracted into a module.
func (bs blocks) continues(address addr.Instance) bool {
	old, own := blockOf(address), words.Of(address.Static(), fillers)
	for current := range bs {
		label := words.Of(addr.Instance{Resource: current.static.Resource}, fillers)
		isExtracted := len(own) > 0 && hasAll(words.Of(current.static, fillers), own) && hasAll(own, label)
		if current != old && (current.static == old.static || isExtracted) {
			return true
		}
	}
	return false
}

func hasAll(whole, part []string) bool {
	return !slices.ContainsFunc(part, func(word string) bool { return !slices.Contains(whole, word) })
}

var fillers = []string{"this", "main", "default"}
