package config

import (
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/addr"
)

// File is one parsed file. JSON syntax is lowered to the nodes of the native
// syntax, with ranges that point into the JSON.
type File struct {
	Name     string // within its tree; the Filename of every range in Body
	Bytes    []byte
	Body     *hclsyntax.Body
	JSON     bool
	Override bool
	// Generator names the tool that wrote the file, such as "Terramate", or is
	// "" for a file that people edit.
	Generator string
}

// Module is the configuration of one folder, with its overrides applied.
// It is shared between trees and goroutines, and never changes.
type Module struct {
	Dir   string
	Files []*File // in load order, overrides last

	Variables map[string]*Variable
	Locals    map[string]*hclsyntax.Attribute
	Outputs   map[string]*Output
	Resources map[addr.Resource]*Resource // all modes; data blocks inside check are left out
	Calls     map[string]*Call
	Providers map[ProviderRef]*Provider

	Requirements     map[string]Requirement // by the provider's local name
	RequiredVersions []string
	Backend          *hclsyntax.Block // a backend or cloud block, or nil

	Moved   []*Moved
	Imports []*Import
	Removed []*Removed
	// Unmodelled holds the blocks whose effect on a plan is not known, such as
	// action, or a setting of the terraform block that is not listed above.
	// A setting that is an argument is given as a block of that name.
	Unmodelled []*hclsyntax.Block

	readsFilesOnce sync.Once
	readsFiles     bool
}

// Variable is an input variable.
type Variable struct {
	Name string
	// Type is the constraint, with optional attributes marked; it is
	// cty.DynamicPseudoType for `any` and where Typed is false.
	Type     cty.Type
	Typed    bool
	Defaults *typeexpr.Defaults // of optional attributes, or nil
	// Default is converted to Type, or is cty.NilVal where Required is true.
	Default    cty.Value
	Required   bool
	Nullable   bool
	Sensitive  bool
	Ephemeral  bool
	Deprecated string
	// Validations are the conditions of its validation blocks.
	Validations []hclsyntax.Expression
	Block       *hclsyntax.Block
}

// Output is an output value.
type Output struct {
	Name      string
	Value     hclsyntax.Expression
	Type      cty.Type // cty.DynamicPseudoType unless declared
	Defaults  *typeexpr.Defaults
	Sensitive bool
	DependsOn []hclsyntax.Expression
	// Conditions are those of its preconditions.
	Conditions []hclsyntax.Expression
	Block      *hclsyntax.Block
}

// Repetition holds the meta-arguments that say which instances a block has.
// At most one is set.
type Repetition struct {
	Count   hclsyntax.Expression
	ForEach hclsyntax.Expression
	Enabled hclsyntax.Expression // OpenTofu's lifecycle { enabled }
}

// Repeats reports whether the block's instances have keys.
func (r Repetition) Repeats() bool { return r.Count != nil || r.ForEach != nil }

// Resource is a resource, data or ephemeral block.
type Resource struct {
	Addr addr.Resource
	Repetition
	Provider  ProviderUse // the type's default provider unless one is named
	DependsOn []hclsyntax.Expression
	// Body holds the provider's own arguments and nested blocks, dynamic ones
	// included. Meta-arguments, lifecycle, provisioners and connection are left out.
	Body *hclsyntax.Body

	IgnoreAll          bool
	IgnoreChanges      []hcl.Traversal // each starts with an hcl.TraverseAttr
	ReplaceTriggeredBy []hclsyntax.Expression
	PreventDestroy     bool
	// Conditions are those of its preconditions and postconditions.
	Conditions []hclsyntax.Expression
	// Unmodelled holds what lifecycle has besides the above and
	// create_before_destroy, such as action_trigger; it is nil if nothing.
	Unmodelled *hclsyntax.Body

	// Block is the declaration, and Overrides are the blocks merged into it.
	Block     *hclsyntax.Block
	Overrides []*hclsyntax.Block
}

// Call is a module block.
type Call struct {
	Name    string
	Source  hclsyntax.Expression
	Version hclsyntax.Expression // or nil
	Repetition
	Arguments hclsyntax.Attributes
	// Providers maps the child's names to the caller's. It is nil where the
	// child inherits the default configurations.
	Providers map[ProviderRef]ProviderUse
	DependsOn []hclsyntax.Expression

	// Block is the declaration, and Overrides are the blocks merged into it.
	Block     *hclsyntax.Block
	Overrides []*hclsyntax.Block
}

// ProviderRef names a provider configuration within a module.
type ProviderRef struct {
	Name  string
	Alias string
}

// String returns NAME or NAME.ALIAS.
func (r ProviderRef) String() string {
	if r.Alias == "" {
		return r.Name
	}
	return r.Name + "." + r.Alias
}

// ProviderUse is a reference to a provider configuration.
type ProviderUse struct {
	ProviderRef
	Key hclsyntax.Expression // the instance of an OpenTofu provider with for_each, or nil
}

// Provider is a provider block.
type Provider struct {
	Ref     ProviderRef
	ForEach hclsyntax.Expression // OpenTofu only, or nil
	Body    *hclsyntax.Body      // without alias, version and for_each
	Block   *hclsyntax.Block
}

// Empty reports whether the block sets nothing, so that a caller may pass another in its place.
func (p *Provider) Empty() bool { return len(p.Body.Attributes)+len(p.Body.Blocks) == 0 }

// Requirement is an entry of required_providers.
type Requirement struct {
	// Source is "namespace/type" in lower case, with a host in front unless
	// that is either engine's public registry.
	Source  string
	Version string // the constraint as written, or ""
	Aliases []string
	Range   hcl.Range
}

// Moved is a moved block. Its ends are relative to the module that holds it.
type Moved struct {
	From, To addr.Instance
	Block    *hclsyntax.Block
}

// Import is an import block.
type Import struct {
	To       hclsyntax.Expression // its keys may be expressions
	ID       hclsyntax.Expression // one of ID and Identity is nil
	Identity hclsyntax.Expression
	ForEach  hclsyntax.Expression // or nil
	Provider *ProviderUse         // or nil
	Block    *hclsyntax.Block
}

// Disposal is what a removed block says should become of the objects.
type Disposal uint8

// The disposals. Unstated destroys on Terraform and forgets on OpenTofu.
const (
	Unstated Disposal = iota
	Destroy
	Forget
)

// Removed is a removed block. From has no keys.
type Removed struct {
	From     addr.Instance
	Disposal Disposal
	Block    *hclsyntax.Block
}
