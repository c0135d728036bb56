// Package prove gives every static verdict.
//
// Its claim is that if the old tree plans empty, then with the same inputs,
// providers and outside data, so does the new one. It applies the new tree's
// moved blocks to the old instances by the engine's rules, and compares terms,
// with each reference counted by the object that it reaches. What it cannot
// show to be the same is a finding. It imports none of the packages that
// propose changes, so their cleverness cannot make it wrong.
package prove

import (
	"fmt"
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/differ"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/moves"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/report"
)

// Outcome is what a plan of the new graph would do to the state of the old one.
type Outcome struct {
	Old, New *graph.Graph
	// Kept are the old objects that land on a new instance.
	Kept []Kept
	// Destroyed are the others, and Created the new instances on which none lands.
	Destroyed []Destroyed
	Created   []*graph.Instance
	// Problems are the findings that are not about one of those.
	Problems    []report.Finding
	Assumptions []string

	env      *graph.Environment
	comparer differ.Comparer
	landings map[addr.Instance]moves.Landing
	assumed  map[string]bool
}

// Kept is an object that stays in the state.
type Kept struct {
	Old, New *graph.Instance
	Landing  moves.Landing
	// Change is nil if the object is proved to be left alone.
	Change *Change
}

// Destroyed is an object that the new graph does not declare where it lands.
type Destroyed struct {
	Old     *graph.Instance
	Landing moves.Landing
}

// Compare proves what it can of one deployment. A graph is nil where the
// deployment does not exist on that side.
func Compare(env *graph.Environment, before, after *graph.Graph) *Outcome {
	if before == nil {
		before = graph.Empty(after.Root)
	}
	if after == nil {
		after = graph.Empty(before.Root)
	}
	o := &Outcome{Old: before, New: after, env: env, assumed: map[string]bool{}}
	o.lint()
	o.comparePartial()
	landings := o.applyMoves()
	o.comparer = differ.Comparer{Old: term.NewHasher(o.label).Digest, New: (*term.Term).Digest}

	claimed := make(map[*graph.Instance]bool, len(after.Instances))
	for i, old := range before.Instances {
		current := after.Instance(landings[i].At)
		if current == nil || claimed[current] {
			o.Destroyed = append(o.Destroyed, Destroyed{old, landings[i]})
			continue
		}
		claimed[current] = true
		o.Kept = append(o.Kept, Kept{old, current, landings[i], o.change(old, current, landings[i])})
	}
	for _, instance := range after.Instances {
		if !claimed[instance] {
			o.Created = append(o.Created, instance)
		}
	}
	o.assumeOpaque()
	o.compareOutputs()
	o.compareProviders()
	o.compareUnmodelled()
	o.findSplitProviders()
	o.compareFailing()
	o.compareEphemeral()
	o.compareRestless()
	return o
}

// label makes an old reference equal to a new one only if the moves take its
// object there. Comparing by content would let a rewiring between twins pass.
func (o *Outcome) label(ref *term.Term) term.Digest {
	landing, declared := o.landings[ref.Target().Addr]
	switch {
	case !declared || landing.Uncertain:
		return term.DigestOf("lost", ref.Digest())
	case landing.At == ref.Target().Addr:
		return ref.Digest()
	}
	return term.Ref(&term.Target{Addr: landing.At}).Digest()
}

// Moved counts the objects that change address.
func (o *Outcome) Moved() int {
	moved := 0
	for _, kept := range o.Kept {
		if kept.Old.Addr != kept.New.Addr {
			moved++
		}
	}
	return moved
}

// Clean reports whether nothing stands between the outcome and a pass.
func (o *Outcome) Clean() bool {
	changes := func(kept Kept) bool { return kept.Change != nil }
	counts := func(problem report.Finding) bool { return problem.Rule.Severity != report.Note }
	return len(o.Created)+len(o.Destroyed) == 0 && !slices.ContainsFunc(o.Kept, changes) && !slices.ContainsFunc(o.Problems, counts)
}

func (o *Outcome) add(problem report.Finding) { o.Problems = append(o.Problems, problem) }

func (o *Outcome) assume(assumption string) {
	if !o.assumed[assumption] {
		o.assumed[assumption] = true
		o.Assumptions = append(o.Assumptions, assumption)
	}
}

// assumeOpaque lists the modules that pass without having been opened.
func (o *Outcome) assumeOpaque() {
	for _, kept := range o.Kept {
		if kept.New.Unavailable != nil && kept.Change == nil {
			o.assume(fmt.Sprintf("%s has the same code as before; it was not opened, because %s", kept.New.Addr.Static(), kept.New.Unavailable))
		}
	}
}

func (o *Outcome) hasProblem(rule *report.Rule) bool {
	return slices.ContainsFunc(o.Problems, func(problem report.Finding) bool { return problem.Rule == rule })
}
