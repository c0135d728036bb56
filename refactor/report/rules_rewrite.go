package report

// What mv, extract and for-each have to say.
var (
	NotRefactored    = rule("not-refactored", Decision, "A refactor that cannot be proved safe was not made")
	RenamedInterface = rule("renamed-interface", Note, "A renamed variable or output may be known outside the tree")
)
