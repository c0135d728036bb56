package provider

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/gohcl"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// The syntax of the table, which docs/providers.md describes.
type (
	providerSyntax struct {
		Scope         []string       `hcl:"scope,optional"`
		SchemaTyped   *bool          `hcl:"schema_typed"`
		Attributes    *hcl.Attribute `hcl:"attributes"`
		IDSuffix      *hcl.Attribute `hcl:"id_suffix"`
		Verbatim      []string       `hcl:"verbatim,optional"`
		PlansDefaults bool           `hcl:"plans_defaults,optional"`
	}
	dataSyntax struct {
		Attributes *hcl.Attribute `hcl:"attributes"`
		Sensitive  []string       `hcl:"sensitive,optional"`
	}
	resourceSyntax struct {
		Attributes  *hcl.Attribute      `hcl:"attributes"`
		Sensitive   []string            `hcl:"sensitive,optional"`
		SchemaTyped *bool               `hcl:"schema_typed"`
		Dynamic     []string            `hcl:"dynamic,optional"`
		Identity    []string            `hcl:"identity,optional"`
		IdentityAt  hcl.Range           `hcl:"identity,attr_range"`
		Generated   bool                `hcl:"generated,optional"`
		Global      bool                `hcl:"global,optional"`
		Overlooked  map[string][]string `hcl:"overlooked,optional"`
		Derived     *hcl.Attribute      `hcl:"derived"`
		Importable  *bool               `hcl:"importable"`
		Import      *importSyntax       `hcl:"import,block"`
		Successors  []successorSyntax   `hcl:"successor,block"`
		Inline      []inlineSyntax      `hcl:"inline,block"`
	}
	importSyntax struct {
		ID      *hcl.Attribute `hcl:"id"`
		StateID *hcl.Attribute `hcl:"state_id"`
		Secret  bool           `hcl:"secret,optional"`
		OnlyID  bool           `hcl:"only_id,optional"`
		Kept    []string       `hcl:"kept,optional"`
		Lost    []lostSyntax   `hcl:"lost,block"`
		Range   hcl.Range      `hcl:",def_range"`
	}
	lostSyntax struct {
		Argument string         `hcl:"argument,label"`
		Default  *hcl.Attribute `hcl:"default"`
		Imported *hcl.Attribute `hcl:"imported"`
		Replaces bool           `hcl:"replaces,optional"`
	}
	successorSyntax struct {
		Type      string         `hcl:"type,label"`
		Moved     bool           `hcl:"moved,optional"`
		When      *hcl.Attribute `hcl:"when"`
		Arguments *hcl.Attribute `hcl:"arguments"`
		StateID   *hcl.Attribute `hcl:"state_id"`
	}
	inlineSyntax struct {
		Argument  string         `hcl:"argument,label"`
		Type      string         `hcl:"type,label"`
		Each      bool           `hcl:"each,optional"`
		When      *hcl.Attribute `hcl:"when"`
		Arguments *hcl.Attribute `hcl:"arguments"`
		Range     hcl.Range      `hcl:",def_range"`
	}
)

// decoder collects every problem of one block.
type decoder struct{ diags hcl.Diagnostics }

func decode(kind string, body *hclsyntax.Body) (*entry, hcl.Diagnostics) {
	var d decoder
	e := &entry{body: body}
	switch kind {
	case providerBlock:
		var s providerSyntax
		d.diags = gohcl.DecodeBody(body, nil, &s)
		e.scope, e.schemaTyped, e.verbatim, e.plansDefaults = s.Scope, s.SchemaTyped, s.Verbatim, s.PlansDefaults
		e.attributes, e.idSuffix = d.types(s.Attributes), d.expression(s.IDSuffix)
	case dataBlock:
		var s dataSyntax
		d.diags = gohcl.DecodeBody(body, nil, &s)
		e.attributes, e.sensitive = d.types(s.Attributes), s.Sensitive
	default:
		var s resourceSyntax
		d.diags = gohcl.DecodeBody(body, nil, &s)
		e.attributes, e.sensitive = d.types(s.Attributes), s.Sensitive
		e.schemaTyped, e.dynamic, e.resource = s.SchemaTyped, s.Dynamic, d.resource(&s)
	}
	// gohcl reports in the order of its maps.
	slices.SortStableFunc(d.diags, func(a, b *hcl.Diagnostic) int { return a.Subject.Start.Byte - b.Subject.Start.Byte })
	return e, d.diags
}

