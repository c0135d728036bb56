package extract

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/hclwrite"
	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

func (b *builder) variableBlocks() string {
	var blocks []string
	for _, input := range b.inputs.sorted() {
		constraint := b.typeOf(input.value)
		if constraint == "" || !b.allows(nicety{input.name, true}) {
			constraint = "any"
		}
		blocks = append(blocks, block("variable", input.label, b.describe(input.value)+"type = "+constraint+"\n"+b.secrecy(input.value)))
	}
	return strings.Join(blocks, "\n")
}

func (b *builder) outputBlocks() string {
	var blocks []string
	for _, output := range b.outputs.sorted() {
		blocks = append(blocks, block("output", output.label, b.describe(output.value)+"value = "+output.expression()+"\n"+b.secrecy(output.value)))
	}
	return strings.Join(blocks, "\n")
}

// declared returns an argument of the variable that a value is, as written, or "".
func (b *builder) declared(v value, argument string) (text string) {
	if v.name.Kind != refs.Variable {
		return ""
	}
	for _, declaration := range b.Declarations[v.name] { // overrides aside, there is one
		attribute := declaration.Block.Body.Attributes[argument]
		if attribute != nil && (argument == "type" || !b.Tree.Holding(attribute.SrcRange).JSON) {
			text = b.Tree.Text(attribute.Expr.Range())
		}
	}
	return text
}

func (b *builder) describe(v value) string {
	text := b.declared(v, "description")
	if words := v.description(); words != "" {
		text = hclwrite.Quote(words)
	}
	if text == "" {
		return ""
	}
	return "description = " + text + "\n"
}

// secrecy returns the arguments that say what a value always is. Marks cross
// the boundary by themselves, and to put one on a value that bears it only in
// part, or only for some inputs, would be an update.
func (b *builder) secrecy(v value) (arguments string) {
	_, secret, _ := b.Set.Env.Providers.Attribute(v.name.Resource.Mode, v.name.Resource.Type, v.attribute)
	if variable := b.variable(v.name); variable != nil && variable.Sensitive || secret && v.repeat == addr.Single {
		arguments = "sensitive = true\n"
	}
	if b.reaches(v.name, b.isEphemeral, func(name refs.Name) bool { return name.Kind == refs.Local }) {
		arguments += "ephemeral = true\n"
	}
	return arguments
}

func (b *builder) isEphemeral(name refs.Name) bool {
	variable := b.variable(name)
	return name.Resource.Mode == addr.Ephemeral || variable != nil && variable.Ephemeral
}

// variable returns the variable that a name is, or nil.
func (b *builder) variable(name refs.Name) *config.Variable {
	if name.Kind != refs.Variable {
		return nil
	}
	return b.Config.Variables[name.Name]
}

// evaluate returns what a value is for any inputs of the module.
func (b *builder) evaluate(v value) *term.Term {
	expr, diags := config.ParseExpression([]byte(v.expression()), "")
	if diags.HasErrors() {
		return term.Failure(cty.DynamicPseudoType)
	}
	return b.generic.Before.Top.Evaluate(expr).Value
}

// typeOf returns the constraint that a person would write for a value, or "".
func (b *builder) typeOf(v value) string {
	if v.name.Kind == refs.Variable {
		return b.declared(v, "type")
	}
	ty := usual(b.evaluate(v).Type())
	if attribute, _, known := b.Set.Env.Providers.Attribute(v.name.Resource.Mode, v.name.Resource.Type, v.attribute); known && v.name.Kind == refs.Resource {
		ty = map[addr.KeyKind]cty.Type{addr.Single: attribute, addr.Count: cty.List(attribute), addr.ForEach: cty.Map(attribute)}[v.repeat]
	}
	if ty.HasDynamicTypes() {
		return ""
	}
	return strings.NewReplacer(",", ", ").Replace(typeexpr.TypeString(ty))
}

// usual turns tuples and objects whose members are alike into lists and maps.
func usual(ty cty.Type) cty.Type {
	var members []cty.Type
	collection := cty.List
	switch {
	case ty.IsTupleType():
		members = ty.TupleElementTypes()
	case ty.IsObjectType():
		collection = cty.Map
		for _, member := range ty.AttributeTypes() {
			members = append(members, member)
		}
	default:
		return ty
	}
	if len(members) == 0 || slices.ContainsFunc(members, func(member cty.Type) bool { return !usual(member).Equals(usual(members[0])) }) {
		return cty.DynamicPseudoType
	}
	return collection(usual(members[0]))
}
