package report

// What is particular to Terragrunt units.
var (
	DependencyChange = rule("dependency-change", Undecided, "A unit reads an output that changes")
	StaleInput       = rule("stale-input", Note, "A unit sets an input that its module no longer declares")
)
