package report

import (
	"bytes"
	"fmt"

	"github.com/fatih/color"
)

func (r *Result) text(out *bytes.Buffer, style Style) {
	p, n := page{out, style}, style.limit(defaultLimit)
	p.paragraph(r.scope())
	if style.Verbose {
		p.deployments(r.Deployments)
	}
	p.blocks(r.blockRuns(n))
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
	if knockOn := r.knockOn(n); knockOn != "" {
		p.gap()
		p.paragraph(knockOn)
	}
	p.assumptions(r.assumptionRuns(n))
	p.gap()
	for _, line := range append(r.tallies(), r.claim(), r.aboutLibraries()) {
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

func (p page) blocks(files [][][]Block, hidden int) {
	for _, runs := range files {
		title := "Blocks"
		if file := runs[0][0].File; file != "" {
			title += " in " + file
		}
		p.heading(title)
		for _, run := range runs {
			block := run[0]
			lead := "  " + string(block.Kind) + " "
			p.write(lead, len(lead), block.addresses(func(address string) string { return address }), color.FgGreen)
			p.aside(likeIt(run))
			if block.Evidence != "" {
				p.write("    why: ", 9, block.Evidence, color.Faint)
			}
		}
	}
	p.more(hidden, "block")
}

func (p page) edits(list editList) {
	p.heading(list.title)
	for _, run := range list.runs {
		p.write("  ", 4, run[0].Position.text()+": "+run[0].Summary)
		p.aside(likeIt(run))
	}
	p.more(list.hidden, "edit")
}

// aside adds a line, if there is one, to an item of a list.
func (p page) aside(text string) {
	if text != "" {
		p.write("    ", 4, text)
	}
}

// more ends a list that has been cut.
func (p page) more(hidden int, noun string) {
	if hidden > 0 {
		p.write("  ", 2, more(hidden, noun))
	}
}

func (p page) finding(group []Finding) {
	const indent = len("  differs: ")
	f, n := group[0], p.style.limit(defaultLimit)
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

func (p page) assumptions(runs [][]string, hidden int) {
	if len(runs) == 0 {
		return
	}
	p.heading("Assumptions")
	for _, run := range runs {
		p.write("  - ", 4, run[0])
		p.aside(likeIt(run))
	}
	p.more(hidden, "assumption")
}
