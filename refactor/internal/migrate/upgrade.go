package migrate

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/migrate/infer"
	"github.com/tfshift/tfshift/refactor/internal/migrate/restate"
	"github.com/tfshift/tfshift/refactor/internal/source"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// upgrade is the work on one caller.
type upgrade struct {
	*caller
	migration *infer.Migration
	tree      source.Tree
	// groups are those for which the caller still has its old values, and standings says where it has them.
	groups    []*infer.Group
	standings map[*infer.Group][]standing
	// loose evaluates what the caller's instances cannot.
	loose scope
	// takesDefaults says that the caller is to get the module's new defaults, and no pins.
	takesDefaults bool
}

// attempt is a way to write a caller: a result for each layer.
type attempt []*restate.Result

func newUpgrade(c *caller, migration *infer.Migration, tree source.Tree, loose scope) *upgrade {
	u := &upgrade{caller: c, migration: migration, tree: tree, standings: map[*infer.Group][]standing{}, loose: loose}
	if len(c.scopes) == 0 {
		c.scopes = []scope{loose}
	}
	for _, group := range migration.Groups {
		if group.Compatible {
			continue
		}
		standings := make([]standing, len(c.layers))
		for i, l := range c.layers {
			standings[i] = c.standing(migration, group, l)
		}
		reliesOnDefaults := !c.isNew && !slices.Contains(standings, theirs) && len(group.New) > 0 && !u.hides(group)
		if slices.Contains(standings, stale) || reliesOnDefaults {
			u.groups, u.standings[group] = append(u.groups, group), standings
		}
	}
	return u
}

func (u *upgrade) hides(group *infer.Group) bool {
	return slices.ContainsFunc(group.Old, func(name string) bool { return slices.Contains(u.hidden, name) })
}

// solve returns the edits that keep the caller's behaviour, with no more pins than that takes.
// If the caller takes the new defaults, it proves the edits with pins and then leaves them out.
func (u *upgrade) solve() (attempt, *infer.Loss) {
	u.dropFailingScopes()
	u.groups = slices.DeleteFunc(u.groups, func(group *infer.Group) bool {
		return u.isValid(group) && (u.isRightAsItStands() || u.needsNoEdit(group))
	})
	var pins []string
	write := func() (attempt, *infer.Loss) {
		return u.write(func(name string) bool { return slices.Contains(pins, name) })
	}
	plain, loss := write()
	if loss != nil {
		return nil, loss
	}
	for _, result := range plain {
		pins = append(pins, result.Pinnable...)
	}
	if (len(pins) == 0 || !u.takesPins()) && !plain.changes() && !slices.ContainsFunc(u.groups, u.mustAnswer) {
		return nil, nil
	}
	if loss = u.prove(plain); loss == nil || len(pins) == 0 {
		return plain, loss
	}
	best, loss := write()
	if loss == nil {
		loss = u.prove(best)
	}
	if loss != nil || u.takesDefaults {
		return plain, loss
	}
	for _, name := range slices.Clone(pins) {
		needed := pins
		if pins = slices.DeleteFunc(slices.Clone(pins), func(pin string) bool { return pin == name }); len(pins) == 0 {
			break
		}
		if fewer, loss := write(); loss == nil && u.prove(fewer) == nil {
			best = fewer
		} else {
			pins = needed
		}
	}
	return best, nil
}

// diagnosed returns a loss with its cause, if taking the new defaults would do away with it.
func (u *upgrade) diagnosed(loss *infer.Loss) *infer.Loss {
	if u.takesDefaults || loss.Cause != infer.OtherValue {
		return loss
	}
	lenient := *u
	lenient.groups, lenient.takesDefaults = slices.Clone(u.groups), true
	if _, remaining := lenient.solve(); remaining != nil {
		return loss
	}
	return &infer.Loss{Variables: loss.Variables, Reason: loss.Reason, Cause: infer.NewDefault}
}

