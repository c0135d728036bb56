// Package graph expands a root module into the instances that it declares.
//
// Each instance comes with its arguments as terms. Keys are never guessed: a
// block whose count or for_each is unknown stays one family, and an instance
// that exists only for some inputs carries that condition. A module whose
// source is not to be had is one opaque instance, known by its inputs.
package graph

import (
	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/moves"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/provider"
	"github.com/tfshift/tfshift/refactor/internal/source"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Environment is what all graphs of one comparison share. Its functions must be
// safe for concurrent use.
type Environment struct {
	Loader    *config.Loader
	Providers *provider.Table
	// Changed names the files that differ between the two trees, sorted.
	Changed []string
	// Stop, once closed, ends every evaluation.
	Stop <-chan struct{}
}

// Root is a module together with all that it is given.
type Root struct {
	Tree   source.Tree
	Dir    string
	Target engine.Target
	// Workspace is the value of terraform.workspace, or "" if it may be any.
	Workspace string
	// Inputs are the values of variables, before conversion.
	Inputs map[string]*term.Term
	// Open reports whether a variable that Inputs leaves out may be set from
	// outside, which makes it a symbol. Otherwise, and if Open is nil, it has
	// its default, and only one without a default is a symbol.
	Open func(variable string) bool
	// Private says that Inputs holds values that must not be printed.
	Private bool
	// Locate finds the module behind a source that is not a local path.
	// If it is nil or fails, the module is opaque.
	Locate func(Remote) (Package, error)
	// Override, unless nil, replaces what one call gives a variable, to see what that would do.
	Override *Override
	// Observed returns the value that a plan or state shows for an attribute,
	// or nil. It may be nil. Its values settle keys, and are no part of a proof.
	Observed func(instance addr.Instance, attribute string) *term.Term
}

// Override is a value for a variable of every instance of a call.
type Override struct {
	Call     addr.Module // static
	Variable string
	Value    *term.Term
}

// Remote is a call of a module that lies outside the tree.
type Remote struct {
	Call            addr.Module // static
	Source, Version string
}

// Package is the place of a remote module.
type Package struct {
	Tree source.Tree // the whole package
	Dir  string      // the module within it
	// Name is the folder in which its files are said to be, which tells them from the tree's own.
	Name string
}

// Graph is the expansion of a [Root]. It belongs to one goroutine at a time.
type Graph struct {
	Root    Root
	Machine *ops.Machine
	Top     *Module

	Instances []*Instance // managed resources and opaque modules
	// Reads are the data source instances, which are in the state too.
	Reads   []addr.Instance
	Outputs map[string]*term.Term // of the top module
	Layout  *moves.Layout

	// Modules holds every module instance, and Sources every static call path,
	// also those without instances.
	Modules map[addr.Module]*Module
	Sources []*Source

	// Problems are the errors that the engine would report while it plans.
	Problems []Problem
	// Partial are the locals and outputs that some values of the inputs put in error.
	Partial []Problem
	// Failing are the blocks that such an error keeps from being evaluated.
	Failing []Failing
	// Missing are the local modules that are not there, and so are opaque.
	Missing []Missing
	// Defaults names the top module's variables that took their default.
	Defaults []string
	// Private says that some value came from a file that must not be printed.
	Private bool

	byAddress map[addr.Instance]*Instance
	byPath    map[addr.Module]int // positions in Sources
}
