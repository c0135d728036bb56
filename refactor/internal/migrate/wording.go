package migrate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/migrate/infer"
	"github.com/tfshift/tfshift/refactor/internal/migrate/restate"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/report"
)

func describe(result *restate.Result) []string {
	texts := make([]string, len(result.Changes))
	for i, change := range result.Changes {
		switch from := strings.Join(change.From, ", "); {
		case change.To == "":
			texts[i] = from + " is dropped, as it has no effect"
		case from == "", change.Pin && from == change.To:
			texts[i] = change.To + " keeps the value that it had"
		case from == change.To:
			texts[i] = from + " is converted"
		case len(change.From) > 1:
			texts[i] = from + " become " + change.To
		default:
			texts[i] = from + " becomes " + change.To
		}
	}
	return texts
}

func (u *upgrade) summaries(site *restate.Site, result *restate.Result) []report.Edit {
	edits := make([]report.Edit, len(result.Changes))
	for i, text := range describe(result) {
		at, change := site.Range, result.Changes[i]
		if len(change.From) > 0 {
			at = site.Entry(change.From[0]).Key
		}
		at.Filename = site.File.Name
		if u.kind == moduleCall {
			text = u.address + ": " + text
		}
		edits[i] = report.Edit{Position: report.PositionOf(at), Summary: text, Pin: change.Pin}
	}
	return edits
}

// notKept words the finding for a caller that is left as it is.
func (u *upgrade) notKept(loss *infer.Loss) report.Finding {
	at := u.at
	var named []string
	for _, group := range u.groups {
		for _, name := range group.Old {
			if !slices.Contains(loss.Variables, name) {
				continue
			}
			entry := u.oldEntry(group, name, len(u.layers)-1)
			named = append(named, u.describeValue(name, entry))
			if entry != nil && len(named) == 1 {
				at, at.Filename = entry.Key, entry.Site.File.Name
			}
		}
	}
	what := "its values"
	if named != nil {
		what = strings.Join(named, " with ")
	}
	return report.Finding{
		Rule: report.ValueNotKept, Address: u.address, Position: report.PositionOf(at),
		Message: worded(u.address, fmt.Sprintf("left unchanged, since no edit keeps %s: %s", what, loss.Reason)),
		Help:    remedies[loss.Cause],
	}
}

var remedies = map[infer.Cause]string{
	infer.OtherValue:  "Choose the new values by hand, or declare the migration in .tfshift.hcl.",
	infer.NewDefault:  "If the new default is wanted, use --no-pins. Otherwise choose the new values by hand.",
	infer.UnknownKeys: "Make the value known with --var, --var-file or --state. Or edit the call by hand, and get the blocks from patch --plan.",
}

// describeValue names an old variable with its value, unless that must not be printed. entry may be nil.
func (u *upgrade) describeValue(name string, entry *restate.Entry) string {
	variable := u.migration.Old.Variables[name]
	isSecret := variable.Sensitive || variable.Ephemeral || u.hasSensitiveHeir(name)
	if entry == nil {
		if variable.Required || isSecret || !variable.Default.Type().IsPrimitiveType() {
			return "the default of " + name
		}
		return name + " = " + term.FromValue(variable.Default).String() + " (the default)"
	}
	value := u.scopes[0](entry.Expr)
	isLiteral := len(entry.Expr.Variables()) == 0 && (value.IsPrimitive() || value.Op() == term.OpNull)
	mayBeSecret := u.private || u.tree.Private(entry.Site.File.Name) || value.Op() == term.OpString && u.kind != moduleCall
	if !isLiteral || isSecret || mayBeSecret {
		return "the value of " + name
	}
	return name + " = " + value.String()
}

func (u *upgrade) hasSensitiveHeir(name string) bool {
	return slices.ContainsFunc(u.groups, func(group *infer.Group) bool {
		return slices.Contains(group.Old, name) && slices.ContainsFunc(group.New, func(heir string) bool { return u.migration.New.Variables[heir].Sensitive })
	})
}

// worded returns a finding's message: a clause after its address, or a sentence if it has none.
func worded(address, predicate string) string {
	if address == "" {
		return "These values are " + predicate + "."
	}
	return "is " + predicate
}
