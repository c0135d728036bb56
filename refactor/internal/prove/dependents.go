package prove

import (
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/report"
)

// Dependents doubts the objects that are themselves as they were, or are only
// updated, but read something that changes. They matter once that change is
// allowed or waived.
func (o *Outcome) Dependents() []report.Finding {
	s := spread{changed: map[addr.Instance]bool{}, inPlace: map[addr.Instance]bool{}, blocks: map[addr.Instance]addr.Instance{}}
	for _, created := range o.Created {
		s.mark(created.Addr)
	}
	var open []Kept
	for _, kept := range o.Kept {
		if kept.Change != nil {
			s.mark(kept.New.Addr)
			s.inPlace[kept.New.Addr] = o.alteration(kept).Rule == report.Update
		}
		if kept.Change == nil || s.inPlace[kept.New.Addr] {
			open = append(open, kept)
		}
	}
	var findings []report.Finding
	for found := true; found; {
		found, s.causes = false, map[*term.Term]addr.Instance{}
		open = slices.DeleteFunc(open, func(kept Kept) bool {
			cause := s.affecting(kept.New)
			if cause == (addr.Instance{}) {
				return false
			}
			found = true
			s.mark(kept.New.Addr)
			delete(s.inPlace, kept.New.Addr)
			findings = append(findings, report.Finding{
				Rule: report.MayChange, Address: kept.New.Addr.String(), Position: positionOf(kept.New),
				Message: "may change, since it depends on " + cause.String(), Help: settleHelp(),
			})
			return true
		})
	}
	return findings
}

// spread follows changes downstream.
type spread struct {
	changed, inPlace map[addr.Instance]bool
	// blocks holds, for each block and enclosing call of a changed object, that object.
	blocks map[addr.Instance]addr.Instance
	causes map[*term.Term]addr.Instance
}

func (s *spread) mark(address addr.Instance) {
	s.changed[address], s.blocks[address.Block()] = true, address
	for module := address.Module; !module.IsRoot(); module = module.Parent() {
		s.blocks[addr.Instance{Module: module}.Block()] = address
	}
}

func (s *spread) affecting(instance *graph.Instance) addr.Instance {
	for _, value := range []*term.Term{instance.Args, instance.Triggers, instance.Exists, instance.Families, instance.Provider.Settings} {
		if cause := s.cause(value); cause != (addr.Instance{}) {
			return cause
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
		for _, block := range t.Target().After {
			if changed, deferred := s.blocks[block]; deferred {
				return changed
			}
		}
	}
	for _, arg := range t.Args() {
		if cause = s.cause(arg); cause != (addr.Instance{}) {
			break
		}
	}
	return cause
}
