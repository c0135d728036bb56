package rename

import (
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/rewrite"
)

// variables renames all that gives the renamed variables a value.
func (r *renamer) variables() error {
	labels := r.labels(refs.Variable)
	if len(labels) == 0 {
		return nil
	}
	for _, caller := range r.directCallers() {
		for _, call := range caller.Declarations[refs.Name{Kind: refs.Call, Name: caller.Path[0]}] {
			r.arguments(call.Block.Body, labels)
			for _, escape := range config.BlocksOf(call.Block.Body, "_") {
				r.arguments(escape.Body, labels)
			}
		}
	}
	for _, suite := range r.Suites {
		r.testVariables(suite, labels)
	}
	if err := r.varFiles(labels); err != nil {
		return err
	}
	return r.unitInputs(labels)
}

func (r *renamer) directCallers() []rewrite.Caller {
	return slices.DeleteFunc(slices.Clone(r.Callers), func(caller rewrite.Caller) bool { return len(caller.Path) != 1 })
}

// pending returns the arguments of a body that need a new name. One that is
// set under both names is left alone, which is how a shared file can serve two modules.
func pending(body *hclsyntax.Body, labels map[string]string) []*hclsyntax.Attribute {
	var arguments []*hclsyntax.Attribute
	for _, old := range slices.Sorted(maps.Keys(labels)) {
		if argument := body.Attributes[old]; argument != nil && body.Attributes[labels[old]] == nil {
			arguments = append(arguments, argument)
		}
	}
	return arguments
}

func (r *renamer) arguments(body *hclsyntax.Body, labels map[string]string) {
	for _, argument := range pending(body, labels) {
		r.edits.Rename(argument.NameRange, labels[argument.Name])
	}
}

// testVariables renames the values that a test file gives. Those at its top
// level reach every run, so they are set under both names if one runs another module.
func (r *renamer) testVariables(suite rewrite.Suite, labels map[string]string) {
	var runsThis, runsOthers bool
	for _, part := range suite.Parts {
		if part.Type != "run" {
			continue
		}
		if !r.isTested(part) {
			runsOthers = true
			continue
		}
		runsThis = true
		for _, block := range config.BlocksOf(part.Body, "variables") {
			r.arguments(block.Body, labels)
		}
	}
	for _, part := range suite.Parts {
		switch {
		case !runsThis && !r.isTested(part), part.Type != "variables":
		case !runsOthers && r.isTested(part):
			r.arguments(part.Body, labels)
		default:
			for _, argument := range pending(part.Body, labels) {
				r.edits.Prepend(argument.SrcRange, labels[argument.Name]+" = "+r.Tree.Text(argument.Expr.Range())+"\n  ")
			}
		}
	}
}

func (r *renamer) isTested(part rewrite.Part) bool {
	return part.Dir != "" && r.Tree.SameFolder(part.Dir, r.Dir)
}

func (r *renamer) varFiles(labels map[string]string) error {
	var files []*config.File
	for _, dir := range []string{r.Dir, path.Join(r.Dir, rewrite.TestFolder)} {
		found, err := r.Tree.In(dir, config.IsVarFile)
		if err != nil {
			return err
		}
		files = append(files, found...)
	}
	for _, s := range r.deployments() {
		for _, name := range s.Old.VarFiles {
			file, err := r.Tree.Parse(name)
			if err != nil {
				return err
			}
			files = append(files, file)
		}
	}
	for _, file := range files {
		if left := pending(file.Body, labels); len(left) > 0 && r.Tree.Private(file.Name) {
			return rewrite.Refuse(left[0].NameRange,
				fmt.Sprintf("var.%s is set in a file that git ignores, whose content a patch must not show.", left[0].Name),
				fmt.Sprintf("Set %s there too, to the same value, and run this again. Then delete the old line.", labels[left[0].Name]))
		}
		r.arguments(file.Body, labels)
	}
	return nil
}

// unitInputs renames the inputs of the Terragrunt units that run the module.
func (r *renamer) unitInputs(labels map[string]string) error {
	for _, s := range r.deployments() {
		for _, name := range s.Old.UnitFiles {
			file, err := r.Tree.Parse(name)
			if err != nil {
				return err
			}
			if inputs := file.Body.Attributes["inputs"]; inputs != nil {
				r.keys(inputs.Expr, labels)
			}
		}
	}
	return nil
}

// keys renames the keys of an object that is written out, also within merge.
func (r *renamer) keys(expr hclsyntax.Expression, labels map[string]string) {
	switch e := expr.(type) {
	case *hclsyntax.FunctionCallExpr:
		for _, argument := range e.Args {
			if e.Name == "merge" {
				r.keys(argument, labels)
			}
		}
	case *hclsyntax.ObjectConsExpr:
		keys := map[string]hcl.Range{}
		for _, item := range e.Items {
			keys[rewrite.Literal(item.KeyExpr)] = item.KeyExpr.Range()
		}
		for old, label := range labels {
			_, both := keys[label]
			if at, set := keys[old]; set && !both {
				r.edits.Rename(at, label)
			}
		}
	}
}
