package prove

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/moves"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/report"
)

// Findings words the outcome.
func (o *Outcome) Findings() []report.Finding {
	findings := slices.Clone(o.Problems)
	if o.hasProblem(report.InvalidMove) {
		return findings // where objects would land is anyone's guess until the blocks are valid
	}
	// An error that is reported is not repeated as a change.
	rejected := o.hasProblem(report.InvalidConfiguration)
	declared, unexpanded := moves.NewIndex(o.New.Layout), unexpandedBlocks(o.New)
	for _, destroyed := range o.Destroyed {
		if rejected && unexpanded.hold(destroyed.Landing.At) {
			continue
		}
		finding := destruction(destroyed, declared)
		if finding.Rule == report.Destroy && halfOpen(o.Old, o.New, destroyed.Landing.At) {
			finding.Rule, finding.Message, finding.Help = report.MayDestroy, "may be destroyed: only one side of its module can be opened", settleHelp()
		}
		findings = append(findings, finding)
	}
	existed := moves.NewIndex(o.Old.Layout)
	for _, created := range o.Created {
		finding := report.Finding{Rule: report.Create, Address: created.Addr.String(), Message: "would be created", Position: positionOf(created)}
		if !certainlyThere(created) || existed.Declares(created.Addr, false) == moves.Possible || halfOpen(o.Old, o.New, created.Addr) {
			finding.Rule, finding.Message, finding.Help = report.MayCreate, "may be created"+o.whenever(created), settleHelp(created.Exists, created.Families)
		}
		findings = append(findings, finding)
	}
	knockOn := o.knockOnTest()
	for _, kept := range o.Kept {
		if kept.Change != nil && (!rejected || !kept.Change.onlyErrors()) {
			finding := o.alteration(kept)
			finding.KnockOn = knockOn(kept.Change)
			findings = append(findings, finding)
		}
	}
	return findings
}

// knockOnTest returns a test for whether a change is nothing but reading another object of the type of one that is destroyed.
func (o *Outcome) knockOnTest() func(*Change) bool {
	gone := make(map[addr.Instance]bool, len(o.Destroyed))
	for _, destroyed := range o.Destroyed {
		gone[destroyed.Old.Addr] = true
	}
	isGone := func(t *term.Term) bool { return t.Op() == term.OpRef && gone[t.Target().Addr] }
	byType := term.NewTypeHasher()
	return func(c *Change) bool {
		return len(gone) > 0 && len(c.Doubts) == 0 && !slices.ContainsFunc(c.Parts, func(part Part) bool {
			return part.Old == nil || part.New == nil || !term.Contains(part.Old, term.Refers, isGone) || byType.Digest(part.Old) != byType.Digest(part.New)
		})
	}
}

// onlyErrors reports whether all that differs is arguments that now fail.
func (c *Change) onlyErrors() bool {
	return len(c.Doubts) == 0 && !slices.ContainsFunc(c.Parts, func(part Part) bool { return part.New == nil || !part.New.Has(term.Failed) })
}

// halfOpen reports whether an address is that of a module which one side has
// opened and the other has not, as when a remote module is vendored.
func halfOpen(before, after *graph.Graph, address addr.Instance) bool {
	return address.IsModule() && (before.Modules[address.Module] != nil || after.Modules[address.Module] != nil)
}

func positionOf(instance *graph.Instance) report.Position {
	return report.PositionOf(instance.Block().DefRange())
}

func certainlyThere(instance *graph.Instance) bool {
	return instance.Exists == term.True && instance.Addr.Known()
}

// whenever says on what an instance's existence depends.
func (o *Outcome) whenever(instance *graph.Instance) string {
	switch families := instance.Families.Args(); {
	case o.private():
	case len(families) > 0:
		return ", for each of " + families[len(families)-1].String()
	case instance.Exists != term.True:
		return ", where " + instance.Exists.String()
	}
	return ""
}

func destruction(d Destroyed, declared *moves.Index) report.Finding {
	finding := report.Finding{Rule: report.Destroy, Address: d.Old.Addr.String(), Message: "would be destroyed", Was: positionOf(d.Old)}
	switch via := d.Landing.Via; {
	case !certainlyThere(d.Old), d.Landing.Uncertain, declared.Declares(d.Landing.At, false) == moves.Possible:
		finding.Rule, finding.Message, finding.Help = report.MayDestroy, "may be destroyed", settleHelp(d.Old.Exists, d.Old.Families)
	case d.Landing.BlockedBy != nil:
		finding.Rule, finding.Position = report.MoveBlocked, report.PositionOf(d.Landing.BlockedBy.Range)
		finding.Message = fmt.Sprintf("would be destroyed: the engine skips its move, because another object is at %s", d.Landing.BlockedBy.To)
	case len(via) > 0 && aimsAtNothing(via[len(via)-1], d, declared):
		finding.Rule, finding.Position = report.MoveToNowhere, report.PositionOf(via[len(via)-1].Range)
		finding.Message = fmt.Sprintf("would be moved to %s, which is not declared, and then destroyed", d.Landing.At)
	}
	return finding
}

