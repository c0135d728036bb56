package handover

import (
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/internal/transfer"
)

// pairInlined finds the arrivals that were inline arguments of a resource in the same deployment.
func (p *planner) pairInlined() {
	vs := p.newViews(noneOpen)
	for _, to := range p.roots {
		if arrivals := to.openArrivals(); len(arrivals) > 0 {
			p.pairParts(vs, to, arrivals)
		}
	}
}

func (p *planner) pairParts(vs *views, to *root, arrivals []*graph.Instance) {
	parts := map[term.Digest][]*handover{}
	shapes := map[string]map[string][]string{} // by type, each set of telling arguments
	for _, parent := range to.After.Instances {
		from := to.origins[parent.Addr]
		if entry := p.providers.Type(parent.Addr.Resource.Type); from.old == nil || from.root.treeless() || entry == nil || len(entry.Inline) == 0 {
			continue
		}
		v := vs.before(from.root)
		self := func(name string) *term.Term { return v.term(v.resolver.Attribute(from.old.Addr, name)) }
		for _, part := range v.object(from.old).Parts(parent.Args, self) {
			key := tellingDigest(part.Object, part.Telling)
			parts[key] = append(parts[key], &handover{from: from.root, to: to, old: from.old, argument: part.Argument})
			if shapes[part.Type] == nil {
				shapes[part.Type] = map[string][]string{}
			}
			shapes[part.Type][strings.Join(part.Telling, " ")] = part.Telling
		}
	}
	takers := map[*handover][]*graph.Instance{}
	var found []*handover
	for _, arrival := range arrivals {
		var fitting []*handover
		for _, telling := range shapes[arrival.Addr.Resource.Type] {
			fitting = append(fitting, parts[tellingDigest(vs.after(to).object(arrival), telling)]...)
		}
		if len(fitting) == 1 {
			found, takers[fitting[0]] = append(found, fitting[0]), append(takers[fitting[0]], arrival)
		}
	}
	for _, h := range found {
		if len(takers[h]) == 1 {
			h.new, h.evidence = takers[h][0], "was "+h.argument+" of "+h.old.Addr.String()
			p.add(h)
		}
	}
}

// tellingDigest digests an object's place and the named arguments, of which a zero counts as unset.
func tellingDigest(object transfer.Object, names []string) term.Digest {
	values := []*term.Term{object.Place()}
	for _, name := range names {
		value := object.Args.Get(name)
		if value == nil || isZero(value) {
			value = term.Null
		}
		values = append(values, value)
	}
	return term.DigestOf(object.Type, loosely(term.Tuple(values...)))
}

func loosely(t *term.Term) term.Digest { return term.NewLooseHasher((*term.Term).Digest).Digest(t) }
