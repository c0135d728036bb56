package infer

import (
	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// alignment says which objects are the same in an evaluation of each module.
// Any other instance is known only by its block, since a moved block may follow it to another key.
type alignment struct {
	*pair
	// kept holds the instances that both have in a block of several, by [pair.placeOf].
	kept map[string]bool
	// foreign holds the objects that the inputs refer to, which are not the module's own.
	foreign map[*term.Target]bool
}

// align finds the instances that have kept their keys. An index counts only
// where its block has as many instances as it had, since indexes shift.
func (p *pair) align(old, current *graph.Graph) alignment {
	had, has, places := map[string]int{}, map[string]int{}, map[string]bool{}
	for _, instance := range old.Instances {
		had[p.nameIn(before, blockOf(instance.Addr))]++
		places[p.placeOf(before, instance.Addr)] = true
	}
	for _, instance := range current.Instances {
		has[blockOf(instance.Addr)]++
	}
	a := alignment{pair: p, kept: map[string]bool{}}
	for _, instance := range current.Instances {
		address, block := instance.Addr, blockOf(instance.Addr)
		if had[block] < 2 || address.Key == addr.AnyKey || !address.Module.Known() {
			continue
		}
		if place := p.placeOf(after, address); places[place] && (had[block] == has[block] || address.Key.Kind() == addr.ForEach) {
			a.kept[place] = true
		}
	}
	return a
}

// placeOf names an instance by its block's new name and its keys.
func (p *pair) placeOf(v version, address addr.Instance) string {
	place := p.nameIn(v, blockOf(address))
	for _, step := range address.Module.Steps() {
		place += step.Key.String()
	}
	return place + address.Key.String()
}

// keptPlace returns what tells an instance from the others of its block in both modules, or "".
func (a alignment) keptPlace(v version, address addr.Instance) string {
	if len(a.kept) == 0 {
		return ""
	}
	if place := a.placeOf(v, address); a.kept[place] {
		return place
	}
	return ""
}

// hasher digests values with each reference standing for its block, or for its instance if that is kept.
func (a alignment) hasher(v version) *term.Hasher {
	return term.NewLooseHasher(func(ref *term.Term) term.Digest {
		target := ref.Target()
		if a.foreign[target] {
			return ref.Digest()
		}
		return term.DigestOf(a.nameIn(v, blockOf(target.Addr)) + a.keptPlace(v, target.Addr))
	})
}
