package funcs

import (
	"errors"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// ErrLimit is the error of a call whose result would be too large to compute.
var ErrLimit = errors.New("the result would be too large")

// The limits on what one call may build.
const (
	maxBytes    = 16 << 20
	maxElements = 1 << 20

	maxExponent = 1 << 14 // binary; a number is printed with all its digits
	maxNesting  = 1000
)

// wrap makes a function with the parameters of another.
func wrap(inner function.Function, ty function.TypeFunc, impl func([]cty.Value) (cty.Value, error)) function.Function {
	return function.New(&function.Spec{
		Params:   inner.Params(),
		VarParam: inner.VarParam(),
		Type:     ty,
		Impl:     func(args []cty.Value, _ cty.Type) (cty.Value, error) { return impl(args) },
	})
}

// limited refuses the calls whose arguments do not pass fits.
func limited(inner function.Function, fits func([]cty.Value) bool) function.Function {
	return wrap(inner, inner.ReturnTypeForValues, func(args []cty.Value) (cty.Value, error) {
		if !fits(args) {
			return cty.NilVal, ErrLimit
		}
		return inner.Call(args)
	})
}

// limitedDecoder refuses documents that nest too deeply, or whose YAML aliases
// multiply. The type shares the aliased parts, so it is cheap to get and measure.
func limitedDecoder(inner function.Function) function.Function {
	return wrap(inner, func(args []cty.Value) (cty.Type, error) {
		if present(args[0]) && bracketDepth(args[0].AsString()) > maxNesting {
			return cty.NilType, ErrLimit
		}
		ty, err := inner.ReturnTypeForValues(args)
		if budget := maxElements; err == nil && !typeFits(ty, 0, &budget) {
			return cty.NilType, ErrLimit
		}
		return ty, err
	}, inner.Call)
}

func present(value cty.Value) bool { return value.IsKnown() && !value.IsNull() }

func bracketDepth(text string) int {
	depth, deepest := 0, 0
	for i := range len(text) {
		switch text[i] {
		case '[', '{':
			depth++
			deepest = max(deepest, depth)
		case ']', '}':
			depth = max(0, depth-1)
		}
	}
	return deepest
}

func typeFits(ty cty.Type, depth int, budget *int) bool {
	*budget--
	if *budget < 0 || depth > maxNesting {
		return false
	}
	var parts []cty.Type
	switch {
	case ty.IsTupleType():
		parts = ty.TupleElementTypes()
	case ty.IsObjectType():
		parts = slices.Collect(maps.Values(ty.AttributeTypes()))
	}
	return !slices.ContainsFunc(parts, func(part cty.Type) bool { return !typeFits(part, depth+1, budget) })
}

// textSize estimates the bytes of a value as text. It is infinite for a number
// that is too long to print.
func textSize(value cty.Value) float64 {
	switch {
	case !present(value):
	case value.Type() == cty.String:
		return float64(len(value.AsString()))
	case value.Type() == cty.Number:
		if exponent := value.AsBigFloat().MantExp(nil); exponent > maxExponent || exponent < -maxExponent {
			return math.Inf(1)
		}
	case value.CanIterateElements():
		size := 0.0
		for _, element := range value.Elements() {
			size += 1 + textSize(element)
		}
		return size
	}
	return 1
}

func numbersFit(args []cty.Value) bool {
	return !slices.ContainsFunc(args, func(arg cty.Value) bool { return math.IsInf(textSize(arg), 1) })
}

func digitsFit(args []cty.Value) bool { return textSize(args[0]) <= maxExponent }

func float(number cty.Value) float64 {
	f, _ := number.AsBigFloat().Float64()
	return f
}

func powerFits(args []cty.Value) bool {
	return !math.IsInf(math.Pow(float(args[0]), float(args[1])), 0)
}

func indentFits(args []cty.Value) bool {
	return float(args[0])*float64(1+strings.Count(args[1].AsString(), "\n")) <= maxBytes
}

func joinFits(args []cty.Value) bool {
	elements := 0
	for _, list := range args[1:] {
		elements += list.LengthInt()
	}
	return textSize(args[0])*float64(elements) <= maxBytes
}

func productFits(args []cty.Value) bool {
	elements := float64(len(args))
	for _, arg := range args {
		if present(arg) && arg.CanIterateElements() {
			elements *= float64(arg.LengthInt())
		}
	}
	return elements <= maxElements
}

func formatFits(args []cty.Value) bool { return formatSize(args, 1) <= maxBytes }

func formatListFits(args []cty.Value) bool {
	rows := 1
	for _, arg := range args[1:] {
		if present(arg) && isSequence(arg.Type()) {
			rows = max(rows, arg.LengthInt())
		}
	}
	return formatSize(args, rows) <= maxBytes
}

// formatSize estimates the bytes of a format string applied rows times.
func formatSize(args []cty.Value, rows int) float64 {
	format := args[0].AsString()
	padding, indexed := formatVerbs(format)
	size := (float64(len(format)) + padding) * float64(rows)
	for _, arg := range args[1:] {
		uses := float64(1 + indexed)
		if !isSequence(arg.Type()) {
			uses *= float64(rows)
		}
		size += uses * textSize(arg)
	}
	return size
}

// formatVerbs adds up the widths and precisions in a format string, and counts
// the verbs that name an argument, since only those can repeat one.
func formatVerbs(format string) (padding float64, indexed int) {
	inVerb, number := false, 0.0
	for _, c := range []byte(format) {
		switch {
		case !inVerb:
			inVerb = c == '%'
		case '0' <= c && c <= '9':
			number = number*10 + float64(c-'0')
		default:
			padding, number = padding+number, 0
			inVerb = strings.IndexByte("#+- .[]", c) >= 0
			if c == '[' {
				indexed++
			}
		}
	}
	return padding, indexed
}
