package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"
)

// scope says what was compared, and how much of it.
func (r *Result) scope() string {
	var roots, libraries, planned, instances, moved int
	for _, deployment := range r.Deployments {
		if deployment.Library {
			libraries++
		} else {
			roots++
		}
		if deployment.Planned {
			planned++
		}
		instances += deployment.Instances
		moved += deployment.Moved
	}
	var kinds []string
	if roots > 0 {
		kinds = append(kinds, count(roots, "deployment"))
	}
	if libraries > 0 {
		kinds = append(kinds, count(libraries, "library module"))
	}
	text := "Compared with " + r.Compared + ": "
	if r.Compared == "" {
		text = "Judged with no old tree: "
	}
	if len(kinds) == 0 {
		return text + "no deployment is affected."
	}
	text += count(instances, "instance")
	if moved > 0 {
		text += fmt.Sprintf(" (%d moved)", moved)
	}
	text += " in " + enumerate(kinds)
	if planned > 0 {
		text += "; " + count(planned, "plan") + " read"
	}
	if r.Unaffected > 0 {
		text += "; " + count(r.Unaffected, "other") + " unaffected"
	}
	return text + "."
}

// claim says what a pass means, or is "" where there is none to explain.
func (r *Result) claim() string {
	static := slices.ContainsFunc(r.Deployments, func(d Deployment) bool { return !d.Planned })
	if !static || r.Verdict() != NoChurn || r.has(Decision) {
		return ""
	}
	text := "If the old tree plans empty, then with the same inputs, providers and outside data, so does the new one"
	if r.Command == Patch && r.Diff != "" {
		text += " as patched"
	}
	if r.waives() {
		text += ", but for what is waived"
	}
	return text + "."
}

// aboutLibraries says why a folder with no state was judged without its defaults,
// where that may be what leaves the result open, and is otherwise "".
func (r *Result) aboutLibraries() string {
	if r.Verdict() == Rejected {
		return ""
	}
	libraries := map[string]bool{}
	for _, deployment := range r.Deployments {
		libraries[deployment.Name] = deployment.Library
	}
	for _, f := range r.Findings {
		open := f.Waived == "" && slices.Contains([]*Rule{MayCreate, MayChange, MayDestroy, MayBeInvalid}, f.Rule)
		if open && slices.ContainsFunc(f.Deployments, func(name string) bool { return libraries[name] }) {
			return "A folder with no backend, provider or var file is a library module, which is judged for any inputs, not for its defaults. " +
				"If you deploy it, give --var or --var-file."
		}
	}
	return ""
}

// tallies counts what the patch holds and what remains.
func (r *Result) tallies() []string {
	var lines []string
	if r.Command == Patch {
		lines = append(lines, r.patchTally())
	}
	if len(r.Findings) == 0 {
		return lines
	}
	name := func(f Finding) string {
		if f.Waived != "" {
			return "waived"
		}
		return f.Rule.Name
	}
	var parts []string
	for _, findings := range lo.PartitionBy(r.ranked(), name) {
		parts = append(parts, fmt.Sprintf("%d %s", len(findings), name(findings[0])))
	}
	return append(lines, count(len(r.Findings), "finding")+": "+strings.Join(parts, ", ")+".")
}

func (r *Result) patchTally() string {
	var parts []string
	for _, blocks := range lo.PartitionBy(r.Blocks, func(b Block) BlockKind { return b.Kind }) {
		parts = append(parts, count(len(blocks), string(blocks[0].Kind)+" block"))
	}
	for _, edits := range lo.PartitionBy(r.Edits, func(e Edit) bool { return e.Pin }) {
		noun := "edit"
		if edits[0].Pin {
			noun = "pin"
		}
		parts = append(parts, count(len(edits), noun))
	}
	switch {
	case len(parts) == 0 && r.Diff == "":
		return "Nothing to patch."
	case len(parts) == 0:
		parts = []string{"edits"}
	}
	if r.Written {
		return "Wrote " + enumerate(parts) + "."
	}
	return "The patch has " + enumerate(parts) + "."
}
