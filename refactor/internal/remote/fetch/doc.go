// Package fetch gets one release of a remote module: from a cache, from what init
// has installed, from git, or through the engine.
//
// The cache answers only for a source that can never give other files. Any other is
// asked in every run, and a copy that could not be confirmed says so.
//
// Nothing in a package is run, no part of a source reaches git or the engine as
// an option, and no error holds a credential.
package fetch
