package infer

import (
	"maps"
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/migrate/sink"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// KeysAreKnown returns a loss if an edit gives instances other keys, as from count to
// for_each, and a caller's values leave them unknown. No moved block could follow them then.
// seen returns the value that the old module had for a variable.
func (m *Migration) KeysAreKnown(groups []*Group, seen func(name string) *term.Term) *Loss {
	for _, group := range groups {
		if !slices.ContainsFunc(group.Old, func(name string) bool { return !seen(name).Known() }) || len(group.rekeyed()) == 0 {
			continue
		}
		values := m.translated([]*Group{group}, seen)
		if loss := m.once("keys", values, func() *Loss { return m.unknownKeys(group, values) }); loss != nil {
			return loss
		}
	}
	return nil
}

// translated returns the values that the old module saw, and what the formulas of some groups make of them.
func (m *Migration) translated(groups []*Group, seen func(name string) *term.Term) assignment {
	all := map[string]*term.Term{}
	for name := range m.Old.Variables {
		all[name] = seen(name)
	}
	var old, current []string
	for _, group := range groups {
		old, current = append(old, group.Old...), append(current, group.New...)
	}
	return assignment{only(all, old), only(m.Translate(seen), current), m.withDefaults(all)}
}

func (m *Migration) unknownKeys(group *Group, values assignment) *Loss {
	run, loss := m.evaluateBoth([]*Group{group}, values)
	if loss != nil {
		return loss
	}
	for _, v := range versions {
		for _, instance := range run.graphs[v].Instances {
			at := group.rekeyed()[m.pair.aligned.NameOf(v, instance.Addr)]
			if at != nil && !instance.Addr.Known() {
				reason := "the keys of " + at.Block().String() + " change, and moved blocks cannot be written while they are not known"
				return &Loss{Variables: m.reaching(group, at), Reason: reason, Cause: UnknownKeys}
			}
		}
	}
	return nil
}

// rekeyedBy finds the blocks whose instances a group decides, and which give them
// other keys than before for typical values. It returns their existence sinks by block.
func (m *Migration) rekeyedBy(group *Group) map[string]*sink.Sink {
	decided := map[string]*sink.Sink{}
	for _, at := range group.sinks {
		if at.IsExistence() {
			decided[at.Block().Name] = at
		}
	}
	if len(decided) == 0 {
		return nil
	}
	run, loss := m.evaluateBoth(nil, assignment{})
	if loss != nil {
		return decided
	}
	old, current := m.keysIn(before, run.graphs[before]), m.keysIn(after, run.graphs[after])
	maps.DeleteFunc(decided, func(block string, _ *sink.Sink) bool {
		return !slices.ContainsFunc(old[block], func(key term.Digest) bool { return !slices.Contains(current[block], key) })
	})
	return decided
}

// keysIn digests, by block, each instance's keys along with what stands behind those that are not known.
func (m *Migration) keysIn(v sink.Version, g *graph.Graph) map[string][]term.Digest {
	keys, hasher := map[string][]term.Digest{}, m.pair.aligned.Hasher(v)
	for _, instance := range g.Instances {
		block := m.pair.aligned.NameOf(v, instance.Addr)
		keys[block] = append(keys[block], term.DigestOf(m.pair.aligned.PlaceOf(v, instance.Addr), hasher.Digest(instance.Families)))
	}
	return keys
}
