package match

import (
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/differ"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// decorative lists the arguments that describe an object without making it another one.
var decorative = []string{"tags", "labels", "tags_all", "description", "comment", "timeouts"}

// likeness is the share of an old object's values that a new one agrees with.
// A value that differs without contradiction counts for half.
func (m *matcher) likeness(old, current *node) float64 {
	leaves, against := size(old.view), 0.0
	for _, part := range m.comparer().Parts(old.view, current.view) {
		if part.Old == nil {
			continue
		}
		switch leaves += 1 - size(part.Old); {
		case slices.Contains(decorative, part.Path.Argument()):
			against += 0.25
		case part.New == nil:
			against += 0.6
		case isDocument(part.Old):
			against += 1 - sharedLines(part.Old, part.New)
		case m.contradict(part.Old, part.New):
			against++
		default:
			against += 0.5
		}
	}
	if leaves <= 0 {
		return 1
	}
	return 1 - against/leaves
}

func size(t *term.Term) (leaves float64) {
	differ.Leaves(t, func(differ.Path, *term.Term) { leaves++ })
	return leaves
}

// documentLines is how many lines make a string a script, a policy or the like.
const documentLines = 10

func isDocument(t *term.Term) bool { return len(linesOf(t)) >= documentLines }

// linesOf returns the distinct lines of the literal text in a string that may be partly unknown.
func linesOf(t *term.Term) map[string]bool {
	lines := map[string]bool{}
	var add func(t *term.Term, depth int)
	add = func(t *term.Term, depth int) {
		switch t = t.Bare(); {
		case t.Op() == term.OpString:
			for line := range strings.Lines(t.Text()) {
				if line = strings.TrimSpace(line); len(line) > 3 {
					lines[line] = true
				}
			}
		case depth < maxDepth && (t.Op() == term.OpTemplate || t.Op() == term.OpIf || t.Op() == term.OpCall):
			for _, arg := range t.Args() {
				add(arg, depth+1)
			}
		}
	}
	add(t, 0)
	return lines
}

// sharedLines is the share of one document's lines that the other has too.
func sharedLines(before, after *term.Term) float64 {
	old, current, shared := linesOf(before), linesOf(after), 0.0
	for line := range old {
		if current[line] {
			shared++
		}
	}
	return shared / float64(len(old))
}
