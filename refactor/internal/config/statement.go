package config

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/engine"
)

func (d *decoder) moved(block *hclsyntax.Block) {
	if !d.notOverriding("this moved block", headerOf(block)) {
		return
	}
	d.onlyArguments(block, "from", "to")
	d.noBlocks(block)
	from, fromOK := d.address(d.required(block, "from"), hcl.AbsTraversalForExpr)
	to, toOK := d.address(d.required(block, "to"), hcl.AbsTraversalForExpr)
	if fromOK && toOK && from.IsModule() != to.IsModule() {
		d.errorf(headerOf(block), "Invalid moved block", "Its ends must both be resources, or both be modules.")
	}
	d.module.Moved = append(d.module.Moved, &Moved{From: from, To: to, Block: block})
}

func (d *decoder) importBlock(block *hclsyntax.Block) {
	if !d.notOverriding("this import block", headerOf(block)) {
		return
	}
	d.onlyArguments(block, "to", "id", "identity", "for_each", "provider")
	d.noBlocks(block)
	i := &Import{
		To: d.required(block, "to"), ID: argument(block, "id"), Identity: argument(block, "identity"),
		ForEach: argument(block, "for_each"), Block: block,
	}
	if to, ok := d.address(i.To, shapeOf); ok && (to.IsModule() || to.Resource.Mode != addr.Managed) {
		d.errorf(i.To.Range(), "Invalid import address", "Only a managed resource can be imported.")
	}
	if (i.ID == nil) == (i.Identity == nil) {
		d.errorf(headerOf(block), "Invalid import block", "It needs either id or identity.")
	}
	if expr := argument(block, "provider"); expr != nil {
		i.Provider = new(d.providerUse(expr))
	}
	d.module.Imports = append(d.module.Imports, i)
}

// shapeOf reads a reference whose keys may be expressions, with 0 for those.
func shapeOf(expr hcl.Expression) (hcl.Traversal, hcl.Diagnostics) {
	switch e := expr.(type) {
	case *hclsyntax.IndexExpr:
		head, diags := shapeOf(e.Collection)
		return append(slices.Clip(head), hcl.TraverseIndex{Key: cty.Zero}), diags
	case *hclsyntax.RelativeTraversalExpr:
		head, diags := shapeOf(e.Source)
		return slices.Concat(head, e.Traversal), diags
	}
	return hcl.AbsTraversalForExpr(expr)
}

func (d *decoder) removed(block *hclsyntax.Block) {
	// Terraform skips the block in an override file, and so destroys the objects.
	if d.override && d.kind == engine.Terraform || !d.notOverriding("this removed block", headerOf(block)) {
		return
	}
	d.onlyArguments(block, "from")
	d.noBlocks(block, "lifecycle", "provisioner", "connection")
	expr := d.required(block, "from")
	from, ok := d.address(expr, hcl.AbsTraversalForExpr)
	if ok && (from != from.Static() || from.Resource.Mode != addr.Managed) {
		d.errorf(expr.Range(), "Invalid removed address", "Expected a managed resource or a module call, with no instance keys.")
	}
	r := &Removed{From: from, Block: block}
	if lifecycle := d.single(block, "lifecycle"); lifecycle != nil {
		d.onlyArguments(lifecycle, "destroy")
		if destroy, ok := d.constant(argument(lifecycle, "destroy"), cty.Bool); ok {
			r.Disposal = Forget
			if destroy.True() {
				r.Disposal = Destroy
			}
		}
	}
	d.module.Removed = append(d.module.Removed, r)
}

// address reads an end of a block; expr is nil if it was reported as missing.
func (d *decoder) address(
	expr hclsyntax.Expression, read func(hcl.Expression) (hcl.Traversal, hcl.Diagnostics),
) (addr.Instance, bool) {
	if expr == nil {
		return addr.Instance{}, false
	}
	traversal, diags := read(expr)
	if diags.HasErrors() {
		d.errorf(expr.Range(), "Invalid address", "Expected an address with no quotes around it, whose keys are literal.")
		return addr.Instance{}, false
	}
	address, err := addr.FromTraversal(traversal)
	switch {
	case err != nil:
		d.errorf(expr.Range(), "Invalid address", "This is not an address: %s.", err)
	case address.Resource.Mode == addr.Ephemeral:
		d.errorf(expr.Range(), "Invalid address", "An ephemeral resource is never in the state.")
	default:
		return address, true
	}
	return addr.Instance{}, false
}
