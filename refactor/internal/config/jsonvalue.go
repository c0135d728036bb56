package config

import (
	"encoding/json"
	"reflect"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

func (l *lowering) expression(value hcl.Expression, as reading) hclsyntax.Expression {
	at := value.Range()
	switch l.opener(value) {
	case '"':
		return l.str(value, as)
	case '[':
		tuple := &hclsyntax.TupleConsExpr{SrcRange: at, OpenRange: value.StartRange()}
		for _, element := range l.objects(value) {
			tuple.Exprs = append(tuple.Exprs, l.expression(element, as))
		}
		return tuple
	case '{':
		return l.object(value, as)
	}
	constant, diags := value.Value(nil)
	l.passes(diags)
	return &hclsyntax.LiteralValueExpr{Val: constant, SrcRange: at}
}

func (l *lowering) object(value hcl.Expression, as reading) hclsyntax.Expression {
	object := &hclsyntax.ObjectConsExpr{SrcRange: value.Range(), OpenRange: value.StartRange()}
	pairs, _ := hcl.ExprMap(value)
	for _, pair := range pairs {
		object.Items = append(object.Items, hclsyntax.ObjectConsItem{
			KeyExpr:   &hclsyntax.ObjectConsKeyExpr{Wrapped: l.expression(pair.Key, as)},
			ValueExpr: l.expression(pair.Value, as),
		})
	}
	return object
}

// text decodes a string. Unlike its cty value, the result is not normalised,
// so that it lines up with the source.
func (l *lowering) text(value hcl.Expression) string {
	var text string
	if err := json.Unmarshal(value.Range().SliceBytes(l.src), &text); err != nil {
		l.errorf(value.Range(), "Invalid JSON string", "%s.", err)
	}
	return text
}

func (l *lowering) str(value hcl.Expression, as reading) hclsyntax.Expression {
	at, text := value.Range(), l.text(value)
	inside := at
	inside.Start.Byte, inside.Start.Column = at.Start.Byte+1, at.Start.Column+1
	inside.End.Byte, inside.End.Column = at.End.Byte-1, at.End.Column-1
	literal := &hclsyntax.TemplateExpr{
		Parts: []hclsyntax.Expression{&hclsyntax.LiteralValueExpr{Val: cty.StringVal(text), SrcRange: inside}}, SrcRange: at,
	}
	hasSequence := strings.Contains(text, "${") || strings.Contains(text, "%{")
	if as == asLiteral || as == asTemplate && !hasSequence || text == "*" { // "*" is the old ignore_changes = all
		return literal
	}
	expr, diags := parseText([]byte(text), at.Filename, inside.Start, as == asTemplate)
	for _, diag := range diags {
		diag.Subject, diag.Context = &at, nil
	}
	if !l.passes(diags) {
		return literal
	}
	if raw := inside.SliceBytes(l.src); string(raw) != text {
		r := relocation{start: inside.Start.Byte, positions: positionsIn(raw, inside.Start), seen: map[any]bool{}}
		r.apply(reflect.ValueOf(expr))
	}
	if as == asTemplate {
		switch template := expr.(type) {
		case *hclsyntax.TemplateExpr:
			template.SrcRange = at
		case *hclsyntax.TemplateWrapExpr:
			template.SrcRange = at
		}
	}
	return expr
}

// positionsIn returns where each decoded byte of a JSON string, and its end, stands.
func positionsIn(raw []byte, at hcl.Pos) []hcl.Pos {
	var positions []hcl.Pos
	for len(raw) > 0 {
		char, width := utf8.DecodeRune(raw)
		columns := 1
		if char == '\\' {
			char, width = unescape(raw)
			columns = width
		}
		for range utf8.RuneLen(char) {
			positions = append(positions, at)
		}
		raw, at.Byte, at.Column = raw[width:], at.Byte+width, at.Column+columns
	}
	return append(positions, at)
}

// unescape returns a rune as long as the one that the escape at the start of
// raw stands for, and the escape's own length.
func unescape(raw []byte) (char rune, width int) {
	const single, pair = len(`\u0000`), len(`\ud83d\ude00`)
	if raw[1] != 'u' {
		return ' ', 2
	}
	decode := func(n int) []rune {
		var text string
		if len(raw) < n || json.Unmarshal([]byte(`"`+string(raw[:n])+`"`), &text) != nil {
			return []rune{utf8.RuneError, utf8.RuneError}
		}
		return []rune(text)
	}
	if chars := decode(pair); len(chars) == 1 {
		return chars[0], pair
	}
	return decode(single)[0], single
}

// relocation moves the positions in a syntax tree from a decoded string back to
// its source. Reflection reaches them all, whatever nodes hcl may add.
type relocation struct {
	start     int
	positions []hcl.Pos
	seen      map[any]bool // a splat refers to its item twice
}

func (r relocation) apply(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		if _, isNode := v.Interface().(hclsyntax.Node); isNode && !v.IsNil() && !r.seen[v.Interface()] {
			r.seen[v.Interface()] = true
			r.apply(v.Elem())
		}
	case reflect.Interface:
		if !v.IsNil() {
			editable := reflect.New(v.Elem().Type()).Elem()
			editable.Set(v.Elem())
			r.apply(editable)
			v.Set(editable)
		}
	case reflect.Slice:
		for i := range v.Len() {
			r.apply(v.Index(i))
		}
	case reflect.Struct:
		if pos, ok := v.Addr().Interface().(*hcl.Pos); ok {
			*pos = r.positions[min(max(0, pos.Byte-r.start), len(r.positions)-1)]
			return
		}
		for i := range v.NumField() {
			if v.Field(i).CanSet() {
				r.apply(v.Field(i))
			}
		}
	}
}

// QuoteJSON returns text as a JSON string. Operators such as && stay readable.
func QuoteJSON(text string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSuffix(out.String(), "\n")
}
