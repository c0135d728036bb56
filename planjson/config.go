package planjson

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	tfjson "github.com/hashicorp/terraform-json"
)

// Detail says how much of a plan's configuration to read.
type Detail int

// The levels of detail.
const (
	NoConfig Detail = iota
	// Outline has the modules and resources with their count and for_each, but no arguments.
	Outline
	// Expressions has the arguments and the defaults of variables too. An
	// expression that is not a constant has [tfjson.UnknownConstantValue] as its value.
	Expressions
)

type arguments = map[string]*tfjson.Expression

func (d *document) config(detail Detail) (*tfjson.Config, error) {
	readExpression := func(dec *jsontext.Decoder, expression *tfjson.Expression) error {
		value, err := decoder{dec}.value()
		*expression = *expressionOf(value)
		return err
	}
	readDefault := func(dec *jsontext.Decoder, value *any) (err error) {
		if detail == Outline {
			return dec.SkipValue()
		}
		*value, err = decoder{dec}.value()
		return err
	}
	readers := json.JoinUnmarshalers(json.UnmarshalFromFunc(readExpression), json.UnmarshalFromFunc(readDefault))
	if detail == Outline {
		skipArguments := func(dec *jsontext.Decoder, _ *arguments) error { return dec.SkipValue() }
		readers = json.JoinUnmarshalers(readers, json.UnmarshalFromFunc(skipArguments))
	}
	// The conversion drops UnmarshalJSON, which would hold the section in memory and round its numbers.
	type fields tfjson.Config
	var config fields
	err := d.into(&config, json.WithUnmarshalers(readers))
	return (*tfjson.Config)(&config), err
}

// expressionOf reads an argument, a nested block, or a list or map of nested blocks.
func expressionOf(value any) *tfjson.Expression {
	data := &tfjson.ExpressionData{ConstantValue: tfjson.UnknownConstantValue}
	object, _ := value.(map[string]any)
	references, refers := object["references"].([]any)
	constant, isConstant := object["constant_value"]
	switch blocks, isList := value.([]any); {
	case isList:
		for _, block := range blocks {
			data.NestedBlocks = append(data.NestedBlocks, argumentsOf(block))
		}
	case refers:
		for _, reference := range references {
			if text, ok := reference.(string); ok {
				data.References = append(data.References, text)
			}
		}
	case isConstant:
		data.ConstantValue = constant
	case len(object) > 0:
		data.NestedBlocks = []arguments{argumentsOf(object)}
	}
	return &tfjson.Expression{ExpressionData: data}
}

func argumentsOf(block any) arguments {
	object, _ := block.(map[string]any)
	result := make(arguments, len(object))
	for name, value := range object {
		result[name] = expressionOf(value)
	}
	return result
}
