package migrate

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/migrate/restate"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/report"
)

// silentLosses reports what a caller sets, the old module took, and the new one does not.
func (c *caller) silentLosses() []report.Finding {
	var findings []report.Finding
	add := func(rule *report.Rule, entry *restate.Entry, address, message, help string) {
		at := entry.Key
		at.Filename = entry.Site.File.Name
		findings = append(findings, report.Finding{Rule: rule, Address: address, Position: report.PositionOf(at), Message: message, Help: help})
	}
	for _, l := range c.layers {
		for _, entry := range l.now.Entries() {
			old, current := c.old.Config.Variables[entry.Name], c.current.Config.Variables[entry.Name]
			if current == nil && old != nil && c.kind == varFiles && !l.shared {
				add(report.StaleValue, entry, "var."+entry.Name, "is no longer declared, so the engine ignores this value with no more than a warning",
					"Give the value to the variable that has taken its place, or delete it.")
			}
			if current == nil || current.Type.IsPrimitiveType() || old != nil && old.Type.Equals(current.Type) {
				continue
			}
			lost := newlyDropped(old, current, values(c.scopes, entry.Expr))
			if lost != nil && (current.Sensitive || c.private) {
				lost = []string{"an attribute of " + entry.Name}
			}
			if lost != nil {
				add(report.DroppedAttribute, entry, cmp.Or(c.address, "var."+entry.Name),
					"is given "+strings.Join(lost, " and ")+", which the variable's type lacks and the engine drops without a word",
					"Move each value to the attribute that has taken its place, as tfshift patch does where it can.")
			}
		}
	}
	return findings
}

// newlyDropped returns the attributes of some values that a variable drops and its old version, which may be nil, did not.
func newlyDropped(old, current *config.Variable, given []*term.Term) []string {
	var lost []string
	for _, value := range given {
		for _, name := range dropped(value, current.Type, current.Name) {
			if !slices.Contains(lost, name) && (old == nil || !slices.Contains(dropped(value, old.Type, current.Name), name)) {
				lost = append(lost, name)
			}
		}
	}
	return lost
}

// dropped returns the paths of the attributes that converting a value to a type would drop.
func dropped(value *term.Term, to cty.Type, path string) []string {
	value = value.Bare()
	var paths []string
	switch ty := value.Type(); {
	case !to.IsObjectType() && !to.IsCollectionType(), value.Op() == term.OpNull:
	case value.Op() == term.OpIf:
		_, then, otherwise := value.Choice()
		return slices.Concat(dropped(then, to, path), dropped(otherwise, to, path))
	case to.IsCollectionType() && value.Members() != nil:
		for _, member := range value.Args() {
			paths = append(paths, dropped(member, to.ElementType(), path+"[*]")...)
		}
	case to.IsCollectionType() && ty.IsCollectionType():
		return dropped(term.Symbol("", term.Result{Type: ty.ElementType()}), to.ElementType(), path+"[*]")
	case to.IsObjectType():
		members := map[string]*term.Term{}
		if value.IsMapping() {
			members = value.Fields()
		} else if ty.IsObjectType() {
			for name, attribute := range ty.AttributeTypes() {
				members[name] = term.Symbol("", term.Result{Type: attribute})
			}
		}
		for _, name := range slices.Sorted(maps.Keys(members)) {
			if to.HasAttribute(name) {
				paths = append(paths, dropped(members[name], to.AttributeType(name), path+"."+name)...)
			} else {
				paths = append(paths, path+"."+name)
			}
		}
	}
	return paths
}
