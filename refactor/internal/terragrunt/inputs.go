package terragrunt

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Input returns what a variable is given through TF_VAR_, or nil if nothing. A
// string is still to be parsed, as the variable's type calls for.
func (u *Unit) Input(variable *config.Variable) *term.Term {
	if symbol := u.symbols[variable.Name]; symbol != nil {
		return symbol
	}
	var value *term.Term
	for _, layer := range u.inputs {
		switch {
		case layer.Op() == term.OpNull:
		case !layer.IsMapping():
			operands := []*term.Term{layer}
			if value != nil {
				operands = append(operands, value)
			} else if !variable.Required {
				operands = append(operands, term.FromValue(variable.Default))
			}
			value = term.Symbol("inputs."+variable.Name, term.Result{}, operands...)
		case layer.Get(variable.Name) != nil:
			value = layer.Get(variable.Name)
		}
	}
	if value == nil || value.Op() == term.OpNull || value.Type() == cty.String {
		return value
	}
	return throughJSON(value, !variable.Typed || variable.Type.IsPrimitiveType())
}

// throughJSON returns what becomes of a value that is passed as JSON text, and
// is taken literally or else parsed again.
func throughJSON(value *term.Term, literally bool) *term.Term {
	switch {
	case literally && value.IsPrimitive():
		return term.String(value.Text())
	case !value.IsSequence() && !value.IsMapping():
		return value
	case literally:
		return ops.NewMachine(nil).Call("jsonencode", []*term.Term{value})
	}
	members := make([]*term.Term, len(value.Args()))
	for i, item := range value.Args() {
		members[i] = throughJSON(item, false)
	}
	return value.Plain(members)
}

// Sets reports whether the inputs are known to hold a name.
func (u *Unit) Sets(name string) bool {
	return slices.ContainsFunc(u.inputs, func(layer *term.Term) bool { return layer.IsMapping() && layer.Get(name) != nil })
}

// Given returns an object of all that the unit hands to a module, for where that module cannot be read.
func (u *Unit) Given() map[string]*term.Term {
	given := map[string]*term.Term{}
	var unknown []*term.Term
	for _, layer := range u.inputs {
		if layer.IsMapping() {
			maps.Copy(given, layer.Fields())
		} else {
			unknown = append(unknown, term.Object(maps.Clone(given)), layer)
		}
	}
	if len(unknown) > 0 {
		given["other-inputs"] = term.Symbol("(inputs)", term.Result{}, unknown...)
	}
	return given
}

// InputObjects returns the object expressions that a file's inputs are written
// in, lowest precedence first. It looks through merge and the file's locals.
func InputObjects(file *config.File) []*hclsyntax.ObjectConsExpr {
	var objects []*hclsyntax.ObjectConsExpr
	seen := map[string]bool{}
	var visit func(hclsyntax.Expression)
	visit = func(expr hclsyntax.Expression) {
		switch expr := expr.(type) {
		case *hclsyntax.ObjectConsExpr:
			objects = append(objects, expr)
		case *hclsyntax.ParenthesesExpr:
			visit(expr.Expression)
		case *hclsyntax.FunctionCallExpr:
			for _, arg := range expr.Args {
				if expr.Name == "merge" && !expr.ExpandFinal {
					visit(arg)
				}
			}
		case *hclsyntax.ScopeTraversalExpr:
			name := refs.StepName(expr.Traversal, 1)
			for _, block := range file.Body.Blocks {
				if attr := block.Body.Attributes[name]; block.Type == "locals" && attr != nil && len(expr.Traversal) == 2 && expr.Traversal.RootName() == "local" && !seen[name] {
					seen[name] = true
					visit(attr.Expr)
				}
			}
		}
	}
	if inputs := file.Body.Attributes["inputs"]; inputs != nil {
		visit(inputs.Expr)
	}
	return objects
}

// InputItem returns the item that gives an input its value within a file, or nil.
func InputItem(file *config.File, name string) *hclsyntax.ObjectConsItem {
	var found *hclsyntax.ObjectConsItem
	for _, object := range InputObjects(file) {
		for i, item := range object.Items {
			if key, diags := item.KeyExpr.Value(&hcl.EvalContext{}); !diags.HasErrors() && key.RawEquals(cty.StringVal(name)) {
				found = &object.Items[i]
			}
		}
	}
	return found
}
