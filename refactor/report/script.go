package report

import (
	"bytes"
	"slices"
	"strings"
)

const scriptHeader = `#!/bin/sh
# Moves that no block can express. These commands change state: run them once,
# in the folder where tfshift ran, with the patch written and before the next apply.
set -eu
`

// script prints the commands for the moves that no block can express, one
// deployment after another. Findings that share their commands get them once,
// since a swap that runs twice is undone.
func (r *Result) script(out *bytes.Buffer) {
	p := page{out: out}
	out.WriteString(scriptHeader)
	findings := slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return f.Rule != UnwritableMove || f.Waived != "" })
	var names []string
	byDeployment := map[string][]Finding{}
	for _, f := range findings {
		deployments := f.Deployments
		if len(deployments) == 0 || f.Snippet != "" {
			deployments = []string{strings.Join(deployments, ", ")}
		}
		for _, name := range deployments {
			if byDeployment[name] == nil {
				names = append(names, name)
			}
			byDeployment[name] = append(byDeployment[name], f)
		}
	}
	printed := map[string]bool{"": true}
	for _, name := range names {
		p.gap()
		p.verbatim(0, []string{harmless("# Deployment " + name)})
		var commands []string
		for _, f := range byDeployment[name] {
			p.verbatim(0, []string{harmless("#   " + f.headline())})
			if !printed[f.Snippet] {
				commands, printed[f.Snippet] = append(commands, harmlessLines(f.Snippet)...), true
			}
		}
		if commands == nil {
			commands = []string{"# There are no commands for these."}
		}
		p.verbatim(0, commands)
	}
}
