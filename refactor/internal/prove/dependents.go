package prove

import (
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/differ"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/report"
)

// Dependents returns what follows from the changes, and so matters once they
// are allowed or waived. It doubts the objects that are themselves as they were,
// or are only updated, but read something that changes, and it rejects the loss
// of an object under prevent_destroy.
func (o *Outcome) Dependents() (findings []report.Finding) {
	s := newSpread()
	for _, created := range o.Created {
		s.mark(created.Addr)
	}
	for _, destroyed := range o.Destroyed {
		s.markBlocks(destroyed.Landing.At)
		if at := destroyed.Landing.At; certainlyThere(destroyed.Old) && o.protected(at) {
			findings = append(findings, prevented(at, destroyed.Old))
		}
	}
	var open []*graph.Instance
	for _, kept := range o.Kept {
		if kept.Change != nil {
			rule := o.alteration(kept).Rule
			s.mark(kept.New.Addr)
			if s.inPlace[kept.New.Addr] = rule == report.Update; rule == report.Replace && o.protected(kept.New.Addr) {
				findings = append(findings, prevented(kept.New.Addr, kept.Old))
			}
		}
		if kept.Change == nil || s.inPlace[kept.New.Addr] {
			open = append(open, kept.New)
		}
	}
	s.through(open, func(instance *graph.Instance, cause addr.Instance) {
		findings = append(findings, dependent(instance, cause.String()))
	})
	return findings
}

func dependent(instance *graph.Instance, cause string) report.Finding {
	return report.Finding{
		Rule: report.MayChange, Address: instance.Addr.String(), Position: positionOf(instance),
		Message: "may change, since it depends on " + cause, Help: settleHelp(),
	}
}

func (o *Outcome) protected(address addr.Instance) bool {
	source := o.New.Source(address.Module.Static())
	return source != nil && source.Config.Resources[address.Resource] != nil && source.Config.Resources[address.Resource].PreventDestroy
}

func prevented(address addr.Instance, old *graph.Instance) report.Finding {
	return report.Finding{Rule: report.InvalidConfiguration, Address: address.String(), Was: positionOf(old), Message: "has prevent_destroy, so the plan would fail"}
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
			o.Problems = append(o.Problems, dependent(kept.New, cause.String()+", which changes in every plan"))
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

// spread follows changes downstream.
type spread struct {
	changed, inPlace map[addr.Instance]bool
	// blocks holds, for each block and enclosing call of a changed object, that object.
	blocks map[addr.Instance]addr.Instance
	causes map[*term.Term]addr.Instance
}

func newSpread() *spread {
	return &spread{changed: map[addr.Instance]bool{}, inPlace: map[addr.Instance]bool{}, blocks: map[addr.Instance]addr.Instance{}}
}

func (s *spread) mark(address addr.Instance) {
	s.changed[address] = true
	s.markBlocks(address)
}

// markBlocks records a change that puts off the reads which wait for its block,
// whichever instance of the enclosing modules it is in.
func (s *spread) markBlocks(address addr.Instance) {
	s.blocks[address.Static()] = address
	for module := address.Module; !module.IsRoot(); module = module.Parent() {
		s.blocks[addr.Instance{Module: module}.Static()] = address
	}
}

// through visits each of the open instances that the changes reach. It uses up the slice.
func (s *spread) through(open []*graph.Instance, visit func(instance *graph.Instance, cause addr.Instance)) {
	for found := true; found; {
		found, s.causes = false, map[*term.Term]addr.Instance{}
		open = slices.DeleteFunc(open, func(instance *graph.Instance) bool {
			cause := s.affecting(instance)
			if cause == (addr.Instance{}) {
				return false
			}
			found = true
			s.mark(instance.Addr)
			delete(s.inPlace, instance.Addr)
			visit(instance, cause)
			return true
		})
	}
}

func (s *spread) affecting(instance *graph.Instance) addr.Instance {
	for _, value := range []*term.Term{instance.Args, instance.Triggers, instance.Exists, instance.Families, instance.Provider.Settings} {
		if cause := s.cause(value); cause != (addr.Instance{}) {
			return cause
		}
	}
	return s.within(instance.Awaits())
}

// within returns a changed object in any of the blocks, or the zero address.
func (s *spread) within(blocks []addr.Instance) addr.Instance {
	for _, block := range blocks {
		if changed, found := s.blocks[block.Static()]; found {
			return changed
		}
	}
	return addr.Instance{}
}

// cause returns a changed object that a value depends on, or the zero address.
func (s *spread) cause(t *term.Term) (cause addr.Instance) {
	if !t.Has(term.Refers | term.Reads) {
		return cause
	}
	if known, done := s.causes[t]; done {
		return known
	}
	defer func() { s.causes[t] = cause }()
	switch args := t.Args(); {
	case t.Op() == term.OpRef && s.changed[t.Target().Addr]:
		return t.Target().Addr
	case isID(t) && s.inPlace[args[0].Target().Addr]:
		return cause
	case t.Op() == term.OpData:
		if cause = s.within(t.Target().After); cause != (addr.Instance{}) {
			return cause
		}
	}
	for _, arg := range t.Args() {
		if cause = s.cause(arg); cause != (addr.Instance{}) {
			break
		}
	}
	return cause
}
