package handover

import (
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/moves"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/internal/transfer"
)

// blocks is the import and removed blocks that a deployment has already.
type blocks struct {
	imports  transfer.Targets
	removals transfer.Removals
	declared *moves.Index
	resolver *transfer.Resolver
}

type examiner struct {
	*views
	blocks map[*root]*blocks
	// surprises holds, for each source that has a state, where that differs from its old tree.
	surprises map[*root]*surprises
}

// examine finds each handover's ID and the halves that it has, and refuses those that cannot be safe.
func (p *planner) examine() {
	e := examiner{p.newViews(noneOpen), map[*root]*blocks{}, map[*root]*surprises{}}
	for _, h := range p.handovers {
		e.findID(h)
		e.findHalves(h)
		h.hideSecrets()
		if h.refusal == nil && (!h.imported || !h.forgotten) {
			e.checkReach(h)
			e.checkState(h)
		}
		if h.refusal == nil && !h.imported {
			e.checkImport(h)
		}
	}
}

func (e examiner) blocksOf(r *root) *blocks {
	if e.blocks[r] == nil {
		e.blocks[r] = &blocks{
			imports: transfer.TargetsOf(r.After), removals: transfer.RemovalsOf(r.After),
			declared: moves.NewIndex(r.After.Layout), resolver: transfer.NewResolver(e.providers, r.After, r.inherited, nil),
		}
	}
	return e.blocks[r]
}

// oldForm returns the old object as its new type sees it.
func (e examiner) oldForm(h *handover) transfer.Object {
	object := e.before(h.from).object(h.old)
	for _, successor := range object.Successors() {
		if successor.Type == h.new.Addr.Resource.Type {
			return successor
		}
	}
	return object
}

func (e examiner) findID(h *handover) {
	current := e.blocksOf(h.to).resolver.Object(h.new)
	if h.argument != "" {
		h.id = current.ConfigID()
		return
	}
	old := e.oldForm(h)
	if id := old.StateID(); id != nil {
		h.id, h.recorded = id, true
		if !old.Entry().Import.OnlyID {
			h.identity = old.ResourceIdentity()
		}
		return
	}
	// The ID is written over the new configuration, and must be the old object's.
	if was, is := old.ConfigID(), e.after(h.to).object(h.new).ConfigID(); was != nil && is != nil && loosely(was) == loosely(is) {
		h.id = current.ConfigID()
	}
}

func (e examiner) findHalves(h *handover) {
	here := e.blocksOf(h.to)
	existing, imported := here.imports.Of(h.new.Addr)
	h.imported = imported
	if h.argument != "" || h.from.After == nil {
		h.forgotten = true // there is nothing to forget, or no root to say so
		return
	}
	disposal, block := e.blocksOf(h.from).removals.Disposal(h.at())
	h.forgotten = disposal == config.Forget
	if block != nil && !h.forgotten {
		h.refuse("its removed block does not say to keep it", "Give that block lifecycle { destroy = false }, and run patch again.")
	}
	if existing.ID != nil && h.id != nil && !h.forgotten {
		if id := here.resolver.Resolve(existing.ID); id.IsPrimitive() && h.id.IsPrimitive() && id.Text() != h.id.Text() {
			h.refuse("the import block there has another ID", "Correct that ID, or delete the block, and run patch again.")
		}
	}
}

// checkReach refuses a handover for which a block could not be written or read.
func (e examiner) checkReach(h *handover) {
	const byHand = "Move it with terraform state mv instead."
	landing := h.from.landings[h.old.Addr]
	switch {
	case !h.to.Judged || !h.from.Judged:
		h.refuse("one of the two is outside what this run may edit", "Run patch on a folder that holds both, for all environments.")
	case !h.old.Addr.Known() || !h.new.Addr.Known() || h.old.Exists != term.True || h.new.Exists != term.True:
		h.refuse("its instances are not known, and each needs an import of its own", "Give the inputs with --var or --var-file.")
	case !h.imported && !h.to.supports(engine.Import):
		h.refuse("the engine there is too old for import blocks", "Allow Terraform 1.5 or later. "+byHand)
	case generated(h.to.After) || !h.forgotten && generated(h.from.After):
		h.refuse("CDKTF writes one of the folders", "Make the change in the program that generates it.")
	case h.forgotten:
	case landing.Uncertain || landing.BlockedBy != nil || e.blocksOf(h.from).declared.Declares(landing.At, false) != moves.Absent:
		h.refuse("its old address may still be in use", "Give the inputs with --var or --var-file, and settle the moved blocks first.")
	case !h.from.supports(engine.Removed):
		h.refuse("the engine is too old for removed blocks", "Allow release 1.7 or later. "+byHand)
	case !h.from.supports(engine.RemovedLifecycle) && h.from.After.Root.Target.Kind != engine.OpenTofu:
		h.refuse("no removed block forgets on both Terraform and OpenTofu before 1.10", "Name the engine with --engine.")
	case transfer.LostProvider(h.old, h.from.After):
		h.refuse("it cannot be forgotten without its provider configuration, which the change deletes", "Keep that provider block until the handover is applied.")
	}
}

func generated(g *graph.Graph) bool {
	return !slices.ContainsFunc(g.Sources[0].Config.Files, func(file *config.File) bool { return file.Generator != "CDKTF" })
}

// checkImport refuses an import that would fail, do harm or need an ID that is not to be had.
func (e examiner) checkImport(h *handover) {
	const byHand = "Move it with terraform state mv, which needs no import."
	object := e.blocksOf(h.to).resolver.Object(h.new)
	how, identity := object.Entry().Import, object.Identity()
	var lost []string
	for _, loss := range object.Losses() {
		// An object that lives only in the state is its arguments, so to lose one is to lose the object.
		if loss.Replaces || object.StateOnly() {
			lost = append(lost, loss.Argument)
		}
	}
	switch {
	case object.Entry().NotImportable:
		h.refuse("its type cannot be imported", byHand)
	case how == nil:
		h.suggest("neither the provider table nor .tfshift.hcl says how its type is imported")
	case h.argument != "" && how.ID == nil:
		h.suggest("only the provider knows its import ID, and creating it again would fail")
	case how.Secret, h.id != nil && h.id.Has(term.Sensitive), identity != nil && identity.Has(term.Sensitive) && how.ID != nil:
		h.refuse("its import ID is a secret", byHand)
	case len(lost) > 0:
		h.refuse("an import loses "+strings.Join(lost, ", ")+", so the plan would change it at once", "Put that under ignore_changes, or move it with terraform state mv.")
	case h.id == nil && h.from.records(h.old.Addr).Attributes != nil:
		h.refuse("its state holds no ID that "+object.Type+" can import", "Look the ID up at the provider, and write both blocks yourself.")
	case h.id == nil:
		h.needState()
	}
}
