package graph

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/eval"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Instance is one object that the configuration asks for, or a family of them.
type Instance struct {
	Addr addr.Instance
	// Args is an object of the arguments and nested blocks. For an opaque
	// module it holds the inputs, the source and the version.
	Args     *term.Term
	Provider Provider
	// Exists is the condition under which the instance is there.
	Exists *term.Term
	// Families is a tuple with the count or for_each behind each addr.AnyKey of the address.
	Families *term.Term
	// Element is the member of a collection that the instance was made for, or nil.
	Element *term.Term
	// Triggers is a tuple of what replace_triggered_by refers to.
	Triggers *term.Term

	// Module declares the instance, by Resource or, if it is opaque, by Call.
	Module   *Module
	Resource *config.Resource
	Call     *config.Call
	// Unavailable says why a module is opaque.
	Unavailable error

	bindings []eval.Binding
}

// Block returns the block that declares the instance.
func (i *Instance) Block() *hclsyntax.Block {
	if i.Resource != nil {
		return i.Resource.Block
	}
	return i.Call.Block
}

// Provider is the provider configuration that manages an instance.
type Provider struct {
	Source string // such as "hashicorp/aws"
	// Ref is its name in the module that configures it, or else in the top module.
	Ref config.ProviderRef
	// Settings is an object of its arguments, or a symbol where a caller outside the tree gives them.
	Settings *term.Term
}

// Repetition returns the instance's count, for_each or enabled, if it has one.
func (i *Instance) Repetition() []hclsyntax.Expression {
	if call := i.Call; call != nil {
		return present(call.Count, call.ForEach, call.Enabled)
	}
	return present(i.Resource.Count, i.Resource.ForEach, i.Resource.Enabled)
}

func present(exprs ...hclsyntax.Expression) []hclsyntax.Expression {
	return slices.DeleteFunc(exprs, func(expr hclsyntax.Expression) bool { return expr == nil })
}
