package report

import (
	"fmt"
	"slices"
	"strings"
)

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// enumerate joins items as in "a, b and c".
func enumerate(items []string) string {
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}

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

func (r *Result) waives() bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Waived != "" && f.Rule.Severity != Note })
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
	for _, findings := range groupBy(r.ranked(), name) {
		parts = append(parts, fmt.Sprintf("%d %s", len(findings), name(findings[0])))
	}
	return append(lines, count(len(r.Findings), "finding")+": "+strings.Join(parts, ", ")+".")
}

func (r *Result) patchTally() string {
	var parts []string
	for _, blocks := range groupBy(r.Blocks, func(b Block) BlockKind { return b.Kind }) {
		parts = append(parts, count(len(blocks), string(blocks[0].Kind)+" block"))
	}
	for _, edits := range groupBy(r.Edits, func(e Edit) bool { return e.Pin }) {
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

// conclusion returns the verdict and the next step, which together fit one line.
func (r *Result) conclusion() (verdict, next string) {
	if r.Command == Patch {
		return r.patchConclusion()
	}
	// An allowed create is still the other half of a rename.
	mayBeRenames := r.finds(Destroy, MayDestroy) &&
		slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Rule == Create || f.Rule == MayCreate })
	const tryPatch = "If these are renames, `tfshift patch` writes the moved blocks."
	switch verdict := r.Verdict(); {
	case verdict == Rejected:
		return "The engine would reject this tree.", "Mend it, or see if `tfshift patch` can."
	case verdict == HasChurn && mayBeRenames:
		return "Churn.", tryPatch
	case verdict == HasChurn && r.finds(MoveToNowhere, MoveBlocked):
		return "Churn.", "Correct the moved blocks, or see if `tfshift patch` can."
	case verdict == HasChurn && r.finds(Update, Replace, Change):
		return "Churn.", "If it is meant, use --allow or a waiver; if not, try `tfshift patch`."
	case verdict == HasChurn:
		return "Churn.", "If it is meant, accept it with --allow or a waiver in .tfshift.hcl."
	case verdict == CannotDecide && mayBeRenames:
		return "Undecided.", tryPatch
	case verdict == CannotDecide:
		return "Undecided.", "Settle it with --plan or --run-plan, or waive it in .tfshift.hcl."
	case r.waives():
		return "No churn beyond what is waived.", r.afterPass()
	}
	return "No churn.", r.afterPass()
}

// afterPass is the next step where nothing fails. A note can still ask for
// something, such as applying two deployments in order.
func (r *Result) afterPass() string {
	if r.has(Note) {
		return "Read the notes before you apply."
	}
	return "Nothing to do."
}

func (r *Result) patchConclusion() (verdict, next string) {
	switch outcome := r.Verdict(); {
	case r.finds(NotRefactored):
		return "Not refactored.", "Nothing was written."
	case outcome == Rejected:
		return "The engine would reject this tree.", "Mend the errors, then patch again."
	case r.has(Decision) && r.Diff != "" && !r.Written:
		return "A decision is needed.", "Apply the rest with --write, then follow the help."
	case r.has(Decision):
		return "A decision is needed.", "Follow the help, then run `tfshift check`."
	case outcome == HasChurn:
		verdict, next = "Churn remains.", "Make sure that each finding is meant."
	case outcome == CannotDecide:
		verdict, next = "Churn is not ruled out.", "Settle it with `tfshift check --plan FILE`."
	case r.Diff == "":
		return "No churn.", r.afterPass()
	case r.Written:
		return "No churn.", "Review the changes and commit them."
	default:
		verdict = "No churn once patched."
	}
	if r.Diff != "" && !r.Written {
		next = "Run again with --write to apply the patch."
	}
	return verdict, next
}

// finds reports whether a finding of one of the rules counts.
func (r *Result) finds(rules ...*Rule) bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Waived == "" && slices.Contains(rules, f.Rule) })
}
