package report

// What only a plan shows, and why a plan may be no proof.
var (
	PlanErrored    = rule("plan-errored", Invalid, "The plan ended in an error")
	PlanIncomplete = rule("plan-incomplete", Undecided, "The plan covers only part of the deployment")
	PlanMismatch   = rule("plan-mismatch", Undecided, "The plan is partial, or is not a plan of this tree")
	UnknownAction  = rule("unknown-action", Undecided, "The plan has an action that tfshift does not know")
	ActionInvoked  = rule("action-invoked", Churn, "Applying the plan would run an action block")
	NotPlanned     = rule("not-planned", Note, "A deployment cannot be planned by --run-plan")
)
