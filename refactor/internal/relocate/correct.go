package relocate

import (
	"context"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/draft"
	"github.com/tfshift/tfshift/refactor/internal/moves"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
)

// opinion is what one scenario makes of a block that the change added.
type opinion uint8

const (
	indifferent opinion = iota
	wrong
	needed
)

// correct drops the blocks of this change that some scenario proves wrong and
// none needs, and pairs again without them.
func (p *planner) correct(ctx context.Context, callers, called []*scenario.Scenario, patch *draft.Draft) error {
	opinions := map[hcl.Range]opinion{}
	owners := map[hcl.Range]*scenario.Scenario{}
	for _, s := range slices.Concat(callers, called) {
		if s.Before == nil || s.Called && !s.Decides() {
			continue
		}
		for statement, verdict := range p.review(s) {
			file := s.After.File(statement.Range.Filename)
			if s.After.Source(statement.Scope).Remote || file.JSON || patch.Refusal(file) != "" {
				continue
			}
			at := statement.Range
			at.Filename = s.New.Origin(at.Filename)
			opinions[at], owners[at] = max(opinions[at], verdict), s
		}
	}
	for at, verdict := range opinions {
		if verdict == wrong && p.editable[path.Dir(at.Filename)] {
			p.dropped[at] = owners[at]
		}
	}
	if len(p.dropped) == 0 {
		return nil
	}
	return p.pairAll(ctx, callers)
}

// review matches again without the new blocks that leave an object changed or
// destroyed. A block is wrong if all that it carries is then found, unchanged,
// somewhere else, and nothing is lost at the place that it led to.
func (p *planner) review(s *scenario.Scenario) map[moves.Statement]opinion {
	fresh := s.After.StatementsBeyond(s.Before)
	if len(fresh) == 0 {
		return nil
	}
	pairing := p.Pairings[s]
	if pairing == nil {
		pairing = p.pair(s.Before, s.After, s.After.Statements())
	}
	opinions, carried := assess(s, pairing, fresh)
	suspect := func(statement moves.Statement) bool { return opinions[statement] == wrong }
	if !slices.ContainsFunc(fresh, suspect) {
		return opinions
	}
	second := exactPairsOf(p.pair(s.Before, s.After, slices.DeleteFunc(slices.Clone(pairing.Statements), suspect)))
	for _, statement := range fresh {
		if suspect(statement) && !second.refutes(s, statement, carried[statement]) {
			opinions[statement] = indifferent
		}
	}
	return opinions
}

// cargo is an old object that a statement moves, and where the blocks leave it.
type cargo struct{ origin, landed addr.Instance }

// exactPairs is the pairs of a pairing that have no edit.
type exactPairs struct {
	found  map[addr.Instance]addr.Instance
	filled map[addr.Instance]bool // their new instances, and the blocks of those
}

func exactPairsOf(pairing *Pairing) exactPairs {
	r := exactPairs{map[addr.Instance]addr.Instance{}, map[addr.Instance]bool{}}
	for _, pair := range pairing.Pairs {
		if !pair.Edited {
			r.found[pair.From], r.filled[pair.To], r.filled[pair.To.Block()] = pair.To, true, true
		}
	}
	return r
}

// refutes reports whether the pairs, found without a statement, prove it wrong.
func (r exactPairs) refutes(s *scenario.Scenario, statement moves.Statement, carried []cargo) bool {
	if len(carried) == 0 { // its source is mistyped, if another object belongs at its destination
		return r.filled[statement.To.In(statement.Scope)] && !s.Before.DeclaresStatic(statement.From.In(statement.Scope))
	}
	for _, c := range carried {
		to, found := r.found[c.origin]
		leavesGap := s.After.Instance(c.landed) != nil && !r.filled[c.landed]
		if !found || leavesGap || statement.To.IsModule() && leadsInto(statement, to) {
			return false
		}
	}
	return true
}

// leadsInto reports whether a statement leads to a module instance that holds an address.
func leadsInto(statement moves.Statement, address addr.Instance) bool {
	if !statement.Scope.IsRoot() {
		return covers(statement.To.In(statement.Scope), address)
	}
	for module := address.Module; !module.IsRoot(); module = module.Parent() {
		if module == statement.To.Module || statement.Whole() && module.WithKey(addr.NoKey) == statement.To.Module {
			return true
		}
	}
	return false
}

// assess returns a first opinion of each new statement, in which wrong means
// only suspect, and what it carries.
func assess(s *scenario.Scenario, pairing *Pairing, fresh []moves.Statement) (map[moves.Statement]opinion, map[moves.Statement][]cargo) {
	opinions, carried := map[moves.Statement]opinion{}, map[moves.Statement][]cargo{}
	for _, statement := range fresh {
		opinions[statement] = wrong
	}
	unchanged := exactPairsOf(pairing).found
	for i, landing := range pairing.Landings[:min(len(pairing.Landings), len(s.Before.Instances))] {
		for _, statement := range landing.Via {
			if _, isFresh := opinions[statement]; !isFresh {
				continue
			}
			carried[statement] = append(carried[statement], cargo{pairing.State[i], landing.At})
			if unchanged[pairing.State[i]] == landing.At {
				opinions[statement] = needed
			}
		}
	}
	return opinions, carried
}
