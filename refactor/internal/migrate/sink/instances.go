package sink

import (
	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Alignment says which objects are the same in an evaluation of each module.
// Any other instance is known only by its block, since a moved block may follow it to another key.
type Alignment struct {
	*Blocks
	// kept holds the instances that both have in a block of several, by [Blocks.PlaceOf].
	kept map[string]bool
	// foreign holds the objects that the inputs refer to, which are not the module's own.
	foreign map[*term.Target]bool
}

// Align finds the instances that have kept their keys. An index counts only
// where its block has as many instances as it had, since indexes shift.
func (b *Blocks) Align(old, current *graph.Graph) Alignment {
	had, has, places := map[string]int{}, map[string]int{}, map[string]bool{}
	for _, instance := range old.Instances {
		had[b.NameOf(Before, instance.Addr)]++
		places[b.PlaceOf(Before, instance.Addr)] = true
	}
	for _, instance := range current.Instances {
		has[blockOf(instance.Addr)]++
	}
	a := Alignment{Blocks: b, kept: map[string]bool{}}
	for _, instance := range current.Instances {
		address, block := instance.Addr, blockOf(instance.Addr)
		if had[block] < 2 || address.Key == addr.AnyKey || !address.Module.Known() {
			continue
		}
		if place := b.PlaceOf(After, address); places[place] && (had[block] == has[block] || address.Key.Kind() == addr.ForEach) {
			a.kept[place] = true
		}
	}
	return a
}

// PlaceOf names an instance by its block's new name and its keys.
func (b *Blocks) PlaceOf(v Version, address addr.Instance) string {
	place := b.NameOf(v, address)
	for _, step := range address.Module.Steps() {
		place += step.Key.String()
	}
	return place + address.Key.String()
}

// keptPlace returns what tells an instance from the others of its block in both modules, or "".
func (a Alignment) keptPlace(v Version, address addr.Instance) string {
	if len(a.kept) == 0 {
		return ""
	}
	if place := a.PlaceOf(v, address); a.kept[place] {
		return place
	}
	return ""
}

// WithInputs returns the alignment for evaluations that were given some values.
func (a Alignment) WithInputs(inputs *term.Term) Alignment {
	a.foreign = map[*term.Target]bool{}
	term.Walk(inputs, term.Refers, func(t *term.Term) bool {
		if t.Op() == term.OpRef {
			a.foreign[t.Target()] = true
		}
		return true
	})
	return a
}

// Hasher digests values with each reference standing for its block, or for its instance if that is kept.
func (a Alignment) Hasher(v Version) *term.Hasher {
	return term.NewLooseHasher(func(ref *term.Term) term.Digest {
		target := ref.Target()
		if a.foreign[target] {
			return ref.Digest()
		}
		return term.DigestOf(a.NameOf(v, target.Addr) + a.keptPlace(v, target.Addr))
	})
}
