package eval_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/customdecode"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/eval"
	"github.com/tfshift/tfshift/refactor/internal/funcs"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/provider"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

const anything = `null "" "a" "1" 1 0 true false [] ["a"] [1,"a"] [[1]] tolist([1]) toset(["b","a"]) {} {a=1} {a="b",b=2} tomap({a="b"}) tostring(null) [{a=1}]`

// input is a variable of the tests, with the values that it may be given.
type input struct{ name, constraint, values string }

var inputs = []input{
	{"s", "string", `null "" "a" "b" "1" "true"`},
	{"t", "string", `null "" "a" "10.0.0.0/8"`},
	{"sn", "string", `"" "a" "b" "0"`},
	{"sec", "string", `"" "a" "1"`},
	{"n", "number", `null 0 1 2 1.5 -1`},
	{"size", "number", `0 1 2`},
	{"b", "bool", `null true false true false`},
	{"c", "bool", `null true false true false`},
	{"bn", "bool", `true false`},
	{"u", "any", anything},
	{"w", "any", anything},
	{"l", "list(string)", `null [] ["a"] ["b","a"] ["a","a"] ["",null] ["1"]`},
	{"st", "set(string)", `null [] ["a"] ["b","a"]`},
	{"m", "map(string)", `null {} {a="b"} {a=null} {a="1",b="a"}`},
	{"o", "object({a = string, b = optional(number, 1)})", `null {a="a"} {a=null,b=0} {a="1",b=2}`},
	{"lo", "list(object({a = string, b = number}))", `null [] [{a="a",b=1}] [{a="b",b=null},{a=null,b=0}] [null]`},
	{"mo", "map(object({a = string}))", `null {} {a={a="b"}} {a=null,b={a=null}}`},
}

func parse(source string) hclsyntax.Expression {
	expr, diags := hclsyntax.ParseExpression([]byte(source), "test", hcl.InitialPos)
	if diags.HasErrors() {
		panic(source + ": " + diags.Error())
	}
	return expr
}

func constraint(source string) term.Constraint {
	ty, defaults, diags := typeexpr.TypeConstraintWithDefaults(parse(source))
	if diags.HasErrors() {
		panic(diags)
	}
	return term.Constraint{Type: ty, Defaults: defaults}
}

func conform(value cty.Value, to term.Constraint) (cty.Value, error) {
	if to.Defaults != nil {
		value = to.Defaults.Apply(value)
	}
	return convert.Convert(value, to.Type)
}

// world is a scope with the inputs and three resources: r is single, x has
// count = bn ? 1 : 0, and f has count = size.
type world struct {
	*eval.Evaluator
	names map[string]*term.Term
}

func newWorld() world {
	names := map[string]*term.Term{}
	for _, in := range inputs {
		nonNull := !slices.Contains(strings.Fields(in.values), "null")
		names[in.name] = term.Mark(term.Input(in.name, constraint(in.constraint), nonNull), in.name == "sec")
	}
	index := term.Symbol("count.index", term.Result{Type: cty.Number, NonNull: true})
	m := ops.NewMachine(provider.Builtin())
	member := term.Object(map[string]*term.Term{"id": m.Template([]*term.Term{term.String("f"), index})})
	names["r"] = reference("r")
	names["x"] = term.If(names["bn"], term.Tuple(reference("x")), term.EmptyTuple)
	names["f"] = term.Waiting(term.OpFamily, "", term.Result{NonNull: true}, index, names["size"], member)
	return world{&eval.Evaluator{Machine: m, Scope: eval.Values{Machine: m, Names: names}}, names}
}

func reference(name string) *term.Term {
	return term.Ref(&term.Target{Addr: addr.Instance{Resource: addr.Resource{Mode: addr.Managed, Type: "aws_thing", Name: name}}})
}

func (w world) value(t testing.TB, source string) *term.Term {
	t.Helper()
	outcome := w.Evaluate(parse(source))
	if outcome.Failure != nil {
		t.Fatalf("%s: %s", source, outcome.Failure.Message)
	}
	return outcome.Value
}

// valuation gives each name of a world a value.
type valuation map[string]cty.Value

