package infer

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// No plan shows what a provisioner, a connection or a precondition reads, so
// evaluation cannot tell such a value from one that has no effect. The text can.

// mentions returns, for each variable, the arguments that name it, as one text.
// It sees what no plan shows, such as a provisioner.
func mentions(module *config.Module) map[string]string {
	places := map[string][]string{}
	eachReference(module, func(to refs.Name, block *hclsyntax.Block, argument string) {
		if to.Kind == refs.Variable && !declares(block, to) {
			places[to.Name] = append(places[to.Name], block.Type+" "+strings.Join(block.Labels, " ")+" "+argument)
		}
	})
	texts := map[string]string{}
	for name, list := range places {
		slices.Sort(list)
		texts[name] = strings.Join(list, "\n")
	}
	return texts
}

// declares reports whether a block is that of a variable, whose own validation is no use of it.
func declares(block *hclsyntax.Block, name refs.Name) bool {
	return block.Type == "variable" && name.Kind == refs.Variable && block.Labels[0] == name.Name
}

// guessUnobserved pairs the variables that no plan shows, by the arguments that name them.
func (s *search) guessUnobserved(old, current map[string]string) {
	for name, variable := range s.sides[after].variables {
		sl := s.values[variable]
		if sl == nil || sl.sameAs != nil || len(variable.reach()) > 0 || current[name] == "" {
			continue
		}
		alike := func(mentions map[string]string, own, other *side) (found []*part) {
			for candidate, p := range own.variables {
				if mentions[candidate] == current[name] && other.variables[candidate] == nil && sameConstraint(p.Constraint, variable.Constraint) {
					found = append(found, p)
				}
			}
			return found
		}
		if sources := alike(old, s.sides[before], s.sides[after]); len(sources) == 1 && len(alike(current, s.sides[after], s.sides[before])) == 1 {
			sl.guess = copyOf(sources[0])
		}
	}
}

// unseenIn returns the old variables and attributes of a group that reach no sink, that no
// formula takes over, and that the old module reads all the same. read holds the variables that any formula reads.
func (s *search) unseenIn(group *Group, read map[string]bool) []*part {
	var unseen []*part
	for _, name := range group.Old {
		for old := range s.sides[before].variables[name].all() {
			var isDropped bool
			if old.parent == nil {
				isDropped = slices.Contains(group.Retired, name) && !read[name]
			} else {
				isDropped = old.name != "" && !old.shaped && s.isGone(old) && !s.isTakenOver(old)
			}
			if isDropped && len(old.reach()) == 0 && s.isRead(old) {
				unseen = append(unseen, old)
			}
		}
	}
	return unseen
}

// isTakenOver reports whether a formula reads an old attribute, or a value around or within it.
func (s *search) isTakenOver(old *part) bool {
	for _, formula := range s.declared {
		if slices.Contains(formula.Reads, old.variable.Name) {
			return true
		}
	}
	return slices.ContainsFunc(s.slots, func(sl *slot) bool {
		return sl.guess != nil && !sl.presence && !s.isInert(sl) && slices.ContainsFunc(sl.guess.reads, old.overlaps)
	})
}

// isRead reports whether the text of the old module, or of one that it calls, leads a part to a resource,
// or to a condition that the new module may still have. An attribute can take too many ways there, so any step with its name counts.
func (p *pair) isRead(old *part) bool {
	walk := uses{graph: p.oldGraph, conditions: p.gainsUnseen(), seen: map[sourceName]bool{}}
	if !walk.leadsOn(p.oldGraph.Source(addr.Root), refs.Name{Kind: refs.Variable, Name: old.variable.Name}) {
		return false
	}
	return old.parent == nil || slices.ContainsFunc(p.oldGraph.Sources, func(s *graph.Source) bool { return holdsWord(s.Config, `[."]`, old.name) })
}

// gainsUnseen reports whether the new module has a variable or attribute that the old one lacked, and that no plan shows.
func (p *pair) gainsUnseen() bool {
	for _, variable := range p.sides[after].variables {
		for current := range variable.all() {
			if p.sides[before].byID[current.id] == nil && len(current.reach()) == 0 {
				return true
			}
		}
	}
	return false
}

// sourceName is a variable or local of one module.
type sourceName struct {
	source *graph.Source
	name   refs.Name
}

