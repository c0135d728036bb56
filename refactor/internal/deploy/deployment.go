// Package deploy finds what a repository deploys: its roots, their
// environments and Terragrunt units, and the libraries that stand for callers
// elsewhere.
//
// It pairs old and new deployments by where their state lives, and says what
// it could not cover rather than evaluate half an environment. The packages
// below it each answer one question on the way.
package deploy

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/source"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/report"
)

// Survey is what a change can affect.
type Survey struct {
	// Deployments are those that the change can affect, sorted by name.
	Deployments []*Deployment
	// Unaffected counts the roots, units and uncalled libraries under DIR that it cannot.
	Unaffected  int
	Findings    []report.Finding
	Assumptions []string
}

// Deployment is one state, before and after the change.
type Deployment struct {
	// Name is the folder, followed by a colon and the environment if it has
	// several; or else the name that the settings declare. An environment of
	// the top folder has its own name alone.
	Name string
	// Environment is the name of its var file or workspace, or "".
	Environment string
	// Old or New is nil where the change adds or deletes the deployment.
	Old, New *Side
	// Library says that the folder is a module whose callers may be anywhere.
	Library bool
	// Called says that a module in the tree calls this library, or that a
	// Terragrunt unit has it as its source.
	Called bool
	// Judged is false for a deployment outside DIR, or an environment other than
	// the one that --var-file picks, which is not reported on or
	// edited, and only constrains what is written into shared modules.
	Judged bool
	// Relocation is a finding that the state is, or may be, looked for in
	// another place; or nil.
	Relocation *report.Finding

	readers []reader
}

// Side is a deployment in one tree.
type Side struct {
	// Home is the folder that takes the deployment's own moved, import and
	// removed blocks: the root module's, or a Terragrunt unit's.
	Home string
	// Module is the folder of the top module, or "" if that is not in the tree.
	Module string
	// VarFiles are the var files that it reads, lowest precedence first.
	VarFiles []string
	// UnitFiles are the Terragrunt files whose inputs it takes, lowest precedence first.
	UnitFiles []string

	// Root returns what the engine is given, as read from this side's tree or
	// from a patched copy of it. For a library, every variable is open.
	Root func(source.Tree) (graph.Root, hcl.Diagnostics)
	// Explicit returns those of Root's inputs that the engine would not load
	// unasked: all but what only terraform.tfvars and *.auto.tfvars set. Of a
	// Terragrunt unit it returns them all. Root reports any errors.
	Explicit func(source.Tree) map[string]*term.Term
	// Origin returns the real name of a file that Root's tree holds a copy of,
	// and any other name as it is.
	Origin func(name string) string

	// unit evaluates a Terragrunt unit in a tree, by default this side's own. It is nil for anything else.
	unit func(source.Tree) unitRoot
}

// unitFile returns the Terragrunt file that has the last word on a unit, or "" for anything but a unit.
func (s *Side) unitFile() string {
	if len(s.UnitFiles) == 0 {
		return ""
	}
	return s.UnitFiles[len(s.UnitFiles)-1]
}
