package handover

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/match"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/internal/transfer"
)

// maxDestinations bounds the deployments that one object is matched against.
// Those with the closest names come first.
const maxDestinations = 8

// claim is a pair that the matcher found between two deployments, which others may contest.
type claim struct {
	handover
	// rank orders rival claims, the better one higher.
	rank [2]int
}

// doubt is a leaver with candidates, but no pair.
type doubt struct {
	from, to   *root
	old        *graph.Instance
	candidates []*graph.Instance
	reason     string
}

// round is one pass over the objects that are still to be paired.
type round struct {
	*views
	claims []*claim
	doubts []doubt
}

// pair finds the new instance that each leaver is. What one round settles can
// make more objects compare equal in the next, as when a subnet goes to one
// root and its network to another.
func (p *planner) pair() {
	for {
		r := &round{views: p.newViews(func(r *root, old addr.Instance) bool { return r.pending(old) })}
		for _, route := range r.routes() {
			r.match(route[0], route[1])
		}
		if !r.award() {
			p.reportDoubts(r.doubts)
			return
		}
	}
}

// pending reports whether an old instance is a leaver with no handover.
func (r *root) pending(old addr.Instance) bool {
	from := r.origins[r.landings[old].At]
	return r.leaving[old] == nil && (from.root != r || from.old.Addr != old)
}

// openLeavers and openArrivals return what is still to be paired. A library has
// neither: only a root may import, and it has no state to forget from.
func (r *root) openLeavers() []*graph.Instance {
	return slices.DeleteFunc(slices.Clone(r.leavers), func(old *graph.Instance) bool {
		return r.Library || old.Resource == nil || r.leaving[old.Addr] != nil
	})
}

func (r *root) openArrivals() []*graph.Instance {
	return slices.DeleteFunc(slices.Clone(r.arrivals), func(instance *graph.Instance) bool {
		return r.Library || instance.Resource == nil || r.origins[instance.Addr].old != nil
	})
}

// outline digests what an object is, with all references to one type alike.
func outline(object transfer.Object) term.Digest {
	hasher := term.NewLooseHasher(func(ref *term.Term) term.Digest { return term.DigestOf(ref.Target().Addr.Resource.Type) })
	return term.DigestOf(object.Type, hasher.Digest(cmp.Or(object.Identity(), object.Content())))
}

// routes returns the pairs of deployments between which something may pass,
// without comparing every deployment with every other.
func (r *round) routes() (routes [][2]*root) {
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
			routes = append(routes, [2]*root{from, to})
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
			keys[outline(successor)], chosen[from] = true, from.After != nil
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
	maps.DeleteFunc(chosen, func(_ *root, taken bool) bool { return !taken })
	return slices.SortedFunc(maps.Keys(chosen), func(a, b *root) int { return cmp.Compare(a.Name, b.Name) })
}

// end is the objects of one side of a route, as the table and the matcher see them.
type end struct {
	instances []*graph.Instance
	objects   []transfer.Object
	side      match.Side
}

func (r *round) end(v *view, instances []*graph.Instance) end {
	e := end{instances: instances}
	for _, instance := range instances {
		object := v.object(instance)
		e.objects, e.side.Objects = append(e.objects, object), append(e.side.Objects, r.matchable(instance, object))
	}
	return e
}

func (r *round) matchable(instance *graph.Instance, object transfer.Object) match.Object {
	args := object.Content().Fields()
	if r.Ignore != nil {
		maps.DeleteFunc(args, func(name string, _ *term.Term) bool { return r.Ignore(object.Type, name) })
	}
	// One address in two states says nothing, so At is one that no new instance has.
	nowhere := instance.Addr
	nowhere.Resource.Mode = addr.Data
	return match.Object{
		Addr: instance.Addr, At: nowhere, Type: object.Type, Args: term.Object(args), Place: object.Place(),
		Exists: instance.Exists, Families: instance.Families, Element: instance.Element,
	}
}

// match makes the claims and doubts of one route.
func (r *round) match(from, to *root) {
	before, after := r.end(r.before(from), from.openLeavers()), r.end(r.after(to), to.openArrivals())
	narrow := func(object match.Object) match.Object { return object }
	if from.treeless() {
		narrow = narrower(after.side.Objects)
		for _, objects := range [][]match.Object{before.side.Objects, after.side.Objects} {
			for i := range objects {
				objects[i] = narrow(objects[i])
			}
		}
	}
	if from == to { // within a state, one type is the business of moved blocks
		for i := range before.side.Objects {
			before.side.Objects[i].Type += " (old)"
		}
	}
	result, paired := match.AcrossTypes(r.providers, before.side, after.side, func(i int) (successors []match.Object) {
		for _, successor := range before.objects[i].Successors() {
			if from != to || !successor.Movable(to.After.Root.Target) { // or else it is a move, or was found not to be one
				successors = append(successors, narrow(r.matchable(before.instances[i], successor)))
			}
		}
		return successors
	})
	before.side.Objects = paired
	r.weigh(newWeigher(r.planner, from, to, before, after, result.Pairs), result)
}

// weigh sorts what the matcher found into claims and doubts.
func (r *round) weigh(w *weigher, result match.Result) {
	from, to, before, after := w.from, w.to, w.before, w.after
	pairs, doubts := result.Pairs, []match.Doubt{}
	for _, unsure := range result.Doubts {
		if named := w.namedAfterFolder(unsure); len(named) > 0 {
			pairs = append(pairs, named...)
		} else {
			doubts = append(doubts, unsure)
		}
	}
	for _, pair := range pairs {
		h := handover{from: from, to: to, old: before.instances[pair.Old], new: after.instances[pair.New], evidence: string(pair.Evidence)}
		if pair.Edited && !from.treeless() {
			h.evidence += ", with an edit"
		}
		if reason := w.objection(pair); reason != "" {
			r.doubts = append(r.doubts, doubt{from, to, h.old, []*graph.Instance{h.new}, reason})
		} else {
			r.claims = append(r.claims, &claim{h, w.rank(pair)})
		}
	}
	for _, unsure := range doubts {
		d := doubt{from: from, to: to, old: before.instances[unsure.Old], reason: "nothing shows that they are one object"}
		if unsure.Reason == match.Twins {
			d.reason = "it has twins, and nothing says which became which"
		}
		for _, i := range unsure.Candidates {
			d.candidates = append(d.candidates, after.instances[i])
		}
		r.doubts = append(r.doubts, d)
	}
}

// award turns the claims that beat all rivals, for the old object and for the
// new instance, into handovers. It reports whether there were any.
func (r *round) award() (found bool) {
	rivals := map[*graph.Instance][]*claim{}
	for _, c := range r.claims {
		rivals[c.old], rivals[c.new] = append(rivals[c.old], c), append(rivals[c.new], c)
	}
	for _, c := range r.claims {
		if slices.ContainsFunc(slices.Concat(rivals[c.old], rivals[c.new]), func(other *claim) bool {
			return other != c && slices.Compare(other.rank[:], c.rank[:]) >= 0
		}) {
			r.doubts = append(r.doubts, doubt{c.from, c.to, c.old, []*graph.Instance{c.new}, "an object in another deployment fits as well"})
			continue
		}
		r.add(&c.handover)
		found = true
	}
	return found
}
