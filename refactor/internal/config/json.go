package config

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
)

// lowering turns a JSON document into nodes of the native syntax. The range of
// a name, label or value includes its quotes, except that a string which spells
// a reference or type gives the range of what is between them. A block's range
// runs from its type's key to the end of its own object.
type lowering struct {
	problems
	src []byte
}

// property is a member of a JSON object.
type property struct {
	name  string
	at    hcl.Range
	value hcl.Expression
}

func parseJSON(src []byte, name string, format format) (body *hclsyntax.Body, generator string, diags hcl.Diagnostics) {
	if bytes.HasPrefix(src, []byte(byteOrderMark)) {
		return nil, "", refusal(startOf(name), "JSON file starts with a byte order mark",
			"Terraform and OpenTofu reject that. Save the file as UTF-8 without a BOM.")
	}
	if diags := guardJSON(src, name); diags != nil {
		return nil, "", diags
	}
	root, diags := hcljson.ParseExpression(src, name)
	if diags.HasErrors() {
		return nil, "", diags
	}
	l := lowering{src: src}
	schema := fileSchema
	switch {
	case format == values:
		schema = literalSchema
	case strings.HasSuffix(name, ".hcl.json"):
		schema = terragruntSchema(l.hasNamedIncludes(root))
	}
	properties := l.properties(root)
	for _, p := range properties {
		if p.name == "//" && generator == "" {
			generator = generatorOf(string(p.value.Range().SliceBytes(src)))
		}
	}
	body = l.body(properties, root.Range(), schema)
	return body, generator, l.diags
}

func guardJSON(src []byte, name string) hcl.Diagnostics {
	depth, inString, escaped := 0, false, false
	for i, c := range src {
		switch {
		case c < ' ': // the scanner ends a string here too
			inString, escaped = false, false
		case escaped:
			escaped = false
		case c == '"':
			inString = !inString
		case inString:
			escaped = c == '\\'
		case c == ']', c == '}':
			depth = max(0, depth-1)
		case c == '[', c == '{':
			depth++
			if depth > maxNesting {
				at := hcl.Pos{Byte: i, Line: 1 + bytes.Count(src[:i], []byte("\n")), Column: i - bytes.LastIndexByte(src[:i], '\n')}
				return tooDeep(hcl.Range{Filename: name, Start: at, End: at})
			}
		}
	}
	return nil
}

// opener returns the first byte of a value, which tells its kind.
func (l *lowering) opener(value hcl.Expression) byte { return l.src[value.Range().Start.Byte] }

// objects returns the objects that stand for blocks: one, an array, or null.
func (l *lowering) objects(value hcl.Expression) []hcl.Expression {
	switch l.opener(value) {
	case 'n':
		return nil
	case '[':
		elements, _ := hcl.ExprList(value)
		return elements
	}
	return []hcl.Expression{value}
}

// properties returns the members of an object, or of an array of objects.
func (l *lowering) properties(value hcl.Expression) []property {
	var properties []property
	for _, object := range l.objects(value) {
		if l.opener(object) != '{' {
			l.errorf(object.Range(), "Incorrect JSON value type", "An object is required here.")
			continue
		}
		pairs, _ := hcl.ExprMap(object)
		for _, pair := range pairs {
			properties = append(properties, property{l.text(pair.Key), pair.Key.Range(), pair.Value})
		}
	}
	return properties
}

func (l *lowering) body(properties []property, at hcl.Range, schema *jsonSchema) *hclsyntax.Body {
	body := &hclsyntax.Body{
		Attributes: hclsyntax.Attributes{}, SrcRange: at,
		EndRange: hcl.Range{Filename: at.Filename, Start: at.End, End: at.End},
	}
	uses := map[string]int{}
	for _, p := range properties {
		uses[p.name]++
	}
	for _, p := range properties {
		nested := schema.nested(p.name)
		if nested == nil && schema.open && (l.holdsBlocks(p.value) || uses[p.name] > 1 && l.isContainer(p.value)) {
			nested = providerSchema
		}
		switch previous := body.Attributes[p.name]; {
		case p.name == "//":
		case nested != nil:
			body.Blocks = append(body.Blocks, l.blocks(hclsyntax.Block{Type: p.name, TypeRange: p.at}, p.value, nested)...)
		case previous != nil:
			l.errorf(p.at, "Duplicate argument", "%q was already set at %s.", p.name, previous.NameRange)
		default:
			body.Attributes[p.name] = &hclsyntax.Attribute{
				Name: p.name, Expr: l.expression(p.value, schema.reading(p.name)),
				NameRange: p.at, EqualsRange: hcl.Range{Filename: at.Filename, Start: p.at.End, End: p.value.Range().Start},
				SrcRange: hcl.RangeBetween(p.at, p.value.Range()),
			}
		}
	}
	return body
}

// blocks completes header with each set of labels and body that value holds.
func (l *lowering) blocks(header hclsyntax.Block, value hcl.Expression, schema *jsonSchema) hclsyntax.Blocks {
	var blocks hclsyntax.Blocks
	if len(header.Labels) < schema.labels {
		for _, p := range l.properties(value) {
			labelled := header
			labelled.Labels = append(slices.Clip(header.Labels), p.name)
			labelled.LabelRanges = append(slices.Clip(header.LabelRanges), p.at)
			blocks = append(blocks, l.blocks(labelled, p.value, schema)...)
		}
		return blocks
	}
	for _, object := range l.objects(value) {
		block, at := header, object.Range()
		block.Body = l.body(l.properties(object), at, schema)
		block.OpenBraceRange, block.CloseBraceRange = object.StartRange(), at
		block.CloseBraceRange.Start = hcl.Pos{Byte: at.End.Byte - 1, Line: at.End.Line, Column: at.End.Column - 1}
		blocks = append(blocks, &block)
	}
	return blocks
}

func (l *lowering) isContainer(value hcl.Expression) bool {
	return l.opener(value) == '{' || l.opener(value) == '['
}

// holdsBlocks reports whether value must be a block, as far as can be told
// without the provider's schema: somewhere in it is a dynamic block or a
// repeated key, of which an object would keep only the last.
func (l *lowering) holdsBlocks(value hcl.Expression) bool {
	if !l.isContainer(value) {
		return false
	}
	if l.opener(value) == '[' {
		return slices.ContainsFunc(l.objects(value), l.holdsBlocks)
	}
	seen := map[string]bool{}
	return slices.ContainsFunc(l.members(value), func(p property) bool {
		repeated := seen[p.name] && l.isContainer(p.value)
		seen[p.name] = true
		return repeated || p.name == "dynamic" && l.startsPath(p.value, []string{"", "for_each"}) || l.holdsBlocks(p.value)
	})
}

// startsPath reports whether keys nest in value as given; "" is any key.
func (l *lowering) startsPath(value hcl.Expression, keys []string) bool {
	return len(keys) == 0 || slices.ContainsFunc(l.members(value), func(p property) bool {
		return (keys[0] == "" || keys[0] == p.name) && l.startsPath(p.value, keys[1:])
	})
}

// members is [lowering.properties] for a value that need not be an object.
func (l *lowering) members(value hcl.Expression) []property {
	quiet := lowering{src: l.src}
	return quiet.properties(value)
}
