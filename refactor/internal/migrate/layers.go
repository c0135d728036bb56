package migrate

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/migrate/infer"
	"github.com/tfshift/tfshift/refactor/internal/migrate/restate"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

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
	formula := u.formulas[name]
	if formula == nil {
		return false
	}
	if slices.ContainsFunc(formula.Reads, func(source string) bool { return u.oldEntry(group, source, len(u.layers)-1) != nil }) {
		return u.standings[group][i] == stale && slices.ContainsFunc(formula.Reads, func(source string) bool { return u.layers[i].now.Entry(source) != nil })
	}
	// No layer sets what it is made from.
	fromOutside := u.kind != moduleCall && slices.ContainsFunc(formula.Reads, func(source string) bool { return u.migration.Old.Variables[source].Required })
	needsValue := u.takesPins() || u.migration.New.Variables[name].Required
	return needsValue && !fromOutside && i == u.home() && !u.layers[i].shared
}

// write returns the edits for each layer, with old defaults written out for some new variables.
func (u *upgrade) write(pins []string) (attempt, *infer.Loss) {
	results := make(attempt, len(u.layers))
	for i, l := range u.layers {
		request, loss := u.request(i)
		if loss != nil {
			return nil, loss
		}
		request.Pins = pins
		for results[i] == nil {
			var refusal *restate.Refusal
			result, err := l.now.Restate(request)
			results[i] = result
			if !errors.As(err, &refusal) {
				break
			}
			if !refusal.Missing || !u.isWrittenAbove(refusal.Variable, i) {
				return nil, &infer.Loss{Variables: u.formulas[refusal.Variable].Reads, Reason: refusal.Reason}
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
	request := restate.Request{Migration: u.migration, Formulas: u.formulas, Given: map[string]restate.Given{}}
	for _, group := range u.edited() {
		if u.standings[group][i] == stale {
			if u.hides(group) {
				return request, &infer.Loss{Variables: group.Old, Reason: "one of the values is set where it cannot be edited"}
			}
			for _, name := range group.Old {
				if !l.shared || u.formulas[name] != nil {
					request.Remove = append(request.Remove, name)
				}
			}
		}
		for _, name := range group.New {
			if !u.writes(group, name, i) {
				continue
			}
			request.Write = append(request.Write, name)
			for _, source := range u.formulas[name].Reads {
				entry := u.oldEntry(group, source, i)
				if entry == nil {
					continue
				}
				if reason := u.copyRefusal(entry, l); reason != "" {
					return request, &infer.Loss{Variables: []string{source}, Reason: reason}
				}
				given := restate.Given{Entry: entry}
				if !u.isOpenEnded(entry.Expr) {
					given.Values = u.possibleValues(entry.Expr)
				}
				request.Given[source] = given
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
