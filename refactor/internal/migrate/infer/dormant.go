package infer

import (
	"regexp"
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// IsAwaited reports whether a caller's value for an untyped variable has a key that only the new module
// reads. The caller has then waited for a fix to the module, or been migrated, and must not be overwritten.
func (m *Migration) IsAwaited(name string, value *term.Term) bool {
	current := m.pair.sides[after].variables[name]
	if current == nil || !m.pair.sides[before].shapes.has(name) {
		return false
	}
	for inner := range current.all() {
		if inner.name != "" && len(inner.sinks) > 0 && m.pair.sides[before].byID[inner.id] == nil && len(inner.valuesIn(value)) > 0 {
			return true
		}
	}
	return false
}

// valuesIn returns what a value of p's variable is seen to have at p.
func (p *part) valuesIn(whole *term.Term) []*term.Term {
	if p.parent == nil {
		return []*term.Term{whole}
	}
	var found []*term.Term
	for _, outer := range p.parent.valuesIn(whole) {
		switch members := outer.Bare().Members(); {
		case members == nil, p.isKey():
		case p.name == "":
			found = append(found, members.Args()...)
		case members.IsMapping() && members.Get(p.name) != nil:
			found = append(found, members.Get(p.name))
		}
	}
	return found
}

// lostKey returns a loss for a key that a caller gives an untyped variable, that no plan shows to be read, and that
// the edit leaves out though the new module names it. A provisioner or a precondition may read it.
func (m *Migration) lostKey(group *Group, given Values) *Loss {
	for _, name := range group.Old {
		if given.Old[name] == nil || !m.pair.sides[before].shapes.has(name) {
			continue
		}
		for record := range m.pair.sides[before].variables[name].all() {
			if len(record.attributes) == 0 || !record.attributes[0].shaped {
				continue
			}
			for _, value := range record.valuesIn(given.Old[name]) {
				for _, key := range value.Bare().Keys() {
					if record.attribute(key) == nil && m.names(key) && !hasKey(term.Object(only(given.New, group.New)), key) {
						return &Loss{Variables: []string{name}, Reason: "the module may read one of its keys where no plan shows it"}
					}
				}
			}
		}
	}
	return nil
}

// names reports whether the text of the new module holds a word.
func (m *Migration) names(word string) bool {
	pattern := regexp.MustCompile(`\b` + regexp.QuoteMeta(word) + `\b`)
	return slices.ContainsFunc(m.New.Files, func(file *config.File) bool { return pattern.Match(file.Bytes) })
}

func hasKey(t *term.Term, key string) bool {
	return slices.Contains(t.Keys(), key) || slices.ContainsFunc(t.Bare().Args(), func(member *term.Term) bool {
		return member.Bare().Members() != nil && hasKey(member.Bare(), key)
	})
}
