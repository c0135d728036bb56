package config

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/engine"
)

// decoder builds a module. An override block is decoded like a declaration, on
// top of what it overrides. Syntax nodes are shared, so it never changes one.
type decoder struct {
	problems
	module   *Module
	kind     engine.Kind
	override bool // of the current file
	declared map[string]hcl.Range
}

func decode(dir string, files []*File, kind engine.Kind) (*Module, hcl.Diagnostics) {
	d := decoder{kind: kind, declared: map[string]hcl.Range{}, module: &Module{
		Dir: dir, Files: files,
		Variables: map[string]*Variable{}, Locals: map[string]*hclsyntax.Attribute{}, Outputs: map[string]*Output{},
		Resources: map[addr.Resource]*Resource{}, Calls: map[string]*Call{}, Providers: map[ProviderRef]*Provider{},
		Requirements: map[string]Requirement{},
	}}
	for _, file := range files {
		d.override = file.Override
		for _, attr := range inOrder(file.Body.Attributes) {
			d.errorf(attr.NameRange, "Unsupported argument", "%q must be inside a block.", attr.Name)
		}
		if d.override && setsRequiredVersion(file) {
			d.module.RequiredVersions = nil
		}
		for _, block := range file.Body.Blocks {
			d.block(block)
		}
	}
	if d.diags.HasErrors() {
		return nil, d.diags
	}
	return d.module, nil
}

var topLevel = map[string]struct {
	labels int
	decode func(*decoder, *hclsyntax.Block)
}{
	"terraform": {0, (*decoder).settings},
	"provider":  {1, (*decoder).provider},
	"variable":  {1, (*decoder).variable},
	"locals":    {0, (*decoder).locals},
	"output":    {1, (*decoder).output},
	"module":    {1, (*decoder).call},
	"resource":  {2, (*decoder).resource},
	"data":      {2, (*decoder).resource},
	"ephemeral": {2, (*decoder).resource},
	"moved":     {0, (*decoder).moved},
	"import":    {0, (*decoder).importBlock},
	"removed":   {0, (*decoder).removed},
	"check":     {1, (*decoder).check},
}

func (d *decoder) block(block *hclsyntax.Block) {
	known, ok := topLevel[block.Type]
	if !ok {
		d.module.Unmodelled = append(d.module.Unmodelled, block)
		return
	}
	if len(block.Labels) != known.labels {
		d.errorf(block.DefRange(), "Wrong number of labels", "A %s block takes %d.", block.Type, known.labels)
		return
	}
	for i, label := range block.Labels {
		if !isName(label) {
			d.errorf(block.LabelRanges[i], "Invalid name",
				"A name starts with a letter or underscore, and holds only letters, digits, underscores and dashes.")
			return
		}
	}
	known.decode(d, block)
}

// isName spares plain names the lexer.
func isName(text string) bool {
	return text != "" && len(word([]byte(text))) == len(text) || hclsyntax.ValidIdentifier(text)
}

// unique reports whether this is the first declaration of what.
func (d *decoder) unique(what string, at hcl.Range) bool {
	if first, ok := d.declared[what]; ok {
		d.errorf(at, "Duplicate declaration", "The %s was already declared at %s.", what, first)
		return false
	}
	d.declared[what] = at
	return true
}

// admits reports whether a new declaration is unique, or an override has a base.
func (d *decoder) admits(what string, at hcl.Range) bool {
	if !d.override {
		return d.unique(what, at)
	}
	_, ok := d.declared[what]
	if !ok {
		d.errorf(at, "Nothing to override", "There is no %s in the module's other files.", what)
	}
	return ok
}

// declare returns what block is decoded into: fresh, or the base of an override.
// It returns nil after an error.
func declare[K comparable, V any](d *decoder, all map[K]*V, key K, block *hclsyntax.Block, fresh *V) *V {
	if !d.admits(block.Type+" "+strings.Join(block.Labels, "."), headerOf(block)) {
		return nil
	}
	if !d.override {
		all[key] = fresh
	}
	return all[key]
}

