// Package hclwrite edits configuration files by byte range, shows the result as
// a unified diff, and writes it safely.
//
// Bytes that an edit does not name survive, including a byte order mark and
// comments; the one exception is the alignment that [SpliceHCL] keeps. New text
// follows the file's line endings, except in heredocs, where they are part of
// the value. Offsets are those of hcl's ranges, which count a byte order mark.
//
// It refuses edits that overlap, and writes to a file that has changed since it
// was read or lies outside the folders that the caller allows.
package hclwrite
