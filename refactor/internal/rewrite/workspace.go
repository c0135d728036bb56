package rewrite

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/draft"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/relocate"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/report"
)

// Workspace is a module that is about to be refactored, in the tree around it.
type Workspace struct {
	*Module
	Tree   *Files
	Config *config.Module
	// Set holds the deployments that reach the module, evaluated as they stand,
	// and Own is one whose top module it is.
	Set *scenario.Set
	Own *scenario.Scenario
	// Callers are the modules that reach it, and itself by the empty path.
	Callers []Caller
	// Suites are the test files that may run it or one of its callers.
	Suites []Suite
	// AllFiles lists the files of the tree.
	AllFiles func() ([]string, error)

	undone map[*config.Moved]bool
}

// Caller is a module from which a path of calls leads to the one that is refactored.
type Caller struct {
	*Module
	Path []string
}

// Open gathers what lies around a module. set must hold every deployment that reaches it.
func Open(files *Files, module *Module, set *scenario.Set, allFiles func() ([]string, error)) (*Workspace, error) {
	w := &Workspace{Module: module, Tree: files, Set: set, AllFiles: allFiles, Callers: []Caller{{Module: module}}, undone: map[*config.Moved]bool{}}
	modules, seen := map[string]*Module{module.Dir: module}, map[string]bool{}
	for _, s := range set.Scenarios {
		if s.Before == nil {
			continue
		}
		if w.Own == nil && s.Old.Home == module.Dir && s.Old.Module == module.Dir {
			w.Own, w.Config = s, s.Before.Top.Source.Config
		}
		for dir, path := range w.waysIn(s) {
			if key := fmt.Sprintf("%q%q", dir, path); !seen[key] {
				if err := w.addCaller(modules, dir, path); err != nil {
					return nil, err
				}
				seen[key] = true
			}
		}
	}
	if w.Own == nil {
		return nil, w.whyNotEvaluated()
	}
	return w, w.findSuites(modules)
}

func (w *Workspace) whyNotEvaluated() error {
	if slices.ContainsFunc(w.Set.Scenarios, func(s *scenario.Scenario) bool { return s.Old != nil && s.Old.Home == w.Dir }) {
		return errors.New("this folder is a Terragrunt unit whose module lies elsewhere\nRun the command in the module's folder")
	}
	if _, diags := w.Set.Env.Loader.Load(w.Tree.Tree, w.Dir, engine.OpenTofu); diags.HasErrors() {
		return diags
	}
	return errors.New("this folder cannot be evaluated: a module that it calls does not load, or git or .tfshift.hcl ignores it")
}

// waysIn yields the folders from which a scenario reaches the module, each with
// its path of calls. The files beside a Terragrunt unit join its top module.
func (w *Workspace) waysIn(s *scenario.Scenario) iter.Seq2[string, []string] {
	return func(yield func(string, []string) bool) {
		for _, source := range s.Before.Sources {
			if !w.Is(source) {
				continue
			}
			var path []string
			for ; source.Parent != nil; source = source.Parent {
				if path = append([]string{source.Call.Name}, path...); !yield(source.Parent.Config.Dir, path) {
					return
				}
			}
			if s.Old.Home != s.Old.Module && !yield(s.Old.Home, path) {
				return
			}
		}
	}
}

func (w *Workspace) addCaller(modules map[string]*Module, dir string, path []string) (err error) {
	if modules[dir] == nil {
		if modules[dir], err = w.Tree.Module(dir); err != nil {
			return err
		}
	}
	w.Callers = append(w.Callers, Caller{modules[dir], path})
	return nil
}

// Is reports whether a source of some graph is the module that is refactored.
func (w *Workspace) Is(source *graph.Source) bool {
	return !source.Remote && w.Tree.SameFolder(source.Config.Dir, w.Dir)
}

// Repetition returns the count or for_each of a name, and whether it is a resource or a call.
func (w *Workspace) Repetition(name refs.Name) (config.Repetition, bool) {
	if resource := w.Config.Resources[name.Resource]; resource != nil {
		return resource.Repetition, true
	}
	if call := w.Config.Calls[name.Name]; call != nil && name.Kind == refs.Call {
		return call.Repetition, true
	}
	return config.Repetition{}, false
}

// Generic returns the module evaluated for any inputs.
func (w *Workspace) Generic(ctx context.Context) (*scenario.Scenario, error) {
	return w.Set.Generic(ctx, w.Own)
}

// Rewrite is what a command has done to the tree.
type Rewrite struct {
	Draft  *draft.Draft
	Blocks []report.Block
	Edits  []report.Edit
	Notes  []report.Finding
	// Renamed holds the new names of variables and outputs.
	Renamed map[refs.Name]refs.Name
	// ChangesOutputs says that other outputs are bound to change, as they hold a renamed one.
	ChangesOutputs bool
	// Refine, unless nil, gives the pairs of each deployment. The moved blocks
	// for those rest on its values, and are yet to be placed.
	Refine func(*scenario.Scenario, *relocate.Pairing) (*relocate.Pairing, error)
}

// Begin makes edits in a new draft.
func (w *Workspace) Begin(edits *Edits) (*Rewrite, error) {
	r := &Rewrite{Draft: draft.New(w.Tree.Tree)}
	return r, edits.Apply(r.Draft)
}

// Log notes an edit for the report.
func (r *Rewrite) Log(at hcl.Range, format string, args ...any) {
	r.Edits = append(r.Edits, report.Edit{Position: report.PositionOf(at), Summary: fmt.Sprintf(format, args...)})
}

// Move is a moved block to write.
type Move struct{ From, To addr.Instance }

// In returns the report's entry for the move as written in a file.
func (m Move) In(file, evidence string) report.Block {
	return report.Block{Kind: report.Moved, From: m.From.String(), To: m.To.String(), File: file, Evidence: evidence}
}

// AddMoves writes moved blocks into the module.
func (w *Workspace) AddMoves(r *Rewrite, moves []Move, evidence string) error {
	if len(moves) == 0 {
		return nil
	}
	texts := make([]string, len(moves))
	for i, move := range moves {
		texts[i] = draft.MovedBlock(move.From, move.To)
	}
	file, err := r.Draft.AddBlocks(w.Set.Home(w.Own, r.Draft.Tree()), report.Moved, texts)
	for _, move := range moves {
		r.Blocks = append(r.Blocks, move.In(file, evidence))
	}
	return err
}

// Refusal is the error for a sound request that cannot be carried out safely.
type Refusal struct{ Finding report.Finding }

func (r *Refusal) Error() string { return r.Finding.Message }

// Refuse returns a [Refusal]. The message and the help are sentences.
func Refuse(at hcl.Range, message, help string) error {
	return &Refusal{report.Finding{Rule: report.NotRefactored, Position: report.PositionOf(at), Message: message, Help: help}}
}
