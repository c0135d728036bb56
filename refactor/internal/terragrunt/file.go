package terragrunt

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/eval"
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
	// auto is the autoinclude file that is merged over this one, or nil.
	auto *file
	// stack is the stack file whose locals and members this one sees, or nil.
	stack *file
}

func labelOf(block *hclsyntax.Block) string { return strings.Join(block.Labels, ".") }

func (f *file) blocks(blockType string) []*hclsyntax.Block { return config.BlocksOf(f.body, blockType) }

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
				parent.label, parent.strategy = labelOf(block), text(f.argument(block.Body, "merge_strategy"))
				f.includes = append(f.includes, parent)
			}
		}
	}
}

// merged returns the files that make up the configuration, lowest precedence first.
func (f *file) merged() []*file {
	files := append(f.mergedIncludes(), f)
	if f.auto != nil {
		files = append(files, f.auto.merged()...)
	}
	return files
}

func (f *file) mergedIncludes() []*file {
	return slices.DeleteFunc(slices.Clone(f.includes), func(parent *file) bool { return parent.strategy == "no_merge" })
}

// inputs returns the layers of the merged inputs. As in Terragrunt, each include
// goes under all that comes after it, by its own strategy.
func (f *file) inputs() []*term.Term {
	var layers []*term.Term
	for _, parent := range slices.Backward(append(f.mergedIncludes(), f)) {
		own := parent.argument(parent.body, "inputs")
		switch {
		case own == nil:
		case parent.strategy == "deep" && len(layers) > 0:
			layers = []*term.Term{deepMerge(own, f.flattened(layers))}
		default:
			layers = append(mergeOperands(own), layers...)
		}
	}
	if f.auto != nil {
		layers = append(layers, f.auto.inputs()...)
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