func newValuation(r *rand.Rand) valuation {
	v := valuation{}
	choose := func(values string) cty.Value {
		value, _ := v.run(parse(pick(r, strings.Fields(values))))
		return value
	}
	for _, in := range inputs {
		v[in.name], _ = conform(choose(in.values), constraint(in.constraint))
	}
	for _, name := range []string{"r", "x"} {
		v["aws_thing."+name] = cty.ObjectVal(map[string]cty.Value{"id": choose(`"a" "1"`), "name": choose(`"a" "" 1 ["a"] tostring(null)`)})
	}
	v["sec"], v["r"], v["x"] = v["sec"].Mark(secret), v["aws_thing.r"], cty.EmptyTupleVal
	if v["bn"].True() {
		v["x"] = cty.TupleVal([]cty.Value{v["aws_thing.x"]})
	}
	v["f"], _ = v.run(parse(`[for i in range(size) : {id = "f${i}"}]`))
	return v
}

const secret = "secret"

// run evaluates with hcl. The value is NilVal where hcl has no answer: it
// panics, or makes an unknown of an untyped null.
func (v valuation) run(expr hclsyntax.Expression) (value cty.Value, ok bool) {
	defer func() { _ = recover() }()
	result, diags := expr.Value(&hcl.EvalContext{Variables: v, Functions: oracleFunctions()})
	if !diags.HasErrors() && !result.IsWhollyKnown() {
		return cty.NilVal, false
	}
	return result, !diags.HasErrors()
}

// meetsQuirk reports whether hcl takes a path that docs/evaluator.md lists as not
// modelled: a filter that fails with no member, or a mark that strays.
func (v valuation) meetsQuirk(source string) (meets bool) {
	marks := strings.Contains(source, "sec") || strings.Contains(source, "sensitive")
	unbound := maps.Clone(v)
	unbound["k"], unbound["v"] = cty.DynamicVal, cty.DynamicVal
	context := &hcl.EvalContext{Variables: unbound, Functions: oracleFunctions()}
	some := func(holds func(value cty.Value, fails bool) bool, parts ...hclsyntax.Expression) {
		for _, part := range parts {
			value, diags := part.Value(context)
			meets = meets || holds(value, diags.HasErrors())
		}
	}
	defer func() { meets = recover() != nil || meets }()
	_ = hclsyntax.VisitAll(parse(source), func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.ForExpr:
			if node.CondExpr != nil {
				some(func(value cty.Value, fails bool) bool {
					_, err := convert.Convert(value, cty.Bool)
					return fails || err != nil || value.IsMarked() || value.IsNull()
				}, node.CondExpr)
			}
		case *hclsyntax.ConditionalExpr:
			some(func(value cty.Value, fails bool) bool {
				return marks && (fails || !value.IsKnown() || value.IsMarked() && value.IsNull())
			}, node.TrueResult, node.FalseResult)
		case *hclsyntax.BinaryOpExpr:
			some(func(value cty.Value, fails bool) bool { return marks && (fails || value.ContainsMarked()) }, node.LHS, node.RHS)
		case *hclsyntax.FunctionCallExpr:
			if node.Name == "nonsensitive" {
				argument := string(node.Range().SliceBytes([]byte(source)))
				meets = meets || strings.Contains(argument, "convert(") || strings.Contains(argument, "one(")
			}
			if list, ok := node.Args[0].(*hclsyntax.TupleConsExpr); ok && node.ExpandFinal {
				some(holdsMarkedNull, list.Exprs...)
			}
			if node.Name == "contains" { // the table has no answer for null
				some(func(value cty.Value, _ bool) bool { return value.IsNull() }, node.Args[1])
			}
			if marks && node.Name != "convert" {
				some(holdsMarkedNull, node.Args...)
			}
		}
		return nil
	})
	return meets
}

// holdsMarkedNull reports whether a value has a part whose mark cty drops as it converts it.
func holdsMarkedNull(value cty.Value, _ bool) bool {
	bare, marked := value.UnmarkDeepWithPaths()
	return slices.ContainsFunc(marked, func(at cty.PathValueMarks) bool {
		part, err := at.Path.Apply(bare)
		return err == nil && part.IsNull()
	})
}

// substitution returns a rewriter that puts values in place of symbols.
func (v valuation) substitution(m *ops.Machine) *ops.Rewriter {
	return m.NewRewriter(term.Symbolic, func(t *term.Term) *term.Term {
		switch t.Op() {
		case term.OpRef:
			return term.FromValue(v[t.Text()])
		case term.OpInput:
			if value, ok := v.run(parse(t.Text())); ok {
				value, _ = value.Unmark()
				return term.FromValue(value)
			}
		}
		return nil
	})
}

