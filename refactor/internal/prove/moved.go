package prove

import (
	"fmt"
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/moves"
	"github.com/tfshift/tfshift/refactor/report"
)

// Land returns where the statements of a new graph take each entry of the old
// one's state. fresh are those of them that the old graph lacks.
func Land(before, after *graph.Graph, statements, fresh []moves.Statement) []moves.Landing {
	return land(before, after, moves.NewSet(statements), fresh)
}

func land(before, after *graph.Graph, set *moves.Set, fresh []moves.Statement) []moves.Landing {
	state := before.State()
	landings := set.Apply(state, after.Layout, after.Root.Target)
	if !slices.ContainsFunc(landings, func(landing moves.Landing) bool { return landing.Uncertain }) {
		return landings
	}
	// Since the old tree plans empty, its own blocks find nothing to move, even
	// among keys that are not known.
	for i, landing := range moves.NewSet(fresh).Apply(state, after.Layout, after.Root.Target) {
		if !landing.Uncertain && landing.At == landings[i].At {
			landings[i].Uncertain = false
		}
	}
	return landings
}

// applyMoves judges the moved blocks, and returns the landing of each old instance.
func (o *Outcome) applyMoves() []moves.Landing {
	statements, fresh := o.New.Statements(), o.New.StatementsBeyond(o.Old)
	set := moves.NewSet(statements)
	landings := land(o.Old, o.New, set, fresh)
	o.landings = make(map[addr.Instance]moves.Landing, len(o.Old.Instances))
	for i, instance := range o.Old.Instances {
		o.landings[instance.Addr] = landings[i]
	}
	o.validate(set, fresh)
	o.findIdle(fresh, landings)
	for _, deleted := range o.Old.StatementsBeyond(o.New) {
		if o.New.Source(deleted.Scope) != nil && o.New.DeclaresStatic(deleted.To.In(deleted.Scope)) {
			o.add(report.Finding{
				Rule: report.MoveDeleted, Address: deleted.To.In(deleted.Scope).String(), Was: report.PositionOf(deleted.Range),
				Message: fmt.Sprintf("loses the moved block from %s, which any state that has not been applied since still needs", deleted.From),
				Help:    "Keep the block until every state has been applied with it.",
			})
		}
	}
	return landings
}

func (o *Outcome) validate(set *moves.Set, fresh []moves.Statement) {
	if len(fresh) > 0 && !o.New.Root.Target.Supports(engine.Moved) {
		o.add(report.Finding{
			Rule: report.InvalidMove, Position: report.PositionOf(fresh[0].Range),
			Message: fmt.Sprintf("Terraform %s cannot read moved blocks.", o.New.Root.Target.Newest),
		})
	}
	problems := set.Validate(o.New.Layout)
	if len(problems) == 0 {
		return
	}
	type identity struct {
		kind    moves.ProblemKind
		address addr.Instance
		certain bool
	}
	before := map[identity]bool{}
	for _, problem := range moves.NewSet(o.Old.Statements()).Validate(o.Old.Layout) {
		before[identity{problem.Kind, problem.Address, problem.Certain}] = true
	}
	for _, problem := range problems {
		if !before[identity{problem.Kind, problem.Address, problem.Certain}] {
			o.add(invalidMove(problem))
		}
	}
}

func invalidMove(problem moves.Problem) report.Finding {
	finding := report.Finding{
		Rule: report.InvalidMove, Address: problem.Address.String(), Position: report.PositionOf(problem.Statements[0].Range),
		Message: map[moves.ProblemKind]string{
			moves.StillDeclared: "is moved away, but is still declared",
			moves.Ambiguous:     "is an end of moved blocks that disagree",
			moves.Cyclic:        "is part of a cycle of moved blocks",
			moves.Redundant:     "is moved to itself",
			moves.KindMismatch:  "is moved between a resource and a module",
		}[problem.Kind],
	}
	if len(problem.Statements) > 1 {
		other := problem.Statements[1].Range
		finding.Message += fmt.Sprintf(", with the one at %s:%d", other.Filename, other.Start.Line)
	}
	if !problem.Certain {
		finding.Rule, finding.Message = report.MayBeInvalid, "for some inputs "+finding.Message
	}
	return finding
}

// findSplitProviders rejects a block that takes one of a resource's several
// instances to another provider. Terraform then records that provider for the
// whole resource, and fails on the instances that are left.
func (o *Outcome) findSplitProviders() {
	for _, kept := range o.Kept {
		if kept.Old.Provider.Source == kept.New.Provider.Source || o.New.Root.Target.Kind == engine.OpenTofu {
			continue
		}
		for _, statement := range kept.Landing.Via {
			from, to := statement.From.Resource.Type, statement.To.Resource.Type
			if from != to && !statement.Whole() && len(o.Old.Layout.Blocks[kept.Old.Addr.Block()].Keys) > 1 {
				o.add(report.Finding{
					Rule: report.InvalidMove, Address: kept.Old.Addr.String(), Position: report.PositionOf(statement.Range),
					Message: "is moved to another provider apart from the other instances of its resource",
					Help:    "Move the whole resource to the new type, and then change its keys with further blocks.",
				})
			}
		}
	}
}

// findIdle notes new blocks whose ends are both unknown to the trees, which is
// how a misspelling looks.
func (o *Outcome) findIdle(fresh []moves.Statement, landings []moves.Landing) {
	used := make(map[moves.Statement]bool, len(fresh))
	for _, landing := range landings {
		for _, statement := range landing.Via {
			used[statement] = true
		}
		if landing.BlockedBy != nil {
			used[*landing.BlockedBy] = true
		}
	}
	for _, statement := range fresh {
		from := statement.From.In(statement.Scope)
		if !used[statement] && o.Old.Source(statement.Scope) != nil && !o.Old.DeclaresStatic(from) {
			o.add(report.Finding{
				Rule: report.MoveFromNowhere, Address: from.String(), Position: report.PositionOf(statement.Range),
				Message: "is not in the old tree, so this moved block does nothing",
			})
		}
	}
}
