// Package shell keeps users' text as text in the commands that a report prints.
package shell

import "strings"

// Quote makes one word of any text for a POSIX shell.
func Quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