// describe shows the names that the sources use.
func (v valuation) describe(sources ...string) string {
	var parts []string
	for _, source := range sources {
		for _, traversal := range parse(source).Variables() {
			if value, ok := v[traversal.RootName()]; ok {
				parts = append(parts, traversal.RootName()+"="+show(value))
			}
		}
	}
	slices.Sort(parts)
	return strings.Join(slices.Compact(parts), " ")
}

// show writes a value with its types and marks, so that equal texts mean equal values.
func show(value cty.Value) string {
	bare, marks := value.Unmark()
	ty := bare.Type()
	switch {
	case len(marks) > 0:
		bare, _ = bare.UnmarkDeep()
		return "sensitive(" + show(bare) + ")"
	case !bare.IsKnown():
		return "unknown"
	case bare.IsNull():
		return "null:" + typeexpr.TypeString(ty)
	case ty == cty.String:
		return fmt.Sprintf("%q", bare.AsString())
	case ty.IsPrimitiveType():
		return term.FromValue(bare).Text()
	}
	var members []string
	for key, member := range bare.Elements() {
		members = append(members, show(member))
		if ty.IsMapType() || ty.IsObjectType() {
			members[len(members)-1] = key.AsString() + "=" + show(member)
		}
	}
	kind := ty.FriendlyName()
	if ty.IsCollectionType() {
		kind = typeexpr.TypeString(ty)
	}
	return kind + "[" + strings.Join(members, ",") + "]"
}

var oracleFunctions = sync.OnceValue(func() map[string]function.Function {
	table := map[string]function.Function{"try": tryfunc.TryFunc, "can": tryfunc.CanFunc}
	for _, name := range funcs.Names() {
		table[name], _ = funcs.Lookup(name)
	}
	length, lookup := table["length"], table["lookup"]
	table["sensitive"] = seesMarks(func(args []cty.Value) (cty.Value, error) { return args[0].Mark(secret), nil })
	table["nonsensitive"] = seesMarks(func(args []cty.Value) (cty.Value, error) {
		bare, _ := args[0].Unmark()
		return bare, nil
	})
	// The table is for unmarked values. The engines' length, lookup and conversions overlook the marks of other members.
	table["length"] = seesMarks(func(args []cty.Value) (cty.Value, error) {
		bare, _ := args[0].UnmarkDeep()
		result, err := length.Call([]cty.Value{bare})
		return result.WithSameMarks(args[0]), err
	})
	table["lookup"] = seesMarks(func(args []cty.Value) (cty.Value, error) {
		key, err := convert.Convert(args[1], cty.String)
		if err != nil {
			return cty.NilVal, err
		}
		result, err := lookup.Call(slices.Concat([]cty.Value{args[0], key}, args[2:]))
		if err != nil {
			return cty.NilVal, err
		}
		if !result.IsKnown() {
			return result, nil
		}
		if found, diags := hcl.Index(args[0], key, nil); !diags.HasErrors() {
			return found.WithSameMarks(key), nil
		}
		result, err = convert.Convert(args[2], result.Type())
		return result.WithSameMarks(args[0], key), err
	})
	for _, name := range []string{"tolist", "tomap", "toset"} {
		to := table[name]
		table[name] = seesMarks(func(args []cty.Value) (cty.Value, error) {
			ty, err := to.ReturnTypeForValues(args)
			if err != nil {
				return cty.NilVal, err
			}
			return convert.Convert(args[0], ty)
		})
	}
	table["convert"] = function.New(&function.Spec{
		Params: []function.Parameter{{Type: cty.DynamicPseudoType, AllowNull: true, AllowDynamicType: true}, {Type: customdecode.ExpressionType}},
		Type:   function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			ty, defaults, _ := typeexpr.TypeConstraintWithDefaults(customdecode.ExpressionFromVal(args[1]))
			return conform(args[0], term.Constraint{Type: ty, Defaults: defaults})
		},
	})
	return table
})

var anyValue = function.Parameter{Type: cty.DynamicPseudoType, AllowNull: true, AllowUnknown: true, AllowMarked: true, AllowDynamicType: true}

func seesMarks(impl func([]cty.Value) (cty.Value, error)) function.Function {
	return function.New(&function.Spec{
		VarParam: &anyValue,
		Type:     function.StaticReturnType(cty.DynamicPseudoType),
		Impl:     func(args []cty.Value, _ cty.Type) (cty.Value, error) { return impl(args) },
	})
}
