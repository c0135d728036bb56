// Package workspace finds the workspaces that a root's code names.
//
// Only the backend knows which exist, so the names are no more than those that
// the code treats apart.
package workspace

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/deploy/layout"
	"github.com/tfshift/tfshift/refactor/internal/deploy/static"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/source"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Default is the workspace that always exists.
const Default = "default"

// Usage is what a root's code says about its workspaces. The zero value says nothing.
type Usage struct {
	// Used says that the code reads the name of the workspace.
	Used bool
	// Hidden says that it calls modules which were not searched, and may read it.
	Hidden bool
	// Names are those that it compares that name with, or looks it up among.
	Names map[string]bool
	// required holds the keys of a map that a local indexes with no fallback. No
	// other workspace can plan. It is nil if there is no such map.
	required map[string]bool
}

// IsRestricted reports whether only some workspaces can plan.
func (u *Usage) IsRestricted() bool { return u.required != nil }

// Allows reports whether a workspace may be able to plan.
func (u *Usage) Allows(name string) bool { return u.required == nil || u.required[name] }

// UsageOf searches the local modules of a root.
func UsageOf(env *graph.Environment, c *static.Closure, root graph.Root) *Usage {
	u := &Usage{Names: map[string]bool{}}
	for _, module := range c.Modules {
		for _, call := range module.Calls {
			_, isLocal := static.CalleeOf(module.Dir, call)
			u.Hidden = u.Hidden || !isLocal
		}
		if !static.Mentions(module, ".workspace") {
			continue
		}
		f := finder{Usage: u, env: env, tree: root.Tree, closure: c, module: module, always: module == c.Top()}
		var inputs map[string]*term.Term // those of a called module are not known here
		if f.always {
			inputs = root.Inputs
		}
		f.search(inputs, 0)
	}
	return u
}

// finder searches one module, as one call of it sees it.
type finder struct {
	*Usage
	env     *graph.Environment
	tree    source.Tree
	closure *static.Closure
	module  *config.Module
	scope   *static.Scope
	// given holds the variables whose value is the workspace.
	given map[string]bool
	// always says that every plan evaluates the module.
	always bool
}

func (f finder) search(inputs map[string]*term.Term, depth int) {
	f.scope = static.NewScope(f.env, f.tree, f.module, inputs)
	static.VisitModule(f.module, f.inspect)
	for _, name := range slices.Sorted(maps.Keys(f.module.Locals)) {
		if index, ok := f.module.Locals[name].Expr.(*hclsyntax.IndexExpr); ok && f.always && f.isWorkspace(index.Key, 0) {
			f.require(f.namesIn(index.Collection))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(f.module.Calls)) {
		call := f.module.Calls[name]
		dir, isLocal := static.CalleeOf(f.module.Dir, call)
		child := f
		child.module, child.given = f.closure.At(dir), map[string]bool{}
		for variable, argument := range call.Arguments {
			if f.isWorkspace(argument.Expr, 0) {
				child.given[variable] = true
			}
		}
		if !isLocal || child.module == nil || len(child.given) == 0 || depth == maxAliases {
			continue
		}
		arguments := map[string]*term.Term{}
		for variable, argument := range call.Arguments {
			arguments[variable] = f.scope.Value(argument.Expr)
		}
		child.always = f.always && call.Repetition == (config.Repetition{})
		child.search(arguments, depth+1)
	}
}

func (f finder) inspect(node hclsyntax.Node) {
	var names []string
	switch expr := node.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		f.Used = f.Used || f.isWorkspace(expr, 0)
	case *hclsyntax.IndexExpr:
		if f.mayBeWorkspace(expr.Key, 0) {
			names = f.namesIn(expr.Collection)
		}
	case *hclsyntax.BinaryOpExpr:
		if f.mayBeWorkspace(expr.LHS, 0) {
			names = f.namesIn(expr.RHS)
		} else if f.mayBeWorkspace(expr.RHS, 0) {
			names = f.namesIn(expr.LHS)
		}
	case *hclsyntax.FunctionCallExpr:
		if (expr.Name == "lookup" || expr.Name == "contains") && len(expr.Args) >= 2 && f.mayBeWorkspace(expr.Args[1], 0) {
			names = f.namesIn(expr.Args[0])
		}
	case *hclsyntax.TemplateExpr:
		names = f.namesOfFiles(expr)
	}
	for _, name := range names {
		if name != "" {
			f.Names[name] = true
		}
	}
}

