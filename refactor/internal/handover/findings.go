package handover

import (
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/transfer"
	"github.com/tfshift/tfshift/refactor/report"
)

func (h *handover) refuse(reason, help string) { h.decline(report.UnwritableHandover, reason, help) }

func (h *handover) needState() {
	h.decline(report.ImportIDUnknown, "its import ID does not follow from the configuration", "Run this where the state can be read, such as in CI.")
}

func (h *handover) suggest(reason string) {
	h.decline(report.PossibleHandover, reason, "Fill in the ID, and add the blocks.")
	h.refusal.Snippet = h.snippet()
}

func (h *handover) decline(rule *report.Rule, reason, help string) {
	if h.refusal != nil {
		return
	}
	finding := h.finding(rule, "becomes "+h.target(h.new)+", but "+reason)
	finding.Help = help
	if h.argument != "" {
		finding.Message = "has an argument " + h.argument + " that " + finding.Message
	}
	h.refusal = &finding
}

func (h *handover) finding(rule *report.Rule, message string) report.Finding {
	finding := report.Finding{
		Rule: rule, Deployments: []string{h.from.Name}, Address: h.old.Addr.String(), Message: message,
		Position: report.PositionOf(h.new.Block().DefRange()), Was: report.PositionOf(h.old.Block().DefRange()),
	}
	finding.Position.File = h.to.New.Origin(finding.Position.File)
	return finding
}

func (h *handover) target(instance *graph.Instance) string {
	if h.from == h.to {
		return instance.Addr.String()
	}
	return instance.Addr.String() + " in " + h.to.Name
}

// snippet returns the blocks for a person to complete, or "" if no block can spell the addresses.
func (h *handover) snippet() string {
	if !h.new.Addr.Known() {
		return ""
	}
	text := "# in " + h.to.New.Home + "\n" + importBlock(h.new.Addr.String(), "id", `"" # fill in`, "")
	if at := h.at(); h.argument == "" && h.from.After != nil {
		text += "\n# in " + h.from.New.Home + "\n"
		if h.from.After.DeclaresStatic(at) {
			return text + "# Run patch again for the blocks that forget one instance.\n"
		}
		text += transfer.RemovedBlock(at.Static(), true)
	}
	return text
}

// reportDoubts words the candidates of each leaver that is left without a pair.
func (p *planner) reportDoubts(doubts []doubt) {
	told := map[*graph.Instance]bool{}
	imported := map[*root]map[addr.Instance]bool{}
	for _, d := range doubts {
		if imported[d.to] == nil {
			imported[d.to] = map[addr.Instance]bool{}
			for _, i := range transfer.Imports(d.to.After) {
				imported[d.to][i.To] = true
			}
		}
		// A person who has written the import has made the choice, and the prover judges it.
		d.candidates = slices.DeleteFunc(d.candidates, func(candidate *graph.Instance) bool { return imported[d.to][candidate.Addr] })
		if told[d.old] || len(d.candidates) == 0 || !d.from.Judged {
			continue
		}
		told[d.old] = true
		h := &handover{from: d.from, to: d.to, old: d.old, new: d.candidates[0]}
		names := make([]string, len(d.candidates))
		for i, candidate := range d.candidates {
			names[i] = h.target(candidate)
		}
		finding := h.finding(report.PossibleHandover, "may become "+strings.Join(names, " or ")+", but "+d.reason)
		finding.Help, finding.Snippet = "If they are one object, add the blocks together.", h.snippet()
		p.Findings = append(p.Findings, finding)
	}
}

// explain reports the refusals.
func (p *planner) explain() {
	var stateless []*root
	for _, h := range p.handovers {
		if h.refusal != nil && h.refusal.Rule == report.ImportIDUnknown && !slices.Contains(stateless, h.from) {
			stateless = append(stateless, h.from)
		}
	}
	commands := p.commands(stateless)
	for _, h := range p.handovers {
		if h.argument == "" {
			p.Paired[Object{h.from.Name, h.old.Addr.String()}] = true
		}
		if h.refusal != nil && (h.from.Judged || h.to.Judged) {
			if h.refusal.Rule == report.ImportIDUnknown {
				h.refusal.Snippet = commands
			}
			p.Findings = append(p.Findings, *h.refusal)
		}
	}
}
