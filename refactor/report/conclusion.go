package report

import "slices"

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
