package remote

import (
	"fmt"
	"regexp"

	"github.com/hashicorp/go-version"
)

// numbered matches what holds a version number or a hash.
var numbered = regexp.MustCompile(`\d\.\d|(^|\W)v\d|[0-9a-f]{7}`)

// isImmutable reports whether the source can never give other files. Only then may the cache answer for it.
func (r release) isImmutable() bool {
	switch r.kind {
	case registry:
		return r.looksPinned()
	case gitRepository:
		return commitID.MatchString(r.version)
	}
	return r.pin == hashed
}

// looksPinned reports whether the source alone suggests that it always gives the
// same files. Of a download it is a guess, which decides only whether an old
// release is opened, and is then listed as an assumption.
func (r release) looksPinned() bool {
	switch r.kind {
	case registry:
		_, err := version.NewVersion(r.version)
		return err == nil
	case gitRepository:
		return numbered.MatchString(r.version)
	}
	return r.pin != unpinned
}

// moving words what makes a release that is not pinned.
func (r release) moving() string {
	switch {
	case r.kind == download:
		return "an address with no version in it"
	case r.kind == registry && r.version == "":
		return "the newest release"
	case r.kind == registry:
		return fmt.Sprintf("the range %q", r.version)
	case r.version == "":
		return "the default branch"
	}
	return fmt.Sprintf("the branch %q", r.version)
}
