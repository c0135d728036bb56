package moves

import (
	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/engine"
)

// implied returns the moves between no key and [0] that the engine adds when
// count comes or goes: those of resources, and those of modules if the target
// may be an engine that makes them. They derive from addresses as they are
// before any move, which is why renaming the enclosing call loses them.
func (s *Set) implied(state []addr.Instance, layout *Layout, target engine.Target) (resources, modules []*rule) {
	counts := &counts{blocks: layout.Blocks}
	imply := func(rules []*rule, from addr.Instance) []*rule {
		to, ok := counts.destination(from)
		if !ok || s.suppresses(from) {
			return rules
		}
		r := newRule([]Statement{{From: from, To: to}})
		r.implicit = true
		return append(rules, &r)
	}
	tofu := engine.Target{Kind: engine.OpenTofu, Newest: target.Newest}
	modulesToo := target.Kind != engine.Terraform && tofu.Supports(engine.ImplicitModuleMove)
	seen := map[addr.Module]bool{addr.Root: true}
	for _, address := range state {
		if !address.IsModule() {
			resources = imply(resources, address)
		}
		if modulesToo && !seen[address.Module] {
			seen[address.Module] = true
			modules = imply(modules, addr.Instance{Module: address.Module})
		}
	}
	return resources, modules
}

// reconcile marks the landings that OpenTofu's implicit module moves put in
// doubt. One of those is an error if a statement has the same destination; and
// where either engine may run, it can block or divert other objects.
func (s *Set) reconcile(state []addr.Instance, landings, onTofu []Landing, modules []*rule) {
	sources, contested := map[addr.Module]bool{}, map[addr.Module]bool{}
	for _, r := range modules {
		sources[r.From.Module], contested[r.To.Module] = true, len(s.Sources(r.To)) > 0
	}
	for i := range landings {
		l := &landings[i]
		diverted := l.At != onTofu[i].At && !inAny(state[i].Module, sources)
		l.Uncertain = l.Uncertain || diverted || inAny(l.At.Module, contested)
	}
}

func inAny(module addr.Module, set map[addr.Module]bool) bool {
	return !module.IsRoot() && (set[module] || inAny(module.Parent(), set))
}

// counts knows which blocks have count, and which have no repetition at all.
type counts struct {
	blocks  map[addr.Instance]Block
	statics map[addr.Module]addr.Module
	repeats map[addr.Instance]addr.KeyKind // by address without keys; filled when first needed
}

// repeat returns how the block of an address is repeated, in any instance of its module.
func (c *counts) repeat(address addr.Instance) (kind addr.KeyKind, declared bool) {
	if block, declared := c.blocks[address.Block()]; declared || address.Container().IsRoot() {
		return block.Repeat, declared
	}
	if c.repeats == nil {
		c.statics, c.repeats = map[addr.Module]addr.Module{}, map[addr.Instance]addr.KeyKind{}
		for name, block := range c.blocks {
			if !name.Container().IsRoot() {
				c.repeats[c.static(name)] = block.Repeat
			}
		}
	}
	kind, declared = c.repeats[c.static(address)]
	return kind, declared
}

func (c *counts) static(address addr.Instance) addr.Instance {
	module, ok := c.statics[address.Module]
	if !ok {
		module = address.Module.Static()
		c.statics[address.Module] = module
	}
	return addr.Instance{Module: module, Resource: address.Resource}
}

var firstKey = addr.IntKey(0)

// destination returns where an instance moves if its block gained or lost count.
func (c *counts) destination(from addr.Instance) (addr.Instance, bool) {
	key, wanted := firstKey, addr.Count
	switch from.LastKey() {
	case addr.NoKey:
	case key:
		key, wanted = addr.NoKey, addr.Single
	default:
		return from, false
	}
	if repeat, declared := c.repeat(from); !declared || repeat != wanted {
		return from, false
	}
	return from.WithKey(key), true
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
			for child := n.first; !found && depth == len(target) && child != nil; child = child.next {
				found = child.step.isResource()
			}
		}
	})
	return found
}
