package config

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/addr"
)

var (
	resourceMetaArguments = []string{"count", "for_each", "provider", "depends_on"}
	callMetaArguments     = []string{
		"source", "version", "count", "for_each", "providers", "depends_on", "ignore_nested_deprecations",
	}
	lifecycleArguments = []string{
		"create_before_destroy", "prevent_destroy", "ignore_changes", "replace_triggered_by", "enabled",
	}
	conditionBlocks = []string{"precondition", "postcondition"}
)

// ResourceAddress returns what a top-level block of a loaded module declares,
// if it is a resource, data or ephemeral block.
func ResourceAddress(block *hclsyntax.Block) (addr.Resource, bool) {
	var mode addr.Mode
	switch block.Type {
	case "resource":
		mode = addr.Managed
	case "data":
		mode = addr.Data
	case "ephemeral":
		mode = addr.Ephemeral
	default:
		return addr.Resource{}, false
	}
	return addr.Resource{Mode: mode, Type: block.Labels[0], Name: block.Labels[1]}, true
}

func (d *decoder) resource(block *hclsyntax.Block) {
	address, _ := ResourceAddress(block)
	metaBlocks := []string{"lifecycle"}
	if address.Mode == addr.Managed {
		metaBlocks = []string{"lifecycle", "provisioner", "connection"}
	}
	implied, _, _ := strings.Cut(address.Type, "_")
	r := declare(d, d.module.Resources, address, block,
		&Resource{Addr: address, Provider: ProviderUse{ProviderRef: ProviderRef{Name: implied}}, Block: block})
	if r == nil {
		return
	}
	if d.override {
		r.Overrides = append(r.Overrides, block)
	}
	if expr := argument(block, "provider"); expr != nil {
		r.Provider = d.providerUse(expr)
	}
	r.DependsOn = append(r.DependsOn, d.dependsOn(block)...)
	r.Body = overridden(r.Body, d.ownBody(block, resourceMetaArguments, metaBlocks...))
	lifecycle := d.single(block, "lifecycle")
	d.repetition(&r.Repetition, block, lifecycle)
	if lifecycle != nil {
		d.lifecycle(r, lifecycle)
	}
}

// repetition applies a block's meta-arguments; lifecycle may be nil. Where an
// override adds a second kind, the engine takes count first and then for_each.
func (d *decoder) repetition(r *Repetition, block, lifecycle *hclsyntax.Block) {
	own := Repetition{Count: argument(block, "count"), ForEach: argument(block, "for_each")}
	if lifecycle != nil {
		own.Enabled = argument(lifecycle, "enabled")
	}
	*r = Repetition{cmp.Or(own.Count, r.Count), cmp.Or(own.ForEach, r.ForEach), cmp.Or(own.Enabled, r.Enabled)}
	if own.Count != nil && own.ForEach != nil || r.Enabled != nil && r.Repeats() {
		d.errorf(headerOf(block), "Invalid combination of meta-arguments", "Use only one of count, for_each and enabled.")
	}
	if r.Count != nil {
		r.ForEach = nil
	}
}

func (d *decoder) lifecycle(r *Resource, block *hclsyntax.Block) {
	modelled := lifecycleArguments
	if expr := argument(block, "prevent_destroy"); expr != nil && len(expr.Variables()) > 0 {
		// Newer OpenTofu evaluates it, so it may be either.
		modelled = slices.DeleteFunc(slices.Clone(modelled), func(name string) bool { return name == "prevent_destroy" })
	} else {
		d.setBool(&r.PreventDestroy, expr)
	}
	d.ignoreChanges(r, argument(block, "ignore_changes"))
	// The engines accept replace_triggered_by in an override, and keep the base's.
	if triggers := d.list(argument(block, "replace_triggered_by")); !d.override {
		r.ReplaceTriggeredBy = triggers
	}
	r.Conditions = append(r.Conditions, d.conditions(block, conditionBlocks...)...)
	if rest := without(block.Body, modelled, conditionBlocks); len(rest.Attributes)+len(rest.Blocks) > 0 {
		r.Unmodelled = overridden(r.Unmodelled, rest)
	}
}

// ignoreChanges keeps the base's paths where an override lists none.
func (d *decoder) ignoreChanges(r *Resource, expr hclsyntax.Expression) {
	if expr != nil && hcl.ExprAsKeyword(expr) == "all" {
		r.IgnoreAll = true
		return
	}
	var paths []hcl.Traversal
	for _, element := range d.list(expr) {
		if text, _ := stringLiteral(element); text == "*" { // before 0.15
			r.IgnoreAll = true
		} else if path, diags := hcl.RelTraversalForExpr(unquote(element)); d.passes(diags) {
			paths = append(paths, path)
		}
	}
	if len(paths) > 0 {
		r.IgnoreChanges = paths
	}
}
