package prove

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/differ"
	"github.com/tfshift/tfshift/refactor/internal/disk"
	"github.com/tfshift/tfshift/refactor/internal/moves"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/internal/transfer"
	"github.com/tfshift/tfshift/refactor/report"
)

const planHelp = "Plans would tell: give one for each deployment with --plan."

// judge reports an object that is let go of by half, or not at all.
func (h *holding) judge() {
	finding := findingAt(h.block, nil, h.address, "")
	if h.instance != nil {
		finding.Was = positionOf(h.instance)
	}
	a := h.taker
	switch {
	case h.fate == byEngine:
		finding.Rule, finding.Message = report.MayDestroy, "has a removed block that does not say whether to destroy it: Terraform does, and OpenTofu does not"
		finding.Help = "Add lifecycle { destroy = false } to keep the object, or name the engine with --engine."
	case a == nil && h.fate == forgotten:
		finding.Rule, finding.Message = report.Forget, "would be forgotten, and nothing imports it"
		finding.Help = "Import it where it now belongs. If something outside the repository takes it over, waive this finding."
	case a == nil:
		return
	case h.fate == destroyed:
		finding.Rule, finding.Message = report.HalfHandover, "would be destroyed, although "+a.describe(h.party)+" imports it"
		finding.Help, finding.Snippet = "Run tfshift patch, or forget it with this block.", transfer.RemovedBlock(h.address.Static(), true)
		if h.party.Outcome.New.DeclaresStatic(h.address) {
			finding.Help, finding.Snippet = "Run tfshift patch, which moves it aside and forgets it.", ""
		}
	case h.fate == managed:
		finding.Rule, finding.Message = report.HalfHandover, "stays in this state, although "+a.describe(h.party)+" imports it"
		finding.Help = "Two owners undo each other's changes, and either can destroy the object. Remove it here, with destroy = false."
	case h.fate == forgotten && !a.certain && (a.party.Planned || a.party.Aside):
		finding.Rule, finding.Message = report.UnprovedImport, "would be forgotten, and nothing shows that it is what "+a.describe(h.party)+" imports"
		finding.Help = planHelp
	default:
		return
	}
	h.party.Findings = append(h.party.Findings, finding)
}

// describe names an import's target for a reader of another party's findings.
func (a *adoption) describe(reader *Party) string {
	if a.party == reader {
		return a.address.String()
	}
	return a.address.String() + " in " + a.party.Name
}

// route is the objects that pass from one party to another, or to new types within one.
type route struct {
	from, to  *Party
	adoptions []*adoption
}

func routesOf(adoptions []*adoption) (routes []*route) {
	byEnds := map[[2]*Party]*route{}
	for _, a := range adoptions {
		if a.source == nil {
			continue
		}
		ends := [2]*Party{a.source.party, a.party}
		if byEnds[ends] == nil {
			byEnds[ends] = &route{from: ends[0], to: ends[1]}
			routes = append(routes, byEnds[ends])
		}
		byEnds[ends].adoptions = append(byEnds[ends].adoptions, a)
	}
	return routes
}

// judge compares the route's objects as if moved blocks had carried them.
func (r *route) judge() {
	along := &Outcome{Old: r.from.Outcome.Old, New: r.to.Outcome.New, env: r.to.Outcome.env, landings: map[addr.Instance]moves.Landing{}}
	if r.from == r.to {
		maps.Copy(along.landings, r.from.Outcome.landings)
	}
	for _, a := range r.adoptions {
		if a.source.fate < destroyed && a.source.fate != inlined {
			along.landings[a.source.address] = moves.Landing{At: a.address}
		}
	}
	along.comparer = differ.Comparer{Old: term.NewHasher(along.label).Digest, New: (*term.Term).Digest}
	for _, a := range r.adoptions {
		a.judge(along)
	}
	if r.from != r.to {
		r.order()
		return
	}
	// What reads a retyped object reads the same object still. The import itself stays undecided.
	for i, kept := range r.to.Outcome.Kept {
		if kept.Change != nil {
			r.to.Outcome.Kept[i].Change = along.change(kept.Old, kept.New, kept.Landing)
		}
	}
}

