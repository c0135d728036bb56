package fit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/report"
)

// An edit is a part of a block that the plan's configuration has in another form.
type edit struct {
	block *hclsyntax.Block
	name  string // of the block, within its module
	part  string // as a message names it
}

// withArgument adds the edit of an argument, unless that is "".
func withArgument(edits []edit, block *hclsyntax.Block, name, argument string) []edit {
	if argument == "" {
		return edits
	}
	return append(edits, edit{block, name, "value for " + argument})
}

// editedBlock compares the plan's configuration with the tree's. That has each
// argument's constant or references, but no locals, operators or dynamic blocks.
func (c Check) editedBlock() *report.Finding {
	for _, source := range c.Tree.Sources {
		if c.Plan.Calls[source.Path] == nil || source.Remote {
			continue
		}
		edits := slices.Concat(c.editedVariables(source), c.editedProviders(source), c.editedCalls(source), c.editedResources(source), c.editedOutputs(source))
		if len(edits) == 0 {
			continue
		}
		first := slices.MinFunc(edits, func(a, b edit) int { return strings.Compare(a.name, b.name) })
		if !source.Path.IsRoot() {
			first.name = source.Path.String() + "." + first.name
		}
		return mismatch(report.PositionOf(first.block.DefRange()), "%s had another %s when it was planned, so the plan is of another tree", first.name, first.part)
	}
	return c.otherProvider()
}

func (c Check) editedVariables(source *graph.Source) (edits []edit) {
	for name, planned := range c.Plan.Calls[source.Path].Module.Variables {
		variable := source.Config.Variables[name]
		if variable == nil || planned == nil || variable.Required {
			continue
		}
		if contradicts(term.FromValue(variable.Default), planned.Default) {
			edits = append(edits, edit{variable.Block, "var." + name, "default"})
		}
	}
	return edits
}

func (c Check) editedProviders(source *graph.Source) (edits []edit) {
	for _, planned := range c.Plan.Config.ProviderConfigs {
		if planned == nil || planned.ModuleAddress != source.Path.String() {
			continue
		}
		if provider := source.Config.Providers[config.ProviderRef{Name: planned.Name, Alias: planned.Alias}]; provider != nil && c.isListed(provider.Block.TypeRange) {
			name := strings.TrimSuffix("provider."+planned.Name+"."+planned.Alias, ".")
			edits = withArgument(edits, provider.Block, name, c.editedArgument(provider.Body, planned.Expressions))
		}
	}
	return edits
}

func (c Check) editedCalls(source *graph.Source) (edits []edit) {
	for name, call := range source.Config.Calls {
		planned := c.Plan.Calls[source.Path.Child(name, addr.NoKey)]
		if planned == nil || !c.isPlain(call.Block, call.Overrides) {
			continue
		}
		argument := cmp.Or(
			c.editedPackage(call, planned),
			c.editedRepetition(call.Repetition, planned.CountExpression, planned.ForEachExpression),
			c.editedArgument(&hclsyntax.Body{Attributes: call.Arguments}, planned.Expressions))
		edits = withArgument(edits, call.Block, "module."+name, argument)
	}
	return edits
}

func (c Check) editedResources(source *graph.Source) (edits []edit) {
	for name, resource := range source.Config.Resources {
		planned := c.Plan.Resources[addr.Instance{Module: source.Path, Resource: name}]
		if planned == nil || !c.isPlain(resource.Block, resource.Overrides) {
			continue
		}
		argument := cmp.Or(
			c.editedRepetition(resource.Repetition, planned.CountExpression, planned.ForEachExpression),
			c.editedArgument(resource.Body, planned.Expressions))
		edits = withArgument(edits, resource.Block, name.String(), argument)
	}
	return edits
}

func (c Check) editedOutputs(source *graph.Source) (edits []edit) {
	for name, planned := range c.Plan.Calls[source.Path].Module.Outputs {
		if output := source.Config.Outputs[name]; output != nil && planned != nil && c.differs(output.Value, planned.Expression) {
			edits = append(edits, edit{output.Block, "output." + name, "value"})
		}
	}
	return edits
}

// isPlain reports whether a block is written in one piece, and is listed as it is written.
func (c Check) isPlain(block *hclsyntax.Block, overrides []*hclsyntax.Block) bool {
	return len(overrides) == 0 && c.isListed(block.TypeRange)
}

// isListed is false in JSON, whose templates the engine lists as constants, and in
// the files that Terragrunt generates, where variables stand in for what is not known.
func (c Check) isListed(at hcl.Range) bool {
	return !strings.HasSuffix(at.Filename, ".json") && c.Origin(at.Filename) == at.Filename
}

// editedPackage returns "source" or "version" if the plan called another module.
func (c Check) editedPackage(call *config.Call, planned *tfjson.ModuleCall) string {
	if source, literal := call.LiteralSource(); literal && source != planned.Source {
		return "source"
	}
	constraint := ""
	if call.Version != nil {
		version := c.constant(call.Version)
		if version == nil || version.Type() != cty.String {
			return ""
		}
		constraint = version.Text()
	}
	if withoutSpace(constraint) != withoutSpace(planned.VersionConstraint) {
		return "version"
	}
	return ""
}

func (c Check) editedRepetition(written config.Repetition, count, forEach *tfjson.Expression) string {
	switch {
	case c.differs(written.Count, count):
		return "count"
	case c.differs(written.ForEach, forEach):
		return "for_each"
	}
	return ""
}

// otherProvider finds an object that was planned with another of the root's provider configurations.
func (c Check) otherProvider() *report.Finding {
	for _, instance := range c.Tree.Instances {
		if !isCertain(instance) {
			continue
		}
		planned, given := c.Plan.ProviderOf(instance.Addr), instance.Provider.Ref
		if planned != nil && planned.ModuleAddress == "" && planned.Name == given.Name && planned.Alias != given.Alias {
			return c.mismatchAt(instance.Addr, "had another provider configuration when it was planned, so the plan is of another tree")
		}
	}
	return nil
}
