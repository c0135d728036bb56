package match

import (
	"maps"
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/internal/words"
)

// vocabulary is a set of words.
type vocabulary map[string]bool

func vocabularyOf(list []string) vocabulary {
	v := make(vocabulary, len(list))
	v.add(list)
	return v
}

func (v vocabulary) add(list []string) {
	for _, word := range list {
		v[word] = true
	}
}

func anyHas(all []vocabulary, word string) bool {
	return slices.ContainsFunc(all, func(v vocabulary) bool { return v[word] })
}

// text is the words in a value: those of its strings, and those of the keys under which it holds references.
type text struct{ values, keys vocabulary }

// reader finds the words in values, and remembers them.
type reader struct {
	texts   map[*term.Term]text
	modules map[*side]map[addr.Module]vocabulary
}

func newReader() reader {
	return reader{map[*term.Term]text{}, map[*side]map[addr.Module]vocabulary{}}
}

func (r reader) textOf(value *term.Term) text {
	if known, ok := r.texts[value]; ok {
		return known
	}
	found, seen := text{vocabulary{}, vocabulary{}}, map[*term.Term]bool{}
	var read func(*term.Term)
	read = func(t *term.Term) {
		if t.Op() == term.OpString {
			found.values.add(words.Split(t.Text()))
			return
		}
		if seen[t] || t.Op() == term.OpInput { // whose operand is only a default
			return
		}
		seen[t] = true
		for i, member := range t.Args() {
			if t.IsMapping() && member.Has(term.Refers) {
				found.keys.add(words.Split(t.Keys()[i]))
			}
			read(member)
		}
	}
	read(value)
	r.texts[value] = found
	return found
}

// moduleText returns the words in the strings of a module instance's inputs, and of all objects that it declares.
func (r reader) moduleText(s *side, module addr.Module) vocabulary {
	if r.modules[s] == nil {
		r.modules[s] = map[addr.Module]vocabulary{}
	}
	if r.modules[s][module] == nil {
		all := vocabulary{}
		for _, n := range s.declared[module] {
			maps.Copy(all, r.textOf(n.Args).values)
		}
		if s.Inputs != nil {
			maps.Copy(all, r.textOf(term.Tuple(s.Inputs(module)...)).values)
		}
		r.modules[s][module] = all
	}
	return r.modules[s][module]
}

// shareWord reports whether the strings of two values have a word in common.
func shareWord(a, b *term.Term) bool {
	r := newReader()
	for word := range r.textOf(a).values {
		if r.textOf(b).values[word] {
			return true
		}
	}
	return false
}
