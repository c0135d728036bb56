// Package remote decides which of the modules outside the tree are opened.
//
// A module is fetched only where the verdict depends on what is inside it, and
// the two sides of a call are opened together or not at all. What is opened is
// the release that the call names; an old release that a range or a branch
// stood for is never guessed. What a verdict rests on, such as a copy that could
// not be confirmed, is listed as an assumption.
package remote
