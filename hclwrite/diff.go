package hclwrite

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

// contextLines is how many unchanged lines surround a change.
const contextLines = 3

// Change is one file before and after its edits. A nil Before is a new file,
// and a nil After a deleted one.
type Change struct {
	Name          string
	Before, After []byte
}

func (c Change) empty() bool {
	return (c.Before == nil) == (c.After == nil) && bytes.Equal(c.Before, c.After)
}

// Diff returns the unified diff, sorted by name, that git apply turns into the
// same bytes as [Write]. Names are slash-separated and relative.
func Diff(changes []Change) []byte {
	changes = slices.DeleteFunc(slices.Clone(changes), Change.empty)
	slices.SortStableFunc(changes, func(a, b Change) int { return strings.Compare(a.Name, b.Name) })
	var out bytes.Buffer
	for _, change := range changes {
		writeHeader(&out, change)
		writeHunks(&out, compareLines(string(change.Before), string(change.After)))
	}
	return out.Bytes()
}

func writeHeader(out *bytes.Buffer, change Change) {
	from, to := quotePath("a/"+change.Name), quotePath("b/"+change.Name)
	fmt.Fprintf(out, "diff --git %s %s\n", from, to)
	if strings.Contains(change.Name, " ") {
		from, to = from+"\t", to+"\t" // marks the end of the name
	}
	switch {
	case change.Before == nil:
		from = "/dev/null"
		out.WriteString("new file mode 100644\n")
	case change.After == nil:
		to = "/dev/null"
		out.WriteString("deleted file mode 100644\n")
	}
	if len(change.Before)+len(change.After) > 0 {
		fmt.Fprintf(out, "--- %s\n+++ %s\n", from, to)
	}
}

// quotePath quotes as git does, with octal escapes, which also keeps terminal
// escapes in a name inert.
func quotePath(name string) string {
	var quoted strings.Builder
	for _, b := range []byte(name) {
		if b < ' ' || b > '~' || b == '"' || b == '\\' {
			fmt.Fprintf(&quoted, `\%03o`, b)
		} else {
			quoted.WriteByte(b)
		}
	}
	if quoted.Len() == len(name) {
		return name
	}
	return `"` + quoted.String() + `"`
}

func writeHunks(out *bytes.Buffer, lines []line) {
	oldLine, newLine := 0, 0
	for len(lines) > 0 {
		first := slices.IndexFunc(lines, func(l line) bool { return l.mark != kept })
		if first < 0 {
			return
		}
		last := first
		for i := first; i < len(lines) && i <= last+2*contextLines+1; i++ {
			if lines[i].mark != kept {
				last = i
			}
		}
		start, end := max(first-contextLines, 0), min(last+1+contextLines, len(lines))
		hunk := lines[start:end]
		oldCount, newCount := len(hunk)-count(hunk, added), len(hunk)-count(hunk, removed)
		fmt.Fprintf(out, "@@ -%s +%s @@\n", hunkRange(oldLine+start, oldCount), hunkRange(newLine+start, newCount))
		for _, l := range hunk {
			out.WriteByte(byte(l.mark))
			out.WriteString(l.text)
			if !strings.HasSuffix(l.text, "\n") {
				out.WriteString("\n\\ No newline at end of file\n")
			}
		}
		oldLine, newLine, lines = oldLine+start+oldCount, newLine+start+newCount, lines[end:]
	}
}

func count(lines []line, m mark) (n int) {
	for _, l := range lines {
		if l.mark == m {
			n++
		}
	}
	return n
}

// hunkRange numbers lines from 1, and names the line before an empty range.
func hunkRange(before, length int) string {
	return fmt.Sprintf("%d,%d", before+min(length, 1), length)
}
