package terragrunt

import (
	"path"
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/term"
)

// These read a value that may be nil, or not of the expected shape.

func text(value *term.Term) string {
	if value == nil || value.Op() != term.OpString {
		return ""
	}
	return value.Text()
}

// items returns the elements of a list, or an unknown list as its only element.
func items(value *term.Term) []*term.Term {
	switch {
	case value == nil || value.Op() == term.OpNull:
		return nil
	case value.IsSequence():
		return value.Args()
	}
	return []*term.Term{value}
}

func texts(value *term.Term) []string {
	var all []string
	for _, item := range items(value) {
		if item.Op() == term.OpString {
			all = append(all, item.Text())
		}
	}
	return all
}

// mayHoldAny reports whether a list of commands is not known, or holds one of some.
func mayHoldAny(list *term.Term, commands ...string) bool {
	return list == nil || !list.Known() || slices.ContainsFunc(texts(list), func(command string) bool { return slices.Contains(commands, command) })
}

// member returns nil for a member that is absent or null, and a symbol for one of an unknown object.
func member(object *term.Term, name string) *term.Term {
	switch {
	case object == nil || object.Op() == term.OpNull:
		return nil
	case !object.IsMapping():
		return term.Symbol("."+name, term.Result{}, object)
	}
	if value := object.Get(name); value != nil && value.Op() != term.OpNull {
		return value
	}
	return nil
}

func partsOf(value *term.Term) []*term.Term {
	if value.Op() == term.OpTemplate {
		return value.Args()
	}
	return []*term.Term{value}
}

// extensionOf returns the extension of a path that is partly known, or "" for any.
func extensionOf(location *term.Term) string {
	parts := partsOf(location)
	return path.Ext(text(parts[len(parts)-1]))
}

// deepMerge merges as merge_strategy = "deep" does: maps by key, and lists end to end.
func deepMerge(parent, child *term.Term) *term.Term {
	switch {
	case parent == nil || parent.IsPrimitive() || parent.Op() == term.OpNull || child.IsPrimitive() || child.Op() == term.OpTemplate:
		return child
	case parent.IsSequence() && child.IsSequence():
		return term.Tuple(slices.Concat(parent.Args(), child.Args())...)
	case parent.IsMapping() && child.IsMapping():
		fields := parent.Fields()
		for name, value := range child.Fields() {
			fields[name] = deepMerge(fields[name], value)
		}
		return term.Object(fields)
	case parent.Known() && child.Known():
		return child
	}
	return term.Symbol("(deep merge)", term.Result{}, parent, child)
}
