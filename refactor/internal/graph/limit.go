package graph

import (
	"maps"
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/source"
)

// Limits on one graph.
const (
	maxInstances       = 1_000_000
	maxModuleInstances = 200_000
	maxModuleCalls     = 100_000 // static call paths
	// MaxModuleDepth also bounds whatever else follows calls.
	MaxModuleDepth = 64
)

// admit counts new instances.
func (b *builder) admit(n int) {
	b.ensureRoom(n)
	b.instances += n
}

// ensureRoom stops at the limit before n more instances are built.
func (b *builder) ensureRoom(n int) {
	if n > maxInstances-b.instances {
		ops.Exceed("the configuration has more than %d instances", maxInstances)
	}
}

// admitModule adds a module instance, which costs far more than one of a resource.
func (b *builder) admitModule(m *Module) {
	b.Modules[m.Addr] = m
	if len(b.Modules) > maxModuleInstances {
		b.at = m.Source.Call.Block.DefRange()
		ops.Exceed("the configuration has more than %d module instances", maxModuleInstances)
	}
}

// admitSource adds an opened module. The calls below it are counted before any
// is expanded, since a few modules that each call the next twice make millions.
func (b *builder) admitSource(opened *Source) {
	b.byPath[opened.Path], b.Sources = len(b.Sources), append(b.Sources, opened)
	b.callsBelow(opened.Tree, opened.Config)
	b.limitCalls(len(b.Sources)-1, opened.Call)
}

// callsBelow counts the paths from a module along local calls, and stops at the limit.
// A cycle, or a module that does not load, is left for the expansion to report.
func (b *builder) callsBelow(tree source.Tree, module *config.Module) int {
	count, seen := b.callCounts[module]
	if seen {
		return count
	}
	b.callCounts[module] = 0
	for _, name := range slices.Sorted(maps.Keys(module.Calls)) {
		call := module.Calls[name]
		count++
		if literal, _ := call.LiteralSource(); config.IsLocalSource(literal) {
			if child, _ := b.env.Loader.Load(tree, localDir(module.Dir, literal), b.Root.Target.Kind); child != nil {
				count += b.callsBelow(tree, child)
			}
		}
		b.limitCalls(count, call)
	}
	b.callCounts[module] = count
	return count
}

func (b *builder) limitCalls(count int, last *config.Call) {
	if count > maxModuleCalls {
		b.at = last.Block.DefRange()
		ops.Exceed("the configuration has more than %d module calls, counting each path to a call", maxModuleCalls)
	}
}
