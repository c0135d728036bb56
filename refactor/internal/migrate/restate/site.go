// Package restate rewrites a caller's arguments by formulas, as a person would.
//
// It puts the caller's own text in place of each old variable and simplifies:
// a literal stays a literal, a collection is edited in place, and only what
// cannot be is wrapped in a loop. It never replaces a reference by its value and
// never loses a comment. It proves nothing: see [Site.Reread].
package restate

import (
	"bytes"
	"cmp"
	"errors"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/hclwrite"
	"github.com/tfshift/tfshift/refactor/internal/config"
)

type siteKind uint8

const (
	block siteKind = iota
	varFile
	object
	// noInputs is the inputs that a Terragrunt file does not have yet.
	noInputs
	// afterInputs is an object that a Terragrunt file does not merge over its inputs yet.
	afterInputs
)

// Site is one list of NAME = VALUE: a block's body, a var file or an object.
type Site struct {
	File *config.File
	// Range is the braces, or all of a var file.
	Range hcl.Range

	kind    siteKind
	entries []*Entry // in the order of the source
	byName  map[string]*Entry
	// inherited holds the values that reach it from elsewhere.
	inherited map[string]*Entry
}

// Entry is one NAME = VALUE.
type Entry struct {
	Name string
	Key  hcl.Range
	Expr hclsyntax.Expression
	Site *Site
}

// InBlock returns the arguments of a block.
func InBlock(file *config.File, b *hclsyntax.Block) *Site {
	return (&Site{File: file, Range: hcl.RangeBetween(b.OpenBraceRange, b.CloseBraceRange)}).with(b.Body.Attributes)
}

// InVarFile returns the values of a var file.
func InVarFile(file *config.File) *Site {
	whole := hcl.Range{Filename: file.Name, Start: hcl.InitialPos, End: hcl.Pos{Byte: len(file.Bytes)}}
	return (&Site{File: file, Range: whole, kind: varFile}).with(file.Body.Attributes)
}

// InObject returns the items of an object whose keys are written out.
func InObject(file *config.File, expr *hclsyntax.ObjectConsExpr) *Site {
	s := &Site{File: file, Range: expr.SrcRange, kind: object}
	for _, item := range expr.Items {
		if name, ok := staticKey(item.KeyExpr); ok {
			s.entries = append(s.entries, &Entry{name, item.KeyExpr.Range(), item.ValueExpr, s})
		}
	}
	return s.with(nil)
}

const inputsPrefix = "inputs = "

// NewInputs returns the inputs that a Terragrunt file gets if anything is written to them.
func NewInputs(file *config.File) *Site {
	end := hcl.Pos{Line: 1, Column: 1, Byte: len(file.Bytes)}
	return &Site{File: file, Range: hcl.Range{Filename: file.Name, Start: end, End: end}, kind: noInputs}
}

func (s *Site) with(attributes hclsyntax.Attributes) *Site {
	for name, attribute := range attributes {
		s.entries = append(s.entries, &Entry{name, attribute.NameRange, attribute.Expr, s})
	}
	slices.SortFunc(s.entries, func(a, b *Entry) int { return a.Key.Start.Byte - b.Key.Start.Byte })
	s.byName = make(map[string]*Entry, len(s.entries))
	for _, entry := range s.entries {
		s.byName[entry.Name] = entry
	}
	return s
}

// Entry returns the entry with a name, or nil. The site may be nil.
func (s *Site) Entry(name string) *Entry {
	if s == nil {
		return nil
	}
	return cmp.Or(s.byName[name], s.inherited[name])
}

// Entries returns the entries in the order of the source.
func (s *Site) Entries() []*Entry { return s.entries }

// Text returns the entry's value as it is written.
func (e *Entry) Text() string { return string(e.Expr.Range().SliceBytes(e.Site.File.Bytes)) }

func (e *Entry) whole() hcl.Range { return hcl.RangeBetween(e.Key, e.Expr.Range()) }

var errUnreadable = errors.New("the edit would not be valid syntax")

// Reread makes edits to a copy of the site's bytes, and parses its values from those.
func (s *Site) Reread(edits []hclwrite.Edit) (map[string]hclsyntax.Expression, error) {
	start := s.Range.Start.Byte
	shifted := make([]hclwrite.Edit, len(edits))
	for i, edit := range edits {
		shifted[i] = hclwrite.Edit{Start: edit.Start - start, End: edit.End - start, Text: edit.Text}
	}
	src, err := hclwrite.Splice(s.Range.SliceBytes(s.File.Bytes), shifted)
	if err != nil {
		return nil, err
	}
	if s.File.JSON {
		text, err := fromJSON(src, s.kind != varFile)
		src = []byte(text)
		if err != nil {
			return nil, errUnreadable
		}
	}
	values := map[string]hclsyntax.Expression{}
	for name, entry := range s.inherited {
		values[name] = entry.Expr
	}
	if s.kind == afterInputs && len(edits) == 0 {
		return values, nil
	}
	if s.kind == noInputs {
		_, src, _ = bytes.Cut(src, []byte(inputsPrefix))
		if src == nil {
			return values, nil
		}
	}
	if s.File.JSON || s.kind != block && s.kind != varFile {
		expr, diags := config.ParseExpression(src, s.File.Name)
		last, _ := lastOperand(expr)
		items, ok := last.(*hclsyntax.ObjectConsExpr)
		if diags.HasErrors() || !ok {
			return nil, errUnreadable
		}
		for _, entry := range InObject(s.File, items).entries {
			values[entry.Name] = entry.Expr
		}
		return values, nil
	}
	if s.kind == block {
		src = slices.Concat([]byte("block "), src, []byte("\n"))
	}
	file, diags := hclsyntax.ParseConfig(src, s.File.Name, hcl.InitialPos)
	if diags.HasErrors() {
		return nil, errUnreadable
	}
	body, _ := file.Body.(*hclsyntax.Body)
	if s.kind == block {
		body = body.Blocks[0].Body
	}
	for name, attribute := range body.Attributes {
		values[name] = attribute.Expr
	}
	return values, nil
}

// staticKey returns the key of an object's item, unless it has to be computed.
func staticKey(key hclsyntax.Expression) (string, bool) {
	value, diags := key.Value(nil)
	if diags.HasErrors() || value.IsNull() || !value.Type().IsPrimitiveType() {
		return "", false
	}
	return asText(value), true
}
