package migrate

import (
	"maps"
	"slices"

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
	// formulas are the migration's, except for the groups that are only renamed.
	formulas map[string]*infer.Formula
	// renamed holds the groups whose value the author has converted behind its old name,
	// and spared those whose values do as they stand.
	renamed, spared []*infer.Group
	tree            source.Tree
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
	u := &upgrade{caller: c, migration: migration, formulas: migration.Formulas, tree: tree, standings: map[*infer.Group][]standing{}, loose: loose}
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
	u.findConverted()
	u.groups = slices.DeleteFunc(u.groups, func(group *infer.Group) bool {
		return u.isValid(group) && (u.isRightAsItStands() || u.isMigratedUpstream(group))
	})
	u.spared = slices.DeleteFunc(slices.Clone(u.groups), func(group *infer.Group) bool { return !u.isValid(group) || !u.needsNoEdit(group) })
	a, loss := u.withFewestPins()
	if loss != nil && len(u.spared) > 0 { // a value may count only together with another
		u.spared = nil
		if all, remaining := u.withFewestPins(); remaining == nil {
			return all, nil
		}
	}
	return a, loss
}

// edited returns the groups that are not spared.
func (u *upgrade) edited() []*infer.Group {
	return slices.DeleteFunc(slices.Clone(u.groups), func(group *infer.Group) bool { return slices.Contains(u.spared, group) })
}

func (u *upgrade) withFewestPins() (attempt, *infer.Loss) {
	plain, loss := u.write(nil)
	if loss != nil {
		return nil, loss
	}
	var pins []string
	for _, result := range plain {
		pins = append(pins, result.Pinnable...)
	}
	slices.Sort(pins)
	pins = slices.Compact(pins)
	mayNeedPins := len(pins) > 0 && u.takesPins()
	if !mayNeedPins && !plain.changes() && !slices.ContainsFunc(u.edited(), u.mustAnswer) {
		return nil, nil
	}
	loss = u.prove(plain)
	if loss == nil || len(pins) == 0 {
		return plain, loss
	}
	best, loss := u.write(pins)
	if loss == nil {
		loss = u.prove(best)
	}
	if loss != nil || u.takesDefaults {
		return plain, loss
	}
	for _, name := range slices.Clone(pins) {
		if len(pins) == 1 { // none at all has been tried
			break
		}
		others := slices.DeleteFunc(slices.Clone(pins), func(pin string) bool { return pin == name })
		if fewer, loss := u.write(others); loss == nil && u.prove(fewer) == nil {
			best, pins = fewer, others
		}
	}
	return best, nil
}

// findConverted finds the renamed variables whose value now is what the formula makes of the old
// one, as where the author has rescaled a local. To convert it again would be wrong.
func (u *upgrade) findConverted() {
	for _, group := range u.groups {
		if isRename := len(group.Old) == 1 && len(group.New) == 1 && len(group.Retired) == 1; !isRename || len(u.layers) != 1 {
			continue
		}
		old, heir := group.Old[0], group.New[0]
		now, was := u.layers[0].now.Entry(old), u.layers[0].was.Entry(old)
		if now == nil || was == nil || !u.hasMoved(was, values(u.scopes, now.Expr)) {
			continue
		}
		if u.migration.IsConverted(group, values(u.oldScopes, was.Expr), values(u.scopes, now.Expr)) {
			u.formulas = maps.Clone(u.formulas)
			u.formulas[heir], u.renamed = infer.CopyOf(old), append(u.renamed, group)
		}
	}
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
			given := u.possibleValues(set[name])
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

// isMigratedUpstream reports whether the values that a caller passes on are already written for the new module.
func (u *upgrade) isMigratedUpstream(group *infer.Group) bool {
	set, groups := u.current(), []*infer.Group{group}
	return slices.ContainsFunc(u.scopes, func(evaluate scope) bool {
		return u.migration.SuitsOnlyNew(group, u.valuesFor(groups, evaluate, len(u.layers)-1, set))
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
