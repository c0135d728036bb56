package handover

import (
	"maps"
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/match"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/internal/transfer"
)

// claim is a pair that the matcher found between two deployments, which others may contest.
type claim struct {
	handover
	rank rank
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
		r := &round{views: p.newViews((*root).pending)}
		for _, route := range r.routes() {
			r.match(route.from, route.to)
		}
		if !r.award() {
			p.reportDoubts(r.doubts)
			return
		}
	}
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
		contests := func(other *claim) bool { return other != c && !c.rank.beats(other.rank) }
		if slices.ContainsFunc(rivals[c.old], contests) || slices.ContainsFunc(rivals[c.new], contests) {
			r.doubts = append(r.doubts, doubt{c.from, c.to, c.old, []*graph.Instance{c.new}, "an object in another deployment fits as well"})
			continue
		}
		r.add(&c.handover)
		found = true
	}
	return found
}
