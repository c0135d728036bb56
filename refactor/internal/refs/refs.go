// Package refs finds the references in a module by syntax and scope.
//
// It sees those in branches that are never taken and in blocks that have no
// instances, which the engine rejects all the same when they name nothing. A
// loop variable or an iterator that shadows a name is not a reference.
package refs

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/addr"
)

// Kind is the sort of thing that a reference names.
type Kind uint8

// The kinds of name.
const (
	Invalid Kind = iota
	Variable
	Local
	Call
	Resource
	Builtin // path, terraform, tofu, count, each and self
	Output  // which only a test can refer to, so [Parse] never gives it
)

// Name is what a reference starts with.
type Name struct {
	Kind     Kind
	Name     string        // of a variable, local, call or output; "path.module" for a builtin
	Resource addr.Resource // of a resource
}

// String returns the name as a reference spells it.
func (n Name) String() string {
	if n.Kind == Resource {
		return n.Resource.String()
	}
	return map[Kind]string{Variable: "var.", Local: "local.", Call: "module.", Output: "output."}[n.Kind] + n.Name
}

// Label returns the last word of the name.
func (n Name) Label() string { return cmp.Or(n.Name, n.Resource.Name) }

// WithLabel returns the name with another last word.
func (n Name) WithLabel(label string) Name {
	if n.Kind == Resource {
		n.Resource.Name = label
	} else {
		n.Name = label
	}
	return n
}

// Address returns a resource or a module call as an end of a moved block.
func (n Name) Address() addr.Instance {
	if n.Kind == Call {
		return addr.Instance{Module: addr.Root.Child(n.Name, addr.NoKey)}
	}
	return addr.Instance{Resource: n.Resource}
}

// Stateful reports whether the name stands for objects that need a moved block to follow it.
func (n Name) Stateful() bool {
	return n.Kind == Call || n.Kind == Resource && n.Resource.Mode == addr.Managed
}

// StepName returns the name that a step of a traversal selects, or "".
func StepName(traversal hcl.Traversal, i int) string {
	if i < len(traversal) {
		if step, ok := traversal[i].(hcl.TraverseAttr); ok {
			return step.Name
		}
	}
	return ""
}

// Parse returns what a reference names and how many of its steps that takes.
func Parse(reference hcl.Traversal) (Name, int) {
	root, second := reference.RootName(), StepName(reference, 1)
	if root == "self" {
		return Name{Kind: Builtin, Name: root}, 1
	}
	if second == "" {
		return Name{Name: root}, 1
	}
	mode := addr.Managed
	switch root {
	case "var":
		return Name{Kind: Variable, Name: second}, 2
	case "local":
		return Name{Kind: Local, Name: second}, 2
	case "module":
		return Name{Kind: Call, Name: second}, 2
	case "path", "terraform", "tofu", "count", "each":
		return Name{Kind: Builtin, Name: root + "." + second}, 2
	case "data":
		mode = addr.Data
	case "ephemeral":
		mode = addr.Ephemeral
	case "resource":
	default:
		return Name{Kind: Resource, Resource: addr.Resource{Type: root, Name: second}}, 2
	}
	if third := StepName(reference, 2); third != "" {
		return Name{Kind: Resource, Resource: addr.Resource{Mode: mode, Type: second, Name: third}}, 3
	}
	return Name{Name: root + "." + second}, 2
}

// notExpressions lists the arguments whose bare words are not references, by
// the type of the block that holds them.
var notExpressions = map[string][]string{
	"variable": {"type"}, "output": {"type"},
	"resource": {"provider"}, "data": {"provider"}, "ephemeral": {"provider"}, "import": {"provider"}, "module": {"providers"},
	"lifecycle": {"ignore_changes"}, "provisioner": {"when", "on_failure"}, "dynamic": {"iterator"},
	"action_trigger": {"events", "actions"},
}

// InBlock calls visit for each reference in a top-level block of a module, in
// no set order, along with the argument that holds it. The ends of moved and
// removed blocks are addresses of the past, and are not visited.
func InBlock(block *hclsyntax.Block, visit func(hcl.Traversal, *hclsyntax.Attribute)) {
	switch block.Type {
	case "resource", "data", "ephemeral", "module", "locals", "output", "variable", "provider", "check", "import":
		inBlock(block, nil, visit)
	}
}

func inBlock(block *hclsyntax.Block, iterators []string, visit func(hcl.Traversal, *hclsyntax.Attribute)) {
	inner := iterators
	if block.Type == "dynamic" && len(block.Labels) == 1 {
		inner = append(slices.Clip(iterators), Iterator(block))
	}
	for name, attribute := range block.Body.Attributes {
		if slices.Contains(notExpressions[block.Type], name) {
			continue
		}
		shadowed := inner
		if name == "for_each" {
			shadowed = iterators
		}
		for _, reference := range attribute.Expr.Variables() {
			if block.Type == "import" && name == "to" && reference.RootName() == "module" {
				reference = reference[:min(len(reference), 2)] // what follows the call is an address within it, not an output
			}
			if !slices.Contains(shadowed, reference.RootName()) {
				visit(reference, attribute)
			}
		}
	}
	for _, nested := range block.Body.Blocks {
		inBlock(nested, inner, visit)
	}
}

// Iterator returns the name under which a dynamic block's content sees each member.
func Iterator(dynamic *hclsyntax.Block) string {
	if iterator := dynamic.Body.Attributes["iterator"]; iterator != nil {
		return hcl.ExprAsKeyword(iterator.Expr)
	}
	return dynamic.Labels[0]
}
