package report

import (
	"bytes"
	"slices"
	"strings"
)

// script prints the commands for the moves that no block can express. Findings
// that share their commands get them once, since a swap that runs twice is undone.
func (r *Result) script(out *bytes.Buffer) {
	p := page{out: out}
	out.WriteString("#!/bin/sh\n# Moves that no block can express. These commands change state: run them once.\nset -eu\n")
	findings := slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return f.Rule != UnwritableMove || f.Waived != "" })
	for _, group := range groupBy(findings, func(f Finding) string { return f.Snippet }) {
		p.gap()
		for _, f := range group {
			comment := "# " + f.headline()
			if len(f.Deployments) > 0 {
				comment += " (in " + strings.Join(f.Deployments, ", ") + ")"
			}
			p.verbatim(0, []string{harmless(comment)})
		}
		p.verbatim(0, harmlessLines(group[0].Snippet))
	}
}
