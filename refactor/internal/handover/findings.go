package handover

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/shell"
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
	if finding.Help = help; h.argument != "" {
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
	if at := h.from.landings[h.old.Addr].At; h.argument == "" && h.from.After != nil {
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
	imported := map[*root]map[string]bool{}
	for _, d := range doubts {
		if imported[d.to] == nil {
			imported[d.to] = map[string]bool{}
			for _, i := range transfer.Imports(d.to.After) {
				imported[d.to][i.To.String()] = true
			}
		}
		// A person who has written the import has made the choice, and the prover judges it.
		d.candidates = slices.DeleteFunc(d.candidates, func(candidate *graph.Instance) bool { return imported[d.to][candidate.Addr.String()] })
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

// commands returns the shell commands that make the patch with the states of some roots.
func (p *planner) commands(roots []*root) string {
	var text, flags strings.Builder
	text.WriteString("states=$(mktemp -d)\n")
	for i, r := range roots {
		file, dir := fmt.Sprintf(`"$states/%d.json"`, i+1), quote(p.Path(r.oldHome()))
		switch target := r.Before.Root; {
		case len(cmp.Or(r.Old, r.New).UnitFiles) > 0:
			fmt.Fprintf(&text, "terragrunt --working-dir %s state pull > %s", dir, file)
		case target.Workspace != "" && target.Workspace != "default":
			fmt.Fprintf(&text, "TF_WORKSPACE=%s %s -chdir=%s state pull > %s", quote(target.Workspace), target.Target.Kind, dir, file)
		default:
			fmt.Fprintf(&text, "%s -chdir=%s state pull > %s", target.Target.Kind, dir, file)
		}
		if r.After == nil {
			text.WriteString(" # in a checkout of the old tree")
		} else if r.Environment != "" {
			text.WriteString(" # initialised for that environment")
		}
		text.WriteString("\n")
		fmt.Fprintf(&flags, " --state %s=%s", quote(r.Name), file)
	}
	return text.String() + "tfshift patch" + flags.String() + "\nrm -r \"$states\"\n"
}

var plainWord = regexp.MustCompile(`^[\w./:-]+$`)

func quote(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return shell.Quote(word)
}
