package differential

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// plain spells a value with no function, so that a collection needs a type constraint.
func plain(v cty.Value) string { return string(hclwrite.TokensForValue(v).Bytes()) }

// exact spells a value with its type, and each part of it by inner.
func exact(v cty.Value, inner func(cty.Value) string) string {
	ty := v.Type()
	if ty.IsPrimitiveType() {
		return plain(v)
	}
	var parts []string
	if ty.IsMapType() || ty.IsObjectType() {
		entries := v.AsValueMap()
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			parts = append(parts, fmt.Sprintf("%q = %s", key, inner(entries[key])))
		}
	} else {
		for _, element := range v.AsValueSlice() {
			parts = append(parts, inner(element))
		}
	}
	format := "[%s]"
	switch {
	case ty.IsObjectType():
		format = "{ %s }"
	case ty.IsMapType():
		format = "tomap({ %s })"
	case ty.IsListType():
		format = "tolist([%s])"
	case ty.IsSetType():
		format = "toset([%s])"
	}
	return fmt.Sprintf(format, strings.Join(parts, ", "))
}

func literal(v cty.Value) string { return exact(v, literal) }

// spell returns one of many expressions that have the value, with its type.
func (m *module) spell(d dice, v cty.Value) string {
	ty, again := typeexpr.TypeString(v.Type()), func(part cty.Value) string { return m.spell(d, part) }
	switch d.IntN(16) {
	case 0:
		return m.local(again(v))
	case 1:
		return m.variable("", "type = "+ty, "default = "+plain(v))
	case 2:
		return m.variable(plain(v), "type = "+ty, "default = "+plain(otherValue(v)))
	case 3:
		return m.variable("null", "type = "+ty, "default = "+plain(v), "nullable = false")
	case 4:
		return m.variable(pick(d, "{}", "{ it = null }"), fmt.Sprintf("type = object({ it = optional(%s, %s) })", ty, plain(v))) + ".it"
	case 5:
		return m.reach(m.tree.root, m.tree.root.spell(d, v))
	case 6:
		return fmt.Sprintf(pick(d, `merge({ k = %[2]s }, { k = %[1]s }).k`, `(1 < 2 ? %s : %s)`, `element([%[2]s, %[1]s], 3)`,
			`try({}.k, %s, %s)`, `lookup({ j = %[2]s }, "k", %[1]s)`), literal(v), literal(otherValue(v)))
	case 7, 8:
		return m.spellFromFile(d, v)
	case 9, 10:
		return m.spellByParts(d, v, again)
	}
	return literal(v)
}

func (m *module) spellFromFile(d dice, v cty.Value) string {
	encoded, _ := ctyjson.Marshal(v, v.Type())
	switch decodes, _ := ctyjson.ImpliedType(encoded); {
	case v.Type() == cty.String && d.oneIn(2):
		return "file(" + m.file(v.AsString()) + ")"
	case v.Type() == cty.String && d.oneIn(2): //nolint:gocritic // another throw of the dice
		return fmt.Sprintf("templatefile(%s, { text = %s })", m.file("%{ if true }${text}%{ endif }"), plain(v))
	case decodes.Equals(v.Type()):
		return pick(d, "jsondecode", "yamldecode") + "(file(" + m.file(string(encoded)) + "))"
	}
	return literal(v)
}

func (m *module) spellByParts(d dice, v cty.Value, inner func(cty.Value) string) string {
	formats := []string{"%s"}
	switch ty := v.Type(); {
	case ty == cty.String:
		formats = []string{`format("%%s", %s)`, `join("", ["", %s])`, `trimprefix("-${%s}", "-")`}
	case ty == cty.Number:
		formats = []string{`(%s + 1 - 1)`, `tonumber(tostring(%s))`, `max(-1, %s)`}
	case ty.IsTupleType():
		formats = []string{`[for x in %s : x]`, `concat([], %s)`, `reverse(reverse(%s))`}
	case ty.IsObjectType():
		formats = []string{`{ for k, x in %s : k => x }`, `merge({}, %s)`}
	}
	return fmt.Sprintf(pick(d, formats...), exact(v, inner))
}
