package report

// Severity says what a finding does to the outcome.
type Severity string

// The severities.
const (
	Invalid   Severity = "invalid"   // the engine would reject the tree
	Churn     Severity = "churn"     // a plan would change a resource
	Undecided Severity = "undecided" // it might, and the inputs given cannot tell
	Decision  Severity = "decision"  // patch left something for a person to settle
	Note      Severity = "note"      // no effect on the outcome
)

// Rule is a kind of finding. Its name is stable.
type Rule struct {
	Name     string
	Severity Severity
	Summary  string
}

// rules holds them all, so that a test can hold docs/findings.md to them.
var rules []*Rule

func rule(name string, severity Severity, summary string) *Rule {
	rules = append(rules, &Rule{name, severity, summary})
	return rules[len(rules)-1]
}

// What happens to resources.
var (
	Create       = rule("create", Churn, "A resource would be created")
	Update       = rule("update", Churn, "A resource would be updated in place")
	Replace      = rule("replace", Churn, "A resource would be destroyed and created again")
	Destroy      = rule("destroy", Churn, "A resource would be destroyed")
	Change       = rule("change", Churn, "A resource would be updated or replaced")
	MayCreate    = rule("may-create", Undecided, "A resource would be created for some inputs")
	MayChange    = rule("may-change", Undecided, "A resource cannot be proved unchanged")
	MayDestroy   = rule("may-destroy", Undecided, "A resource would be destroyed for some inputs")
	OutputChange = rule("output-change", Note, "An output changes")
)

// What is wrong with the tree.
var (
	InvalidConfiguration = rule("invalid-configuration", Invalid, "The engine would reject the configuration")
	InvalidMove          = rule("invalid-move", Invalid, "The engine would reject a moved block")
	MayBeInvalid         = rule("may-be-invalid", Undecided, "The engine would reject the configuration for some inputs")
	MoveToNowhere        = rule("move-to-nowhere", Churn, "A moved block leads to an address that is not declared")
	MoveBlocked          = rule("move-blocked", Churn, "A moved block leads to an address that another object holds")
	MoveFromNowhere      = rule("move-from-nowhere", Note, "A new moved block moves nothing")
	MoveDeleted          = rule("move-deleted", Note, "A moved block that may not have been applied is deleted")
	StateRelocated       = rule("state-relocated", Churn, "The state is looked for in another place")
	ProviderChange       = rule("provider-change", Undecided, "A provider's version or source changes")
	UnmodelledChange     = rule("unmodelled-change", Undecided, "A block whose effect is not modelled changes")
	NotCovered           = rule("not-covered", Undecided, "A deployment that the change may affect was not evaluated")
	Skipped              = rule("skipped", Note, "A folder that the change does not touch could not be read")
	StaleWaiver          = rule("stale-waiver", Note, "A waiver covers nothing")
)

// What patch leaves to a person.
var (
	AmbiguousMove    = rule("ambiguous-move", Decision, "An object could be any of several new ones")
	PossibleMove     = rule("possible-move", Decision, "An object resembles a new one, without proof that they are one")
	UnwritableMove   = rule("unwritable-move", Decision, "An object has moved in a way that no block can express")
	NotEdited        = rule("not-edited", Decision, "A file that needs an edit is generated or out of reach")
	AppliesElsewhere = rule("applies-elsewhere", Note, "git apply would skip part of the patch in this folder")
)

// What import and removed blocks do.
var (
	InvalidImport  = rule("invalid-import", Invalid, "The engine would reject an import block")
	InvalidRemoved = rule("invalid-removed", Invalid, "The engine would reject a removed block")
	HalfHandover   = rule("half-handover", Churn, "An object is imported, and its old owner does not let go of it")
	Forget         = rule("forget", Churn, "An object is forgotten, and nothing imports it")
	UnprovedImport = rule("unproved-import", Undecided, "An import is not known to leave its object unchanged")
	ApplyOrder     = rule("apply-order", Note, "Objects change state, so two deployments must both be applied")
)

// The handovers that patch leaves to a person.
var (
	ImportIDUnknown    = rule("import-id-unknown", Decision, "An object changes state or type, and only a state holds its import ID")
	PossibleHandover   = rule("possible-handover", Decision, "An object may have changed state or type, without proof that it has")
	UnwritableHandover = rule("unwritable-handover", Decision, "An object changes state or type in a way that no blocks can make safe")
)

// What only a plan shows, and why a plan may be no proof.
var (
	PlanErrored        = rule("plan-errored", Invalid, "The plan ended in an error")
	PlanIncomplete     = rule("plan-incomplete", Undecided, "The plan covers only part of the deployment")
	PlanMismatch       = rule("plan-mismatch", Undecided, "The plan is partial, or is not a plan of this tree")
	UnknownAction      = rule("unknown-action", Undecided, "The plan has an action that tfshift does not know")
	ActionInvoked      = rule("action-invoked", Churn, "Applying the plan would run an action block")
	NotPlanned         = rule("not-planned", Note, "A deployment cannot be planned by --run-plan")
	UnknownEnvironment = rule("unknown-environment", Note, "A plan or state is not of exactly one known environment")
)

// ModuleNotOpened is about a remote module whose inside would have helped.
var ModuleNotOpened = rule("module-not-opened", Note, "A remote module that the change touches could not be opened")

// What mv, extract and for-each have to say.
var (
	NotRefactored    = rule("not-refactored", Decision, "A refactor that cannot be proved safe was not made")
	RenamedInterface = rule("renamed-interface", Note, "A renamed variable or output may be known outside the tree")
)

// What is particular to Terragrunt units.
var (
	DependencyChange = rule("dependency-change", Undecided, "A unit reads an output that changes")
	StaleInput       = rule("stale-input", Note, "A unit sets an input that its module no longer declares")
)

// What follows from a change to a module's variables and outputs.
var (
	ValueNotKept     = rule("value-not-kept", Decision, "No edit keeps what a caller's values did")
	DroppedAttribute = rule("dropped-attribute", Note, "The engine drops an attribute that a variable's type lacks")
	StaleValue       = rule("stale-value", Note, "A var file sets a variable that is no longer declared")
	OutsideValue     = rule("outside-value", Note, "A root's variable has changed, and may be set outside the tree")
	InterfaceChange  = rule("interface-change", Note, "The callers of a module, which are not in the tree, have to change")
)
