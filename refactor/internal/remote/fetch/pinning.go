package fetch

import (
	"fmt"
	"regexp"

	"github.com/hashicorp/go-version"
)

// numbered matches what holds a version number or a hash.
var numbered = regexp.MustCompile(`\d\.\d|(^|\W)v\d|[0-9a-f]{7}`)

// isImmutable reports whether the source can never give other files. Only then may the cache answer for it.
func (r Release) isImmutable() bool {
	switch r.kind {
	case registry:
		return r.LooksPinned()
	case gitRepository:
		return commitID.MatchString(r.version)
	}
	return r.pin == hashed
}

// LooksPinned reports whether the source alone suggests that it always gives the
// same files. Of a download it is a guess, which decides only whether an old
// release is opened, and is then listed as an assumption.
func (r Release) LooksPinned() bool {
	switch r.kind {
	case registry:
		_, err := version.NewVersion(r.version)
		return err == nil
	case gitRepository:
		return numbered.MatchString(r.version)
	}
	return r.pin != unpinned
}

// Floats reports whether the source itself leaves the release open, as a range or a default branch does.
func (r Release) Floats() bool {
	return r.kind == registry && !r.LooksPinned() || r.kind == gitRepository && r.version == ""
}

// MayBeReplaced reports whether the source is an address whose files may change with nothing to show it.
func (r Release) MayBeReplaced() bool { return r.kind == download && !r.isImmutable() }

// Moving words what makes a release that is not pinned.
func (r Release) Moving() string {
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