// order says how to apply the two ends. The import goes first, so that an
// import that fails leaves every object with its old owner.
func (r *route) order() {
	released := slices.DeleteFunc(slices.Clone(r.adoptions), func(a *adoption) bool { return a.source.fate >= destroyed })
	if len(released) == 0 {
		return
	}
	objects := fmt.Sprintf("%d objects", len(released))
	if len(released) == 1 {
		objects = "1 object"
	}
	finding := report.Finding{
		Rule:    report.ApplyOrder,
		Message: fmt.Sprintf("Apply %s first, which imports %s, and then %s, which forgets them.", r.to.Name, objects, r.from.Name),
		Help:    fmt.Sprintf("Between the two, do not apply an older revision of %s.", r.from.Name),
	}
	if len(released) == 1 {
		finding.Message = strings.TrimSuffix(finding.Message, "them.") + "it."
	}
	if released[0].source.fate == retired {
		finding.Message = fmt.Sprintf("Apply %s, which imports %s, and then retire the state of %s.", r.to.Name, objects, r.from.Name)
		finding.Help = fmt.Sprintf("Archive that state and stop its pipeline. Never run destroy on it: that would destroy what %s now manages.", r.to.Name)
	}
	r.to.Findings = append(r.to.Findings, finding)
}

// judge reports an import unless it is known to be clean. along compares it with its source, if it has one.
func (a *adoption) judge(along *Outcome) {
	if a.party.Planned {
		return
	}
	o, entry := a.party.Outcome, a.object.Entry()
	if entry.NotImportable {
		o.add(findingAt(a.block, report.InvalidImport, a.address, "is of a type that cannot be imported"))
		return
	}
	if finding, loses := a.loss(); loses {
		o.add(finding)
	}
	doubt := a.doubt()
	if h := a.source; a.certain && h.instance != nil && h.fate != inlined && h.address.Resource.Type == a.object.Type {
		if change := along.change(h.instance, a.instance, moves.Landing{}); change != nil {
			finding := along.alteration(Kept{Old: h.instance, New: a.instance, Change: change})
			if finding.Rule.Severity == report.Churn {
				finding.Message += " after its import"
				o.add(finding)
			} else {
				doubt = "its arguments or its provider's are not known to be as they were"
			}
		}
	}
	if doubt == "" {
		if a.source.fate < destroyed {
			o.assume("the provider reads imported objects back as the release that tfshift was tested with does")
		}
		return
	}
	finding := findingAt(a.block, report.UnprovedImport, a.address, "is imported, and may then change: "+doubt)
	finding.Help = planHelp
	o.add(finding)
}

// loss words what the plan surely changes, because the provider does not read it back.
func (a *adoption) loss() (report.Finding, bool) {
	finding := findingAt(a.block, report.Update, a.address, "would be updated after its import, which loses these arguments")
	for _, loss := range a.object.Losses() {
		if !loss.Certain || !a.object.Entry().Import.Verified {
			continue
		}
		position := report.PositionOf(a.instance.Locate(differ.Path{addr.StringKey(loss.Argument)}).Range)
		finding.Differences = append(finding.Differences, report.Difference{Argument: loss.Argument, Position: position})
		if loss.Replaces {
			finding.Rule, finding.Message = report.Replace, "would be replaced after its import, which loses these arguments"
		}
	}
	return finding, len(finding.Differences) > 0
}

// doubt says in a clause why an import is not known to be clean, or is "".
func (a *adoption) doubt() string {
	how, h := a.object.Entry().Import, a.source
	losses := slices.DeleteFunc(a.object.Losses(), func(loss transfer.Loss) bool { return loss.Certain })
	switch {
	case h == nil:
		return "no object of the old tree is known to have its ID"
	case !a.certain:
		return "nothing shows that its ID is that of the old " + h.address.String()
	case h.fate == inlined:
		return "it was the argument " + h.argument + " of " + h.address.String()
	case h.address.Resource.Type != a.object.Type:
		return "it was of type " + h.address.Resource.Type
	case h.instance == nil:
		return "its old arguments are not known"
	case how == nil || !how.Verified:
		return "no import of its type has been tested"
	case len(losses) > 0:
		return "an import may lose " + losses[0].Argument
	case a.instance.Args.Has(term.Sensitive | term.Volatile):
		return "an argument is sensitive, which an import does not record, or differs in every run"
	case len(a.object.Untried()) > 0:
		return "no import with " + strings.Join(a.object.Untried(), ", ") + " has been tested"
	case h.party != a.party && restsOnInputs(a.instance.Args, a.instance.Provider.Settings, a.instance.Exists):
		return "it reads inputs, which the two deployments may be given differently"
	}
	return ""
}

func restsOnInputs(terms ...*term.Term) bool {
	return term.Contains(term.Tuple(terms...), term.Symbolic, func(t *term.Term) bool {
		return t.Op() == term.OpInput || t.Op() == term.OpSymbol && t.Text() != disk.Content
	})
}
