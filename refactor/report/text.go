package report

import (
	"bytes"
	"fmt"

	"github.com/fatih/color"
)

func (r *Result) text(out *bytes.Buffer, style Style) {
	p, n := page{out, style}, style.limit()
	p.paragraph(r.scope())
	if style.Verbose {
		p.deployments(r.Deployments)
	}
	p.blocks(r.blockRows(n))
	for _, list := range r.editLists(n) {
		p.edits(list)
	}
	for _, section := range r.sections(n) {
		for _, group := range section.groups {
			p.finding(group)
		}
		if section.hidden > 0 {
			p.gap()
			p.paragraph("... " + more(section.hidden, section.rule.Name+" finding"))
		}
	}
	p.assumptions(r.Assumptions)
	p.gap()
	for _, line := range append(r.tallies(), r.claim()) {
		if line != "" {
			p.paragraph(line)
		}
	}
	verdict, next := r.conclusion()
	p.write(verdict+" ", 0, next, color.Bold, r.color())
}

func (r *Result) color() color.Attribute {
	switch verdict := r.Verdict(); {
	case verdict == Rejected, verdict == HasChurn:
		return color.FgRed
	case verdict == CannotDecide, r.has(Decision):
		return color.FgYellow
	}
	return color.FgGreen
}

func (p page) deployments(deployments []Deployment) {
	for _, deployment := range deployments {
		line := fmt.Sprintf("%s: %s, %d moved", deployment.Name, count(deployment.Instances, "instance"), deployment.Moved)
		if deployment.Library {
			line += ", for any caller"
		}
		if deployment.Planned {
			line += ", by its plan"
		}
		p.write("  ", 4, line)
	}
}

func (p page) blocks(files [][]blockRow, hidden int) {
	for _, rows := range files {
		title := "Blocks"
		if rows[0].File != "" {
			title += " in " + rows[0].File
		}
		p.heading(title)
		for _, row := range rows {
			lead := "  " + string(row.Kind) + " "
			p.write(lead, len(lead), row.addresses(func(address string) string { return address }), color.FgGreen)
			if row.others > 0 {
				p.write("    ", 4, row.likeIt())
			}
			if row.Evidence != "" {
				p.write("    why: ", 9, row.Evidence, color.Faint)
			}
		}
	}
	if hidden > 0 {
		p.write("  ", 2, more(hidden, "block"))
	}
}

func (p page) edits(list editList) {
	p.heading(list.title)
	for _, edit := range list.edits {
		p.write("  ", 4, edit.Position.text()+": "+edit.Summary)
	}
	if list.hidden > 0 {
		p.write("  ", 2, more(list.hidden, "edit"))
	}
}

func (p page) finding(group []Finding) {
	const indent = len("  differs: ")
	f, n := group[0], p.style.limit()
	p.gap()
	p.write(fmt.Sprintf("%s[%s]: ", f.level(), f.Rule.Name), 4, f.headline(), color.Bold, f.level().color())
	for _, detail := range details(group, n) {
		label := detail.label + ":"
		for _, value := range detail.values {
			p.write(fmt.Sprintf("  %-*s", indent-2, label), indent, value, color.Faint)
			label = ""
		}
	}
	snippet, remark := f.snippet(n)
	if remark != "" {
		snippet = []string{remark}
	}
	if len(snippet) > 0 {
		p.gap()
		p.verbatim(4, snippet)
	}
}

func (p page) assumptions(all []string) {
	if len(all) == 0 {
		return
	}
	p.heading("Assumptions")
	shown, hidden := take(all, p.style.limit())
	for _, assumption := range shown {
		p.write("  - ", 4, assumption)
	}
	if len(hidden) > 0 {
		p.write("  ", 2, more(len(hidden), "assumption"))
	}
}
