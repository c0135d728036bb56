package provider

import (
	"maps"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// functions are all that the built-in table may call. Each gives what the
// engines' function of that name gives, on the values that the table passes.
var functions = map[string]function.Function{
	"compact":  stdlib.CompactFunc,
	"flatten":  stdlib.FlattenFunc,
	"join":     stdlib.JoinFunc,
	"length":   stdlib.LengthFunc,
	"regex":    stdlib.RegexFunc,
	"tostring": stdlib.MakeToFunc(cty.String),
	"try":      tryfunc.TryFunc,
}

// object holds arguments by name.
type object = map[string]cty.Value

// evaluate follows the contract of the table: what is not set reads as null,
// and a failure is no answer.
func evaluate(expr hclsyntax.Expression, names object) cty.Value {
	ctx := &hcl.EvalContext{Variables: object{}, Functions: functions}
	maps.Copy(ctx.Variables, names)
	for _, ref := range expr.Variables() {
		if root := ref.RootName(); root != Item {
			filled := object{attributeOf(ref): cty.NullVal(cty.DynamicPseudoType)}
			maps.Copy(filled, ctx.Variables[root].AsValueMap())
			ctx.Variables[root] = cty.ObjectVal(filled)
		}
	}
	value, diags := expr.Value(ctx)
	if diags.HasErrors() {
		return cty.NullVal(cty.DynamicPseudoType)
	}
	return value
}

// text evaluates to a string, which is "" where there is no answer.
func text(expr hclsyntax.Expression, self, settings object) string {
	if expr == nil {
		return ""
	}
	value, err := convert.Convert(evaluate(expr, object{Self: cty.ObjectVal(self), Settings: cty.ObjectVal(settings)}), cty.String)
	if err != nil || value.IsNull() || !value.IsKnown() {
		return ""
	}
	return value.AsString()
}

// attributeOf returns the name in self.name, or "" for a bare self.
func attributeOf(ref hcl.Traversal) string {
	if len(ref) > 1 {
		if step, ok := ref[1].(hcl.TraverseAttr); ok {
			return step.Name
		}
	}
	return ""
}

// expressionsOf returns every expression of an entry.
func expressionsOf(ty *Type) []hclsyntax.Expression {
	var all []hclsyntax.Expression
	add := func(named map[string]hclsyntax.Expression, single ...hclsyntax.Expression) {
		for _, expr := range named {
			all = append(all, expr)
		}
		for _, expr := range single {
			if expr != nil {
				all = append(all, expr)
			}
		}
	}
	add(ty.Derived)
	if ty.Import != nil {
		add(nil, ty.Import.ID, ty.Import.StateID)
	}
	for _, next := range ty.Successors {
		add(next.Arguments, next.When, next.StateID)
	}
	for _, inline := range ty.Inline {
		add(inline.Arguments, inline.When)
	}
	return all
}

// builtinTypes returns every resource type of the embedded table.
func builtinTypes() map[string]*Type {
	types := map[string]*Type{}
	for k := range embedded() {
		if k.kind == resourceBlock {
			types[k.name] = Builtin().Type(k.name)
		}
	}
	return types
}

func parse(t testing.TB, name, source string) hclsyntax.Blocks {
	t.Helper()
	file, diags := hclsyntax.ParseConfig([]byte(source), name, hcl.InitialPos)
	body, ok := file.Body.(*hclsyntax.Body)
	if diags.HasErrors() || !ok {
		t.Fatal(diags)
	}
	return body.Blocks
}
