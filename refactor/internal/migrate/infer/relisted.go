package infer

import (
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/migrate/sink"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Relisted says that an output which was a list is now a map of the same values, under keys that one caller decides.
type Relisted struct {
	Old, New string
	// Keys holds the key of each position, or is nil if the caller's instances differ in them.
	Keys []string
	// Sorted says that the keys of every instance are in the order of the positions.
	Sorted bool
}

// RelistedFor finds the outputs that have become maps along with the instances
// behind them, for a caller whose instances of the old module are given.
func (m *Migration) RelistedFor(instances []*graph.Module) []Relisted {
	isList := func(output string) bool { return instances[0].Output(output).Bare().IsSequence() }
	if len(instances) == 0 || !slices.ContainsFunc(sortedKeys(m.Old.Outputs), isList) ||
		!slices.ContainsFunc(m.Groups, func(g *Group) bool { return len(g.rekeyed()) > 0 }) {
		return nil
	}
	var common []Relisted
	for i, instance := range instances {
		own := m.relisted(instance.Variable)
		if i == 0 {
			common = own
		}
		common = slices.DeleteFunc(common, func(r Relisted) bool {
			return !slices.ContainsFunc(own, func(other Relisted) bool { return other.Old == r.Old && other.New == r.New })
		})
		for j, r := range common {
			other := own[slices.IndexFunc(own, func(other Relisted) bool { return other.Old == r.Old })]
			common[j].Sorted = r.Sorted && other.Sorted
			if !slices.Equal(r.Keys, other.Keys) {
				common[j].Keys = nil
			}
		}
	}
	return common
}

func (m *Migration) relisted(seen func(name string) *term.Term) []Relisted {
	run, loss := m.evaluateBoth(m.Groups, m.translated(m.Groups, seen))
	if loss != nil {
		return nil
	}
	old, current := run.graphs[before], run.graphs[after]
	oldHasher, hasher := m.contentHasher(before, old), m.contentHasher(after, current)
	var found []Relisted
	for _, name := range sortedKeys(old.Outputs) {
		list := old.Outputs[name].Bare()
		if !list.IsSequence() || list.Op() == term.OpSet || len(list.Args()) == 0 {
			continue
		}
		for _, heir := range sortedKeys(current.Outputs) {
			isNew := old.Outputs[heir] == nil && current.Outputs[name] == nil
			if keys := keysByPosition(list, current.Outputs[heir].Bare(), oldHasher, hasher); keys != nil && (heir == name || isNew) {
				found = append(found, Relisted{name, heir, keys, slices.IsSorted(keys)})
				break
			}
		}
	}
	return found
}

// contentHasher digests values with each of the module's own objects standing for its block and its arguments.
func (m *Migration) contentHasher(v sink.Version, g *graph.Graph) *term.Hasher {
	byBlock := m.pair.aligned.Hasher(v)
	return term.NewLooseHasher(func(ref *term.Term) term.Digest {
		if instance := g.Instance(ref.Target().Addr); instance != nil {
			return term.DigestOf("", byBlock.Digest(ref), byBlock.Digest(instance.Args))
		}
		return ref.Digest()
	})
}

// keysByPosition returns the key under which a map has each element of a list, if it has each once and no other; or nil.
func keysByPosition(list, mapping *term.Term, oldHasher, hasher *term.Hasher) []string {
	if !mapping.IsMapping() || len(mapping.Args()) != len(list.Args()) {
		return nil
	}
	byValue := map[term.Digest]string{}
	for i, value := range mapping.Args() {
		byValue[hasher.Digest(value)] = mapping.Keys()[i]
	}
	var keys []string
	for _, element := range list.Args() {
		key, ok := byValue[oldHasher.Digest(element)]
		if !ok {
			return nil
		}
		delete(byValue, oldHasher.Digest(element))
		keys = append(keys, key)
	}
	return keys
}
