package report

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
)

// commentLimit is in bytes, and leaves a bot some of GitHub's 65,536 characters.
const commentLimit = 64000

// markdown prints a comment that fits, by showing less of each list until it
// does. The patch is there whole or not at all.
func (r *Result) markdown(out *bytes.Buffer, style Style) {
	const omitted = "\nThe patch %s. Run `tfshift patch` to get it.\n"
	var body string
	for n := min(style.limit(defaultLimit), 1024); ; n /= 2 {
		body = r.comment(n)
		if len(body) < commentLimit-2*len(omitted) || n == 0 {
			break
		}
	}
	out.WriteString(body)
	if r.Diff == "" {
		return
	}
	lines := harmlessLines(r.Diff)
	fold := "\n<details><summary>Patch</summary>\n\n" + fenced("", "diff", lines) + "\n</details>\n"
	switch {
	case len(body)+len(fold) > commentLimit:
		fmt.Fprintf(out, omitted, "is too large for a comment")
	case strings.Join(lines, "\n")+"\n" != r.Diff:
		fmt.Fprintf(out, omitted, "has line endings or characters that a comment would alter")
	default:
		out.WriteString(fold)
	}
}

func (r *Result) comment(n limit) string {
	var out strings.Builder
	verdict, next := r.conclusion()
	fmt.Fprintf(&out, "### tfshift %s: %s\n\n", r.Command, strings.TrimSuffix(verdict, "."))
	fmt.Fprintf(&out, "%s\n\n%s\n", prose(strings.Join(append(r.tallies(), next), " ")), prose(r.scope()+" "+r.claim()+" "+r.aboutLibraries()))
	r.commentFindings(&out, n)
	r.commentChanges(&out, n)
	if len(r.Assumptions) > 0 {
		fmt.Fprintf(&out, "\n<details><summary>%s</summary>\n\n", count(len(r.Assumptions), "assumption"))
		runs, hidden := r.assumptionRuns(n)
		for _, run := range runs {
			fmt.Fprintf(&out, "- %s\n", withRest(prose(run[0]), run))
		}
		moreItem(&out, hidden, "assumption")
		out.WriteString("\n</details>\n")
	}
	return out.String()
}

func (r *Result) commentFindings(out *strings.Builder, n limit) {
	if len(r.Findings) > 0 {
		out.WriteString("\n#### Findings\n\n")
	}
	for _, section := range r.sections(n) {
		for _, group := range section.groups {
			f := group[0]
			fmt.Fprintf(out, "- **%s** (%s): %s\n", f.Rule.Name, f.level(), strings.TrimSpace(code(f.Address)+" "+prose(f.Message)))
			for _, detail := range details(group, n) {
				fmt.Fprintf(out, "  - %s: %s\n", detail.label, strings.Join(each(detail.values, detail.quote), ", "))
			}
			if snippet, remark := f.snippet(n); remark != "" {
				fmt.Fprintf(out, "  - %s\n", remark)
			} else if len(snippet) > 0 {
				out.WriteString(fenced("  ", "", snippet))
			}
		}
		moreItem(out, section.hidden, section.rule.Name+" finding")
	}
	if knockOn := r.knockOn(n); knockOn != "" {
		fmt.Fprintf(out, "- %s\n", prose(knockOn))
	}
}

func (r *Result) commentChanges(out *strings.Builder, n limit) {
	files, hidden := r.blockRuns(n)
	for _, runs := range files {
		out.WriteString("\n#### Blocks")
		if file := runs[0][0].File; file != "" {
			out.WriteString(" in " + code(file))
		}
		out.WriteString("\n\n")
		for _, run := range runs {
			block := run[0]
			fmt.Fprintf(out, "- %s %s", block.Kind, withRest(block.addresses(code), run))
			if block.Evidence != "" {
				out.WriteString(": " + prose(block.Evidence))
			}
			out.WriteString("\n")
		}
	}
	moreItem(out, hidden, "block")
	for _, list := range r.editLists(n) {
		fmt.Fprintf(out, "\n#### %s\n\n", list.title)
		for _, run := range list.runs {
			fmt.Fprintf(out, "- %s: %s\n", code(run[0].Position.text()), withRest(prose(run[0].Summary), run))
		}
		moreItem(out, list.hidden, "edit")
	}
}

// quote sets one of a detail's values as code, unless it is a sentence.
func (d detail) quote(value string) string {
	switch {
	case d.label == "help", d.label == "waived", strings.HasSuffix(value, verboseHint):
		return prose(value)
	case d.label == "in": // a span for each, so that the list can wrap
		return strings.Join(each(strings.Split(value, ", "), code), ", ")
	}
	return code(value)
}

// withRest adds the rest of a run to the text of its first item.
func withRest[T any](text string, run []T) string {
	if rest := likeIt(run); rest != "" {
		return text + " (" + rest + ")"
	}
	return text
}

func moreItem(out *strings.Builder, hidden int, noun string) {
	if hidden > 0 {
		fmt.Fprintf(out, "- %s\n", more(hidden, noun))
	}
}

// markup matches what Markdown or a forge could act on: emphasis, links, HTML,
// entities, maths, emoji, mentions and references to issues. opener matches what
// starts a list or a quick action, as the first word of a line.
var (
	markup = regexp.MustCompile(`[][\\*_<>&~|$@#!\x60]|:\S|www\.|^--`)
	opener = regexp.MustCompile(`^\s*([-+=/]|\d+[.)])`)
)

// prose returns a sentence as inert Markdown. Words that hold markup become
// code, where a forge acts on nothing; a backslash would not stop a mention.
func prose(text string) string {
	words := word.FindAllString(harmless(text), -1)
	for i, word := range words {
		bare := strings.TrimRight(word, ".,;:")
		rest := word[len(bare):]
		if inner := strings.Trim(bare, "`"); bare == "`"+inner+"`" && inner != "" {
			words[i] = code(inner) + rest
		} else if markup.MatchString(bare) || i == 0 && opener.MatchString(word) {
			words[i] = code(bare) + rest
		}
	}
	return strings.Join(words, " ")
}

// code returns text as a code span.
func code(text string) string {
	if text == "" {
		return ""
	}
	text = harmless(text)
	ticks := longerTicks(text, 1)
	if len(ticks) > 1 {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

// fenced returns harmless lines as a code block.
func fenced(indent, language string, lines []string) string {
	text := strings.Join(lines, "\n"+indent)
	fence := indent + longerTicks(text, 3)
	return fence + language + "\n" + indent + text + "\n" + fence + "\n"
}

var backticks = regexp.MustCompile("`+")

// longerTicks returns a run of backticks that nothing in text can close.
func longerTicks(text string, least int) string {
	for _, run := range backticks.FindAllString(text, -1) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}