// current returns the caller's values as they stand.
func (u *upgrade) current() map[string]hclsyntax.Expression {
	set := map[string]hclsyntax.Expression{}
	for _, l := range u.layers {
		for _, entry := range l.now.Entries() {
			set[entry.Name] = entry.Expr
		}
	}
	return set
}

// isValid reports whether the new module takes the caller's values for a group as they stand, and drops nothing.
func (u *upgrade) isValid(group *infer.Group) bool {
	set := u.current()
	for _, name := range group.New {
		old, variable := u.migration.Old.Variables[name], u.migration.New.Variables[name]
		if set[name] == nil && variable.Required {
			return false
		}
		if set[name] != nil {
			given := values(u.scopes, set[name])
			if newlyDropped(old, variable, given) != nil || !converts(variable, given) {
				return false
			}
		}
	}
	return !slices.ContainsFunc(group.Retired, func(name string) bool { return set[name] != nil })
}

// needsNoEdit reports whether the values that a caller sets under names that have stayed do as they stand.
func (u *upgrade) needsNoEdit(group *infer.Group) bool {
	set, groups := u.current(), []*infer.Group{group}
	if len(u.layers) > 1 || !slices.ContainsFunc(group.Old, func(name string) bool { return set[name] != nil }) {
		return false
	}
	return !slices.ContainsFunc(u.scopes, func(evaluate scope) bool {
		return u.migration.Keeps(groups, u.valuesFor(groups, evaluate, 0, set)) != nil
	})
}

func (a attempt) changes() bool {
	return slices.ContainsFunc(a, func(result *restate.Result) bool { return len(result.Changes) > 0 })
}

// mustAnswer reports whether a caller that needs no edit for a group may lose a value all the same,
// as where two variables with different defaults have become one.
func (u *upgrade) mustAnswer(group *infer.Group) bool {
	return !group.Exact && len(group.Retired) > 0 && u.takesPins()
}

// takesPins reports whether the caller is one whose reliance on a default should outlast a change to it.
// A root's defaults are its own values, and a test is there to try them.
func (u *upgrade) takesPins() bool { return u.kind == moduleCall || u.kind == unit }

// dropFailingScopes stands the loose scope in for instances in which the old values
// cannot be evaluated yet, since another caller is still to be upgraded.
func (u *upgrade) dropFailingScopes() {
	count := len(u.scopes)
	u.scopes = slices.DeleteFunc(slices.Clone(u.scopes), func(evaluate scope) bool {
		return term.Object(u.oldValues(evaluate, len(u.layers)-1)).Has(term.Failed)
	})
	if len(u.scopes) < count {
		u.scopes = append(u.scopes, u.loose)
	}
}

// oldEntry returns what sets an old variable in the layers up to top, or nil.
func (u *upgrade) oldEntry(group *infer.Group, name string, top int) *restate.Entry {
	for i, l := range slices.Backward(u.layers[:top+1]) {
		site := l.now
		if u.standings[group][i] == theirs {
			site = l.was
		}
		if entry := site.Entry(name); entry != nil {
			return entry
		}
	}
	return nil
}

func (u *upgrade) oldValues(evaluate scope, top int) map[string]*term.Term {
	given := map[string]*term.Term{}
	for _, group := range u.groups {
		for _, name := range group.Old {
			if entry := u.oldEntry(group, name, top); entry != nil {
				given[name] = evaluate(entry.Expr)
			}
		}
	}
	return given
}

// home returns the layer that takes what none of them sets.
func (u *upgrade) home() int {
	if u.kind == moduleCall || u.kind == testRun {
		return 0
	}
	top := len(u.layers) - 1
	for u.kind == unit && top > 0 && !strings.HasSuffix(u.layers[top].now.File.Name, ".hcl") {
		top-- // a unit's pins belong in its inputs, not in its var files
	}
	return top
}

