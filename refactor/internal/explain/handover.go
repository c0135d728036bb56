package explain

import (
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/report"
)

// Handovers explains the objects at or inside an address that are forgotten or
// imported. result holds the blocks of the patch, and the findings that span deployments.
func (d Deployment) Handovers(wanted addr.Instance, result *report.Result) (accounts []report.Account) {
	findings := slices.Concat(d.Findings, result.Findings)
	add := func(address addr.Instance, account report.Account) {
		if i := slices.IndexFunc(findings, func(f report.Finding) bool {
			return f.Address == address.String() && (d.Name == "" || len(f.Deployments) == 0 || slices.Contains(f.Deployments, d.Name))
		}); i >= 0 {
			account.Outcome, account.Help = findings[i].Message, findings[i].Help
		}
		account.Deployment = d.Name
		accounts = append(accounts, account)
	}
	released, imported := d.Outcome.HandedOver()
	for _, old := range d.Outcome.Old.Instances {
		if released[old.Addr] && d.selects(wanted, old.Addr) {
			add(old.Addr, report.Account{
				Headline: old.Addr.String() + " is handed over", Was: d.Position(old.Block().DefRange()), Outcome: "is not destroyed, and an import takes it",
			})
		}
	}
	for _, current := range d.Outcome.New.Instances {
		if !imported[current.Addr] || !d.selects(wanted, current.Addr) {
			continue
		}
		account := report.Account{
			Headline: current.Addr.String() + " is imported", Position: d.Position(current.Block().DefRange()),
			Evidence: "an import block", Outcome: "no change is expected",
		}
		if i := slices.IndexFunc(result.Blocks, func(b report.Block) bool { return b.Kind == report.Import && b.To == current.Addr.String() }); i >= 0 {
			account.Evidence = result.Blocks[i].Evidence
		}
		add(current.Addr, account)
	}
	return accounts
}
