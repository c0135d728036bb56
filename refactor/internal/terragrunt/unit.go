// Package terragrunt works out what Terragrunt would hand to the engine.
//
// It runs nothing and reads no state. Whatever needs a command, the
// environment, a key or another unit's state is a symbol, which is equal on
// both sides only where it is asked for in the same way. Mock outputs never
// stand for real ones. A setting that is neither modelled nor known to be
// harmless is handed on as [Unit.Unmodelled], so that a change to it cannot pass.
package terragrunt

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/source"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// The files that make a folder a unit or a stack.
const (
	UnitFile     = "terragrunt.hcl"
	UnitFileJSON = UnitFile + ".json"
	StackFile    = "terragrunt.stack.hcl"
)

const autoincludeFile = "terragrunt.autoinclude.hcl"

// Place is where a unit or stack is, and what it is given from outside.
type Place struct {
	Tree source.Tree
	Dir  string
	// Repository is the name in Tree of the repository's top.
	Repository string
	Handed     Handed
}

// Unit is a terragrunt.hcl with its includes merged.
type Unit struct {
	Dir string
	// Files are those whose inputs it takes, lowest precedence first, and
	// Includes all that it includes or reads as configuration.
	Files, Includes []string
	// Source is terraform.source, or nil if the unit's own folder is the module.
	Source   *term.Term
	SourceAt hcl.Range
	// Backend and BackendConfig are those of remote_state. Both are nil without it.
	Backend, BackendConfig *term.Term
	BackendAt              hcl.Range
	// Binary and VersionConstraint are "" unless they are set and known.
	Binary, VersionConstraint string
	// Workspace is the one that it runs in, or "" if that is not known.
	Workspace string
	// Arguments are the -var and -var-file flags of extra_arguments, in order.
	Arguments []Argument
	// Unmodelled is an object of what may bear on a plan in ways that are not modelled.
	Unmodelled *term.Term
	// Outputs are those of other units that it reads.
	Outputs []Output
	// Skipped says that its own file keeps Terragrunt from planning it.
	Skipped bool
	// Private says that it read a file whose content must not be printed.
	Private bool

	version string // of a registry source
	// inputs holds objects, or unknowns that stand for one, lowest precedence first.
	inputs    []*term.Term
	generated map[string]generated // by path from the working folder
	exclude   []string
	include   []string
	// symbols holds the unknowns in generated files, by the variable that stands for each.
	symbols map[string]*term.Term
}

// Output is a reference to an output of a dependency.
type Output struct {
	Unit  string // its folder, or "" if that is not known
	Name  string // or "" for all of them
	Range hcl.Range
}

// Load evaluates the unit in a folder. If there are errors, the unit holds as
// much as could be worked out.
func Load(env *graph.Environment, place Place) (unit *Unit, diags hcl.Diagnostics) {
	s := newSession(env, place)
	unit = &Unit{Dir: place.Dir, Workspace: "default", Unmodelled: term.EmptyObject}
	defer ops.CatchLimit(func(limit *ops.LimitError) { diags = s.pastLimit(limit, UnitFile) })
	top := s.open(s.unitFile(place.Dir), place.Dir, nil)
	if top == nil {
		return unit, s.diags
	}
	if name := path.Join(place.Dir, autoincludeFile); s.exists(name) {
		top.auto = s.open(name, place.Dir, nil)
	}
	m := &merger{Unit: unit, session: s, unmodelled: map[string]*term.Term{}, generates: map[string]generated{}}
	for _, f := range top.merged() {
		unit.Files = append(unit.Files, f.name)
		m.takeSettings(f)
		m.takeGenerated(f)
	}
	unit.Skipped = top.skips()
	m.takeInputs(top)
	m.takeExtraArguments()
	m.render()
	unit.Unmodelled, unit.Outputs = term.Object(m.unmodelled), slices.Concat(s.outputs, place.Handed.outputs)
	unit.Includes, unit.Private = s.opened[1:], s.isPrivate()
	return unit, s.diags
}

// nullsFile is how Terragrunt passes null inputs, which thus win over terraform.tfvars.
const nullsFile = ".terragrunt-null-vars.auto.tfvars.json"

func (m *merger) takeInputs(top *file) {
	m.inputs = top.inputs()
	if top.incomplete != nil {
		m.inputs = slices.Insert(m.inputs, 0, top.incomplete)
		m.Source, m.unmodelled["include"] = cmp.Or(m.Source, top.incomplete), top.incomplete
	}
	handed := m.session.Handed
	if handed.inputs != nil {
		m.inputs = append(m.inputs, mergeOperands(handed.inputs)...)
	}
	if handed.others != nil && len(handed.others.Keys()) > 0 {
		m.unmodelled["autoinclude"] = handed.others
	}
	nulls := map[string]*term.Term{}
	for _, layer := range m.inputs {
		if layer.IsMapping() {
			maps.Copy(nulls, layer.Fields())
		} else {
			clear(nulls) // it may set any of them
		}
	}
	maps.DeleteFunc(nulls, func(_ string, value *term.Term) bool { return value.Op() != term.OpNull })
	if len(nulls) > 0 {
		contents := m.session.machine.Call("jsonencode", []*term.Term{term.Object(nulls)})
		m.generates[nullsFile] = generated{block: term.Object(map[string]*term.Term{"path": term.String(nullsFile), "contents": contents}), from: top.name}
	}
}
