package relocate

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/compact"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/match"
	"github.com/tfshift/tfshift/refactor/internal/moves"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// planModules finds the blocks that hold for any inputs: in each called module,
// innermost first, and then in each root for the blocks that no environment turns on.
func (p *planner) planModules(ctx context.Context, called, callers []*scenario.Scenario) error {
	called = slices.Clone(called)
	slices.SortStableFunc(called, func(a, b *scenario.Scenario) int { return cmp.Compare(len(a.After.Sources), len(b.After.Sources)) })
	users := map[string][]*scenario.Scenario{}
	for _, s := range callers {
		for _, source := range s.After.Sources {
			if dir := source.Config.Dir; !source.Remote && s.New.Module != "" && (len(users[dir]) == 0 || users[dir][len(users[dir])-1] != s) {
				users[dir] = append(users[dir], s)
			}
		}
	}
	for _, library := range called {
		if err := p.planModule(library, users[library.New.Module]); err != nil {
			return err
		}
	}
	done := map[string]bool{}
	for _, s := range callers {
		if home := s.New.Home; !s.Library && s.Judged && home == s.New.Module && !done[home] && losesIdleBlock(s) {
			done[home] = true
			generic, err := p.set.Generic(ctx, s)
			if err != nil {
				return err
			}
			if err := p.planModule(generic, users[home]); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

// losesIdleBlock reports whether a block that has no instances leaves the configuration.
func losesIdleBlock(s *scenario.Scenario) bool {
	if s.Before == nil || len(s.Before.Top.Source.Config.Variables) == 0 && s.Before.Root.Workspace == "" {
		return false
	}
	for address, block := range s.Before.Layout.Blocks {
		if len(block.Keys) == 0 && isOwn(address) && !s.After.DeclaresStatic(address) {
			return true
		}
	}
	return false
}

// isOwn reports whether the top module itself declares a block.
func isOwn(address addr.Instance) bool {
	return address.Module.IsRoot() || address.IsModule() && address.Module.Parent().IsRoot()
}

func (p *planner) planModule(module *scenario.Scenario, users []*scenario.Scenario) error {
	if !p.editable[module.New.Home] {
		return nil
	}
	after := module.After
	if p.Translate != nil && module.Library {
		if inputs := p.Translate(module); inputs != nil {
			var err error
			if after, err = p.set.Evaluate(module, p.set.New, inputs); err != nil {
				return err
			}
		}
	}
	statements := p.statements(module, after)
	pairing := p.pair(module.Before, after, statements)
	p.Pairings[module] = pairing
	if !pairing.isOpen() {
		return nil
	}
	seen := p.observe(module, users)
	pairing.Pairs = seen.vet(pairing, module, after)
	for {
		blocks, refusals := compact.Blocks([]compact.Scenario{pairing.scenario(pairing.Pairs, statements, after.Root.Target)})
		harmful := p.harmful(module, blocks, users)
		if len(harmful) == 0 {
			p.add(module, withEvidence(blocks, pairing))
			if module.Decides() {
				p.Findings = append(p.Findings, doubtFindings(module, pairing)...)
				p.Findings = append(p.Findings, refusedWithoutCommands(module, refusals)...)
			}
			return nil
		}
		remaining := slices.DeleteFunc(slices.Clone(pairing.Pairs), func(pair Pair) bool {
			return pair.From != pair.To && slices.ContainsFunc(harmful, func(b compact.Block) bool { return covers(b.From, pair.From) || covers(b.To, pair.To) })
		})
		if len(remaining) == len(pairing.Pairs) {
			return nil
		}
		pairing.Pairs = remaining
	}
}

// isOpen reports whether any object is not yet where it belongs, or has no pair.
func (p *Pairing) isOpen() bool {
	landed := make(map[addr.Instance]addr.Instance, len(p.State))
	for i, address := range p.State {
		landed[address] = p.Landings[i].At
	}
	return len(p.Unpaired) > 0 || slices.ContainsFunc(p.Pairs, func(pair Pair) bool { return landed[pair.From] != pair.To })
}

// covers reports whether an end of a block names an address, or something around it.
func covers(end, address addr.Instance) bool {
	if !end.IsModule() {
		return end.Static() == address.Static()
	}
	_, inside := address.Module.Static().Within(end.Module.Static())
	return inside
}

// harmful returns the blocks that some caller's engine would reject, or that
// would carry one of its objects away from where it belongs.
func (p *planner) harmful(module *scenario.Scenario, blocks []compact.Block, users []*scenario.Scenario) []compact.Block {
	if len(blocks) == 0 {
		return nil
	}
	dir, before := module.New.Home, p.added[module.New.Home]
	p.added[dir] = slices.Concat(before, withEvidence(blocks))
	defer func() { p.added[dir] = before }()
	ours := make(map[compact.Block]bool, len(blocks))
	for _, b := range blocks {
		ours[b] = true
	}
	var harmful []compact.Block
	for _, user := range users {
		if !user.After.Root.Target.Supports(engine.Moved) {
			return blocks
		}
		for _, problem := range moves.NewSet(p.statements(user, user.After)).Validate(p.Pairings[user].New) {
			for _, statement := range problem.Statements {
				if b := (compact.Block{From: statement.From, To: statement.To}); problem.Certain && statement.Range.Filename == "" && ours[b] {
					harmful = append(harmful, b)
				}
			}
		}
	}
	return harmful
}

// sightings holds what became of a module's objects in its callers, by their
// static address within the module.
type sightings map[addr.Instance][]sighting

// sighting is one object of one instance of a module.
type sighting struct {
	from, to addr.Instance // relative to the module
	fate     fate
}

type fate uint8

const (
	unpaired fate = iota
	inside        // it is at to
	outside       // it left the module instance
	refuted       // it is unpaired, for reasons that the module on its own cannot see
)

func (p *planner) observe(module *scenario.Scenario, users []*scenario.Scenario) sightings {
	seen := sightings{}
	oldDir, newDir := module.Before.Root.Dir, module.After.Root.Dir
	for _, user := range users {
		if user.Before == nil {
			continue
		}
		for _, pair := range p.Pairings[user].Pairs {
			if from, ok := relativeTo(user.Before, oldDir, pair.From); ok {
				s := sighting{from: from, fate: outside}
				if to, ok := relativeTo(user.After, newDir, pair.To); ok {
					s.to, s.fate = to, inside
				}
				seen[from.Static()] = append(seen[from.Static()], s)
			}
		}
		vetoed := map[addr.Instance]bool{}
		for _, doubt := range p.Pairings[user].Doubts {
			vetoed[doubt.Old] = doubt.Reason == match.Vetoed
		}
		for _, address := range p.Pairings[user].Unpaired {
			if from, ok := relativeTo(user.Before, oldDir, address); ok {
				s := sighting{from: from}
				// No input can have hidden an object whose arguments are constant.
				if own := module.Before.Instance(from); vetoed[address] || own != nil && own.Args.Known() && user.After.Modules[address.Module] != nil {
					s.fate = refuted
				}
				seen[from.Static()] = append(seen[from.Static()], s)
			}
		}
	}
	return seen
}

// relativeTo returns an address relative to the instance, around it, of the module in a folder.
func relativeTo(g *graph.Graph, dir string, address addr.Instance) (addr.Instance, bool) {
	for path := address.Module; ; path = path.Parent() {
		if module := g.Modules[path]; module != nil && !module.Source.Remote && module.Source.Config.Dir == dir {
			return address.Within(path)
		}
		if path.IsRoot() {
			return address, false
		}
	}
}

// vet returns the pairs that no caller contradicts. To those it adds the moves
// on which all callers agree, between blocks whose keys no input decides
// differently: the inputs may have hidden them, as when a variable is renamed too.
func (s sightings) vet(pairing *Pairing, module *scenario.Scenario, after *graph.Graph) []Pair {
	arrivals := map[addr.Instance][]addr.Instance{}
	for _, seen := range slices.Concat(slices.Collect(maps.Values(s))...) {
		if seen.fate == inside && !slices.Contains(arrivals[seen.to], seen.from) {
			arrivals[seen.to] = append(arrivals[seen.to], seen.from)
		}
	}
	pairs := slices.DeleteFunc(slices.Clone(pairing.Pairs), func(pair Pair) bool {
		if pair.From == pair.To || pair.Evidence == match.Directed {
			return false
		}
		if others := arrivals[pair.To]; len(others) > 0 && !slices.Contains(others, pair.From) {
			return true // the callers put another object there
		}
		return slices.ContainsFunc(s[pair.From.Static()], func(seen sighting) bool {
			keys, applies := wildcards(pair.From, seen.from)
			if !applies || seen.fate == unpaired || seen.fate == refuted {
				confirms := func(other sighting) bool { return other.from == seen.from && other.fate == inside }
				return applies && (pair.Edited || (seen.fate == refuted || changesKeys(pair) || readsOtherInputs(module, pair)) && !slices.ContainsFunc(s[pair.From.Static()], confirms))
			}
			others, arrives := wildcards(pair.To, seen.to)
			return seen.fate == outside || !arrives || !slices.Equal(keys, others)
		})
	})
	taken := make(map[addr.Instance]bool, len(pairs))
	for _, pair := range pairing.Pairs {
		taken[pair.To] = true
	}
	for _, from := range pairing.Unpaired {
		if to, agreed := s.consensus(from, after); agreed && !taken[to] {
			pairs, taken[to] = append(pairs, Pair{Pair: compact.Pair{From: from, To: to}, Evidence: "the same in every caller"}), true
		}
	}
	return pairs
}

// changesKeys reports whether a pair goes from one for_each key to another. An
// input that serves one key before and another after makes two objects look equal.
func changesKeys(pair Pair) bool {
	names := func(address addr.Instance) (keys []addr.Key) {
		for _, step := range append(address.Module.Steps(), addr.Step{Key: address.Key}) {
			if step.Key.Kind() == addr.ForEach {
				keys = append(keys, step.Key)
			}
		}
		return keys
	}
	before, after := names(pair.From), names(pair.To)
	return len(before) > 0 && len(before) == len(after) && !slices.Equal(before, after)
}

// readsOtherInputs reports whether a pair is equal only once variables or their
// defaults are translated, which is no evidence against a caller that finds no pair.
func readsOtherInputs(module *scenario.Scenario, pair Pair) bool {
	before, after := module.Before.Instance(pair.From), module.After.Instance(pair.To)
	outline := term.NewHasher(func(*term.Term) term.Digest { return term.Digest{} })
	return before != nil && after != nil && outline.Digest(before.Args) != outline.Digest(after.Args)
}

// consensus returns the instance of a module that an object became in every
// caller, if it keeps its keys.
func (s sightings) consensus(from addr.Instance, after *graph.Graph) (to addr.Instance, agreed bool) {
	for _, seen := range s[from.Static()] {
		if _, applies := wildcards(from, seen.from); !applies {
			continue
		}
		candidate := addr.Instance{Module: from.Module, Resource: seen.to.Resource, Key: from.Key}
		if seen.fate != inside || seen.to.Module != seen.from.Module || seen.to.Key != seen.from.Key || agreed && candidate != to {
			return to, false
		}
		to, agreed = candidate, true
	}
	return to, agreed && after.Instance(to) != nil
}

// wildcards returns the keys that an address has where a pattern has addr.AnyKey,
// and whether it fits the pattern.
func wildcards(pattern, address addr.Instance) (keys []addr.Key, fits bool) {
	if pattern.Static() != address.Static() {
		return nil, false
	}
	want := append(pattern.Module.Steps(), addr.Step{Key: pattern.Key})
	for i, step := range append(address.Module.Steps(), addr.Step{Key: address.Key}) {
		if want[i].Key == addr.AnyKey {
			keys = append(keys, step.Key)
		} else if want[i].Key != step.Key {
			return nil, false
		}
	}
	return keys, true
}
