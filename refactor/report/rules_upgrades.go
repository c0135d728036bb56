package report

// What follows from a change to a module's variables and outputs.
var (
	ValueNotKept     = rule("value-not-kept", Decision, "No edit keeps what a caller's values did")
	DroppedAttribute = rule("dropped-attribute", Note, "The engine drops an attribute that a variable's type lacks")
	StaleValue       = rule("stale-value", Note, "A var file sets a variable that is no longer declared")
	OutsideValue     = rule("outside-value", Note, "A root's variable has changed, and may be set outside the tree")
	InterfaceChange  = rule("interface-change", Note, "The callers of a module, which are not in the tree, have to change")
)
