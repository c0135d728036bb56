package fit

import (
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/evidence"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// A place is the names that lead to a part of an argument, each after a
// separator. It has no indexes, since a provider reorders sets and wraps blocks in lists.
type place string

const separator = "\x00"

func (p place) child(name string) place { return p + separator + place(name) }

func (p place) parent() place { return p[:max(0, strings.LastIndex(string(p), separator))] }

// A leaf is a primitive within an argument.
type leaf struct {
	place place
	text  string
}

// leaves is an argument as the set of its primitives. A JSON document counts as
// the value that it encodes. Zeros are left out, as providers store them for what is unset.
type leaves struct {
	set map[leaf]bool
	// written holds the places that have a primitive, zero or not, and maps those
	// of mappings that are no nested blocks. There a provider adds nothing of its own.
	written, maps map[place]bool
	unknown       []place
}

func newLeaves() *leaves {
	return &leaves{set: map[leaf]bool{}, written: map[place]bool{}, maps: map[place]bool{}}
}

// givenLeaves takes an argument of the tree, which may be nil.
func givenLeaves(argument *term.Term) *leaves {
	l := newLeaves()
	if argument != nil {
		l.addTerm("", argument, false)
	}
	return l
}

func storedLeaves(attribute any) *leaves {
	l := newLeaves()
	l.addValue("", attribute)
	return l
}

func (l *leaves) addTerm(at place, t *term.Term, isElement bool) {
	t, _ = t.Unmarked()
	switch {
	case t.Size() > maxCompared:
		l.unknown = append(l.unknown, at)
	case t.Op() == term.OpNull:
	case t.IsPrimitive():
		if document := documentIn(t.Text()); document != nil {
			l.addTerm(at, evidence.Term(document), true)
		} else {
			l.addText(at, t.Text())
		}
	case t.IsSequence():
		for _, element := range t.Args() {
			l.addTerm(at, element, true)
		}
	case t.IsMapping():
		if !isElement && len(t.Keys()) > 0 {
			l.maps[at] = true
		}
		for i, name := range t.Keys() {
			l.addTerm(at.child(name), t.Args()[i], false)
		}
	default:
		l.unknown = append(l.unknown, at)
	}
}

func (l *leaves) addValue(at place, value any) {
	switch value := value.(type) {
	case []any:
		for _, element := range value {
			l.addValue(at, element)
		}
	case map[string]any:
		for name, member := range value {
			l.addValue(at.child(name), member)
		}
	default:
		text, _ := textOf(value)
		if document := documentIn(text); document != nil {
			l.addValue(at, document)
		} else {
			l.addText(at, text)
		}
	}
}

func (l *leaves) addText(at place, text string) {
	if text == "" {
		return // many providers take it for null, and keep their own value
	}
	l.written[at] = true
	if text != "0" && text != "false" {
		l.set[leaf{at, text}] = true
	}
}

// documentIn returns the JSON object or array that a text encodes, or nil.
func documentIn(text string) any {
	text = strings.TrimSpace(text)
	if !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") {
		return nil
	}
	return evidence.Decode([]byte(text))
}

// mayHold reports whether an unknown part may have leaves at a place.
func (l *leaves) mayHold(at place) bool {
	return slices.ContainsFunc(l.unknown, func(unknown place) bool { return strings.HasPrefix(string(at)+separator, string(unknown)+separator) })
}

// misfits returns the given leaves that the stored ones lack, and the stored ones
// that neither the tree nor a provider's default accounts for. alike says whether
// a given text may be stored as another.
func (l *leaves) misfits(stored *leaves, alike func(given, stored string) bool) (misfits []leaf) {
	missing, extra := l.beyond(stored), stored.beyond(l)
	for at, texts := range missing {
		for _, text := range texts {
			if !slices.ContainsFunc(extra[at], func(other string) bool { return alike(text, other) }) {
				misfits = append(misfits, leaf{at, text})
			}
		}
	}
	for at, texts := range extra {
		if l.mayHold(at) || !l.written[at] && !l.maps[at.parent()] {
			continue
		}
		for _, text := range texts {
			if !slices.ContainsFunc(missing[at], func(other string) bool { return alike(other, text) }) {
				misfits = append(misfits, leaf{at, text})
			}
		}
	}
	return misfits
}

// beyond returns the texts that other lacks, by place.
func (l *leaves) beyond(other *leaves) map[place][]string {
	texts := map[place][]string{}
	for own := range l.set {
		if !other.set[own] {
			texts[own.place] = append(texts[own.place], own.text)
		}
	}
	return texts
}
