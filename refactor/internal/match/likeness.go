package match

import (
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/differ"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// decorative lists the arguments that describe an object without making it another one.
var decorative = []string{"tags", "labels", "tags_all", "description", "comment", "timeouts"}

func isDecorative(part differ.Part) bool { return slices.Contains(decorative, part.Path.Argument()) }

// The least likeness that a pair needs.
const (
	leastLikeness = 0.5
	// moduleLikeness is for calls that cannot be opened, whose name is only a guess at an input.
	moduleLikeness = 0.6
	// rewordedLikeness is for objects in which a string differs that may be their name.
	rewordedLikeness = 0.7
)

// likeness is the share of an old object's values that a new one agrees with.
func (e examiner) likeness(old, current *node) float64 {
	leaves, against := size(old.view), 0.0
	for _, part := range e.comparer().Parts(old.view, current.view) {
		if part.Old != nil {
			leaves += 1 - size(part.Old) // a part that differs counts as one value
			against += e.weight(part)
		}
	}
	if leaves <= 0 {
		return 1
	}
	return 1 - against/leaves
}

// weight is how much an old value that differs counts against a pair, from 0 to 1.
func (e examiner) weight(part differ.Part) float64 {
	switch {
	case isDecorative(part):
		return 0.25
	case part.New == nil:
		return 0.6
	case isDocument(part.Old):
		return 1 - sharedLines(part.Old, part.New)
	case e.contradict(part.Old, part.New):
		return 1
	}
	return 0.5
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
	const maxDepth = 3
	lines := map[string]bool{}
	var add func(t *term.Term, depth int)
	add = func(t *term.Term, depth int) {
		t = t.Bare()
		switch {
		case t.Op() == term.OpString:
			for line := range strings.Lines(t.Text()) {
				line = strings.TrimSpace(line)
				if len(line) > 3 {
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
