package restate

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/config"
)

// fromJSON spells a JSON value in the native syntax, so that one set of rules
// rewrites both. templates says that its strings are templates, as they are in a module.
func fromJSON(src []byte, templates bool) (string, error) {
	if !json.Valid(src) {
		return "", errUnreadable
	}
	decoder := json.NewDecoder(bytes.NewReader(src))
	decoder.UseNumber()
	return nextValue(decoder, templates)
}

func nextValue(decoder *json.Decoder, templates bool) (string, error) {
	token, err := decoder.Token()
	switch token := token.(type) {
	case nil:
		return "null", err
	case string:
		if templates {
			return fromTemplate(token)
		}
		return spell(cty.StringVal(token)), nil
	case json.Delim:
		return nextCollection(decoder, token == '{', templates)
	}
	return fmt.Sprint(token), nil
}

func nextCollection(decoder *json.Decoder, keyed, templates bool) (string, error) {
	var items []string
	for decoder.More() {
		item, err := nextValue(decoder, templates)
		if err == nil && keyed {
			key := item
			if item, err = nextValue(decoder, templates); key[0] != '"' {
				key = "(" + key + ")"
			}
			item = key + " = " + item
		}
		if err != nil {
			return "", err
		}
		items = append(items, item)
	}
	_, err := decoder.Token()
	if keyed {
		return "{" + strings.Join(items, ", ") + "}", err
	}
	return "[" + strings.Join(items, ", ") + "]", err
}

var errDirective = errors.New("it is a JSON string with a template directive")

func fromTemplate(text string) (string, error) {
	src := []byte(text)
	expr, diags := config.ParseTemplate(src, "")
	if diags.HasErrors() {
		return "", diags
	}
	if wrap, ok := expr.(*hclsyntax.TemplateWrapExpr); ok {
		return sourceOf(src, wrap.Wrapped), nil
	}
	template, ok := expr.(*hclsyntax.TemplateExpr)
	if !ok || strings.Contains(strings.ReplaceAll(text, "%%{", ""), "%{") {
		return "", errDirective
	}
	var out strings.Builder
	for _, part := range template.Parts {
		if literal, ok := part.(*hclsyntax.LiteralValueExpr); ok {
			out.WriteString(quotedContent(literal.Val))
		} else {
			out.WriteString("${" + sourceOf(src, part) + "}")
		}
	}
	return `"` + out.String() + `"`, nil
}

// jsonWriter spells native expressions as JSON.
type jsonWriter struct {
	src       []byte
	templates bool
	// step is one level of indentation, or "" to stay on one line.
	step string
}

func (w jsonWriter) value(expr hclsyntax.Expression, indent string) string {
	var items []string
	switch expr := expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return w.value(expr.Expression, indent)
	case *hclsyntax.ObjectConsExpr:
		for _, item := range expr.Items {
			key := w.value(item.KeyExpr.(*hclsyntax.ObjectConsKeyExpr).Wrapped, "") //nolint:forcetypeassert // the parser makes no other
			if name, ok := staticKey(item.KeyExpr); ok {
				key = config.QuoteJSON(w.literal(name))
			}
			items = append(items, key+": "+w.value(item.ValueExpr, indent+w.step))
		}
		return w.collection("{", items, "}", indent)
	case *hclsyntax.TupleConsExpr:
		for _, element := range expr.Exprs {
			items = append(items, w.value(element, indent+w.step))
		}
		return w.collection("[", items, "]", indent)
	case *hclsyntax.TemplateExpr:
		var text strings.Builder
		for _, part := range expr.Parts {
			if literal, ok := part.(*hclsyntax.LiteralValueExpr); ok {
				text.WriteString(w.literal(asText(literal.Val)))
			} else {
				text.WriteString("${" + sourceOf(w.src, part) + "}")
			}
		}
		return config.QuoteJSON(text.String())
	}
	if value, ok := literalValue(expr); ok {
		return spell(value)
	}
	return config.QuoteJSON("${" + sourceOf(w.src, expr) + "}")
}

func (w jsonWriter) literal(text string) string {
	if w.templates {
		return strings.NewReplacer("${", "$${", "%{", "%%{").Replace(text)
	}
	return text
}

func (w jsonWriter) collection(open string, items []string, closing, indent string) string {
	if len(items) == 0 || w.step == "" {
		return open + strings.Join(items, ", ") + closing
	}
	line := "\n" + indent + w.step
	return open + line + strings.Join(items, ","+line) + "\n" + indent + closing
}
