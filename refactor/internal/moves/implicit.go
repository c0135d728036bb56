package moves

import (
	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/engine"
)

// implied returns the moves between no key and [0] that the engine adds when
// count comes or goes. It derives them from addresses as they are before any
// move, which is why renaming the enclosing call loses them.
func (s *Set) implied(state []addr.Instance, layout *Layout, target engine.Target) []*rule {
	statics := map[addr.Module]addr.Module{}
	static := func(address addr.Instance) addr.Instance {
		module, ok := statics[address.Module]
		if !ok {
			module = address.Module.Static()
			statics[address.Module] = module
		}
		return addr.Instance{Module: module, Resource: address.Resource}
	}
	repeats := map[addr.Instance]addr.KeyKind{}
	for name, block := range layout.Blocks {
		repeats[static(name)] = block.Repeat
	}

	var rules []*rule
	consider := func(from addr.Instance) {
		if key := from.LastKey(); key != addr.NoKey && key != addr.IntKey(0) {
			return
		}
		repeat, declared := repeats[static(from)]
		if !declared || repeat == addr.ForEach || repeat == from.LastKey().Kind() || s.suppresses(from) {
			return
		}
		to := from.WithKey(addr.NoKey)
		if repeat == addr.Count {
			to = from.WithKey(addr.IntKey(0))
		}
		r := newRule(Statement{From: from, To: to})
		r.implicit = true
		rules = append(rules, r)
	}
	modulesToo := target.Supports(engine.ImplicitModuleMove)
	seen := map[addr.Module]bool{addr.Root: true}
	for _, address := range state {
		if !address.IsModule() {
			consider(address)
		}
		if modulesToo && !seen[address.Module] {
			seen[address.Module] = true
			consider(addr.Instance{Module: address.Module})
		}
	}
	return rules
}

// suppresses reports whether a statement keeps address from moving implicitly.
// For a resource that is any which names it, with whatever key. For a module
// instance it is any which names that instance, its call or a resource in it.
func (s *Set) suppresses(address addr.Instance) bool {
	found := false
	target := pathOf(address, !address.IsModule())
	s.ends.along(target, func(n *node[ends], depth int) {
		switch {
		case found:
		case !address.IsModule():
			found = depth == len(target)
		case depth >= len(target)-1:
			found = len(n.value.from)+len(n.value.to) > 0
			for i := 0; !found && depth == len(target) && i < len(n.children); i++ {
				found = n.children[i].step.isResource()
			}
		}
	})
	return found
}