// maxAliases bounds a chain of locals or calls, which may be a cycle.
const maxAliases = 8

// isWorkspace reports whether an expression is the name of the workspace, or that name tidied.
func (f finder) isWorkspace(expr hclsyntax.Expression, depth int) bool {
	if inner := f.unwrap(expr); inner != nil {
		return depth < maxAliases && f.isWorkspace(inner, depth+1)
	}
	reference := static.ReferenceText(expr)
	if variable, ok := strings.CutPrefix(reference, "var."); ok {
		return f.given[variable]
	}
	return reference == "terraform.workspace" || reference == "tofu.workspace"
}

// mayBeWorkspace also accepts an expression that is the name in some cases only.
func (f finder) mayBeWorkspace(expr hclsyntax.Expression, depth int) bool {
	var choices []hclsyntax.Expression
	if inner := f.unwrap(expr); inner != nil {
		choices = append(choices, inner)
	} else if conditional, ok := expr.(*hclsyntax.ConditionalExpr); ok {
		choices = append(choices, conditional.TrueResult, conditional.FalseResult)
	} else if call, ok := expr.(*hclsyntax.FunctionCallExpr); ok && choosingFunctions[call.Name] {
		choices = call.Args
	}
	mayBe := func(choice hclsyntax.Expression) bool { return f.mayBeWorkspace(choice, depth+1) }
	return f.isWorkspace(expr, depth) || depth < maxAliases && slices.ContainsFunc(choices, mayBe)
}

var (
	tidyingFunctions  = layout.NewVocabulary("lower trimspace tostring")
	choosingFunctions = layout.NewVocabulary("coalesce try replace trimprefix trimsuffix")
)

// unwrap returns what a local, parentheses or a tidying function stand for, or nil.
func (f finder) unwrap(expr hclsyntax.Expression) hclsyntax.Expression {
	if name, ok := strings.CutPrefix(static.ReferenceText(expr), "local."); ok && f.module.Locals[name] != nil {
		return f.module.Locals[name].Expr
	}
	switch expr := expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return expr.Expression
	case *hclsyntax.FunctionCallExpr:
		if tidyingFunctions[expr.Name] && len(expr.Args) == 1 {
			return expr.Args[0]
		}
	}
	return nil
}

// namesIn returns a string, the strings of a list, or the keys of a map.
func (f finder) namesIn(expr hclsyntax.Expression) []string {
	value := f.scope.Value(expr).Bare()
	if value.IsMapping() {
		return value.Keys()
	}
	items := []*term.Term{value}
	if value.IsSequence() {
		items = value.Args()
	}
	var names []string
	for _, item := range items {
		if item.Op() == term.OpString {
			names = append(names, item.Text())
		}
	}
	return names
}

// namesOfFiles returns the workspaces for which a path such as
// "config/${terraform.workspace}.yaml" names a file.
func (f finder) namesOfFiles(template *hclsyntax.TemplateExpr) []string {
	i := slices.IndexFunc(template.Parts, func(part hclsyntax.Expression) bool { return f.mayBeWorkspace(part, 0) })
	if i < 0 {
		return nil
	}
	suffix, isLiteral := static.LiteralText(&hclsyntax.TemplateExpr{Parts: template.Parts[i+1:]})
	before := f.scope.Value(&hclsyntax.TemplateExpr{Parts: template.Parts[:i]})
	if !isLiteral || path.Ext(suffix) == "" || before.Op() != term.OpString {
		return nil
	}
	folder, prefix := path.Split(before.Text())
	files, _ := f.scope.Files.Glob(path.Join(f.scope.Files.Dir(), folder), prefix+"*"+suffix) // a string that is no path names no file
	var names []string
	for _, file := range files {
		if name := strings.TrimSuffix(strings.TrimPrefix(file, prefix), suffix); !layout.Shared[name] || name == Default {
			names = append(names, name)
		}
	}
	return names
}

func (u *Usage) require(names []string) {
	if len(names) == 0 {
		return
	}
	required := map[string]bool{}
	for _, name := range names {
		required[name] = u.Allows(name)
	}
	u.required = required
}
