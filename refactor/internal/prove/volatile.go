package prove

import (
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/differ"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// volatile deals with arguments that differ in every run. They are churn where
// the change touches the resource, and otherwise were there before.
func (o *Outcome) volatile(c *Change, before, after *graph.Instance, ignored ignoreList) {
	touched := before.Addr != after.Addr || len(c.Parts)+len(c.Doubts) > 0
	differ.Leaves(after.Args, func(path differ.Path, value *term.Term) {
		switch {
		case !value.Has(term.Volatile), ignored.hides(path):
		case !touched:
			o.assume(after.Addr.Static().String() + " changes in every plan, as it did before, because of " + path.String())
		case !slices.ContainsFunc(c.Parts, func(part Part) bool { return path.HasPrefix(part.Path) }):
			c.Parts = append(c.Parts, Part{differ.Part{Path: slices.Clone(path), Old: value, New: value}, after.Resource != nil})
		}
	})
}

// compareRestless doubts the objects that come to depend on one that changes in
// every plan. That one was so before, but these were not.
func (o *Outcome) compareRestless() {
	after := restless(o.New)
	if len(after) == 0 {
		return
	}
	before := restless(o.Old)
	for _, kept := range o.Kept {
		_, was := before[kept.Old]
		if cause, is := after[kept.New]; is && !was && kept.Change == nil {
			o.add(dependent(kept.New, cause.String()+", which changes in every plan"))
		}
	}
}

// restless returns the objects that may change in every plan, each with the reason.
func restless(g *graph.Graph) map[*graph.Instance]addr.Instance {
	s, causes := newSpread(), map[*graph.Instance]addr.Instance{}
	for _, instance := range g.Instances {
		if !instance.Args.Has(term.Volatile) {
			continue
		}
		ignored := ignoredBy(instance, instance.Args)
		differ.Leaves(instance.Args, func(path differ.Path, value *term.Term) {
			if value.Has(term.Volatile) && !ignored.hides(path) {
				s.mark(instance.Addr)
				causes[instance] = instance.Addr
			}
		})
	}
	if len(causes) > 0 {
		s.through(slices.Clone(g.Instances), func(instance *graph.Instance, cause addr.Instance) { causes[instance] = cause })
	}
	return causes
}
