// Package explain gives an account of what was decided about an address.
//
// It only reads the matcher's pairing and the prover's outcome, so it cannot
// disagree with patch or check, and it shows no value that they would hide.
package explain

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/prove"
	"github.com/tfshift/tfshift/refactor/internal/relocate"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/report"
)

// Deployment is what was decided about one deployment.
type Deployment struct {
	Name     string
	Outcome  *prove.Outcome
	Pairing  *relocate.Pairing // or nil
	Findings []report.Finding
	// InAnyModule lets an address be relative to any module, as it is in that module's own blocks.
	InAnyModule bool
	// Position names a place as the user knows it.
	Position func(hcl.Range) report.Position
}

// Accounts explains each old or new object that is at, or inside, an address.
// Those that need attention come first.
func (d Deployment) Accounts(wanted addr.Instance) []report.Account {
	var open, settled []report.Account
	findings := map[string]report.Finding{}
	for _, finding := range slices.Backward(d.Findings) {
		findings[finding.Address] = finding
	}
	pairs := map[addr.Instance]relocate.Pair{}
	if d.Pairing != nil {
		for _, pair := range d.Pairing.Pairs {
			pairs[pair.From] = pair
		}
	}
	for _, destroyed := range d.Outcome.Destroyed {
		if old := destroyed.Old; d.selects(wanted, old.Addr) {
			open = append(open, d.unpaired(old, false, pairs[old.Addr], findings[old.Addr.String()]))
		}
	}
	for _, created := range d.Outcome.Created {
		if d.selects(wanted, created.Addr) {
			open = append(open, d.unpaired(created, true, relocate.Pair{}, findings[created.Addr.String()]))
		}
	}
	for _, kept := range d.Outcome.Kept {
		if !d.selects(wanted, kept.Old.Addr) && !d.selects(wanted, kept.New.Addr) {
			continue
		}
		if account := d.paired(kept, pairs[kept.Old.Addr], findings[kept.New.Addr.String()]); kept.Change != nil {
			open = append(open, account)
		} else {
			settled = append(settled, account)
		}
	}
	return append(open, settled...)
}

// selects reports whether an address is what the user asked for, or inside it.
func (d Deployment) selects(wanted, address addr.Instance) bool {
	for module := address.Module; d.InAnyModule && !module.IsRoot(); module = module.Parent() {
		if relative, _ := address.Within(module); relative != (addr.Instance{}) && leadsTo(wanted, relative) {
			return true
		}
	}
	return leadsTo(wanted, address)
}

// leadsTo takes a step with no key for every instance, and a family for any key.
func leadsTo(wanted, address addr.Instance) bool {
	fits := func(want, have addr.Key) bool { return want == addr.NoKey || have == addr.AnyKey || want == have }
	want, have := wanted.Module.Steps(), address.Module.Steps()
	if wanted.IsModule() {
		have = have[:min(len(want), len(have))]
	} else if wanted.Resource != address.Resource || !fits(wanted.Key, address.Key) {
		return false
	}
	return slices.EqualFunc(want, have, func(a, b addr.Step) bool { return a.Name == b.Name && fits(a.Key, b.Key) })
}

func (d Deployment) paired(kept prove.Kept, pair relocate.Pair, finding report.Finding) report.Account {
	account := report.Account{
		Deployment: d.Name, Headline: kept.Old.Addr.String() + " has become " + kept.New.Addr.String(),
		Was: d.Position(kept.Old.Block().DefRange()), Position: d.Position(kept.New.Block().DefRange()),
		Evidence: string(pair.Evidence), Outcome: "proved unchanged",
	}
	switch {
	case pair.To != kept.New.Addr && pair.Evidence != "":
		account.Headline = unwritable(pair)
	case kept.Old.Addr == kept.New.Addr:
		account.Headline, account.Evidence = kept.New.Addr.String()+" keeps its address", ""
	}
	if finding.Rule != nil {
		account.Outcome, account.Help = finding.Message, finding.Help
	}
	if kept.Change == nil {
		return account
	}
	var unknowns []*term.Term
	for _, part := range kept.Change.Parts {
		account.Contrasts = append(account.Contrasts, d.contrast(kept.Old, kept.New, part.Part))
		if !part.Certain {
			unknowns = append(unknowns, part.Old, part.New)
		}
	}
	if finding.Rule != nil && finding.Rule.Severity == report.Undecided {
		account.Unknown = unknown(append(unknowns, kept.Old.Exists, kept.New.Exists, kept.Old.Families, kept.New.Families))
	}
	return account
}

func (d Deployment) unpaired(instance *graph.Instance, isNew bool, pair relocate.Pair, finding report.Finding) report.Account {
	account := report.Account{Deployment: d.Name, Outcome: finding.Message, Help: finding.Help}
	if at := d.Position(instance.Block().DefRange()); isNew {
		account.Headline, account.Position = instance.Addr.String()+" is paired with no old object", at
	} else {
		account.Headline, account.Was = instance.Addr.String()+" is paired with no new instance", at
	}
	if finding.Rule != nil && finding.Rule.Severity == report.Undecided {
		account.Unknown = unknown([]*term.Term{instance.Exists, instance.Families})
	}
	switch {
	case pair.Evidence != "":
		account.Headline, account.Evidence = unwritable(pair), string(pair.Evidence)
	case d.Pairing != nil:
		d.addCandidates(&account, instance, isNew)
	}
	return account
}

func unwritable(pair relocate.Pair) string {
	return pair.From.String() + " has become " + pair.To.String() + ", but no moved block can say so"
}

// addCandidates adds the closest objects of the other side, and the block that would pair the first.
func (d Deployment) addCandidates(account *report.Account, instance *graph.Instance, isNew bool) {
	others := d.Outcome.New
	if isNew {
		others = d.Outcome.Old
	}
	for _, candidate := range d.Pairing.Match.Closest(instance.Addr, isNew) {
		other := others.Instance(candidate.Addr)
		if other == nil {
			continue
		}
		if len(account.Candidates) == 0 {
			before, after := inOrder(instance, other, isNew)
			account.Snippet = relocate.Suggestion(before.Addr, after.Addr)
		}
		account.Candidates = append(account.Candidates, d.candidate(instance, other, isNew, candidate.Objection))
	}
	switch {
	case len(account.Candidates) == 0:
		account.Evidence = "nothing else of its type is unpaired"
	case account.Snippet != "":
		account.Help = "If it is the first of these after all, add this block:"
	}
}

// inOrder returns an object and one of the other side, the old one first.
func inOrder(own, other *graph.Instance, isNew bool) (before, after *graph.Instance) {
	if isNew {
		return other, own
	}
	return own, other
}

// Choice presents an old object's candidates to someone who is to pick one.
func (d Deployment) Choice(doubt relocate.Doubt) report.Account {
	old := d.Outcome.Old.Instance(doubt.Old)
	account := report.Account{Deployment: d.Name, Headline: "What has become of " + doubt.Old.String() + "?", Was: d.Position(old.Block().DefRange())}
	for _, address := range doubt.Candidates {
		account.Candidates = append(account.Candidates, d.candidate(old, d.Outcome.New.Instance(address), false, ""))
	}
	return account
}
