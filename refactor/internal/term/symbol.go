package term

import (
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/addr"
)

// Result is what is known of the value of a symbol or waiting operation.
type Result struct {
	Type    cty.Type // NilType or cty.DynamicPseudoType if not known
	NonNull bool
}

// ResultOf returns what is known of a term's value.
func ResultOf(t *Term) Result { return Result{t.Type(), t.nonNull} }

// Waiting returns a symbol or an operation as it stands, without simplifying it.
func Waiting(op Op, text string, result Result, args ...*Term) *Term {
	return seal(waiting(op, text, result, args))
}

func waiting(op Op, text string, result Result, args []*Term) *Term {
	if result.Type == cty.NilType {
		result.Type = cty.DynamicPseudoType
	}
	return &Term{
		op: op, text: text, facts: Symbolic, args: args,
		ty: result.Type, exact: !result.Type.HasDynamicTypes(), nonNull: result.NonNull,
	}
}

// Symbol returns an unknown that is the same wherever its name and arguments are.
func Symbol(name string, result Result, args ...*Term) *Term {
	return Waiting(OpSymbol, name, result, args...)
}

// Unrepeatable returns the result of a function that differs in every run.
func Unrepeatable(name string, args ...*Term) *Term {
	t := waiting(OpSymbol, name+"()", Result{cty.String, true}, args)
	t.facts |= Volatile
	return seal(t)
}

// Failure stands in for the result of an error. As in hcl, it has a type of
// its own, which counts where the other branch of a conditional is converted.
// cty.NilType says that this type is not known.
func Failure(ty cty.Type) *Term {
	if ty == cty.NilType {
		return seal(&Term{op: OpFailure, facts: Symbolic | Failed, ty: cty.DynamicPseudoType})
	}
	return seal(&Term{op: OpFailure, facts: Symbolic | Failed, ty: ty, exact: true})
}

// Ref returns the object at an address.
func Ref(target *Target) *Term {
	t := waiting(OpRef, target.Addr.String(), Result{NonNull: true}, nil)
	t.facts |= Refers
	t.detail = &detail{target: target}
	return seal(t)
}

// Data returns the result of reading a data source with the given content.
// Its address is no part of its identity.
func Data(target *Target, content ...*Term) *Term {
	t := waiting(OpData, target.Addr.Resource.Type, Result{NonNull: true}, content)
	t.facts |= Reads
	t.detail = &detail{target: target}
	return seal(t)
}

// Input returns the value of a variable that anyone may set. The default is
// part of its identity, since a caller may rely on it.
func Input(name string, constraint Constraint, nonNull bool, fallback ...*Term) *Term {
	t := waiting(OpInput, name, Result{constraint.Type.WithoutOptionalAttributesDeep(), nonNull}, fallback)
	t.detail = &detail{constraint: constraint}
	return seal(t)
}

// Converted returns a conversion that waits for its operand.
func Converted(value *Term, constraint Constraint) *Term {
	t := waiting(OpConvert, "", Result{constraint.Type.WithoutOptionalAttributesDeep(), value.nonNull}, []*Term{value})
	t.detail = &detail{constraint: constraint}
	return seal(t)
}

// WithArgs returns a symbol or waiting operation with other operands, without
// simplifying it.
func (t *Term) WithArgs(args []*Term) *Term {
	changed := waiting(t.op, t.text, Result{t.ty, t.nonNull}, args)
	changed.detail = t.detail
	switch t.op {
	case OpData:
		changed.facts |= Reads
	case OpSymbol:
		changed.facts |= t.facts & Volatile
	}
	return seal(changed)
}

// detail holds what few terms have.
type detail struct {
	target     *Target
	constraint Constraint
}

// Constraint is a type to convert to, with the defaults of its optional attributes.
type Constraint struct {
	Type     cty.Type
	Defaults *typeexpr.Defaults
}

// Target is what an [OpRef] or [OpData] stands for.
type Target struct {
	Addr addr.Instance
	// Configured returns the value that an attribute is expected to have,
	// or nil. A provider may normalise it, so it is no part of a proof.
	Configured func(attribute string) *Term
	// After lists the blocks that a data source waits for. A change to any of
	// them defers the read.
	After []addr.Instance
}

// Target returns what an [OpRef] or [OpData] stands for.
func (t *Term) Target() *Target { return t.detail.target }

// Constraint returns the type of an [OpConvert] or [OpInput].
func (t *Term) Constraint() Constraint { return t.detail.constraint }