// headerOf is where to point at a block. In JSON many blocks share a type's key.
func headerOf(block *hclsyntax.Block) hcl.Range {
	if n := len(block.LabelRanges); n > 0 {
		return block.LabelRanges[n-1]
	}
	return block.OpenBraceRange
}

// notOverriding reports an error if the current file is an override file.
func (d *decoder) notOverriding(what string, at hcl.Range) bool {
	if d.override {
		d.errorf(at, "Not allowed in an override file", "Move %s to one of the module's other files.", what)
	}
	return !d.override
}

func (d *decoder) locals(block *hclsyntax.Block) {
	d.noBlocks(block)
	for _, attr := range inOrder(block.Body.Attributes) {
		if d.admits("local value "+attr.Name, attr.NameRange) {
			d.module.Locals[attr.Name] = attr
		}
	}
}

// check only validates the block, since a check changes no resource.
func (d *decoder) check(block *hclsyntax.Block) {
	if d.notOverriding("this check block", headerOf(block)) {
		d.unique("check "+block.Labels[0], headerOf(block))
	}
}

func inOrder(attrs hclsyntax.Attributes) []*hclsyntax.Attribute {
	return slices.SortedFunc(maps.Values(attrs), func(a, b *hclsyntax.Attribute) int {
		return cmp.Compare(a.SrcRange.Start.Byte, b.SrcRange.Start.Byte)
	})
}

// argument returns the expression of an argument, or nil.
func argument(block *hclsyntax.Block, name string) hclsyntax.Expression {
	if attr := block.Body.Attributes[name]; attr != nil {
		return attr.Expr
	}
	return nil
}

func (d *decoder) required(block *hclsyntax.Block, name string) hclsyntax.Expression {
	expr := argument(block, name)
	if expr == nil {
		d.errorf(headerOf(block), "Missing required argument", "A %s block needs %q.", block.Type, name)
	}
	return expr
}

func (d *decoder) onlyArguments(block *hclsyntax.Block, names ...string) {
	for _, attr := range inOrder(block.Body.Attributes) {
		if !slices.Contains(names, attr.Name) {
			d.errorf(attr.NameRange, "Unsupported argument", "A %s block has no argument %q.", block.Type, attr.Name)
		}
	}
}

// noBlocks refuses nested blocks, other than those of the given types.
func (d *decoder) noBlocks(block *hclsyntax.Block, except ...string) {
	for _, nested := range block.Body.Blocks {
		if !slices.Contains(except, nested.Type) {
			d.errorf(nested.TypeRange, "Unsupported block", "A %s block cannot hold a %q block.", block.Type, nested.Type)
		}
	}
}

// constant evaluates an expression that may refer to nothing and is not null.
func (d *decoder) constant(expr hclsyntax.Expression, ty cty.Type) (cty.Value, bool) {
	if expr == nil {
		return cty.NilVal, false
	}
	value, diags := expr.Value(nil)
	if !d.passes(diags) {
		return cty.NilVal, false
	}
	value, err := convert.Convert(value, ty)
	if err != nil || value.IsNull() || !value.IsKnown() {
		d.errorf(expr.Range(), "Unsuitable value", "A %s is required.", ty.FriendlyName())
		return cty.NilVal, false
	}
	return value, true
}

// setBool and setString leave target alone where expr is nil.
func (d *decoder) setBool(target *bool, expr hclsyntax.Expression) {
	if value, ok := d.constant(expr, cty.Bool); ok {
		*target = value.True()
	}
}

func (d *decoder) setString(target *string, expr hclsyntax.Expression) {
	if value, ok := d.constant(expr, cty.String); ok {
		*target = value.AsString()
	}
}

// conditions returns the condition of each nested block of the given types.
func (d *decoder) conditions(block *hclsyntax.Block, types ...string) []hclsyntax.Expression {
	var conditions []hclsyntax.Expression
	for _, nested := range block.Body.Blocks {
		if slices.Contains(types, nested.Type) && d.notOverriding("this "+nested.Type+" block", nested.TypeRange) {
			conditions = append(conditions, d.required(nested, "condition"))
		}
	}
	return conditions
}
