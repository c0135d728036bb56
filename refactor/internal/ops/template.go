package ops

import (
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Template joins values as strings.
func (m *Machine) Template(parts []*term.Term) *term.Term {
	texts := mapTerms(parts, func(t *term.Term) *term.Term { return m.ConvertTo(t, cty.String) })
	return typed(cty.String, m.Split(texts, m.concatenate))
}

func (m *Machine) concatenate(texts []*term.Term) *term.Term {
	var parts []*term.Term
	var literal strings.Builder
	flush := func() {
		if literal.Len() > 0 {
			parts = append(parts, term.String(literal.String()))
			literal.Reset()
		}
	}
	for _, text := range texts {
		if IsNull(text) == term.True {
			return m.Fail("a template cannot include null")
		}
		m.needNonNull(text)
		pieces := []*term.Term{text}
		if text.Op() == term.OpTemplate && len(text.Args()) <= maxSpelledOut {
			pieces = text.Args()
		}
		m.Step(len(pieces))
		for _, piece := range pieces {
			if piece.Op() != term.OpString {
				flush()
				parts = append(parts, piece)
				continue
			}
			literal.WriteString(piece.Text())
			if literal.Len() > maxTextBytes {
				Exceed("a string is longer than %d bytes", maxTextBytes)
			}
		}
	}
	flush()
	switch len(parts) {
	case 0:
		return term.String("")
	case 1:
		return parts[0]
	}
	return term.Waiting(term.OpTemplate, "", aString, parts...)
}
