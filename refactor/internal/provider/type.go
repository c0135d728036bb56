package provider

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// The names that an expression of the table may refer to. An argument that is
// not set reads as null, and a nested block as a list of objects. An expression
// that fails, or gives null or "", has no answer for that object.
const (
	Self     = "self"     // the object: its arguments, or its attributes in a state
	Settings = "provider" // the arguments of its provider configuration
	Item     = "item"     // one element of an [Inline] argument
)

// Type is what the table knows of a managed resource type. It is shared, and
// must not be modified.
type Type struct {
	// Identity lists the arguments that together say which real object this
	// is, within its provider's [Table.Scope]. It is empty where only the cloud
	// assigns identity. "metadata.name" is an argument of a nested block.
	Identity []string
	// OptionalIdentity is the part of Identity that may be left unset. With any
	// other part unset, as under name_prefix, the arguments identify nothing.
	OptionalIdentity []string
	// Generated means that the object's value is drawn at creation, so equal
	// arguments, short of an Identity that is set, are no evidence of one object.
	Generated bool
	// Global means that the provider's region and zone are no part of its place.
	Global bool
	// Overlooked lists, by the dotted path of a part of an argument, the values that
	// the configuration or the state may have without the other, in a plan with no change.
	Overlooked map[string][]string
	// Derived gives computed attributes that follow from the arguments, such as
	// a bucket's id. It serves matching and import IDs, never a proof.
	Derived map[string]hclsyntax.Expression

	// Import is nil if the type has no import, or the table knows of none.
	Import *Import
	// NotImportable means that the provider is known to refuse an import.
	NotImportable bool

	Successors []Successor
	Inline     []Inline
}

// Import says how an object is imported, and what that loses.
type Import struct {
	// ID gives the import ID from the arguments in the configuration. It is nil
	// where only the state has it.
	ID hclsyntax.Expression
	// StateID gives it from the attributes in a state. It is never nil.
	StateID hclsyntax.Expression
	// Suffix, unless nil, is evaluated over the configuration's arguments and
	// appended to either ID. Unlike other expressions it is usually "".
	Suffix hclsyntax.Expression
	// Secret means that the ID is the secret itself, and must not be written.
	Secret bool
	// OnlyID means that an import by resource identity goes wrong where one by ID does not.
	OnlyID bool
	// Lost lists the arguments that the provider does not read back.
	Lost []Lost
	// Verified means that the import was run, and planned clean with every
	// argument in Kept set. An argument in neither Kept nor Lost is untried.
	Verified bool
	Kept     []string
}

// Lost is an argument that an import sets to a fixed value, whatever the object
// was created with. The next plan is clean only if the configured value, or
// Default where there is none, equals Imported.
type Lost struct {
	Argument          string
	Default, Imported cty.Value
	// Replaces means that a difference replaces the object rather than updates it.
	Replaces bool
}

// Successor is another type that can take over an object of this one. Its
// expressions are over the old object.
type Successor struct {
	Type string
	// Moved means that the provider accepts a moved block between the types.
	// Otherwise the object is forgotten and imported again.
	Moved bool
	// When, unless nil, must be true for the successor to apply.
	When hclsyntax.Expression
	// Arguments gives the successor's arguments, null meaning unset. Old
	// arguments that neither it nor When reads keep their name and value.
	Arguments map[string]hclsyntax.Expression
	// StateID, unless nil, is the only way to the import ID. Otherwise the
	// successor's own [Import] applies, also to the old object's state.
	StateID hclsyntax.Expression
}

// Inline is an argument or nested block that can be dropped from its resource
// with no effect, and imported as resources of another type, by their own ID.
type Inline struct {
	Argument string
	Type     string
	// Each means one resource for each element, which is then [Item].
	// Otherwise the whole argument, if it is set, is one resource.
	Each bool
	// When, unless nil, must be true for there to be something to import.
	When hclsyntax.Expression
	// Arguments gives those arguments of the new resource that tell which one
	// it is, null meaning unset. The rest of it may differ from what was inline.
	Arguments map[string]hclsyntax.Expression
}
