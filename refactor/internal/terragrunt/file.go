package terragrunt

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/eval"
	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// file is one Terragrunt file in evaluation. It is the scope of its expressions.
type file struct {
	*session
	name string
	// dir is get_terragrunt_dir: the folder of the including file, if there is one.
	dir       string
	body      *hclsyntax.Body
	evaluator *eval.Evaluator
	// locals holds the values so far, and nil for one in progress.
	locals map[string]*term.Term

	includes []*file
	// incomplete stands for the includes whose path is not known, or is nil.
	incomplete *term.Term
	// child includes this file, under a label and with a merge_strategy.
	child           *file
	label, strategy string
}

func (f *file) blocks(blockType string) []*hclsyntax.Block {
	return slices.DeleteFunc(slices.Clone(f.body.Blocks), func(block *hclsyntax.Block) bool { return block.Type != blockType })
}

func (f *file) block(blockType string, labels ...string) *hclsyntax.Block {
	i := slices.IndexFunc(f.body.Blocks, func(block *hclsyntax.Block) bool {
		return block.Type == blockType && slices.Equal(block.Labels, labels)
	})
	if i < 0 {
		return nil
	}
	return f.body.Blocks[i]
}

// value records an error for an expression that fails, and returns a symbol for it.
func (f *file) value(expr hclsyntax.Expression) *term.Term {
	outcome := f.evaluator.Evaluate(expr)
	if outcome.Failure == nil {
		return outcome.Value
	}
	f.errorf(cmp.Or(outcome.Failure.Range, expr.Range()), "Invalid Terragrunt configuration", "For the unit in %s, %s.", f.Dir, outcome.Failure.Message)
	return term.Symbol("(error)", term.Result{})
}

// argument returns nil for one that is absent or null.
func (f *file) argument(body *hclsyntax.Body, name string) *term.Term {
	if attr := body.Attributes[name]; attr != nil {
		if value := f.value(attr.Expr); value.Op() != term.OpNull {
			return value
		}
	}
	return nil
}

// object evaluates the arguments of a body.
func (f *file) object(body *hclsyntax.Body) *term.Term {
	fields := map[string]*term.Term{}
	for _, name := range slices.Sorted(maps.Keys(body.Attributes)) {
		fields[name] = f.value(body.Attributes[name].Expr)
	}
	return term.Object(fields)
}

func (f *file) openIncludes() {
	for _, block := range f.blocks("include") {
		location := f.argument(block.Body, "path")
		if location == nil {
			f.errorf(block.DefRange(), "Missing path", "An include block names a file with path.")
			continue
		}
		name, known := eval.TreeName(f.dir, location)
		switch {
		case !known:
			f.incomplete = term.Symbol("(include)", term.Result{}, location, f.evaluator.Files.Fingerprint(".", ".hcl"), cmp.Or(f.incomplete, term.Null))
		case !f.exists(name):
			f.errorf(block.Body.Attributes["path"].Expr.Range(), "Included file not found", "%q does not exist.", name)
		default:
			if parent := f.open(name, f.dir, f); parent != nil {
				parent.label, parent.strategy = strings.Join(block.Labels, "."), text(f.argument(block.Body, "merge_strategy"))
				f.includes = append(f.includes, parent)
			}
		}
	}
}

// merged returns the files that make up the configuration, lowest precedence first.
func (f *file) merged() []*file {
	return append(slices.DeleteFunc(slices.Clone(f.includes), func(parent *file) bool { return parent.strategy == "no_merge" }), f)
}

// inputs returns the layers of the merged inputs. As in Terragrunt, each include
// goes under all that comes after it, by its own strategy.
func (f *file) inputs() []*term.Term {
	var layers []*term.Term
	for _, parent := range slices.Backward(f.merged()) {
		own := parent.argument(parent.body, "inputs")
		switch {
		case own == nil:
		case parent.strategy == "deep" && len(layers) > 0:
			layers = []*term.Term{deepMerge(own, f.flattened(layers))}
		default:
			layers = append(mergeOperands(own), layers...)
		}
	}
	return layers
}

func (f *file) flattened(layers []*term.Term) *term.Term {
	if len(layers) == 1 {
		return layers[0]
	}
	return f.machine.Call("merge", layers)
}

// mergeOperands takes a merge apart, so that the inputs beside an unknown map stay known.
func mergeOperands(value *term.Term) []*term.Term {
	if !value.IsCall("merge") {
		return []*term.Term{value}
	}
	var layers []*term.Term
	for _, operand := range value.Args() {
		layers = append(layers, mergeOperands(operand)...)
	}
	return layers
}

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
			switch label := strings.Join(block.Labels, "."); name {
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

// once evaluates an argument of a labelled block, which may not refer to itself.
func (f *file) once(blockType, label, argument string) *term.Term {
	holder, attr := f.declared(blockType, label, argument)
	key := blockType + "." + label
	switch value, seen := holder.locals[key]; {
	case attr == nil:
		return f.machine.Fail("there is no %s block named %q with %s", blockType, label, argument)
	case seen && value == nil:
		return f.machine.Fail("%s refers to itself", key)
	case !seen:
		holder.locals[key] = nil
		holder.locals[key] = holder.value(attr.Expr)
	}
	return holder.locals[key]
}

// dependency returns a dependency block, whose outputs are known by the unit that they come from.
func (f *file) dependency(label, output string, at hcl.Range) *term.Term {
	location := f.once("dependency", label, "config_path")
	dir, known := eval.TreeName(f.dir, location)
	outputs := term.Symbol("(outputs of a dependency)", term.Result{NonNull: true}, location)
	if dir = strings.TrimSuffix(dir, "/"+UnitFile); known {
		outputs = term.Symbol("outputs("+path.Clean(dir)+")", term.Result{NonNull: true})
	} else {
		dir = ""
	}
	if read := (Output{dir, output, at}); !slices.Contains(f.outputs, read) {
		f.outputs = append(f.outputs, read)
	}
	return term.Object(map[string]*term.Term{"config_path": location, "outputs": outputs, "inputs": term.Symbol("(inputs)", term.Result{}, outputs)})
}

// feature returns a feature flag, which the command line can set to anything.
func (f *file) feature(label string) *term.Term {
	fallback := f.once("feature", label, "default")
	return term.Object(map[string]*term.Term{"value": term.Symbol("feature."+label+".value", term.ResultOf(fallback), fallback)})
}
