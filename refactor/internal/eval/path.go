package eval

import (
	"path"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// AbsolutePath returns the absolute path of a name in the tree.
func AbsolutePath(m *ops.Machine, name string) *term.Term {
	if name == "." {
		return ops.Top
	}
	return m.Template([]*term.Term{ops.Top, term.String("/" + name)})
}

// TreeName returns the name in the tree of a path that is relative to dir, or
// that [AbsolutePath] made.
func TreeName(dir string, p *term.Term) (string, bool) {
	prefix, whole := knownPrefix(dir, p)
	return path.Clean(prefix), whole
}

// knownPrefix returns how the name of a path in the tree starts, and whether that is all of it.
func knownPrefix(dir string, p *term.Term) (prefix string, whole bool) {
	parts := []*term.Term{p}
	if p.Op() == term.OpTemplate {
		parts = p.Args()
	}
	rooted := term.Same(parts[0], ops.Top)
	if rooted {
		dir, parts = ".", parts[1:]
	}
	if len(parts) == 0 {
		return dir, true
	}
	text := parts[0].Text()
	if !parts[0].IsPrimitive() || !rooted && (path.IsAbs(text) || strings.HasPrefix(text, "~")) {
		return "", false
	}
	if len(parts) == 1 {
		return path.Join(dir, text), true
	}
	folder, start := path.Split(text)
	return strings.TrimPrefix(path.Join(dir, folder)+"/", "./") + start, false
}
