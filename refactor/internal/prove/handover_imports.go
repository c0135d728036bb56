package prove

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/moves"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/internal/transfer"
	"github.com/tfshift/tfshift/refactor/report"
)

// readImports judges the import blocks, and takes their targets out of Created.
func (p *Party) readImports() {
	o := p.Outcome
	imports := transfer.Imports(o.New)
	if invalid := invalidImports(o.New, imports); len(invalid) > 0 {
		o.addUnlessOld(invalid, invalidImports(o.Old, transfer.Imports(o.Old)))
	}
	if len(imports) == 0 {
		return
	}
	declared := moves.NewIndex(o.New.Layout)
	exact, vague := map[addr.Instance]transfer.Import{}, map[addr.Instance]transfer.Import{}
	for _, i := range imports {
		switch {
		case i.Failure != nil:
		case i.Unknown, o.New.Instance(i.To) == nil: // its target may be one of a family
			if i.Unknown || declared.Declares(i.To, false) == moves.Possible {
				vague[i.To.Static()] = transfer.Import{Block: i.Block}
			}
		default:
			exact[i.To] = i
		}
	}
	o.Created = slices.DeleteFunc(o.Created, func(created *graph.Instance) bool {
		i, imported := exact[created.Addr]
		if !imported {
			i, imported = vague[created.Addr.Static()]
		}
		if imported {
			a := &adoption{party: p, address: created.Addr, instance: created, object: p.current.Object(created), block: i.Block.Block.DefRange()}
			if i.ID != nil {
				a.id = p.current.Resolve(i.ID)
			}
			if i.Identity != nil && i.Identity.IsMapping() {
				a.identity = transfer.WithoutNulls(p.current.Resolve(i.Identity))
			}
			p.imports = append(p.imports, a)
		}
		return imported
	})
}

func invalidImports(g *graph.Graph, imports []transfer.Import) (findings []report.Finding) {
	for _, source := range g.Sources {
		for _, block := range source.Config.Imports {
			// Terraform 1.15.5 skips such a block, and so creates its target. Others refuse it.
			if source.Parent != nil {
				findings = append(findings, findingAt(block.Block.DefRange(), report.InvalidImport, transfer.StaticTarget(block).In(source.Path),
					"has an import block in a child module, which only a root may hold"))
			}
		}
	}
	if len(g.Sources) == 0 {
		return findings
	}
	for _, block := range g.Sources[0].Config.Imports {
		if fault := blockFault(g, block); fault != "" {
			findings = append(findings, findingAt(block.To.Range(), report.InvalidImport, transfer.StaticTarget(block), fault))
		}
	}
	declared, seen := moves.NewIndex(g.Layout), map[addr.Instance]bool{}
	for _, i := range imports {
		reject := func(rule *report.Rule, message string) {
			findings = append(findings, findingAt(i.Block.To.Range(), rule, i.To, message))
		}
		switch {
		case blockFault(g, i.Block) != "":
		case i.Failure != nil:
			reject(report.InvalidImport, "has an import block that fails: "+i.Failure.Message)
		case i.Unknown:
		case declared.Declares(i.To, false) == moves.Absent:
			reject(report.InvalidImport, "is the target of an import block, but is not declared")
		case seen[i.To]:
			reject(report.InvalidImport, "is the target of two import blocks")
		case i.ID != nil && (i.ID.Op() == term.OpNull || term.Same(i.ID, term.String(""))):
			reject(report.InvalidImport, "has an import block with an empty ID")
		case i.ID != nil && i.ID.Has(term.Sensitive) && g.Root.Target.Kind != engine.Terraform:
			reject(report.MayBeInvalid, "has a sensitive import ID, which OpenTofu rejects")
		}
		seen[i.To] = !i.Unknown
	}
	return findings
}

// blockFault says what is wrong with an import block whatever its instances, or is "".
func blockFault(g *graph.Graph, block *config.Import) string {
	target := g.Root.Target
	lacks := func(what string) string {
		return fmt.Sprintf("has %s, which release %s of the engine cannot read", what, target.Newest)
	}
	switch {
	case !target.Supports(engine.Import):
		return lacks("an import block")
	case block.Identity != nil && !target.Supports(engine.ImportIdentity):
		return lacks("an import by identity")
	case block.ForEach != nil && !target.Supports(engine.ImportForEach):
		return lacks("an import with for_each")
	case block.ID != nil && len(hclsyntax.Variables(block.ID)) > 0 && !target.Supports(engine.ImportIDExpression):
		return lacks("an expression as its import ID")
	case !g.DeclaresStatic(transfer.StaticTarget(block)):
		return "is the target of an import block, but is not declared"
	case block.Provider != nil && !usesProvider(g, transfer.StaticTarget(block), block.Provider.ProviderRef):
		return "has an import block that names a provider other than the resource's own"
	}
	return ""
}

// usesProvider reports whether a resource of the top module uses a provider configuration. An import into a child may name none.
func usesProvider(g *graph.Graph, resource addr.Instance, ref config.ProviderRef) bool {
	return resource.Module.IsRoot() && g.Sources[0].Config.Resources[resource.Resource].Provider.ProviderRef == ref
}
