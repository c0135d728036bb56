package prove

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/differ"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// ignoreList is a resource's ignore_changes.
type ignoreList []ignored

type ignored struct {
	path differ.Path // empty for all
	// idle says that the engine may not follow the path, which it does not
	// report: tags.Name ignores nothing, where tags["Name"] does.
	idle bool
}

// ignoredBy returns what an instance ignores of the arguments that the state holds.
func ignoredBy(instance *graph.Instance, prior *term.Term) ignoreList {
	switch {
	case instance.Resource == nil:
		return nil
	case instance.Resource.IgnoreAll:
		return ignoreList{{}}
	}
	list := make(ignoreList, len(instance.Resource.IgnoreChanges))
	for i, traversal := range instance.Resource.IgnoreChanges {
		list[i].path = pathOf(traversal)
		if isBuiltin(instance) {
			list[i].followValues(traversal, prior, instance.Args)
		} else {
			list[i].idle = readsKeyAsAttribute(traversal)
		}
	}
	return list
}

func pathOf(traversal hcl.Traversal) (path differ.Path) {
	for _, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseAttr:
			path = append(path, addr.StringKey(step.Name))
		case hcl.TraverseIndex:
			key, _ := addr.KeyOf(step.Key)
			path = append(path, key)
		}
	}
	return path
}

func isAttribute(step hcl.Traverser) bool {
	_, ok := step.(hcl.TraverseAttr)
	return ok
}

// readsKeyAsAttribute reports whether a path has a name directly below a name.
// Without the schema, the upper one may be a map.
func readsKeyAsAttribute(traversal hcl.Traversal) bool {
	for i := 1; i < len(traversal); i++ {
		if isAttribute(traversal[i-1]) && isAttribute(traversal[i]) {
			return true
		}
	}
	return false
}

// followValues checks the path against arguments that have no schema. Each step
// must suit its collection and be there on both sides, except for a last key.
func (i *ignored) followValues(traversal hcl.Traversal, prior, current *term.Term) {
	for n := 1; n < len(i.path) && !i.idle; n++ {
		parent := differ.At(current, i.path[:n])
		isKey := !isAttribute(traversal[n]) && i.path[n].Kind() == addr.ForEach
		switch {
		case parent == nil:
			i.idle = true
		case isKey && n == len(i.path)-1 && parent.Op() == term.OpObject:
			i.path = i.path[:n] // the engine takes only maps apart, and keeps an object whole
		case isKey && n == len(i.path)-1:
		default:
			i.idle = isKey != (parent.Op() == term.OpMap) || differ.At(prior, i.path[:n+1]) == nil || differ.At(current, i.path[:n+1]) == nil
		}
	}
}

func (l ignoreList) hides(path differ.Path) bool {
	return slices.ContainsFunc(l, func(i ignored) bool { return !i.idle && path.HasPrefix(i.path) })
}

// mayHide reports whether any of a difference at a path may be ignored.
func (l ignoreList) mayHide(path differ.Path) bool {
	return slices.ContainsFunc(l, func(i ignored) bool { return i.path.HasPrefix(path) || path.HasPrefix(i.path) })
}

func (l ignoreList) covers(other ignoreList) bool {
	return !slices.ContainsFunc(other, func(was ignored) bool {
		return !slices.ContainsFunc(l, func(i ignored) bool { return (was.idle || !i.idle) && was.path.HasPrefix(i.path) })
	})
}