// aimsAtNothing tells a misdirected block from a sound one that happens to
// carry an object which the change deletes.
func aimsAtNothing(statement moves.Statement, d Destroyed, declared *moves.Index) bool {
	if statement.To.IsModule() {
		return statement.Scope.IsRoot() && declared.Declares(statement.To, statement.Whole()) == moves.Absent
	}
	return !statement.Whole() || declared.Declares(d.Landing.At.Block(), true) == moves.Absent
}

// alteration words the change to an object that stays.
func (o *Outcome) alteration(kept Kept) report.Finding {
	finding := report.Finding{Address: kept.New.Addr.String(), Position: positionOf(kept.New), Was: positionOf(kept.Old)}
	var unknowns []*term.Term
	certain, replaces, inPlace := false, false, true
	for _, part := range kept.Change.Parts {
		finding.Differences = append(finding.Differences, o.Describe(kept.New, part.Part))
		if part.Certain {
			certain = true
		} else {
			unknowns = append(unknowns, part.Old, part.New)
		}
		if argument := part.Path.Argument(); argument != "input" && !o.onlyMarks(part) { // a new mark alone replaces nothing
			inPlace = false
			replaces = replaces || argument == "triggers_replace" && part.Certain && !marked(part.Old) && !marked(part.New)
		}
	}
	builtin := isBuiltin(kept.New) && len(kept.Change.Doubts) == 0
	switch {
	case !certain || !certainlyThere(kept.New):
		finding.Rule, finding.Message = report.MayChange, "may change"
		finding.Help = settleHelp(append(unknowns, kept.Old.Exists, kept.New.Exists, kept.Old.Families, kept.New.Families)...)
		if kept.New.Unavailable != nil {
			finding.Message += ": it cannot be opened, because " + kept.New.Unavailable.Error()
		}
	case builtin && replaces:
		finding.Rule, finding.Message = report.Replace, "would be replaced"
	case builtin && inPlace:
		finding.Rule, finding.Message = report.Update, "would be updated"
	default:
		finding.Rule, finding.Message = report.Change, "would be updated or replaced"
	}
	if len(kept.Change.Doubts) > 0 {
		finding.Message += ": " + strings.Join(kept.Change.Doubts, "; ")
	}
	return finding
}

// settleHelp names the input that would settle an undecided finding.
func settleHelp(unknowns ...*term.Term) string {
	var variables []string
	for _, unknown := range unknowns {
		if unknown == nil {
			continue
		}
		term.Walk(unknown, term.Symbolic, func(t *term.Term) bool {
			if t.Op() == term.OpInput {
				variables = append(variables, graph.VariableOf(t))
			}
			return t.Op() != term.OpData
		})
	}
	const named = 3
	slices.Sort(variables)
	variables = slices.Compact(variables)
	if len(variables) > 0 && len(variables) <= named {
		return fmt.Sprintf("Give %s with --var or --var-file, or a plan with --plan.", strings.Join(variables, ", "))
	}
	return "A plan would tell: give one with --plan."
}

// DormantRenames returns, from an outcome for any inputs, the blocks that are
// renamed with no moved block and that have no instances in the outcome for the
// known inputs. A pipeline that turns one on would lose it.
func (o *Outcome) DormantRenames(known *Outcome) []report.Finding {
	created := map[term.Digest]*graph.Instance{}
	for _, instance := range o.Created {
		created[term.DigestOf(instance.Addr.Resource.Type, instance.Args.Digest())] = instance
	}
	var findings []report.Finding
	for _, d := range o.Destroyed {
		twin := created[term.DigestOf(d.Old.Addr.Resource.Type, o.comparer.Old(d.Old.Args))]
		if twin != nil && !known.New.DeclaresStatic(d.Landing.At) && len(d.Landing.Via) == 0 && d.Old.Module.Parent == nil {
			findings = append(findings, report.Finding{
				Rule: report.MayDestroy, Address: d.Old.Addr.String(), Position: positionOf(twin), Was: positionOf(d.Old),
				Message: fmt.Sprintf("has no instances with the defaults, but wherever it is turned on it would be destroyed, and %s created", twin.Addr),
			})
		}
	}
	return findings
}

func findingAt(block hcl.Range, rule *report.Rule, address addr.Instance, message string) report.Finding {
	return report.Finding{Rule: rule, Address: address.String(), Message: message, Position: report.PositionOf(block)}
}
