package handover

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/hclwrite"
	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// maxSpelling is the number of terms beyond which an expression is no use to a reader.
const maxSpelling = 200

// speller writes a term as an expression of a graph's top module. Its result is
// a candidate, which must be evaluated and compared before it is used.
type speller struct {
	graph *graph.Graph
	count int
}

// spell returns an expression for an ID, or "" if the top module has none.
func spell(g *graph.Graph, id *term.Term) string {
	return (&speller{graph: g}).term(id)
}

func (s *speller) term(t *term.Term) string {
	s.count++
	if s.count > maxSpelling || t.Has(term.Sensitive) {
		return ""
	}
	if text := s.direct(t.Bare()); text != "" {
		return text
	}
	return s.named(t)
}

func (s *speller) direct(t *term.Term) string {
	switch args := t.Args(); t.Op() {
	case term.OpString:
		return hclwrite.Quote(t.Text())
	case term.OpNull:
		return "null"
	case term.OpBool, term.OpNumber, term.OpInput:
		return t.Text()
	case term.OpSymbol:
		return map[string]string{"terraform.workspace": "terraform.workspace", "each.key": "each.key", "count.index": "each.key"}[t.Text()]
	case term.OpRef, term.OpData:
		if address := t.Target().Addr; address.Module.IsRoot() && address.Known() {
			return address.String()
		}
	case term.OpIndex:
		if name := args[1].Text(); args[1].Op() == term.OpString && hclsyntax.ValidIdentifier(name) {
			return s.joined("", "", "."+name, args[:1])
		}
		return s.joined("", "[", "]", args)
	case term.OpTemplate:
		return s.template(args)
	case term.OpCall:
		if t.IsCall("each") {
			return "each.value"
		}
		if hclsyntax.ValidIdentifier(t.Text()) {
			return s.joined(t.Text()+"(", ", ", ")", args)
		}
	case term.OpTuple, term.OpList:
		return s.joined("[", ", ", "]", args)
	case term.OpEqual:
		return s.joined("(", " == ", ")", args)
	case term.OpNot:
		return s.joined("!", "", "", args)
	case term.OpIf:
		if condition, branches := s.term(args[0]), s.joined("", " : ", "", args[1:]); condition != "" && branches != "" {
			return "(" + condition + " ? " + branches + ")"
		}
	}
	return ""
}

func (s *speller) joined(open, separator, closing string, terms []*term.Term) string {
	texts := make([]string, len(terms))
	for i, t := range terms {
		texts[i] = s.term(t)
		if texts[i] == "" {
			return ""
		}
	}
	return open + strings.Join(texts, separator) + closing
}

func (s *speller) template(parts []*term.Term) string {
	var text strings.Builder
	for _, part := range parts {
		switch spelled := s.term(part); {
		case spelled == "":
			return ""
		case part.Op() == term.OpString:
			text.WriteString(spelled[1 : len(spelled)-1])
		default:
			text.WriteString("${" + spelled + "}")
		}
	}
	return `"` + text.String() + `"`
}

// named returns a local, or an output of a child module, that has a term as its value; or "".
func (s *speller) named(t *term.Term) string {
	for _, name := range slices.Sorted(maps.Keys(s.graph.Sources[0].Config.Locals)) {
		if term.Same(s.graph.Top.Local(name), t) {
			return "local." + name
		}
	}
	for _, call := range slices.Sorted(maps.Keys(s.graph.Sources[0].Config.Calls)) {
		module := s.graph.Modules[addr.Root.Child(call, addr.NoKey)]
		if module == nil {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(module.Source.Config.Outputs)) {
			if term.Same(module.Output(name), t) {
				return "module." + call + "." + name
			}
		}
	}
	return ""
}
