package handover

import (
	"bytes"
	"maps"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/hclwrite"
	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/draft"
	"github.com/tfshift/tfshift/refactor/internal/moves"
	"github.com/tfshift/tfshift/refactor/internal/transfer"
	"github.com/tfshift/tfshift/refactor/report"
)

// staleImport is what the environments of a folder say of one import block.
type staleImport struct {
	block *config.Import
	owner *root
	// stale says that some target is no longer declared, because it has moved or been handed over.
	stale bool
	// pending says that some target is not yet in the state, so that the block still has work to do.
	pending bool
	// heads holds the new spelling of each target, less its last key where that is an expression.
	heads map[string]bool
}

// retarget aims the import blocks whose targets have moved at their new
// addresses, since they would break the plan. One that cannot follow its
// targets is deleted, provided that it has done its work.
func (p *planner) retarget(patch *draft.Draft) error {
	imports := map[hcl.Range]*staleImport{}
	for _, r := range p.roots {
		if r.After != nil && len(r.After.Sources[0].Config.Imports) > 0 {
			r.findStale(imports)
		}
	}
	byFile := map[string][]*staleImport{}
	for at, i := range imports {
		if i.stale && i.owner.Judged {
			byFile[at.Filename] = append(byFile[at.Filename], i)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byFile)) {
		slices.SortFunc(byFile[name], func(a, b *staleImport) int {
			return a.block.Block.Range().Start.Byte - b.block.Block.Range().Start.Byte
		})
		if err := p.mend(patch, name, byFile[name]); err != nil {
			return err
		}
	}
	return nil
}

// findStale adds what one environment says of each import block, by the block's real place.
func (r *root) findStale(imports map[hcl.Range]*staleImport) {
	before, after := r.graphs()
	statements, declared := moves.NewSet(after.Statements()), moves.NewIndex(after.Layout)
	for _, i := range transfer.Imports(after) {
		at := i.Block.Block.Range()
		at.Filename = r.New.Origin(at.Filename)
		if imports[at] == nil {
			imports[at] = &staleImport{block: i.Block, owner: r, heads: map[string]bool{}}
		}
		state, target := imports[at], i.To
		if i.Unknown {
			target = target.WithKey(addr.AnyKey)
		}
		landing, existed := r.landings[target]
		if !existed {
			landing = statements.Apply([]addr.Instance{target}, after.Layout, after.Root.Target)[0]
		}
		h := r.leaving[target]
		follows := declared.Declares(landing.At, false) != moves.Absent && !landing.Uncertain
		state.pending = state.pending || before.Instance(target) == nil
		state.stale = state.stale || declared.Declares(target, false) == moves.Absent && (follows || h != nil && h.refusal == nil)
		switch head := headOf(i.Block.To); {
		case !follows || head == nil || head != i.Block.To && landing.At.Key != target.Key:
			state.heads[""] = true
		case head == i.Block.To:
			state.heads[landing.At.String()] = true
		default:
			state.heads[landing.At.Block().String()] = true
		}
	}
}

// headOf returns the part of a target that is spelled out, if all but its last key is.
func headOf(to hclsyntax.Expression) hclsyntax.Expression {
	if index, ok := to.(*hclsyntax.IndexExpr); ok {
		to = index.Collection
	}
	if _, static := to.(*hclsyntax.ScopeTraversalExpr); static {
		return to
	}
	return nil
}

// mend edits the stale imports of one file, and deletes the file if nothing is left in it.
func (p *planner) mend(patch *draft.Draft, name string, imports []*staleImport) error {
	module, diags := p.set.Env.Loader.Load(patch.Tree(), path.Dir(name), imports[0].owner.After.Root.Target.Kind)
	if diags.HasErrors() {
		return diags
	}
	file := module.File(name)
	if file == nil || file.JSON || patch.Refusal(file) != "" {
		return nil // the prover reports the blocks
	}
	var edits []hclwrite.Edit
	var spent []hcl.Range
	for _, i := range imports {
		at := i.block.Block.Range()
		at.Filename = name
		target := string(i.block.To.Range().SliceBytes(file.Bytes))
		switch heads := slices.Collect(maps.Keys(i.heads)); {
		case len(heads) == 1 && heads[0] != "":
			head := headOf(i.block.To).Range()
			edits = append(edits, hclwrite.Edit{Start: head.Start.Byte, End: head.End.Byte, Text: heads[0]})
			p.Edits = append(p.Edits, report.Edit{Position: report.PositionOf(at), Summary: "aimed the import of " + target + " at " + heads[0]})
		case !i.pending:
			spent = append(spent, at)
			p.Edits = append(p.Edits, report.Edit{Position: report.PositionOf(at), Summary: "deleted the import of " + target + ", which has done its work"})
		}
	}
	edits = append(edits, hclwrite.RemoveKeepingComments(file.Bytes, spent...)...)
	if rest, err := hclwrite.Splice(file.Bytes, edits); err == nil && len(bytes.TrimSpace(rest)) == 0 {
		patch.Put(name, nil)
		return nil
	}
	return patch.Edit(file, edits)
}
