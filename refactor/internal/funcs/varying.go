package funcs

import (
	"regexp"
	"slices"
	"sync"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// unknownWhere gives an unknown result for the calls that vary. Today's engines
// reject them and newer releases of their libraries do not, so neither a value
// nor a failure, which try would catch, can be relied on.
func unknownWhere(inner function.Function, varies func([]cty.Value) bool) function.Function {
	return wrap(inner, inner.ReturnTypeForValues, func(args []cty.Value) (cty.Value, error) {
		result, err := inner.Call(args)
		if err == nil && varies(args) {
			return cty.UnknownVal(result.Type()), nil
		}
		return result, err
	})
}

func isNotInt64(args []cty.Value) bool {
	whole, _ := args[0].AsBigFloat().Int64()
	return !args[0].RawEquals(cty.NumberIntVal(whole))
}

func seeksNull(args []cty.Value) bool { return args[1].IsNull() }

func onlyNullObjects(args []cty.Value) bool {
	return len(args) > 0 && !slices.ContainsFunc(args, func(arg cty.Value) bool {
		return !arg.IsNull() || !arg.Type().IsObjectType()
	})
}

var yamlListMerge = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<<\s*:\s*[\[-]`) })

func mergesYAMLList(args []cty.Value) bool { return yamlListMerge().MatchString(args[0].AsString()) }
