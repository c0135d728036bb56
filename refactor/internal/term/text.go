package term

import (
	"strconv"
	"strings"
)

// textWidth is about how many characters [Term.String] gives a term.
const textWidth = 60

// String sketches the term in HCL's syntax, cut to fit on a line. It shows
// nothing of a term that holds a sensitive value.
func (t *Term) String() string {
	if t.Has(Sensitive) {
		return "(sensitive)"
	}
	var s sketch
	s.term(t)
	if text := []rune(s.String()); len(text) > textWidth {
		return string(text[:textWidth-3]) + "..."
	}
	return s.String()
}

type sketch struct{ strings.Builder }

func (s *sketch) full() bool { return s.Len() > 4*textWidth }

func (s *sketch) term(t *Term) {
	if s.full() {
		return
	}
	t = t.Bare()
	switch t.op {
	case OpNull:
		s.WriteString("null")
	case OpString:
		s.WriteString(strconv.Quote(t.text[:min(len(t.text), 4*textWidth)]))
	case OpTuple, OpList, OpSet:
		s.list("[", ", ", "]", t.args)
	case OpObject, OpMap:
		s.object(t)
	case OpData:
		s.WriteString(t.Target().Addr.String())
	case OpFailure:
		s.WriteString("(error)")
	case OpCall:
		s.call(t)
	case OpIndex:
		s.index(t.Indexed())
	case OpTemplate:
		s.template(t)
	case OpEqual:
		s.list("(", " == ", ")", t.args)
	case OpNot:
		s.list("!", "", "", t.args)
	case OpAnd:
		s.list("(", " && ", ")", t.args)
	case OpIf:
		s.list("", " ? ", " : ", t.args[:2])
		s.term(t.args[2])
	case OpSparse:
		s.WriteString("[for ... if ...]")
	case OpFor:
		s.list("[for ... in ", "", " : ...]", t.args[1:2])
	case OpFamily, OpAt:
		s.term(t.args[2])
	default:
		s.WriteString(t.text)
	}
}

func (s *sketch) list(open, separator, closing string, terms []*Term) {
	s.WriteString(open)
	for i := 0; i < len(terms) && !s.full(); i++ {
		if i > 0 {
			s.WriteString(separator)
		}
		s.term(terms[i])
	}
	s.WriteString(closing)
}

func (s *sketch) call(t *Term) {
	if len(t.text) == 1 { // an operator
		s.list("(", " "+t.text+" ", ")", t.args)
		return
	}
	s.list(t.text+"(", ", ", ")", t.args)
}

// object shows keys alone, because only a value's own path says whether it
// may be a secret.
func (s *sketch) object(t *Term) {
	s.WriteString("{")
	for i := 0; i < len(t.keys) && !s.full(); i++ {
		if i > 0 {
			s.WriteString(", ")
		}
		s.WriteString(strings.Trim(strconv.Quote(t.keys[i]), `"`))
	}
	s.WriteString("}")
}

func (s *sketch) index(collection, key *Term) {
	s.term(collection)
	if key.op == OpString && !strings.ContainsFunc(key.text, func(r rune) bool { return r < '-' || r == '.' || r > 'z' }) {
		s.WriteString("." + key.text)
		return
	}
	s.list("[", "", "]", []*Term{key})
}

func (s *sketch) template(t *Term) {
	s.WriteString(`"`)
	for _, part := range t.args {
		if part.op == OpString {
			quoted := strconv.Quote(part.text[:min(len(part.text), 4*textWidth)])
			s.WriteString(quoted[1 : len(quoted)-1])
		} else if !s.full() {
			s.list("${", "", "}", []*Term{part})
		}
	}
	s.WriteString(`"`)
}
