// Package funcs is the table of the pure built-in functions of Terraform and
// OpenTofu. On known, unmarked arguments each gives the value and type that
// current releases give, and fails where they fail; only the wording of errors
// differs. Paths are split as on Unix, whatever the host.
//
// A call that would need too much time or memory fails with [ErrLimit], which
// says nothing about what the engine would do. A few calls whose outcome
// depends on the release give an unknown value: signum of a fraction, contains
// of null, merge of nothing but null objects, and yamldecode of "<<: [a, b]".
//
// Left out are the functions that need the evaluator (try, can, convert, those
// on marks, files and templates), those that depend on the host or the clock,
// and base64gzip, whose bytes depend on the Go release that built the engine.
package funcs

import (
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/go-cty-funcs/collection"
	"github.com/hashicorp/go-cty-funcs/uuid"
	yaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// Lookup returns the function of that name, which has no "core::" prefix.
func Lookup(name string) (function.Function, bool) {
	f, ok := table()[name]
	return f, ok
}

// IsBuiltin reports whether either engine has a function of that name, in the table or not.
func IsBuiltin(name string) bool {
	_, pure := Lookup(name)
	_, readsContent := OfContent(name)
	return pure || readsContent || slices.Contains(leftOut, name)
}

var leftOut = []string{
	"abspath", "base64gzip", "bcrypt", "can", "convert", "ephemeralasnull", "fileexists", "fileset", "issensitive", "nonsensitive",
	"pathexpand", "plantimestamp", "sensitive", "templatefile", "templatestring", "timestamp", "try", "type", "uuid",
}

// Names lists, in order, the names that [Lookup] knows.
func Names() []string { return slices.Sorted(maps.Keys(table())) }

var table = sync.OnceValue(func() map[string]function.Function {
	return map[string]function.Function{
		"abs":              stdlib.AbsoluteFunc,
		"alltrue":          quantifier(false),
		"anytrue":          quantifier(true),
		"base64decode":     decoder(base64Decode),
		"base64encode":     ofText("filebase64"),
		"base64gunzip":     decoder(base64Gunzip),
		"base64sha256":     ofText("filebase64sha256"),
		"base64sha512":     ofText("filebase64sha512"),
		"basename":         mapper(path.Base),
		"ceil":             limited(stdlib.CeilFunc, numbersFit),
		"chomp":            stdlib.ChompFunc,
		"chunklist":        stdlib.ChunklistFunc,
		"cidrcontains":     fixed(cty.Bool, cidrContains, cty.String, cty.String),
		"cidrhost":         limited(fixed(cty.String, cidrHost, cty.String, cty.Number), numbersFit),
		"cidrnetmask":      decoder(cidrNetmask),
		"cidrsubnet":       limited(fixed(cty.String, cidrSubnet, cty.String, cty.Number, cty.Number), numbersFit),
		"cidrsubnets":      cidrSubnets(),
		"coalesce":         collection.CoalesceFunc,
		"coalescelist":     stdlib.CoalesceListFunc,
		"compact":          stdlib.CompactFunc,
		"concat":           stdlib.ConcatFunc,
		"contains":         unknownWhere(stdlib.ContainsFunc, seeksNull),
		"csvdecode":        stdlib.CSVDecodeFunc,
		"dirname":          mapper(path.Dir),
		"distinct":         stdlib.DistinctFunc,
		"element":          stdlib.ElementFunc,
		"endswith":         predicate(strings.HasSuffix),
		"flatten":          stdlib.FlattenFunc,
		"floor":            limited(stdlib.FloorFunc, numbersFit),
		"format":           limited(stdlib.FormatFunc, formatFits),
		"formatdate":       stdlib.FormatDateFunc,
		"formatlist":       limited(stdlib.FormatListFunc, formatListFits),
		"indent":           limited(stdlib.IndentFunc, indentFits),
		"index":            fixed(cty.Number, index, cty.DynamicPseudoType, cty.DynamicPseudoType),
		"join":             limited(stdlib.JoinFunc, joinFits),
		"jsondecode":       limitedDecoder(stdlib.JSONDecodeFunc),
		"jsonencode":       limited(stdlib.JSONEncodeFunc, numbersFit),
		"keys":             stdlib.KeysFunc,
		"length":           fixed(cty.Number, length, cty.DynamicPseudoType),
		"log":              stdlib.LogFunc,
		"lookup":           lookup(),
		"lower":            stdlib.LowerFunc,
		"matchkeys":        matchKeys(),
		"max":              stdlib.MaxFunc,
		"md5":              ofText("filemd5"),
		"merge":            unknownWhere(stdlib.MergeFunc, onlyNullObjects),
		"min":              stdlib.MinFunc,
		"one":              one(),
		"parseint":         limited(stdlib.ParseIntFunc, digitsFit),
		"pow":              limited(stdlib.PowFunc, powerFits),
		"range":            stdlib.RangeFunc,
		"regex":            stdlib.RegexFunc,
		"regexall":         stdlib.RegexAllFunc,
		"replace":          fixed(cty.String, replace, cty.String, cty.String, cty.String),
		"reverse":          stdlib.ReverseListFunc,
		"rsadecrypt":       fixed(cty.String, rsaDecrypt, cty.String, cty.String),
		"setintersection":  stdlib.SetIntersectionFunc,
		"setproduct":       limited(stdlib.SetProductFunc, productFits),
		"setsubtract":      stdlib.SetSubtractFunc,
		"setunion":         stdlib.SetUnionFunc,
		"sha1":             ofText("filesha1"),
		"sha256":           ofText("filesha256"),
		"sha512":           ofText("filesha512"),
		"signum":           unknownWhere(stdlib.SignumFunc, isNotInt64),
		"slice":            stdlib.SliceFunc,
		"sort":             stdlib.SortFunc,
		"split":            stdlib.SplitFunc,
		"startswith":       predicate(strings.HasPrefix),
		"strcontains":      predicate(strings.Contains),
		"strrev":           stdlib.ReverseFunc,
		"substr":           stdlib.SubstrFunc,
		"sum":              fixed(cty.Number, sum, cty.DynamicPseudoType),
		"textdecodebase64": fixed(cty.String, textDecodeBase64, cty.String, cty.String),
		"textencodebase64": fixed(cty.String, textEncodeBase64, cty.String, cty.String),
		"timeadd":          stdlib.TimeAddFunc,
		"timecmp":          fixed(cty.Number, timeCompare, cty.String, cty.String),
		"title":            stdlib.TitleFunc,
		"tobool":           stdlib.MakeToFunc(cty.Bool),
		"tolist":           stdlib.MakeToFunc(cty.List(cty.DynamicPseudoType)),
		"tomap":            stdlib.MakeToFunc(cty.Map(cty.DynamicPseudoType)),
		"tonumber":         stdlib.MakeToFunc(cty.Number),
		"toset":            stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)),
		"tostring":         limited(stdlib.MakeToFunc(cty.String), numbersFit),
		"transpose":        fixed(cty.Map(cty.List(cty.String)), transpose, cty.Map(cty.List(cty.String))),
		"trim":             stdlib.TrimFunc,
		"trimprefix":       stdlib.TrimPrefixFunc,
		"trimspace":        stdlib.TrimSpaceFunc,
		"trimsuffix":       stdlib.TrimSuffixFunc,
		"upper":            stdlib.UpperFunc,
		"urldecode":        decoder(url.QueryUnescape),
		"urlencode":        mapper(url.QueryEscape),
		"uuidv5":           uuid.V5Func,
		"values":           stdlib.ValuesFunc,
		"yamldecode":       unknownWhere(limitedDecoder(yaml.YAMLDecodeFunc), mergesYAMLList),
		"yamlencode":       limited(yaml.YAMLEncodeFunc, numbersFit),
		"zipmap":           stdlib.ZipmapFunc,
	}
})

// fixed makes a function with one result type, which takes no nulls.
func fixed(result cty.Type, impl func(args []cty.Value) (cty.Value, error), types ...cty.Type) function.Function {
	return function.New(&function.Spec{
		Params: parameters(types...),
		Type:   function.StaticReturnType(result),
		Impl:   func(args []cty.Value, _ cty.Type) (cty.Value, error) { return impl(args) },
	})
}

func parameters(types ...cty.Type) []function.Parameter {
	params := make([]function.Parameter, len(types))
	for i, ty := range types {
		params[i] = function.Parameter{Name: "value", Type: ty}
	}
	return params
}

func decoder(decode func(string) (string, error)) function.Function {
	return fixed(cty.String, func(args []cty.Value) (cty.Value, error) {
		text, err := decode(args[0].AsString())
		return cty.StringVal(text), err
	}, cty.String)
}

func mapper(change func(string) string) function.Function {
	return decoder(func(text string) (string, error) { return change(text), nil })
}

func predicate(holds func(a, b string) bool) function.Function {
	return fixed(cty.Bool, func(args []cty.Value) (cty.Value, error) {
		return cty.BoolVal(holds(args[0].AsString(), args[1].AsString())), nil
	}, cty.String, cty.String)
}
