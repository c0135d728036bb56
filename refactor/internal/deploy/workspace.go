package deploy

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

const defaultWorkspace = "default"

// workspaces is what one side's code says about its workspaces.
type workspaces struct {
	used  bool
	names map[string]bool
	// required holds the keys of a map that a local indexes with no fallback. No
	// other workspace can plan. It is nil if there is no such map.
	required map[string]bool
}

func (w *workspaces) allows(name string) bool { return w.required == nil || w.required[name] }

// workspacesOf finds the names that the modules compare the workspace with, or look it up among.
func (d *discovery) workspacesOf(c *closure, root graph.Root) *workspaces {
	w := &workspaces{names: map[string]bool{}}
	for i, module := range c.modules {
		if !mentions(module, ".workspace") {
			continue
		}
		workspaceFinder{workspaces: w, closure: c, module: module, scope: d.staticScope(module, root, i == 0), always: i == 0}.search(d, root, 0)
	}
	return w
}

// workspaceFinder searches one module, as one call of it sees it.
type workspaceFinder struct {
	*workspaces
	closure *closure
	module  *config.Module
	scope   *staticScope
	// given holds the variables whose value is the workspace.
	given map[string]bool
	// always says that every plan evaluates the module.
	always bool
}

func (f workspaceFinder) search(d *discovery, root graph.Root, depth int) {
	visitModule(f.module, f.inspect)
	for _, name := range sortedKeys(f.module.Locals) {
		if index, ok := f.module.Locals[name].Expr.(*hclsyntax.IndexExpr); ok && f.always && f.isWorkspace(index.Key, 0) {
			f.require(f.namesIn(index.Collection))
		}
	}
	for _, name := range sortedKeys(f.module.Calls) {
		call := f.module.Calls[name]
		dir, isLocal := calleeOf(f.module.Dir, call)
		child := workspaceFinder{workspaces: f.workspaces, closure: f.closure, module: f.closure.at(dir), given: map[string]bool{}}
		for variable, argument := range call.Arguments {
			if f.isWorkspace(argument.Expr, 0) {
				child.given[variable] = true
			}
		}
		if !isLocal || child.module == nil || len(child.given) == 0 || depth == maxAliases {
			continue
		}
		root.Inputs = map[string]*term.Term{}
		for variable, argument := range call.Arguments {
			root.Inputs[variable] = f.scope.value(argument.Expr)
		}
		child.scope = d.staticScope(child.module, root, true)
		child.always = f.always && call.Repetition == (config.Repetition{})
		child.search(d, root, depth+1)
	}
}

func (f workspaceFinder) inspect(node hclsyntax.Node) {
	var names []string
	switch expr := node.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		f.used = f.used || f.isWorkspace(expr, 0)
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
			f.names[name] = true
		}
	}
}

// maxAliases bounds a chain of locals or calls, which may be a cycle.
const maxAliases = 8

// isWorkspace reports whether an expression is the name of the workspace, or that name tidied.
func (f workspaceFinder) isWorkspace(expr hclsyntax.Expression, depth int) bool {
	if inner := f.unwrap(expr); inner != nil {
		return depth < maxAliases && f.isWorkspace(inner, depth+1)
	}
	reference := referenceText(expr)
	if variable, ok := strings.CutPrefix(reference, "var."); ok {
		return f.given[variable]
	}
	return reference == "terraform.workspace" || reference == "tofu.workspace"
}

// mayBeWorkspace also accepts an expression that is the name in some cases only.
func (f workspaceFinder) mayBeWorkspace(expr hclsyntax.Expression, depth int) bool {
	var choices []hclsyntax.Expression
	if inner := f.unwrap(expr); inner != nil {
		choices = append(choices, inner)
	} else if conditional, ok := expr.(*hclsyntax.ConditionalExpr); ok {
		choices = append(choices, conditional.TrueResult, conditional.FalseResult)
	} else if call, ok := expr.(*hclsyntax.FunctionCallExpr); ok && choosingFunctions[call.Name] {
		choices = call.Args
	}
	return f.isWorkspace(expr, depth) || depth < maxAliases && slices.ContainsFunc(choices, func(choice hclsyntax.Expression) bool { return f.mayBeWorkspace(choice, depth+1) })
}

var (
	tidyingFunctions  = wordSet("lower trimspace tostring")
	choosingFunctions = wordSet("coalesce try replace trimprefix trimsuffix")
)

// unwrap returns what a local, parentheses or a tidying function stand for, or nil.
func (f workspaceFinder) unwrap(expr hclsyntax.Expression) hclsyntax.Expression {
	if name, ok := strings.CutPrefix(referenceText(expr), "local."); ok && f.module.Locals[name] != nil {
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
func (f workspaceFinder) namesIn(expr hclsyntax.Expression) []string {
	value := f.scope.value(expr).Bare()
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
func (f workspaceFinder) namesOfFiles(template *hclsyntax.TemplateExpr) []string {
	i := slices.IndexFunc(template.Parts, func(part hclsyntax.Expression) bool { return f.mayBeWorkspace(part, 0) })
	if i < 0 {
		return nil
	}
	suffix, isLiteral := literalText(&hclsyntax.TemplateExpr{Parts: template.Parts[i+1:]})
	before := f.scope.value(&hclsyntax.TemplateExpr{Parts: template.Parts[:i]})
	if !isLiteral || path.Ext(suffix) == "" || before.Op() != term.OpString {
		return nil
	}
	folder, prefix := path.Split(before.Text())
	files, _ := f.scope.Files.Glob(path.Join(f.scope.Files.Dir(), folder), prefix+"*"+suffix) // a string that is no path names no file
	var names []string
	for _, file := range files {
		if name := strings.TrimSuffix(strings.TrimPrefix(file, prefix), suffix); !sharedWords[name] || name == defaultWorkspace {
			names = append(names, name)
		}
	}
	return names
}

func (w *workspaces) require(names []string) {
	if len(names) == 0 {
		return
	}
	required := map[string]bool{}
	for _, name := range names {
		required[name] = w.allows(name)
	}
	w.required = required
}
