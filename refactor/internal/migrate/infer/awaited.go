package infer

import "github.com/tfshift/tfshift/refactor/internal/term"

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
