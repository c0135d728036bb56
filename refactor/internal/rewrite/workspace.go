package rewrite

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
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
				path = append([]string{source.Call.Name}, path...)
				if !yield(source.Parent.Config.Dir, path) {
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
