package lint

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/refs"
)

// metaArguments checks the places that take only some kinds of reference.
func (l *linter) metaArguments(module *config.Module) {
	for _, resource := range module.Resources {
		l.dependsOn(resource.DependsOn)
		l.triggers(resource.ReplaceTriggeredBy)
		l.destroyProvisioners(resource.Block)
		l.lifecycle(resource)
	}
	for _, call := range module.Calls {
		l.dependsOn(call.DependsOn)
	}
	for _, output := range module.Outputs {
		l.dependsOn(output.DependsOn)
	}
}

func (l *linter) dependsOn(exprs []hclsyntax.Expression) {
	for _, expr := range exprs {
		if traversal, diags := hcl.AbsTraversalForExpr(expr); diags.HasErrors() {
			l.reject(expr.Range(), "depends_on takes plain references, and no expression")
		} else if !namesWholeObject(parse(traversal)) {
			l.reject(expr.Range(), "depends_on takes whole objects, and no attribute of one")
		}
	}
}

func namesWholeObject(r reference) bool {
	switch r.name.Kind {
	case refs.Call:
		return len(r.afterKey()) <= 1 // an output counts as whole
	case refs.Resource:
		return len(r.afterKey()) == 0
	}
	return len(r.rest) == 0
}

func (l *linter) triggers(exprs []hclsyntax.Expression) {
	for _, expr := range exprs {
		for _, traversal := range expr.Variables() {
			r := parse(traversal)
			managed := r.name.Kind == refs.Resource && r.name.Resource.Mode == addr.Managed
			if !managed && r.name.Name != "count.index" && r.name.Name != "each.key" {
				l.reject(r.at, "replace_triggered_by takes only managed resources, count.index and each.key, and not %s", r.name)
			}
		}
	}
}

func (l *linter) destroyProvisioners(resource *hclsyntax.Block) {
	blocks := slices.DeleteFunc(config.BlocksOf(resource.Body, "provisioner"), func(provisioner *hclsyntax.Block) bool {
		when := provisioner.Body.Attributes["when"]
		return when == nil || hcl.ExprAsKeyword(when.Expr) != "destroy"
	})
	if len(blocks) == 0 {
		return
	}
	blocks = append(blocks, config.BlocksOf(resource.Body, "connection")...)
	refs.InBlock(&hclsyntax.Block{Type: resource.Type, Body: &hclsyntax.Body{Blocks: blocks}}, func(traversal hcl.Traversal, _ *hclsyntax.Attribute) {
		r := parse(traversal)
		if r.name.Kind != refs.Builtin || r.name.Name == "each.value" {
			l.reject(r.at, "a destroy-time provisioner may read only self, count.index and each.key, and not %s", r.name)
		}
	})
}

// lifecycle rejects the attempts to compute a lifecycle block, which the engine reads before it evaluates anything.
func (l *linter) lifecycle(resource *config.Resource) {
	for _, block := range resource.Block.Body.Blocks {
		if config.EffectiveType(block) != "lifecycle" {
			continue
		}
		if block.Type == "dynamic" {
			l.reject(block.DefRange(), "a lifecycle block cannot be dynamic")
		} else if setting := block.Body.Attributes["create_before_destroy"]; setting != nil && len(setting.Expr.Variables()) > 0 {
			l.reject(setting.Expr.Range(), "create_before_destroy takes only true or false")
		}
	}
	for _, path := range resource.IgnoreChanges {
		if root := refs.StepName(path, 0); len(path) > 1 && (root == "var" || root == "local" || root == "each") {
			l.doubt(path.SourceRange(), "ignore_changes takes the names of arguments, and no value of %s", root)
		}
	}
}
