package migrate

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/migrate/restate"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/internal/source"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/internal/terragrunt"
)

// operand is one of the maps that a unit's inputs are merged from.
type operand struct {
	// written is set for an object that is written out.
	written *restate.Site
	// spread is the text by which the unit's own file can refer to any other, as in local.env.locals, or "".
	spread string
}

// operandsOf takes a Terragrunt file's inputs apart, lowest precedence first.
func operandsOf(file *config.File, isOwn bool) []operand {
	locals := localsOf(file)
	var split func(hclsyntax.Expression) []operand
	split = func(expr hclsyntax.Expression) (operands []operand) {
		switch expr := expr.(type) {
		case *hclsyntax.ObjectConsExpr:
			return []operand{{written: restate.InObject(file, expr)}}
		case *hclsyntax.ParenthesesExpr:
			return split(expr.Expression)
		case *hclsyntax.FunctionCallExpr:
			if expr.Name == "merge" && !expr.ExpandFinal {
				for _, arg := range expr.Args {
					operands = append(operands, split(arg)...)
				}
				return operands
			}
		case *hclsyntax.ScopeTraversalExpr:
			if local := localAt(expr, locals); local != nil && len(expr.Traversal) == 2 {
				delete(locals, local.Name) // each is taken apart once
				if inner := split(local.Expr); slices.ContainsFunc(inner, func(o operand) bool { return o.written != nil }) {
					return inner
				}
			}
		}
		return []operand{{spread: spreadText(file, expr, isOwn)}}
	}
	if inputs := file.Body.Attributes["inputs"]; inputs != nil {
		return split(inputs.Expr)
	}
	return nil
}

func localsOf(file *config.File) hclsyntax.Attributes {
	locals := hclsyntax.Attributes{}
	for _, block := range config.BlocksOf(file.Body, "locals") {
		maps.Copy(locals, block.Body.Attributes)
	}
	return locals
}

// localAt returns the local that a reference starts with, or nil.
func localAt(reference *hclsyntax.ScopeTraversalExpr, locals hclsyntax.Attributes) *hclsyntax.Attribute {
	if reference.Traversal.RootName() != "local" {
		return nil
	}
	return locals[refs.StepName(reference.Traversal, 1)]
}

// spreadText returns an expression as the unit's own file would spell it, ready for an attribute to follow; or "".
// An included file's locals are out of the unit's reach, so one is replaced by its definition.
func spreadText(file *config.File, expr hclsyntax.Expression, isOwn bool) string {
	switch expr := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		if local := localAt(expr, localsOf(file)); local != nil && !isOwn {
			if definition := spreadText(file, local.Expr, false); definition != "" {
				return definition + string(file.Bytes[expr.Traversal[1].SourceRange().End.Byte:expr.Range().End.Byte])
			}
		}
	case *hclsyntax.RelativeTraversalExpr, *hclsyntax.FunctionCallExpr, *hclsyntax.IndexExpr:
	default:
		return ""
	}
	if !isOwn && len(expr.Variables()) > 0 {
		return ""
	}
	return string(expr.Range().SliceBytes(file.Bytes))
}

// unitOperands returns a unit's own file and the operands of all its files, or nil if it has no spread or one cannot be read.
func (r *roots) unitOperands(s *scenario.Scenario) (own *config.File, operands []operand) {
	for i, name := range s.New.UnitFiles {
		file, diags := r.set.Env.Loader.Parse(r.set.New, name)
		if diags.HasErrors() || file.JSON {
			return nil, nil
		}
		own, operands = file, append(operands, operandsOf(file, i == len(s.New.UnitFiles)-1)...)
	}
	inPlace := own != nil && path.Dir(own.Name) == s.Name // a stack's member is evaluated in another folder than it is written in
	if !inPlace || !slices.ContainsFunc(operands, func(o operand) bool { return o.spread != "" }) {
		return nil, nil
	}
	return own, operands
}

