package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"
)

// A level is how loudly a finding is told, in the words of SARIF.
type level string

const (
	errorLevel   level = "error"
	warningLevel level = "warning"
	noteLevel    level = "note"
)

func (s Severity) level() level {
	switch s {
	case Invalid, Churn:
		return errorLevel
	case Undecided, Decision:
		return warningLevel
	}
	return noteLevel
}

func (f Finding) level() level {
	if f.Waived != "" {
		return noteLevel
	}
	return f.Rule.Severity.level()
}

func (f Finding) headline() string { return strings.TrimSpace(f.Address + " " + f.Message) }

func (p Position) text() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// A detail is a labelled fact about a finding.
type detail struct {
	label  string
	values []string
}

// details tells a group of like findings by its first. Code is in backticks
// only where a message has put it there.
func details(group []Finding, n limit) []detail {
	f := group[0]
	var all []detail
	add := func(label string, values ...string) {
		if len(values) > 0 && values[0] != "" {
			all = append(all, detail{label, values})
		}
	}
	add("at", f.Position.text())
	add("was", f.Was.text())
	deployments, listed := deploymentsOf(group), n
	if len(deployments) > len(f.Deployments) && len(f.Differences) > 0 {
		listed /= 3 // one edit to a shared module is the point, and not who calls it
	}
	add("in", names(deployments, listed))
	add("differs", differences(f.Differences, n)...)
	add("also", others(group, listed)...)
	add("waived", f.Waived)
	add("help", f.Help)
	return all
}

// deploymentsOf returns those in which any finding of a group arises, each once.
func deploymentsOf(group []Finding) []string {
	all := slices.Concat(each(group, func(f Finding) []string { return f.Deployments })...)
	return each(lo.PartitionBy(all, func(name string) string { return name }), func(repeats []string) string { return repeats[0] })
}

// description is a group's details as plain lines, for a format that has its
// own place for the position.
func description(group []Finding, n limit) string {
	lines := []string{harmless(group[0].headline())}
	for _, detail := range details(group, n) {
		for _, value := range detail.values {
			if detail.label != "at" {
				lines = append(lines, harmless(detail.label+": "+value))
			}
		}
	}
	snippet, _ := group[0].snippet(n)
	return strings.Join(append(lines, snippet...), "\n")
}

// snippet returns the lines to paste, or else a remark where they are too many.
// Half of a snippet is never shown: half of a swap is worse than none.
func (f Finding) snippet(n limit) (lines []string, remark string) {
	lines = harmlessLines(f.Snippet)
	if len(lines) > int(4*n) {
		return nil, "(--verbose shows " + count(len(lines), "line") + " to paste)"
	}
	return lines, ""
}

func names(all []string, n limit) string {
	shown, hidden := take(all, max(n, 1))
	if len(hidden) == 0 {
		return strings.Join(shown, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(hidden))
}

func differences(all []Difference, n limit) []string {
	shown, hidden := take(all, n)
	var lines []string
	for _, difference := range shown {
		line := difference.Argument
		if difference.Old != "" || difference.New != "" {
			line += ": " + orUnset(difference.Old) + " -> " + orUnset(difference.New)
		}
		if difference.Position.File != "" {
			line += " (" + difference.Position.text() + ")"
		}
		lines = append(lines, line)
	}
	if len(hidden) > 0 {
		lines = append(lines, more(len(hidden), "argument"))
	}
	return lines
}

func orUnset(sketch string) string {
	if sketch == "" {
		return "(unset)"
	}
	return sketch
}

// others lists the rest of a group, a long run of one block's instances as one line.
func others(group []Finding, n limit) []string {
	block := func(f Finding) string { return cmp.Or(blockOf(f.Address), f.Position.text()) }
	if group[0].Address == "" {
		n /= 3 // these are places with one mistake, and not objects at risk
	}
	// One object may be found in several deployments, with other values in each.
	type object struct {
		subject string
		site    Position
	}
	repeats := lo.PartitionBy(group, func(f Finding) object { return object{f.subject(), f.site()} })
	objects := each(repeats, func(same []Finding) Finding { return same[0] })
	shown, hidden := take(fold(objects[1:], few, block), n)
	// A long list need not repeat the position that heads it.
	var known Position
	if len(shown) > few || len(hidden) > 0 {
		known = group[0].site()
	}
	lines := each(shown, func(run []Finding) string { return mention(run, known) })
	if len(hidden) > 0 {
		lines = append(lines, more(total(hidden), "finding"))
	}
	return lines
}

// mention names a run of findings by its first, and says where it is unless that is known.
func mention(run []Finding, known Position) string {
	f := run[0]
	line := f.subject()
	if line == "" {
		return f.Position.text()
	}
	if len(run) > 1 {
		line += " and " + count(len(run)-1, "more instance")
	}
	switch {
	case f.site() == known:
	case f.Position.File != "":
		line += " (" + f.Position.text() + ")"
	case f.Was.File != "":
		line += " (was " + f.Was.text() + ")"
	}
	return line
}