func (d *decoder) resource(s *resourceSyntax) *Type {
	t := &Type{
		Generated:     s.Generated,
		Global:        s.Global,
		Overlooked:    s.Overlooked,
		Derived:       d.expressions(s.Derived),
		NotImportable: s.Importable != nil && !*s.Importable,
	}
	for _, written := range s.Identity {
		argument, optional := strings.CutSuffix(written, "?")
		if !hclsyntax.ValidIdentifier(strings.ReplaceAll(argument, ".", "_")) {
			d.fail(s.IdentityAt, "Invalid identity", fmt.Sprintf(`%q is not the name of an argument, or a path such as "metadata.name".`, written))
		}
		t.Identity = append(t.Identity, argument)
		if optional {
			t.OptionalIdentity = append(t.OptionalIdentity, argument)
		}
	}
	switch {
	case s.Import == nil:
	case !t.NotImportable:
		t.Import = d.importing(s.Import)
	case !isBuiltin(s.Import.Range): // users may withdraw a built-in import, but their own must not be ignored
		d.fail(s.Import.Range, "Import of a type that has none",
			"This type is listed as not importable. If the provider now imports it, also set importable = true.")
	}
	for _, next := range s.Successors {
		t.Successors = append(t.Successors, Successor{
			Type: next.Type, Moved: next.Moved, When: d.expression(next.When),
			Arguments: d.expressions(next.Arguments), StateID: d.expression(next.StateID),
		})
	}
	for _, inline := range s.Inline {
		t.Inline = append(t.Inline, d.inline(inline))
	}
	return t
}

func (d *decoder) importing(s *importSyntax) *Import {
	how := &Import{
		ID: d.expression(s.ID), StateID: d.expression(s.StateID),
		Secret: s.Secret, OnlyID: s.OnlyID, Verified: s.Kept != nil, Kept: s.Kept,
	}
	if how.StateID == nil {
		how.StateID = how.ID
	}
	if how.StateID == nil {
		d.fail(s.Range, "Missing import ID", "An import block needs id, state_id or both.")
	}
	for _, lost := range s.Lost {
		unset := d.constant(lost.Default, cty.NullVal(cty.DynamicPseudoType))
		how.Lost = append(how.Lost, Lost{
			Argument: lost.Argument, Default: unset, Imported: d.constant(lost.Imported, unset), Replaces: lost.Replaces,
		})
	}
	return how
}

func (d *decoder) inline(s inlineSyntax) Inline {
	var names []string
	if s.Each {
		names = []string{Item}
	}
	inline := Inline{
		Argument: s.Argument, Type: s.Type, Each: s.Each,
		When: d.expression(s.When, names...), Arguments: d.expressions(s.Arguments, names...),
	}
	if len(inline.Arguments) == 0 {
		d.fail(s.Range, "Missing arguments", "An inline block needs arguments, or any resource of the type would match it.")
	}
	return inline
}

func (d *decoder) constant(attr *hcl.Attribute, otherwise cty.Value) cty.Value {
	if attr == nil {
		return otherwise
	}
	value, diags := attr.Expr.Value(nil)
	d.diags = append(d.diags, diags...)
	return value
}

func (d *decoder) types(attr *hcl.Attribute) map[string]cty.Type {
	types := map[string]cty.Type{}
	for name, expr := range d.object(attr) {
		ty, diags := typeexpr.Type(expr)
		d.diags = append(d.diags, diags...)
		types[name] = ty
	}
	return types
}

func (d *decoder) expressions(attr *hcl.Attribute, names ...string) map[string]hclsyntax.Expression {
	exprs := map[string]hclsyntax.Expression{}
	for name, expr := range d.object(attr) {
		exprs[name] = d.expression(&hcl.Attribute{Expr: expr}, names...)
	}
	return exprs
}

// object splits an object constructor into its unevaluated values.
func (d *decoder) object(attr *hcl.Attribute) map[string]hcl.Expression {
	if attr == nil {
		return nil
	}
	pairs, diags := hcl.ExprMap(attr.Expr)
	d.diags = append(d.diags, diags...)
	values := map[string]hcl.Expression{}
	for _, pair := range pairs {
		var name string
		d.diags = append(d.diags, gohcl.DecodeExpression(pair.Key, nil, &name)...)
		values[name] = pair.Value
	}
	return values
}

// expression checks that attr refers only to self, provider and the given names.
func (d *decoder) expression(attr *hcl.Attribute, names ...string) hclsyntax.Expression {
	if attr == nil {
		return nil
	}
	names = append([]string{Self, Settings}, names...)
	for _, ref := range attr.Expr.Variables() {
		if !slices.Contains(names, ref.RootName()) {
			d.fail(ref.SourceRange(), "Unknown name", fmt.Sprintf("This expression can refer only to %s. For an argument of the resource, write %s.%s.",
				strings.Join(names, ", "), Self, ref.RootName()))
		}
	}
	expr, _ := attr.Expr.(hclsyntax.Expression) // every body is in native syntax
	return expr
}

func (d *decoder) fail(at hcl.Range, summary, detail string) {
	d.diags = append(d.diags, problem(at, summary, detail))
}

func problem(at hcl.Range, summary, detail string) *hcl.Diagnostic {
	return &hcl.Diagnostic{Severity: hcl.DiagError, Summary: summary, Detail: detail, Subject: &at}
}
