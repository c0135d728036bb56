package config

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// format says what a file holds.
type format uint8

const (
	configuration format = iota
	values
)

func parseFile(src []byte, name string, format format) (*File, hcl.Diagnostics) {
	file := &File{Name: name, Bytes: src, JSON: strings.HasSuffix(name, ".json"), Override: isOverride(name)}
	var diags hcl.Diagnostics
	if file.JSON {
		file.Body, file.Generator, diags = parseJSON(src, name, format)
	} else {
		file.Body, diags = parseNative(src, name)
		file.Generator = generatorOf(leadingComments(src))
	}
	if diags.HasErrors() {
		return nil, diags
	}
	if !file.JSON {
		foldConstants(file.Body, src)
	}
	if format == values && len(file.Body.Blocks) > 0 {
		return nil, refusal(file.Body.Blocks[0].TypeRange, "Unexpected block", "A var file holds only NAME = VALUE lines.")
	}
	return file, nil
}

func parseNative(src []byte, name string) (*hclsyntax.Body, hcl.Diagnostics) {
	if diags := guard(src, name, hcl.InitialPos, false); diags != nil {
		return nil, diags
	}
	file, diags := hclsyntax.ParseConfig(src, name, hcl.InitialPos)
	return file.Body.(*hclsyntax.Body), diags
}

// ParseExpression parses one expression, within the same limits as a file.
func ParseExpression(src []byte, name string) (hclsyntax.Expression, hcl.Diagnostics) {
	return parseText(src, name, hcl.InitialPos, false)
}

// ParseTemplate parses the content of a template, within the same limits as a file.
func ParseTemplate(src []byte, name string) (hclsyntax.Expression, hcl.Diagnostics) {
	return parseText(src, name, hcl.InitialPos, true)
}

func parseText(src []byte, name string, start hcl.Pos, template bool) (hclsyntax.Expression, hcl.Diagnostics) {
	if diags := checkBytes(src, name); diags != nil {
		return nil, diags
	}
	if diags := guard(src, name, start, template); diags != nil {
		return nil, diags
	}
	parse := hclsyntax.ParseExpression
	if template {
		parse = hclsyntax.ParseTemplate
	}
	expr, diags := parse(src, name, start)
	if diags.HasErrors() {
		return nil, diags
	}
	return expr, nil
}

const byteOrderMark = "\xef\xbb\xbf"

func checkBytes(src []byte, name string) hcl.Diagnostics {
	switch {
	case len(src) > maxFileSize:
		return refusal(startOf(name), "File too large", fmt.Sprintf("The limit is %d MiB.", maxFileSize>>20))
	case bytes.HasPrefix(src, []byte("\xff\xfe")), bytes.HasPrefix(src, []byte("\xfe\xff")),
		len(src) >= 4 && (src[0] == 0 && src[2] == 0 || src[1] == 0 && src[3] == 0):
		return refusal(startOf(name), "File is UTF-16", "Terraform and OpenTofu read only UTF-8. Save the file as UTF-8.")
	case bytes.IndexByte(src, 0) >= 0 && !utf8.Valid(src): // such as a saved plan, which is tried as a var file
		return refusal(startOf(name), "File is not text", "It holds binary data.")
	}
	return nil
}
