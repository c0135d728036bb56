package term

import (
	"math/big"
	"strconv"

	"github.com/zclconf/go-cty/cty"
)

// sensitiveMark is the cty mark that stands for [OpSensitive].
type sensitiveMark struct{}

// FromValue returns the constant for a value, which must be wholly known.
// Any cty mark makes its value sensitive.
func FromValue(value cty.Value) *Term {
	if value.IsMarked() {
		bare, _ := value.Unmark()
		return Mark(FromValue(bare), true)
	}
	ty := value.Type()
	switch {
	case value.IsNull():
		return NullOf(ty.WithoutOptionalAttributesDeep())
	case ty == cty.Bool:
		return Bool(value.True())
	case ty == cty.String:
		return seal(&Term{op: OpString, text: value.AsString(), ty: ty, exact: true, nonNull: true})
	case ty == cty.Number:
		return fromNumber(value)
	}
	keyed := ty.IsObjectType() || ty.IsMapType()
	members := make([]*Term, 0, value.LengthInt())
	var keys []string
	for key, member := range value.Elements() {
		members = append(members, FromValue(member))
		if keyed {
			keys = append(keys, key.AsString())
		}
	}
	switch {
	case ty.IsListType():
		return collection(OpList, ty.WithoutOptionalAttributesDeep(), nil, members)
	case ty.IsSetType():
		return collection(OpSet, ty.WithoutOptionalAttributesDeep(), nil, members)
	case ty.IsMapType():
		return collection(OpMap, ty.WithoutOptionalAttributesDeep(), keys, members)
	case keyed:
		return collection(OpObject, cty.NilType, keys, members)
	}
	return Tuple(members...)
}

func fromNumber(value cty.Value) *Term {
	t := &Term{op: OpNumber, ty: cty.Number, exact: true, nonNull: true}
	number := value.AsBigFloat()
	whole, accuracy := number.Int64()
	switch exponent := number.MantExp(nil); {
	case accuracy == big.Exact && (whole != 0 || !number.Signbit()):
		t.text = strconv.FormatInt(whole, 10)
	case exponent > maxExponent || exponent < -maxExponent:
		t.text = number.Text('p', 0)
	default:
		t.text = number.Text('f', -1)
	}
	t.value.Store(&value)
	return seal(t)
}

// maxExponent bounds, in bits, the numbers whose Text is in decimal. Printing
// 1e999999999 that way would take hours.
const maxExponent = 1 << 12

// Int returns the value of a whole number.
func (t *Term) Int() (int, bool) {
	if t.op != OpNumber {
		return 0, false
	}
	if t.text == "-0" {
		return 0, true
	}
	n, err := strconv.Atoi(t.text)
	return n, err == nil
}

// Value returns the term as a cty value, with an unknown for each part that is
// not constant, and marks where it is sensitive.
func (t *Term) Value() cty.Value {
	if value := t.value.Load(); value != nil {
		return *value
	}
	value := t.toValue()
	t.value.Store(&value)
	return value
}

func (t *Term) toValue() cty.Value {
	switch t.op {
	case OpNull:
		return cty.NullVal(t.ty)
	case OpBool:
		return cty.BoolVal(t.text == "true")
	case OpNumber: // from [Int]: the engine's lengths and indexes have less precision than its literals
		n, _ := t.Int()
		return cty.NumberIntVal(int64(n))
	case OpString:
		return cty.StringVal(t.text)
	case OpSensitive:
		return t.args[0].Value().Mark(sensitiveMark{})
	case OpTuple, OpList, OpSet:
		return t.sequenceValue()
	case OpObject, OpMap:
		return t.mappingValue()
	}
	return cty.UnknownVal(t.ty)
}

func (t *Term) sequenceValue() cty.Value {
	values := make([]cty.Value, len(t.args))
	for i, arg := range t.args {
		values[i] = arg.Value()
	}
	switch {
	case t.op == OpTuple:
		return cty.TupleVal(values)
	case t.op == OpList && len(values) == 0:
		return cty.ListValEmpty(t.ty.ElementType())
	case t.op == OpList:
		return cty.ListVal(values)
	case len(values) == 0:
		return cty.SetValEmpty(t.ty.ElementType())
	}
	return cty.SetVal(values)
}

func (t *Term) mappingValue() cty.Value {
	values := make(map[string]cty.Value, len(t.args))
	for i, arg := range t.args {
		values[t.keys[i]] = arg.Value()
	}
	switch {
	case t.op == OpObject:
		return cty.ObjectVal(values)
	case len(values) == 0:
		return cty.MapValEmpty(t.ty.ElementType())
	}
	return cty.MapVal(values)
}
