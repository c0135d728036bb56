package report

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
