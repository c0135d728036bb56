package report

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"
)

const quoted = `"(?:[^"\\]|\\.)*"`

var instanceKey = regexp.MustCompile(`\[(?:` + quoted + `|[^\]"]*)\]`)

// blockOf returns an address without its keys.
func blockOf(address string) string { return instanceKey.ReplaceAllString(address, "") }

// A section holds the findings of one rule.
type section struct {
	rule *Rule
	// groups each hold findings that read the same but for address, position and values.
	groups [][]Finding
	hidden int
}

// sections arranges the findings for a reader, the worst first.
func (r *Result) sections(n limit) []section {
	type kind struct {
		rule   *Rule
		waived bool
	}
	all := r.ranked()
	if r.knockOn(n) != "" {
		all = slices.DeleteFunc(all, func(f Finding) bool { return f.KnockOn })
	}
	if len(r.Deployments) == 1 && (r.Unaffected == 0 || r.Deployments[0].Name == ".") {
		for i := range all {
			all[i].Deployments = nil // there is no other to tell it from
		}
	}
	var sections []section
	for _, findings := range lo.PartitionBy(all, func(f Finding) kind { return kind{f.Rule, f.Waived != ""} }) {
		var groups [][]Finding
		for _, group := range groupAlike(findings) {
			if n == unlimited || betterApart(group) {
				groups = slices.AppendSeq(groups, slices.Chunk(group, 1))
			} else {
				groups = append(groups, group)
			}
		}
		shown, hidden := take(groups, n)
		sections = append(sections, section{findings[0].Rule, shown, total(hidden)})
	}
	return sections
}

// knockOn returns the sentence that stands for the findings which only follow from others, or "" if they are to be listed.
func (r *Result) knockOn(n limit) string {
	following := slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return !f.KnockOn })
	if len(following) <= few || n == unlimited {
		return ""
	}
	return count(len(following), "more object") + " may be updated or replaced, only because they read from those that are destroyed (--verbose lists all)."
}

// groupAlike gathers the like findings of one set of deployments. Those about one
// block of a shared module stay together, whichever deployments they arise in.
func groupAlike(findings []Finding) [][]Finding {
	type key struct {
		likeness    string
		block       Position
		deployments string
	}
	keys := make([]key, len(findings))
	firstIn, shared := map[key]string{}, map[key]bool{}
	for i, f := range findings {
		block := key{likeness: f.likeness(), block: f.site()}
		keys[i] = key{block.likeness, block.block, strings.Join(f.Deployments, "\x00")}
		if first, seen := firstIn[block]; !seen {
			firstIn[block] = keys[i].deployments
		} else if first != keys[i].deployments && f.Address != "" && block.block.File != "" {
			shared[block] = true
		}
	}
	position := -1
	return lo.PartitionBy(findings, func(Finding) key {
		position++
		k := keys[position]
		if block := (key{likeness: k.likeness, block: k.block}); shared[block] {
			return block
		}
		return key{likeness: k.likeness, deployments: k.deployments}
	})
}

// site returns where a finding is or, failing that, was.
func (f Finding) site() Position { return cmp.Or(f.Position, f.Was) }

// betterApart reports whether like findings are few and short enough to be told
// in full, where a group would show only the values or the sentence of its first.
func betterApart(group []Finding) bool {
	f := group[0]
	return len(group) <= few && (len(f.Differences) == 1 || f.Address == "" && f.subject() != "")
}

// subject returns a finding's address, or else the module call that its sentence opens with, or "".
func (f Finding) subject() string {
	if f.Address == "" && strings.HasPrefix(f.Message, "module.") {
		return word.FindString(f.Message)
	}
	return f.Address
}

// ranked returns the findings by severity, and otherwise in their own order.
func (r *Result) ranked() []Finding {
	order := []Severity{Invalid, Churn, Decision, Undecided, Note}
	rank := func(f Finding) int {
		if f.Waived != "" {
			return len(order)
		}
		return slices.Index(order, f.Rule.Severity)
	}
	return slices.SortedStableFunc(slices.Values(r.Findings), func(a, b Finding) int { return cmp.Compare(rank(a), rank(b)) })
}

// likeness is equal for findings of one rule that read alike.
func (f Finding) likeness() string {
	parts := []string{strings.TrimPrefix(f.Message, f.subject()), f.Help, f.Snippet, f.Waived}
	if f.Address == "" && f.Position.File == "" {
		parts = append(parts, f.Was.text())
	}
	// One block in a module has another address for each call, and the same position.
	block := cmp.Or(f.Position.text(), blockOf(f.Address))
	for _, difference := range f.Differences {
		parts = append(parts, block, difference.Argument)
	}
	return strings.Join(parts, "\x00")
}