// writes reports whether a layer is where a new variable belongs.
func (u *upgrade) writes(group *infer.Group, name string, i int) bool {
	formula := u.migration.Formulas[name]
	if formula == nil {
		return false
	}
	if slices.ContainsFunc(formula.Reads, func(source string) bool { return u.oldEntry(group, source, len(u.layers)-1) != nil }) {
		return u.standings[group][i] == stale && slices.ContainsFunc(formula.Reads, func(source string) bool { return u.layers[i].now.Entry(source) != nil })
	}
	fromOutside := u.kind != moduleCall && slices.ContainsFunc(formula.Reads, func(source string) bool { return u.migration.Old.Variables[source].Required })
	return i == u.home() && !fromOutside && !u.layers[i].shared && (u.takesPins() || u.migration.New.Variables[name].Required)
}

func (u *upgrade) write(pin func(string) bool) (attempt, *infer.Loss) {
	results := make(attempt, len(u.layers))
	for i, l := range u.layers {
		request, loss := u.request(i)
		if loss != nil {
			return nil, loss
		}
		request.Pin = pin
		for results[i] == nil {
			var refusal *restate.Refusal
			result, err := l.now.Restate(request)
			if results[i] = result; !errors.As(err, &refusal) {
				break
			}
			if !refusal.Missing || !u.isWrittenAbove(refusal.Variable, i) {
				return nil, &infer.Loss{Variables: u.migration.Formulas[refusal.Variable].Reads, Reason: refusal.Reason}
			}
			request.Write = slices.DeleteFunc(request.Write, func(name string) bool { return name == refusal.Variable })
		}
		for _, change := range results[i].Changes {
			if l.shared && l.now.Entry(change.To) != nil {
				return nil, &infer.Loss{Variables: change.From, Reason: path.Base(l.now.File.Name) + " may give it to other modules too"}
			}
		}
	}
	return results, nil
}

func (u *upgrade) isWrittenAbove(name string, i int) bool {
	for _, group := range u.groups {
		for above := i + 1; above < len(u.layers) && slices.Contains(group.New, name); above++ {
			if u.writes(group, name, above) {
				return true
			}
		}
	}
	return false
}

func (u *upgrade) request(i int) (restate.Request, *infer.Loss) {
	l := u.layers[i]
	request := restate.Request{Migration: u.migration, Given: map[string]restate.Given{}}
	for _, group := range u.groups {
		if u.standings[group][i] == stale {
			if u.hides(group) {
				return request, &infer.Loss{Variables: group.Old, Reason: "one of the values is set where it cannot be edited"}
			}
			for _, name := range group.Old {
				if !l.shared || u.migration.Formulas[name] != nil {
					request.Remove = append(request.Remove, name)
				}
			}
		}
		for _, name := range group.New {
			if !u.writes(group, name, i) {
				continue
			}
			request.Write = append(request.Write, name)
			for _, source := range u.migration.Formulas[name].Reads {
				entry := u.oldEntry(group, source, i)
				if entry == nil {
					continue
				}
				if reason := u.copyRefusal(entry, l); reason != "" {
					return request, &infer.Loss{Variables: []string{source}, Reason: reason}
				}
				request.Given[source] = restate.Given{Entry: entry, Values: values(u.scopes, entry.Expr)}
			}
		}
	}
	return request, nil
}

// copyRefusal says why an entry's text must not be written in a layer, or is "".
func (u *upgrade) copyRefusal(entry *restate.Entry, to *layer) string {
	from := entry.Site.File.Name
	switch refers := len(entry.Expr.Variables()) > 0; {
	case from == to.now.File.Name:
	case u.tree.Private(from), u.migration.Old.Variables[entry.Name].Sensitive:
		return fmt.Sprintf("its value is private, and would have to be copied from %s", path.Base(from))
	case refers && u.kind != moduleCall:
		return fmt.Sprintf("its value would have to be copied from %s, whose references mean something else here", path.Base(from))
	}
	return ""
}
