package impact

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/deploy/layout"
	"github.com/tfshift/tfshift/refactor/internal/deploy/static"
	"github.com/tfshift/tfshift/refactor/internal/source"
)

// reads is the files and folders that a module may read.
type reads struct {
	// inTree holds names in the tree, and fromRoot paths from the working folder.
	inTree, fromRoot []string
	// any says that some path is computed.
	any bool
	// tails are the ends of the strings that may go into a computed path.
	tails []string
}

// addTails records what follows the last folder or wildcard in each string.
func (r *reads) addTails(within hclsyntax.Node) {
	static.Visit(within, func(node hclsyntax.Node) {
		if literal, ok := node.(*hclsyntax.LiteralValueExpr); ok {
			if text, _ := static.LiteralText(literal); path.Ext(text) != "" {
				r.tails = append(r.tails, text[strings.LastIndexAny(text, "/*?]}")+1:])
			}
		}
	})
}

func readsOf(module *config.Module) *reads {
	r := &reads{}
	for _, file := range module.Files {
		for _, block := range file.Body.Blocks {
			if block.Type != "resource" { // whose strings name what it writes
				r.addTails(block)
			}
		}
	}
	// A remote module may read the files that it is given.
	for _, call := range module.Calls {
		if _, isLocal := static.CalleeOf(module.Dir, call); !isLocal {
			for _, attr := range call.Arguments {
				r.addArgument(module.Dir, attr)
			}
		}
	}
	if !module.ReadsFiles() {
		return r
	}
	static.VisitModule(module, func(node hclsyntax.Node) {
		if call, ok := node.(*hclsyntax.FunctionCallExpr); ok && len(call.Args) > 0 {
			name := strings.TrimPrefix(call.Name, "core::")
			if strings.HasPrefix(name, "file") || name == "templatefile" {
				r.add(module.Dir, call.Args[0], true)
				r.addTails(call)
			}
			// A template can read files of its own, and a pattern can climb.
			pattern, isLiteral := static.LiteralText(call.Args[len(call.Args)-1])
			r.any = r.any || strings.HasPrefix(name, "template") || name == "fileset" && (!isLiteral || strings.Contains(pattern, ".."))
		}
	})
	for _, resource := range module.Resources {
		if resource.Addr.Mode != addr.Data {
			continue
		}
		static.Visit(resource.Body, func(node hclsyntax.Node) {
			if attr, ok := node.(*hclsyntax.Attribute); ok {
				r.addArgument(module.Dir, attr)
			}
		})
	}
	return r
}

// pathWords are the words in the names of arguments that tell a data source or module what to read.
var pathWords = layout.NewVocabulary("dir dirs directory file files filename filenames chart path paths program command script")

func (r *reads) addArgument(dir string, attr *hclsyntax.Attribute) {
	words := strings.Split(attr.Name, "_")
	r.add(dir, attr.Expr, slices.ContainsFunc(words, func(word string) bool { return pathWords[word] }))
}

// add records an expression that is a path, or may be one.
func (r *reads) add(dir string, expr hclsyntax.Expression, isPath bool) {
	if tuple, ok := expr.(*hclsyntax.TupleConsExpr); ok {
		for _, item := range tuple.Exprs {
			r.add(dir, item, isPath)
		}
		return
	}
	if text, ok := static.LiteralText(expr); ok {
		if text != "" || isPath {
			r.fromRoot = append(r.fromRoot, text)
		}
		return
	}
	parts := []hclsyntax.Expression{expr}
	if template, ok := expr.(*hclsyntax.TemplateExpr); ok {
		parts = template.Parts
	}
	rest, isLiteral := static.LiteralText(&hclsyntax.TemplateExpr{Parts: parts[1:]})
	if isLiteral && static.ReferenceText(parts[0]) == "path.module" && (rest == "" || rest[0] == '/') {
		r.inTree = append(r.inTree, path.Join(dir, rest))
		return
	}
	r.any = r.any || isPath || slices.ContainsFunc(expr.Variables(), func(reference hcl.Traversal) bool { return reference.RootName() == "path" })
}

// readsChange reports whether the modules of a closure, run in dir, may read a file that differs.
func (m *Map) readsChange(tree source.Tree, c *static.Closure, dir string) bool {
	computed := false
	var tails []string
	for _, module := range c.Modules {
		r := m.reads.Get(module, func() *reads { return readsOf(module) })
		differs := func(name string) bool {
			resolved, err := tree.Resolve(name)
			return m.change.differsBelow(name) || err == nil && resolved != name && m.change.differsBelow(resolved)
		}
		if slices.ContainsFunc(r.inTree, differs) || slices.ContainsFunc(r.fromRoot, func(name string) bool { return differs(path.Join(dir, name)) }) {
			return true
		}
		computed, tails = computed || r.any, append(tails, r.tails...)
	}
	if !computed {
		return false
	}
	mayLeaveTop := func(module *config.Module) bool { return static.Mentions(module, "..") }
	return m.change.data || slices.ContainsFunc(tails, m.change.hasEnding) || m.change.unlisted && slices.ContainsFunc(c.Modules, mayLeaveTop)
}
