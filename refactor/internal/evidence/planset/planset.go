// Package planset gives each deployment its plan and state, and puts them before
// the proposers and the prover.
//
// A plan stands in for a deployment's static verdict only if it is of that
// deployment by name, or fits no other. Any other plan is judged as a deployment
// of its own, and such a state is not used. Nothing goes by the order of files.
package planset

import (
	"io"

	"github.com/tfshift/tfshift/refactor/internal/evidence"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/moves"
	"github.com/tfshift/tfshift/refactor/internal/relocate"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/internal/source"
	"github.com/tfshift/tfshift/refactor/report"
)

// File is a plan or state on disk, or "-" for standard input. Root names its folder or environment, and may be "".
type File struct{ Root, Name string }

// Options say which plans and states there are.
type Options struct {
	Plans, States []File
	// RunPlan has the engine make the plans that are not given. Engine names it, or is "".
	RunPlan  bool
	Engine   string
	Stdin    io.Reader
	Progress func(format string, args ...any)
}

// Set is the plans and states of one comparison.
type Set struct {
	options   Options
	command   report.Command
	pair      *source.Pair
	scenarios *scenario.Set

	planned map[*scenario.Scenario]*planned
	states  map[*scenario.Scenario]evidence.State
	// anyWorkspace holds the default workspaces whose plan or state may be of an
	// unnamed one. Its IDs would be imported in the wrong workspace.
	anyWorkspace map[*scenario.Scenario]bool
	// bare are the deployments of plans that come with no configuration.
	bare            []*scenario.Scenario
	noConfiguration bool
}

// planned is a deployment that a plan decides for.
type planned struct {
	// plan is nil while the engine has yet to make it.
	plan *evidence.Plan
	// run is set if the engine makes the plan.
	run *planRun

	// tree is the new tree with the plan's values, and flaws say why the plan proves nothing.
	tree   *graph.Graph
	flaws  []report.Finding
	vetted bool

	pairing *relocate.Pairing
	// added holds the new blocks of a bare deployment.
	added []moves.Statement
}

// New returns a set that has read nothing yet.
func New(pair *source.Pair, command report.Command, options Options) *Set {
	return &Set{
		options: options, command: command, pair: pair,
		planned: map[*scenario.Scenario]*planned{}, states: map[*scenario.Scenario]evidence.State{},
		anyWorkspace: map[*scenario.Scenario]bool{},
	}
}

// StandsAlone reports whether there is no old tree, so that only plans can decide.
func (ps *Set) StandsAlone() bool {
	return ps.pair.Compared == "" && (len(ps.options.Plans) > 0 || ps.options.RunPlan)
}

// Bare returns the deployments of plans that come with no configuration. They have no graphs.
func (ps *Set) Bare() []*scenario.Scenario { return ps.bare }

// of returns a deployment's plan and the objects of its old state. Either may be nil.
func (ps *Set) of(s *scenario.Scenario) (*evidence.Plan, evidence.State) {
	p, state := ps.planned[s], ps.states[s]
	if p == nil || p.plan == nil {
		return nil, state
	}
	if state == nil {
		state = p.plan.State()
	}
	return p.plan, state
}
