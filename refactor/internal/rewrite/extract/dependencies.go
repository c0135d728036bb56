package extract

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/rewrite"
)

func isDependency(use refs.Use) bool {
	argument, _ := use.Argument()
	_, isList := argument.Expr.(*hclsyntax.TupleConsExpr)
	return argument.Name == "depends_on" && isList && rewrite.Owner(use).Kind != refs.Local
}

// dependencies carries depends_on across the boundary, and returns the new call's own, or "".
func (b *builder) dependencies() string {
	uses := slices.DeleteFunc(slices.Clone(b.uses), func(use refs.Use) bool { return !isDependency(use) || !b.crosses(use) })
	shared := b.sharedDependencies(uses)
	replacements := map[*hclsyntax.Attribute]map[hclsyntax.Expression]string{}
	for _, use := range uses {
		argument, _ := use.Argument()
		if replacements[argument] == nil {
			replacements[argument] = map[hclsyntax.Expression]string{}
		}
		text := ""
		switch {
		case b.moved[use.Name] && !b.feeds(rewrite.Owner(use)):
			text = b.call.String()
		case !shared[use.Name]:
			// To wait for a variable or an output is to wait for what it is made of.
			text = b.reference(value{name: use.Name})
		}
		for _, element := range argument.Expr.(*hclsyntax.TupleConsExpr).Exprs {
			if element.Range().ContainsOffset(use.Range().Start.Byte) {
				replacements[argument][element] = text
			}
		}
	}
	for argument, texts := range replacements {
		b.replaceElements(argument, texts)
	}
	if len(shared) == 0 {
		return ""
	}
	var names []string
	for _, name := range rewrite.Sorted(shared) {
		names = append(names, name.String())
	}
	return "depends_on = [" + strings.Join(names, ", ") + "]\n"
}

// sharedDependencies returns what every block that moves waits for, which the call can wait for instead.
func (b *builder) sharedDependencies(uses []refs.Use) map[refs.Name]bool {
	waiting := map[refs.Name]map[refs.Name]bool{}
	for _, use := range uses {
		if !b.moved[use.Name] {
			if waiting[use.Name] == nil {
				waiting[use.Name] = map[refs.Name]bool{}
			}
			waiting[use.Name][rewrite.Owner(use)] = true
		}
	}
	blocks := slices.DeleteFunc(slices.Collect(maps.Keys(b.moved)), func(name refs.Name) bool { return name.Kind == refs.Local })
	shared := map[refs.Name]bool{}
	for name, owners := range waiting {
		if len(owners) == len(blocks) {
			shared[name] = true
		}
	}
	return shared
}

// feeds reports whether anything that moves reads a name, which then cannot wait for the whole module.
func (b *builder) feeds(name refs.Name) bool {
	return slices.ContainsFunc(rewrite.Sorted(b.moved), func(moved refs.Name) bool {
		return b.reaches(moved, func(read refs.Name) bool { return read == name }, func(refs.Name) bool { return true })
	})
}

// replaceElements edits a list in place, or writes it anew if elements fall away or come to repeat.
func (b *builder) replaceElements(argument *hclsyntax.Attribute, texts map[hclsyntax.Expression]string) {
	elements := argument.Expr.(*hclsyntax.TupleConsExpr).Exprs
	var kept []string
	for _, element := range elements {
		text, replaced := texts[element]
		if !replaced {
			text = b.Tree.Text(element.Range())
		}
		if text != "" && !slices.Contains(kept, text) {
			kept = append(kept, text)
		}
	}
	switch {
	case len(kept) == len(elements), b.Tree.Holding(argument.SrcRange).JSON:
		for element, text := range texts {
			b.edits.Replace(element.Range(), text)
		}
	case len(kept) == 0:
		b.edits.Remove(argument.SrcRange)
	default:
		b.edits.Replace(argument.Expr.Range(), "["+strings.Join(kept, ", ")+"]")
	}
}
