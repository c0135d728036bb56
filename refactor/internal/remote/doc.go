// Package remote opens the modules that lie outside the tree.
//
// A module is fetched only where the verdict depends on what is inside it, and
// the two sides of a call are opened together or not at all. What is opened is
// the release that the call names; an old release that a range or a branch
// stood for is never guessed. A source that can change is asked in every run,
// and a copy that could not be confirmed is listed as an assumption.
//
// Nothing in a package is run, no part of a source reaches git or the engine as
// an option, and no error holds a credential.
package remote
