package funcs

import (
	"errors"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

func isSequence(ty cty.Type) bool { return ty.IsListType() || ty.IsTupleType() || ty.IsSetType() }

func equalTo(value cty.Value) func(cty.Value) bool {
	return func(other cty.Value) bool { return value.Equals(other).RawEquals(cty.True) }
}

// quantifier makes anytrue or alltrue: the first element that equals decisive
// is the result. Null counts as false.
func quantifier(decisive bool) function.Function {
	return fixed(cty.Bool, func(args []cty.Value) (cty.Value, error) {
		for _, element := range args[0].Elements() {
			if element.RawEquals(cty.True) == decisive {
				return cty.BoolVal(decisive), nil
			}
		}
		return cty.BoolVal(!decisive), nil
	}, cty.List(cty.Bool))
}

func length(args []cty.Value) (cty.Value, error) {
	switch value := args[0]; {
	case value.Type() == cty.String:
		return stdlib.Strlen(value)
	case value.CanIterateElements():
		return cty.NumberIntVal(int64(value.LengthInt())), nil
	}
	return cty.NilVal, errors.New("expected a string, a collection, a tuple or an object")
}

func index(args []cty.Value) (cty.Value, error) {
	if ty := args[0].Type(); !ty.IsListType() && !ty.IsTupleType() {
		return cty.NilVal, errors.New("expected a list or a tuple")
	}
	position := slices.IndexFunc(args[0].AsValueSlice(), equalTo(args[1]))
	if position < 0 {
		return cty.NilVal, errors.New("no element has that value")
	}
	return cty.NumberIntVal(int64(position)), nil
}

func sum(args []cty.Value) (cty.Value, error) {
	if !isSequence(args[0].Type()) || args[0].LengthInt() == 0 {
		return cty.NilVal, errors.New("expected a list, a set or a tuple that is not empty")
	}
	terms := args[0].AsValueSlice()
	for i, term := range terms {
		number, err := convert.Convert(term, cty.Number)
		if err != nil || number.IsNull() {
			return cty.NilVal, errors.New("every element must be a number")
		}
		terms[i] = number
	}
	if !numbersFit(terms) {
		return cty.NilVal, ErrLimit
	}
	total := terms[0]
	for _, term := range terms[1:] {
		total = total.Add(term)
	}
	return total, nil
}

func transpose(args []cty.Value) (cty.Value, error) {
	keys := map[string][]cty.Value{}
	for key, list := range args[0].Elements() {
		if list.IsNull() {
			return cty.NilVal, errors.New("a list is null")
		}
		for _, element := range list.Elements() {
			if element.IsNull() {
				return cty.NilVal, errors.New("a list holds null")
			}
			keys[element.AsString()] = append(keys[element.AsString()], key)
		}
	}
	if len(keys) == 0 {
		return cty.MapValEmpty(cty.List(cty.String)), nil
	}
	lists := make(map[string]cty.Value, len(keys))
	for name, list := range keys {
		lists[name] = cty.ListVal(list)
	}
	return cty.MapVal(lists), nil
}

// lookup differs from the stdlib's in that the default is optional and may be null.
func lookup() function.Function {
	return function.New(&function.Spec{
		Params: parameters(cty.DynamicPseudoType, cty.String),
		VarParam: &function.Parameter{
			Name: "default", Type: cty.DynamicPseudoType, AllowNull: true, AllowDynamicType: true,
		},
		Type: lookupType,
		Impl: func(args []cty.Value, result cty.Type) (cty.Value, error) {
			switch from, key := args[0], args[1]; {
			case from.Type().IsObjectType() && from.Type().HasAttribute(key.AsString()):
				return from.GetAttr(key.AsString()), nil
			case from.Type().IsMapType() && from.HasIndex(key).True():
				return from.Index(key), nil
			case len(args) == 3:
				return convert.Convert(args[2], result)
			}
			return cty.NilVal, errors.New("there is no such key and no default")
		},
	})
}

func lookupType(args []cty.Value) (cty.Type, error) {
	switch ty := args[0].Type(); {
	case len(args) > 3:
		return cty.NilType, errors.New("expected two or three arguments")
	case ty.IsMapType():
		if len(args) == 3 {
			if _, err := convert.Convert(args[2], ty.ElementType()); err != nil {
				return cty.NilType, errors.New("the default must have the type of the map's elements")
			}
		}
		return ty.ElementType(), nil
	case !ty.IsObjectType():
		return cty.NilType, errors.New("expected a map or an object")
	case !args[1].IsKnown():
		return cty.DynamicPseudoType, nil
	case ty.HasAttribute(args[1].AsString()):
		return ty.AttributeType(args[1].AsString()), nil
	case len(args) == 3:
		return args[2].Type(), nil
	}
	return cty.NilType, errors.New("there is no such attribute and no default")
}

func one() function.Function {
	errNotOne := errors.New("expected a list, a set or a tuple of at most one element")
	return function.New(&function.Spec{
		Params: parameters(cty.DynamicPseudoType),
		Type: func(args []cty.Value) (cty.Type, error) {
			switch ty := args[0].Type(); {
			case ty.IsListType(), ty.IsSetType():
				return ty.ElementType(), nil
			case !ty.IsTupleType() || ty.Length() > 1:
				return cty.NilType, errNotOne
			case ty.Length() == 1:
				return ty.TupleElementType(0), nil
			}
			return cty.DynamicPseudoType, nil
		},
		Impl: func(args []cty.Value, result cty.Type) (cty.Value, error) {
			switch args[0].LengthInt() {
			case 0:
				return cty.NullVal(result), nil
			case 1:
				return args[0].AsValueSlice()[0], nil
			}
			return cty.NilVal, errNotOne
		},
	})
}

func matchKeys() function.Function {
	list := cty.List(cty.DynamicPseudoType)
	return function.New(&function.Spec{
		Params: parameters(list, list, list),
		Type:   func(args []cty.Value) (cty.Type, error) { return args[0].Type(), nil },
		Impl: func(args []cty.Value, result cty.Type) (cty.Value, error) {
			common, _ := convert.UnifyUnsafe([]cty.Type{args[1].Type(), args[2].Type()})
			if common == cty.NilType || args[0].LengthInt() != args[1].LengthInt() {
				return cty.NilVal, errors.New("expected one key for each value, of the type of the search set")
			}
			keys, keysErr := convert.Convert(args[1], common)
			search, searchErr := convert.Convert(args[2], common)
			if err := errors.Join(keysErr, searchErr); err != nil {
				return cty.NilVal, err
			}
			var matches []cty.Value
			wanted := search.AsValueSlice()
			for position, key := range keys.Elements() {
				if slices.ContainsFunc(wanted, equalTo(key)) {
					matches = append(matches, args[0].Index(position))
				}
			}
			if len(matches) == 0 {
				return cty.ListValEmpty(result.ElementType()), nil
			}
			return cty.ListVal(matches), nil
		},
	})
}
