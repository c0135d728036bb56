package handover

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/internal/transfer"
)

// maxDestinations bounds the deployments that one object is matched against.
// Those with the closest names come first.
const maxDestinations = 8

// A route is two deployments between which something may pass. They may be one.
type route struct{ from, to *root }

// outline digests what an object is, with all references to one type alike.
func outline(object transfer.Object) term.Digest {
	hasher := term.NewTypeHasher()
	return term.DigestOf(object.Type, hasher.Digest(cmp.Or(object.Identity(), object.Content())))
}

// routes does not compare every deployment with every other, but only those that share a key.
func (r *round) routes() (routes []route) {
	if !slices.ContainsFunc(r.roots, func(from *root) bool { return len(from.openLeavers()) > 0 }) {
		return nil
	}
	holders := map[term.Digest][]*root{}
	hold := func(key term.Digest, to *root) {
		if list := holders[key]; len(list) == 0 || list[len(list)-1] != to {
			holders[key] = append(list, to)
		}
	}
	for _, to := range r.roots {
		for _, arrival := range to.openArrivals() {
			hold(outline(r.after(to).object(arrival)), to)
			hold(term.DigestOf(arrival.Addr.Resource.String()), to)
			hold(term.DigestOf(arrival.Addr.Resource.Type), to)
		}
	}
	for _, from := range r.roots {
		for _, to := range r.destinations(from, holders) {
			routes = append(routes, route{from, to})
		}
	}
	return routes
}

func (r *round) destinations(from *root, holders map[term.Digest][]*root) []*root {
	keys, chosen := map[term.Digest]bool{}, map[*root]bool{}
	for _, leaver := range from.openLeavers() {
		object := r.before(from).object(leaver)
		keys[outline(object)], keys[term.DigestOf(leaver.Addr.Resource.String())] = true, true
		if from.treeless() {
			keys[term.DigestOf(object.Type)] = true
		}
		for _, successor := range object.Successors() {
			keys[outline(successor)] = true
			if from.After != nil {
				chosen[from] = true
			}
		}
	}
	for key := range keys {
		others := slices.DeleteFunc(slices.Clone(holders[key]), func(to *root) bool {
			return to.site.Apart(from.site) || from.oldHome() == to.New.Home // another environment of one folder
		})
		if len(others) > maxDestinations {
			slices.SortStableFunc(others, func(a, b *root) int { return cmp.Compare(from.site.Affinity(b.site), from.site.Affinity(a.site)) })
		}
		for _, to := range others[:min(len(others), maxDestinations)] {
			chosen[to] = true
		}
	}
	return slices.SortedFunc(maps.Keys(chosen), func(a, b *root) int { return cmp.Compare(a.Name, b.Name) })
}
