// Package gitenv keeps a git command to the repository that it is run in.
//
// The user's configuration still applies, but for the programs that git would
// start unasked.
package gitenv

import (
	"os"
	"slices"
	"strings"
)

// redirecting are the variables that would send a command to another repository,
// or change what its paths mean. Git sets several of them for its hooks.
var redirecting = strings.Fields(`
	GIT_DIR GIT_WORK_TREE GIT_IMPLICIT_WORK_TREE GIT_INDEX_FILE GIT_COMMON_DIR GIT_OBJECT_DIRECTORY
	GIT_CONFIG GIT_PREFIX GIT_NAMESPACE GIT_GRAFT_FILE GIT_SHALLOW_FILE
	GIT_LITERAL_PATHSPECS GIT_GLOB_PATHSPECS GIT_NOGLOB_PATHSPECS GIT_ICASE_PATHSPECS`)

// Environ returns an environment in which git cannot prompt, without the
// variables that redirect git, and without some others.
func Environ(environ []string, others ...string) []string {
	kept := slices.DeleteFunc(slices.Clone(environ), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return slices.Contains(redirecting, name) || slices.Contains(others, name)
	})
	return append(kept, "GIT_TERMINAL_PROMPT=0")
}

// Args returns git's arguments after the options that turn off hooks, the file system monitor and maintenance.
func Args(args ...string) []string {
	// Before git 2.36, a core.fsmonitor of "false" would name a program.
	return append([]string{"-c", "core.hooksPath=" + os.DevNull, "-c", "core.fsmonitor=", "-c", "gc.auto=0", "-c", "maintenance.auto=false"}, args...)
}
