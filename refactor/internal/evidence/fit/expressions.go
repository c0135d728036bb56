package fit

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfshift/tfshift/refactor/internal/term"
)

// editedArgument returns the first argument or nested block that only one side has, or that differs; or "".
func (c Check) editedArgument(body *hclsyntax.Body, planned map[string]*tfjson.Expression) string {
	nested := map[string][]*hclsyntax.Body{}
	unlisted := map[string]bool{}
	for _, block := range body.Blocks {
		switch {
		case len(block.Labels) == 0:
			nested[block.Type] = append(nested[block.Type], block.Body)
		case block.Type == "dynamic":
			unlisted[block.Labels[0]] = true
		default:
			unlisted[block.Type] = true // a map of blocks, which the plan has by label
		}
	}
	names := slices.Concat(slices.Collect(maps.Keys(body.Attributes)), slices.Collect(maps.Keys(nested)), slices.Collect(maps.Keys(planned)))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		written, listed := body.Attributes[name], planned[name]
		switch {
		case unlisted[name]:
		case listed == nil, written == nil && nested[name] == nil:
			return name
		case written != nil && c.differs(written.Expr, listed), written == nil && c.nestedDiffer(nested[name], listed):
			return name
		}
	}
	return ""
}

// nestedDiffer compares the blocks of one type. Where the schema makes them an
// argument, the plan lists them as one expression, which is not compared.
func (c Check) nestedDiffer(bodies []*hclsyntax.Body, planned *tfjson.Expression) bool {
	if len(planned.NestedBlocks) == 0 {
		return false
	}
	return !slices.EqualFunc(bodies, planned.NestedBlocks, func(body *hclsyntax.Body, arguments map[string]*tfjson.Expression) bool {
		return c.editedArgument(body, arguments) == ""
	})
}

// differs reports whether an expression has other references than the plan lists, or is another constant.
func (c Check) differs(written hclsyntax.Expression, planned *tfjson.Expression) bool {
	if written == nil || planned == nil || !c.isListed(written.Range()) {
		return false
	}
	if own, ok := referencesOf(written); ok && !maps.Equal(own, listedReferences(planned)) {
		return true
	}
	if planned.ConstantValue == tfjson.UnknownConstantValue {
		return false
	}
	value := c.constant(written)
	return value != nil && contradicts(value, planned.ConstantValue)
}

// constant returns the value of an expression that has no references, or nil.
func (c Check) constant(expr hclsyntax.Expression) *term.Term {
	if len(expr.Variables()) > 0 {
		return nil
	}
	if outcome := c.Tree.Top.Evaluate(expr); outcome.Failure == nil && outcome.Value.Known() {
		return outcome.Value
	}
	return nil
}

// references holds each reference as far as its first index, and its prefixes of two or more names.
type references map[string]bool

func (r references) add(names []string) {
	for n := 2; n <= len(names); n++ {
		r[strings.Join(names[:n], ".")] = true
	}
}

// referencesOf reports false for an expression with a reference that a plan may spell in another way.
func referencesOf(expr hclsyntax.Expression) (found references, ok bool) {
	found = references{}
	for _, traversal := range expr.Variables() {
		names := []string{traversal.RootName()}
		for _, step := range traversal[1:] {
			attribute, named := step.(hcl.TraverseAttr)
			if !named {
				break
			}
			names = append(names, attribute.Name)
		}
		if len(names) < 2 || names[0] == "resource" || names[0] == "tofu" {
			return nil, false
		}
		found.add(names)
	}
	return found, true
}

func listedReferences(planned *tfjson.Expression) references {
	found := references{}
	for _, reference := range planned.References {
		names, _, _ := strings.Cut(reference, "[")
		found.add(strings.Split(names, "."))
	}
	return found
}