// uses follows a value through the text of a module and of those that it calls.
type uses struct {
	graph *graph.Graph
	// conditions says that a condition counts wherever it is, as in a check block or a validation.
	conditions bool
	seen       map[sourceName]bool
}

// leadsOn reports whether a resource or a condition refers to a name, be it through locals and the arguments of calls.
func (u uses) leadsOn(in *graph.Source, name refs.Name) (leads bool) {
	if u.seen[sourceName{in, name}] {
		return false
	}
	u.seen[sourceName{in, name}] = true
	eachReference(in.Config, func(to refs.Name, block *hclsyntax.Block, argument string) {
		switch {
		case leads, to != name, declares(block, name):
		case block.Type == "locals":
			leads = u.leadsOn(in, refs.Name{Kind: refs.Local, Name: argument})
		case block.Type == "module":
			called := u.graph.Source(in.Path.Child(block.Labels[0], addr.NoKey))
			leads = called == nil || called.Config.Variables[argument] == nil || u.leadsOn(called, refs.Name{Kind: refs.Variable, Name: argument})
		default:
			leads = block.Type == "resource" || u.conditions && (block.Type == "check" || argument == "condition")
		}
	})
	return leads
}

// eachReference visits what a module's text refers to, with the top-level block and the argument that do.
func eachReference(module *config.Module, visit func(to refs.Name, block *hclsyntax.Block, argument string)) {
	for _, file := range module.Files {
		for _, block := range file.Body.Blocks {
			refs.InBlock(block, func(reference hcl.Traversal, in *hclsyntax.Attribute) {
				name, _ := refs.Parse(reference)
				visit(name, block, in.Name)
			})
		}
	}
}

// holdsWord reports whether the text of a module has a word where a pattern ends.
func holdsWord(module *config.Module, after, word string) bool {
	pattern := regexp.MustCompile(after + regexp.QuoteMeta(word) + `\b`)
	return slices.ContainsFunc(module.Files, func(file *config.File) bool { return pattern.Match(file.Bytes) })
}

// lostUnseen returns a loss for the first of a group's unseen parts that a caller may set.
func lostUnseen(group *Group, given Values) *Loss {
	for _, old := range group.unseen {
		value, what := given.Old[old.variable.Name], "it"
		if old.parent != nil {
			what = old.path
		}
		if value != nil && old.mayBeSetIn(value) {
			return &Loss{Variables: []string{old.variable.Name}, Reason: "the module used " + what + " where no plan shows it, and no new variable is known to take its place"}
		}
	}
	return nil
}

// mayBeSetIn reports whether a value of p's variable has something at p, or is not known that far.
func (p *part) mayBeSetIn(whole *term.Term) bool {
	isOpaque := func(t *term.Term) bool { return !t.Known() && t.Bare().Members() == nil }
	for up := p.parent; up != nil; up = up.parent {
		if slices.ContainsFunc(up.valuesIn(whole), isOpaque) {
			return true
		}
	}
	return len(p.valuesIn(whole)) > 0
}

// lostKey returns a loss for a key that a caller gives an untyped variable, that no plan shows to be read, and that
// the edit leaves out though the new module names it. A provisioner or a precondition may read it.
func (m *Migration) lostKey(group *Group, given Values) *Loss {
	for _, name := range group.Old {
		if given.Old[name] == nil || !m.pair.sides[before].shapes.has(name) {
			continue
		}
		for record := range m.pair.sides[before].variables[name].all() {
			if !record.isShapedObject() {
				continue
			}
			for _, value := range record.valuesIn(given.Old[name]) {
				for _, key := range value.Bare().Keys() {
					if record.attribute(key) == nil && holdsWord(m.New, `\b`, key) && !hasKey(term.Object(only(given.New, group.New)), key) {
						return &Loss{Variables: []string{name}, Reason: "the module may read one of its keys where no plan shows it"}
					}
				}
			}
		}
	}
	return nil
}

func hasKey(t *term.Term, key string) bool {
	return slices.Contains(t.Keys(), key) || slices.ContainsFunc(t.Bare().Args(), func(member *term.Term) bool {
		return member.Bare().Members() != nil && hasKey(member.Bare(), key)
	})
}
