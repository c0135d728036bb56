// Package terragrunt works out what Terragrunt would hand to the engine.
//
// It runs nothing and reads no state. Whatever needs a command, the
// environment, a key or another unit's state is a symbol, which is equal on
// both sides only where it is asked for in the same way. Mock outputs are
// never read.
package terragrunt

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/internal/eval"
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

// Place is where a unit or stack is, and what it is given from outside.
type Place struct {
	Tree source.Tree
	Dir  string
	// Repository is the name in Tree of the repository's top.
	Repository string
	// Values is what a stack gives it, or nil.
	Values *term.Term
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
	// Arguments are the -var and -var-file flags of extra_arguments, in order.
	Arguments []Argument
	// Unmodelled is an object of what may bear on a plan in ways that are not modelled.
	Unmodelled *term.Term
	// Outputs are those of other units that it reads.
	Outputs []Output
	// Private says that it read a file whose content must not be printed.
	Private bool

	machine *ops.Machine
	// inputs holds objects, or unknowns that stand for one, lowest precedence first.
	inputs    []*term.Term
	generated map[string]generated // by path from the working folder
	exclude   []string
	include   []string
	// symbols holds the unknowns in generated files, by the variable that stands for each.
	symbols map[string]*term.Term
}

// Argument is a var file, or else the text of a variable's value.
type Argument struct{ File, Name, Text string }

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
	unit = &Unit{Dir: place.Dir, machine: s.machine, Unmodelled: term.EmptyObject}
	defer ops.CatchLimit(func(limit *ops.LimitError) { diags = s.pastLimit(limit, UnitFile) })
	top := s.open(s.unitFile(place.Dir), place.Dir, nil)
	if top == nil {
		return unit, s.diags
	}
	unmodelled := map[string]*term.Term{}
	extras := map[string]*term.Term{}
	for _, f := range top.merged() {
		unit.Files = append(unit.Files, f.name)
		unit.takeSettings(f, unmodelled, extras)
		unit.takeGenerated(f)
	}
	unit.inputs = top.inputs()
	if top.incomplete != nil {
		unit.inputs = slices.Insert(unit.inputs, 0, top.incomplete)
		unit.Source, unmodelled["include"] = cmp.Or(unit.Source, top.incomplete), top.incomplete
	}
	unit.takeExtraArguments(s, extras, unmodelled)
	unit.render(unmodelled)
	unit.Unmodelled, unit.Outputs, unit.Includes, unit.Private = term.Object(unmodelled), s.outputs, s.opened[1:], s.isPrivate()
	return unit, s.diags
}

func (u *Unit) takeSettings(f *file, unmodelled, extras map[string]*term.Term) {
	if terraform := f.block("terraform"); terraform != nil {
		if attr := terraform.Body.Attributes["source"]; attr != nil {
			u.Source, u.SourceAt = f.value(attr.Expr), attr.Expr.Range()
		}
		u.exclude = append(u.exclude, texts(f.argument(terraform.Body, "exclude_from_copy"))...)
		u.include = append(u.include, texts(f.argument(terraform.Body, "include_in_copy"))...)
		for _, block := range terraform.Body.Blocks {
			switch name := strings.Join(block.Labels, "."); block.Type {
			case "extra_arguments":
				// The key keeps the order of the flags, and lets a later block of the same name take the place.
				maps.DeleteFunc(extras, func(key string, _ *term.Term) bool { return strings.HasSuffix(key, " "+name) })
				extras[fmt.Sprintf("%03d %09d %s", len(u.Files), block.TypeRange.Start.Byte, name)] = f.object(block.Body)
			case "before_hook":
				unmodelled["before_hook "+name] = cmp.Or(f.argument(block.Body, "execute"), term.Null)
			}
		}
	}
	if role := f.argument(f.body, "iam_role"); role != nil {
		unmodelled["iam_role"] = role
	}
	u.Binary = cmp.Or(text(f.argument(f.body, "terraform_binary")), u.Binary)
	u.VersionConstraint = cmp.Or(text(f.argument(f.body, "terraform_version_constraint")), u.VersionConstraint)
}

// takeExtraArguments keeps what a plan is given.
func (u *Unit) takeExtraArguments(s *session, extras, unmodelled map[string]*term.Term) {
	for _, key := range slices.Sorted(maps.Keys(extras)) {
		extra, label := extras[key], "extra_arguments "+strings.SplitN(key, " ", 3)[2]
		if commands := member(extra, "commands"); commands != nil && commands.Known() && !slices.Contains(texts(commands), "plan") {
			continue
		}
		unknown := u.takeFlags(items(member(extra, "arguments")))
		for _, kind := range []string{"required_var_files", "optional_var_files"} {
			for _, item := range items(member(extra, kind)) {
				name, known := eval.TreeName(u.Dir, item)
				if !known {
					unknown = append(unknown, item, s.files(u.Dir).Fingerprint(".", ".tfvars"))
				} else if kind == "required_var_files" || s.exists(name) {
					u.Arguments = append(u.Arguments, Argument{File: name})
				}
			}
		}
		if len(unknown) > 0 {
			u.inputs = append(u.inputs, term.Symbol("(arguments)", term.Result{}, unknown...))
		}
		environment := cmp.Or(member(extra, "env_vars"), term.EmptyObject)
		if !environment.IsMapping() {
			u.inputs, unmodelled[label] = append(u.inputs, environment), environment
			continue
		}
		for name, value := range environment.Fields() {
			if variable, ok := strings.CutPrefix(name, "TF_VAR_"); ok {
				u.inputs = append(u.inputs, term.Object(map[string]*term.Term{variable: value}))
			} else {
				unmodelled[label+" "+name] = value
			}
		}
	}
}

// takeFlags returns the flags that may set variables in a way that is not known.
func (u *Unit) takeFlags(flags []*term.Term) (unknown []*term.Term) {
	for i := 0; i < len(flags); i++ {
		parts := partsOf(flags[i])
		if parts[0].Op() != term.OpString {
			unknown = append(unknown, flags[i])
			continue
		}
		flag, rest, joined := strings.Cut(strings.TrimLeft(parts[0].Text(), "-"), "=")
		if flag != "var" && flag != "var-file" || !joined && i+1 == len(flags) {
			continue
		}
		value := u.machine.Template(append([]*term.Term{term.String(rest)}, parts[1:]...))
		if !joined {
			i++
			value = flags[i]
		}
		file, isPath := eval.TreeName(u.Dir, value)
		switch name, assigned, _ := strings.Cut(text(value), "="); {
		case flag == "var-file" && isPath:
			u.Arguments = append(u.Arguments, Argument{File: file})
		case flag == "var" && name != "":
			u.Arguments = append(u.Arguments, Argument{Name: name, Text: assigned})
		default:
			unknown = append(unknown, value)
		}
	}
	return unknown
}
