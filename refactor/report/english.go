package report

import (
	"fmt"
	"strings"
)

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// enumerate joins items as in "a, b and c".
func enumerate(items []string) string {
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}

const verboseHint = " (--verbose lists all)"

// more stands for the items that a limit hides.
func more(n int, noun string) string {
	return "and " + count(n, "more "+noun) + verboseHint
}

// predicate returns a sentence without its first word, which is what it is about.
func predicate(sentence string) string {
	return strings.TrimPrefix(sentence, word.FindString(sentence))
}
