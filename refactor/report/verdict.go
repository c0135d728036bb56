package report

import "slices"

// Verdict is the outcome of a run.
type Verdict string

// The verdicts.
const (
	NoChurn      Verdict = "no-churn"
	HasChurn     Verdict = "churn"
	Rejected     Verdict = "rejected" // the engine would not plan the tree
	CannotDecide Verdict = "undecided"
)

// Verdict returns the worst outcome among the findings that are not waived.
func (r *Result) Verdict() Verdict {
	switch {
	case r.has(Invalid):
		return Rejected
	case r.has(Churn):
		return HasChurn
	case r.has(Undecided):
		return CannotDecide
	}
	return NoChurn
}

// ExitCode returns the exit status of the command.
func (r *Result) ExitCode() int {
	switch verdict := r.Verdict(); {
	case r.Command == Patch && (verdict == Rejected || r.has(Decision)):
		return 2
	case r.Command == Patch, verdict == NoChurn:
		return 0
	case verdict == CannotDecide:
		return 3
	}
	return 2
}

func (r *Result) has(severity Severity) bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Rule.Severity == severity && f.Waived == "" })
}

// finds reports whether a finding of one of the rules counts.
func (r *Result) finds(rules ...*Rule) bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Waived == "" && slices.Contains(rules, f.Rule) })
}

func (r *Result) waives() bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Waived != "" && f.Rule.Severity != Note })
}
