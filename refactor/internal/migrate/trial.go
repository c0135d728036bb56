package migrate

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tfshift/tfshift/hclwrite"
	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/differ"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/migrate/readers"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/internal/source"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// reader is an edit to what reads a call's output.
type reader struct {
	readers.Edit
	call *call
	file *config.File
	// optional says that the output is still there, so that the reference is valid as it stands.
	optional bool
}

// worthMaking leaves out the optional edits of one module unless they bring a deployment closer to what it had and
// none further, or make no difference to any. The author has otherwise adapted whatever the value goes on to.
func (r *round) worthMaking(all []reader) []reader {
	needed := slices.DeleteFunc(slices.Clone(all), func(each reader) bool { return each.optional })
	if len(needed) == len(all) {
		return all
	}
	allMade, neededMade := r.tried(all), r.tried(needed)
	helps, matters := false, false
	for _, s := range scenariosOf(all) {
		old := leavesOf(s.Before)
		with, without := r.outcomeOf(s, old, allMade), r.outcomeOf(s, old, neededMade)
		if with.lost > without.lost {
			return needed
		}
		helps = helps || with.lost < without.lost || with.problems < without.problems
		matters = matters || with.problems != without.problems || !maps.Equal(with.surplus, without.surplus)
	}
	if matters && !helps {
		return needed
	}
	return all
}

func scenariosOf(all []reader) []*scenario.Scenario {
	var scenarios []*scenario.Scenario
	seen := map[*scenario.Scenario]bool{}
	for _, each := range all {
		for _, s := range each.call.scenarios {
			if !seen[s] {
				scenarios, seen[s] = append(scenarios, s), true
			}
		}
	}
	return scenarios
}

// tried returns the new tree with some edits, and leaves the draft as it is.
func (r *round) tried(all []reader) source.Tree {
	edits, files := map[string][]hclwrite.Edit{}, map[string][]byte{}
	done := map[sitePlace]bool{}
	for _, each := range all {
		name := each.file.Name
		if at := (sitePlace{name, each.Range.Start.Byte}); each.Obstacle == "" && !done[at] {
			done[at], edits[name], files[name] = true, append(edits[name], spliceOf(each.file, each.Edit)), each.file.Bytes
		}
	}
	for name, src := range files {
		if spliced, err := hclwrite.Splice(src, edits[name]); err == nil { // or the draft will refuse them
			files[name] = spliced
		}
	}
	return source.Overlay(r.set.New, files)
}

// outcome is how a deployment in some tree compares with what it was.
type outcome struct {
	// surplus counts how many more times it had each leaf than it has, and lost is the sum of those that it lacks.
	surplus map[term.Digest]int
	lost    int
	// problems counts the errors that the engine would report.
	problems int
}

// outcomeOf takes the leaves that the deployment had.
func (r *round) outcomeOf(s *scenario.Scenario, old []term.Digest, tree source.Tree) outcome {
	after, err := r.set.Evaluate(s, tree, nil)
	if err != nil {
		return outcome{lost: len(old)}
	}
	o := outcome{surplus: surplus(old, leavesOf(after)), problems: len(after.Problems)}
	for _, count := range o.surplus {
		o.lost += max(count, 0)
	}
	return o
}

// leavesOf digests each part of an argument or output by itself, so that a real change to one hides nothing of the others.
func leavesOf(g *graph.Graph) (digests []term.Digest) {
	hasher := term.NewTypeHasher()
	add := func(owner string, value *term.Term) {
		differ.Leaves(value, func(at differ.Path, leaf *term.Term) {
			digests = append(digests, term.DigestOf(owner+" "+at.String(), hasher.Digest(leaf)))
		})
	}
	for _, instance := range g.Instances {
		add(instance.Addr.Resource.Type, term.Tuple(instance.Args, instance.Exists, instance.Families))
	}
	add("output", term.Object(g.Outputs))
	return append(digests, wiringOf(g, hasher)...)
}

// wiringOf digests each instance whole, with the objects that it refers to told apart: once by
// address, and once by keys and content. Leaves stay the same where two readers trade values.
func wiringOf(g *graph.Graph, byType *term.Hasher) (digests []term.Digest) {
	byAddress := term.NewLooseHasher((*term.Term).Digest)
	byContent := term.NewLooseHasher(func(ref *term.Term) term.Digest {
		target := g.Instance(ref.Target().Addr)
		if target == nil {
			return byType.Digest(ref)
		}
		keys := slices.DeleteFunc(target.Addr.Keys(), func(key addr.Key) bool { return key.Kind() != addr.ForEach })
		return term.DigestOf(fmt.Sprint(keys), byType.Digest(ref), byType.Digest(target.Args))
	})
	for _, instance := range g.Instances {
		for _, hasher := range []*term.Hasher{byAddress, byContent} {
			digests = append(digests, term.DigestOf(instance.Addr.Resource.Type, hasher.Digest(instance.Args)))
		}
	}
	return digests
}
