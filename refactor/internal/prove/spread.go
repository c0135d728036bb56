package prove

import (
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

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
		cause = s.within(t.Target().After)
		if cause != (addr.Instance{}) {
			return cause
		}
	}
	for _, arg := range t.Args() {
		cause = s.cause(arg)
		if cause != (addr.Instance{}) {
			break
		}
	}
	return cause
}
