package infer

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/hclwrite"
	"github.com/tfshift/tfshift/refactor/internal/migrate/sink"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// guess is an expression for one new part. In its text, each old part is its id
// between two NULs, since how that is spelled depends on the loops around it.
type guess struct {
	text  string
	reads []*part
}

func copyOf(p *part) *guess { return &guess{"\x00" + strconv.Itoa(p.id) + "\x00", []*part{p}} }

func constant(value cty.Value) *guess {
	return &guess{text: hclwrite.Literal(value)}
}

// compose makes a guess of others, as fmt.Sprintf would of strings.
func compose(format string, operands ...*guess) *guess {
	g, texts := &guess{}, make([]any, len(operands))
	for i, operand := range operands {
		texts[i], g.reads = operand.text, append(g.reads, operand.reads...)
	}
	g.text, g.reads = fmt.Sprintf(format, texts...), lo.Uniq(g.reads)
	return g
}

func join(separator string, operands []*guess) *guess {
	return compose(strings.Join(slices.Repeat([]string{"%s"}, len(operands)), separator), operands...)
}

// copied returns the old part that the guess is nothing but, or nil.
func (g *guess) copied() *part {
	if g != nil && len(g.reads) == 1 && g.text == copyOf(g.reads[0]).text {
		return g.reads[0]
	}
	return nil
}

// isValid reports whether the guess is an expression. A term may hold a call that has no spelling.
func (g *guess) isValid() bool { return ParseFormula(strings.ReplaceAll(g.text, "\x00", " ")) != nil }

// orNull makes a guess give null where the one part that it reads is null.
func (g *guess) orNull() *guess {
	if len(g.reads) != 1 || !g.reads[0].mayBeNull() {
		return g
	}
	return compose("%s == null ? null : %s", copyOf(g.reads[0]), g)
}

// maxSpelled bounds the terms that are turned into a formula.
const maxSpelled = 40

// speller writes a term over old parts as an expression.
type speller struct {
	old    *side
	budget int
}

// spell returns nil for a term that holds anything but constants, old parts and plain operations.
func (s *side) spell(t *term.Term) *guess {
	g, _ := (&speller{s, maxSpelled}).term(t)
	return g
}

// term also reports whether the result can be an operand as it stands.
func (s *speller) term(t *term.Term) (g *guess, tight bool) {
	s.budget--
	if s.budget < 0 || t.Has(term.Refers|term.Reads|term.Volatile|term.Failed) {
		return nil, false
	}
	t = t.Bare()
	args := t.Args()
	switch p := s.old.marked(t); {
	case p != nil && p.Type.IsObjectType():
		return compose("%s != null", copyOf(p)), false
	case p != nil:
		return copyOf(p), true
	case t.Op() == term.OpNull, t.IsPrimitive() && !sink.HoldsWord(t.Text()), t.Known() && (sink.Tracer{}).IDs(t) == nil && !t.Has(term.Sensitive):
		return constant(t.Value()), true
	case len(args) > 0 && term.Same(t, ops.IsNull(args[0])):
		return s.operands("%s == null", args[0]), false
	}
	switch t.Op() {
	case term.OpNot:
		return s.operands("!%s", args...), true
	case term.OpEqual:
		if args[1] == term.True {
			return s.term(args[0])
		}
		return s.operands("%s == %s", args...), false
	case term.OpAnd:
		return s.operands("%s"+strings.Repeat(" && %s", len(args)-1), args...), false
	case term.OpIf:
		return s.operands("%s ? %s : %s", args...), false
	case term.OpIndex:
		return s.operands("%s[%s]", args...), true
	case term.OpTuple, term.OpList:
		return s.list("[", args, "]"), true
	case term.OpTemplate:
		return s.template(args), true
	case term.OpCall:
		if t.IsCall("<") && args[0].Known() {
			return s.operands("%s > %s", args[1], args[0]), false
		}
		if len(t.Text()) == 1 {
			return s.operands("%s "+strings.ReplaceAll(t.Text(), "%", "%%")+" %s", args...), false
		}
		return s.list(t.Text()+"(", args, ")"), true
	}
	return nil, false
}

func (s *speller) operands(format string, args ...*term.Term) *guess {
	operands := make([]*guess, len(args))
	for i, arg := range args {
		g, tight := s.term(arg)
		if g == nil {
			return nil
		}
		operands[i] = g
		if !tight {
			operands[i] = compose("(%s)", g)
		}
	}
	return compose(format, operands...)
}

func (s *speller) list(open string, args []*term.Term, closing string) *guess {
	items := make([]*guess, len(args))
	for i, arg := range args {
		items[i], _ = s.term(arg)
		if items[i] == nil {
			return nil
		}
	}
	return compose(open+"%s"+closing, join(", ", items))
}

func (s *speller) template(args []*term.Term) *guess {
	pieces := make([]*guess, len(args))
	for i, arg := range args {
		g, _ := s.term(arg)
		switch {
		case g == nil:
			return nil
		case arg.Op() == term.OpString && len(g.reads) == 0:
			pieces[i] = &guess{text: g.text[1 : len(g.text)-1]}
		default:
			pieces[i] = compose("${%s}", g)
		}
	}
	return compose(`"%s"`, join("", pieces))
}
