package terragrunt

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/eval"
	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// sections are what an exposed include and read_terragrunt_config give access to.
var sections = []string{"locals", "inputs", "terraform", "remote_state", "generate", "dependency", "feature", "iam_role", "terraform_binary", "terraform_version_constraint"}

// section returns one of the sections, or nil.
func (f *file) section(name string) *term.Term {
	fields := map[string]*term.Term{}
	switch name {
	case "inputs":
		return f.flattened(append([]*term.Term{term.EmptyObject}, f.inputs()...))
	case "locals":
		for _, block := range f.blocks("locals") {
			for _, local := range slices.Sorted(maps.Keys(block.Body.Attributes)) {
				fields[local] = f.local(local)
			}
		}
		return term.Object(fields)
	case "dependency", "feature", "generate":
		for _, block := range f.blocks(name) {
			switch label := labelOf(block); name {
			case "dependency":
				fields[label] = f.dependency(label, "", block.DefRange())
			case "feature":
				fields[label] = f.feature(label)
			default:
				fields[label] = f.object(block.Body)
			}
		}
		if len(fields) > 0 {
			return term.Object(fields)
		}
	}
	if block := f.block(name); block != nil {
		return f.object(block.Body)
	}
	return f.argument(f.body, name)
}

// Resolve implements [eval.Scope].
func (f *file) Resolve(reference hcl.Traversal) (*term.Term, int) {
	root, name := reference.RootName(), refs.StepName(reference, 1)
	switch {
	case f.stack != nil && f.stack != f && root != "dependency":
		return f.stack.Resolve(reference)
	case f.stack == f && (root == "unit" || root == "stack") && name != "":
		return f.component(root, name), 2
	case root == "values":
		return f.values(), 1
	case root == "local" && name == "":
		return f.section("locals"), 1
	case root == "local":
		return f.local(name), 2
	case root == "include":
		return f.exposed(reference)
	case root == "dependency" && name != "":
		output := ""
		if refs.StepName(reference, 2) == "outputs" {
			output = refs.StepName(reference, 3)
		}
		return f.dependency(name, output, reference.SourceRange()), 2
	case root == "feature" && name != "":
		return f.feature(name), 2
	case root == "dependency", root == "feature":
		return cmp.Or(f.section(root), term.EmptyObject), 1
	}
	return f.machine.Fail("there is no variable named %q", root), 1
}

func (f *file) local(name string) *term.Term {
	if value, seen := f.locals[name]; seen {
		if value == nil {
			return f.machine.Fail("local.%s refers to itself", name)
		}
		return value
	}
	for _, block := range f.blocks("locals") {
		if attr := block.Body.Attributes[name]; attr != nil {
			f.locals[name] = nil
			f.locals[name] = f.value(attr.Expr)
			return f.locals[name]
		}
	}
	return f.machine.Fail("there is no local named %q", name)
}

// exposed resolves include.LABEL.SECTION, or include.SECTION for an include
// with no label. It evaluates no other section, which may need this file's locals.
func (f *file) exposed(reference hcl.Traversal) (*term.Term, int) {
	for _, parent := range f.includes {
		steps := 2
		if parent.label == "" {
			steps = 1
		} else if parent.label != refs.StepName(reference, 1) {
			continue
		}
		section := refs.StepName(reference, steps)
		if local := refs.StepName(reference, steps+1); section == "locals" && local != "" {
			return parent.local(local), steps + 2
		}
		if section != "" {
			return cmp.Or(parent.section(section), term.Null), steps + 1
		}
		return term.Object(map[string]*term.Term{"locals": parent.section("locals"), "inputs": parent.section("inputs")}), steps
	}
	if f.incomplete != nil {
		return f.incomplete, 1
	}
	return f.machine.Fail("there is no such include"), 1
}

// declared finds an argument of a labelled block in the merged files. The last one wins.
func (f *file) declared(blockType, label, argument string) (*file, *hclsyntax.Attribute) {
	for _, holder := range cmp.Or(f.child, f).merged() {
		if block := holder.block(blockType, label); block != nil && block.Body.Attributes[argument] != nil {
			f = holder
		}
	}
	if block := f.block(blockType, label); block != nil {
		return f, block.Body.Attributes[argument]
	}
	return f, nil
}

// once evaluates an argument of a labelled block, which may not refer to itself. It is nil if absent.
func (f *file) once(blockType, label, argument string) *term.Term {
	holder, attr := f.declared(blockType, label, argument)
	key := blockType + "." + label + "." + argument
	switch value, seen := holder.locals[key]; {
	case attr == nil:
		return nil
	case seen && value == nil:
		return f.machine.Fail("%s.%s refers to itself", blockType, label)
	case !seen:
		holder.locals[key] = nil
		holder.locals[key] = holder.value(attr.Expr)
	}
	return holder.locals[key]
}

// required is [file.once] for an argument that must be there.
func (f *file) required(blockType, label, argument string) *term.Term {
	if value := f.once(blockType, label, argument); value != nil {
		return value
	}
	return f.machine.Fail("there is no %s block named %q with %s", blockType, label, argument)
}

// dependency returns a dependency block, whose outputs are known by the unit that they come from.
func (f *file) dependency(label, output string, at hcl.Range) *term.Term {
	location := f.required("dependency", label, "config_path")
	read := Output{Name: output, Range: at}
	outputs := term.Symbol("(outputs of a dependency)", term.Result{NonNull: true}, location)
	if dir, known := eval.TreeName(f.dir, location); known {
		read.Unit = strings.TrimSuffix(dir, "/"+UnitFile)
		outputs = term.Symbol("outputs("+read.Unit+")", term.Result{NonNull: true})
	}
	if !slices.Contains(f.outputs, read) {
		f.outputs = append(f.outputs, read)
	}
	// Where the outputs are not fetched, the mocks are what is deployed.
	skipped := cmp.Or(f.once("dependency", label, "skip_outputs"), term.False)
	enabled := cmp.Or(f.once("dependency", label, "enabled"), term.True)
	if skipped != term.False || enabled != term.True {
		mocks := cmp.Or(f.once("dependency", label, "mock_outputs"), term.Null)
		outputs = term.Symbol("(outputs or their mocks)", term.Result{NonNull: true}, outputs, skipped, enabled, mocks)
	}
	return term.Object(map[string]*term.Term{"config_path": location, "outputs": outputs, "inputs": term.Symbol("(inputs)", term.Result{}, outputs)})
}

// feature returns a feature flag, which the command line can set to anything.
func (f *file) feature(label string) *term.Term {
	fallback := f.required("feature", label, "default")
	return term.Object(map[string]*term.Term{"value": term.Symbol("feature."+label+".value", term.ResultOf(fallback), fallback)})
}