// inputsOf returns what the unit in a folder is given, or nil if it does not load.
func (r *roots) inputsOf(tree source.Tree, dir string) map[string]*term.Term {
	loaded, diags := terragrunt.Load(r.set.Env, terragrunt.Place{Tree: tree, Dir: dir, Repository: "."})
	if diags.HasErrors() {
		return nil
	}
	return loaded.Given()
}

// spreadValues has Terragrunt's rules evaluate each spread in a unit's own file. It is nil where that fails.
func (r *roots) spreadValues(own *config.File, operands []operand) []*term.Term {
	probe, before, after := "{\n", own.Bytes, []byte(nil)
	for i, o := range operands {
		if o.spread != "" {
			probe += fmt.Sprintf("\"%d\" = %s\n", i, o.spread)
		}
	}
	if inputs := own.Body.Attributes["inputs"]; inputs != nil {
		before, after = own.Bytes[:inputs.SrcRange.Start.Byte], own.Bytes[inputs.SrcRange.End.Byte:]
	}
	probed := source.Overlay(r.set.New, map[string][]byte{own.Name: slices.Concat(before, []byte("\ninputs = "+probe+"}\n"), after)})
	given, found := r.inputsOf(probed, path.Dir(own.Name)), make([]*term.Term, len(operands))
	for i := range operands {
		found[i] = given[strconv.Itoa(i)]
	}
	return found
}

// supplier returns the index of the spread that an input has its value from, or -1.
func supplier(operands []operand, spreads []*term.Term, name string, value *term.Term) int {
	for i, o := range slices.Backward(operands) {
		switch spread := spreads[i]; {
		case o.written.Entry(name) != nil:
			return -1
		case o.written != nil:
		case spread == nil || !spread.IsMapping():
			return -1
		case spread.Get(name) == nil:
		case value.Op() != term.OpNull && term.Same(spread.Get(name), value): // a deep merge makes another
			return i
		default:
			return -1
		}
	}
	return -1
}

// addSpreads lets a unit's own inputs stand for the values that it takes from spreads, so that a new
// input is derived there by reference. The files behind a spread may serve anyone, and are not edited.
// It returns a scope that knows those values.
func (r *roots) addSpreads(s *scenario.Scenario, c *caller, evaluate scope) scope {
	own, operands := r.unitOperands(s)
	if own == nil {
		return evaluate
	}
	given, had, spreads := r.inputsOf(r.set.New, s.New.Home), r.inputsOf(r.set.Old, s.Old.Home), r.spreadValues(own, operands)
	now, was, known := map[string]string{}, map[string]string{}, map[term.Digest]*term.Term{}
	for name, value := range given {
		i, isSame := supplier(operands, spreads, name, value), had[name] != nil && term.Same(had[name], value)
		switch {
		case i < 0:
		case isSame && c.old.Config.Variables[name] != nil:
			now[name], was[name] = operands[i].spread+"."+name, operands[i].spread+"."+name
		case c.current.Config.Variables[name] != nil: // the author's
			now[name] = operands[i].spread + "." + name
		}
	}
	if len(now) == 0 {
		return evaluate
	}
	if site := restate.AfterInputs(own); site != nil {
		c.layers = append(c.layers, &layer{now: site})
	}
	top := c.layers[len(c.layers)-1]
	top.was = cmp.Or(top.was, restate.NewInputs(own))
	top.now.Inherit(now)
	top.was.Inherit(was)
	for _, name := range slices.Sorted(maps.Keys(now)) {
		if entry := top.now.Entry(name); entry != nil && !evaluate(entry.Expr).Has(term.Failed) {
			known[evaluate(entry.Expr).Digest()] = given[name]
		}
	}
	rewriter := ops.NewMachine(r.set.Env.Providers).NewRewriter(term.Symbolic, func(t *term.Term) *term.Term { return known[t.Digest()] })
	return func(expr hclsyntax.Expression) *term.Term { return rewriter.Rewrite(evaluate(expr)) }
}
