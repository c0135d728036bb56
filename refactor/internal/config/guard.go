package config

import (
	"bytes"
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// The limits on one file, expression or template.
const (
	// maxFileSize is in bytes.
	maxFileSize = 64 << 20
	// maxNesting bounds the height of the syntax tree: blocks, brackets, templates
	// and chained operators together. The parser recurses, and a stack overflow
	// cannot be recovered.
	maxNesting = 2000
	// maxTemplateWork bounds the bytes that the parser copies as it joins a
	// template's lines, which is quadratic. It allows one heredoc of about
	// 13,000 lines of 80 bytes.
	maxTemplateWork int64 = 8 << 30
)

// guard refuses source that is past a limit. Lexing costs over half as much as
// parsing, so the lexer is asked only where a byte scan cannot clear the source.
func guard(src []byte, name string, start hcl.Pos, template bool) hcl.Diagnostics {
	if m, sure := scan(src, template); sure && m.fits() {
		return nil
	}
	m, at := lex(src, name, start, template)
	switch {
	case m.height > maxNesting:
		return tooDeep(at)
	case m.work > maxTemplateWork:
		return refusal(at, "Template too long",
			"The heredocs and templates up to here have too many lines to parse. Move the text to a file and read it with file().")
	}
	return nil
}

func tooDeep(at hcl.Range) hcl.Diagnostics {
	return refusal(at, "Nesting too deep",
		fmt.Sprintf("Blocks, brackets, templates and chained operators may nest %d deep.", maxNesting))
}

// meter estimates, from a stream of tokens, what parsing them would cost.
type meter struct {
	top    frame
	outer  []frame
	height int                 // the greatest so far
	last   hclsyntax.TokenType // newlines included
	work   int64
}

// frame is an open bracket or template. An item is one of its elements.
type frame struct {
	closer    hclsyntax.TokenType
	base      int // the height at which the frame opened
	operators int // in the current item; for a template, its open directives
	inner     int // the height of the item's tallest closed frame
	tallest   int // the height of the tallest item
	questions int // conditionals that await their colon

	value     bool // within an argument's value, as opposed to a body
	assigning bool // the current line has had its equals sign
	multiline bool

	pieces, run int64 // a template's literals, and their bytes since the last sequence
}

func (m *meter) fits() bool { return m.height <= maxNesting && m.work <= maxTemplateWork }

func (m *meter) measure() {
	m.top.tallest = max(m.top.tallest, m.top.operators+m.top.inner)
	m.height = max(m.height, m.top.base+m.top.tallest)
}

func (m *meter) open(closer hclsyntax.TokenType) {
	m.top.run = 0
	m.outer = append(m.outer, m.top)
	value := m.top.value || m.top.assigning || closer != hclsyntax.TokenCBrace
	m.top = frame{closer: closer, base: m.top.base + m.top.operators + 1, value: value}
	m.measure()
}

// close ignores a closer that does not match, which may not end anything.
func (m *meter) close(closer hclsyntax.TokenType) {
	if closer != m.top.closer {
		return
	}
	// A block of several lines ends only at the start of one. Elsewhere the
	// parser skips the brace as an error, and goes on nesting.
	if closer == hclsyntax.TokenCBrace && !m.top.value && m.top.multiline && m.last != hclsyntax.TokenNewline {
		return
	}
	height := m.top.tallest + 1
	m.top, m.outer = m.outer[len(m.outer)-1], m.outer[:len(m.outer)-1]
	m.top.inner = max(m.top.inner, height)
	m.measure()
}

func (m *meter) operator() {
	m.top.operators++
	m.measure()
}

func (m *meter) literal(size int) {
	const slot = 16 // joining also shifts the list of pieces
	m.top.pieces++
	if m.top.run > 0 {
		m.work += m.top.run + slot*m.top.pieces
	}
	m.top.run += int64(size)
}

// directive notes the keyword of a %{ } sequence that is about to open.
func (m *meter) directive(keyword []byte) {
	switch string(keyword) {
	case "else":
	case "endif", "endfor":
		m.top.operators = max(0, m.top.operators-1)
	default:
		m.operator()
	}
}

func (m *meter) token(ty hclsyntax.TokenType) {
	m.top.assigning = m.top.assigning || ty == hclsyntax.TokenEqual
	switch ty {
	case hclsyntax.TokenNewline:
		m.top.assigning, m.top.multiline = false, true
	case hclsyntax.TokenOBrack:
		m.operator() // indexes chain like operators
		m.open(hclsyntax.TokenCBrack)
	case hclsyntax.TokenOParen:
		m.open(hclsyntax.TokenCParen)
	case hclsyntax.TokenOBrace:
		m.open(hclsyntax.TokenCBrace)
	case hclsyntax.TokenOQuote:
		m.open(hclsyntax.TokenCQuote)
	case hclsyntax.TokenOHeredoc:
		m.open(hclsyntax.TokenCHeredoc)
	case hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
		m.open(hclsyntax.TokenTemplateSeqEnd)
	case hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenCBrace,
		hclsyntax.TokenCQuote, hclsyntax.TokenCHeredoc, hclsyntax.TokenTemplateSeqEnd:
		m.close(ty)
	case hclsyntax.TokenQuestion:
		m.top.questions++
		m.operator()
	case hclsyntax.TokenColon:
		if m.top.questions > 0 {
			m.top.questions--
			break
		}
		fallthrough
	case hclsyntax.TokenComma, hclsyntax.TokenEqual:
		m.top.operators, m.top.inner, m.top.questions = 0, 0, 0
	case hclsyntax.TokenPlus, hclsyntax.TokenMinus, hclsyntax.TokenStar, hclsyntax.TokenSlash, hclsyntax.TokenPercent,
		hclsyntax.TokenBang, hclsyntax.TokenAnd, hclsyntax.TokenOr, hclsyntax.TokenEqualOp, hclsyntax.TokenNotEqual,
		hclsyntax.TokenLessThan, hclsyntax.TokenLessThanEq, hclsyntax.TokenGreaterThan, hclsyntax.TokenGreaterThanEq:
		m.operator()
	}
	m.last = ty
}

// lex measures src with the real lexer, up to the token that passes a limit.
func lex(src []byte, name string, start hcl.Pos, template bool) (meter, hcl.Range) {
	lexer := hclsyntax.LexConfig
	if template {
		lexer = hclsyntax.LexTemplate
	}
	tokens, _ := lexer(src, name, start) // the parser reports these errors
	var m meter
	for i, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenComment:
			if !bytes.HasPrefix(token.Bytes, []byte("/*")) {
				m.token(hclsyntax.TokenNewline)
			}
			continue
		case hclsyntax.TokenStringLit, hclsyntax.TokenQuotedLit:
			m.literal(len(token.Bytes))
		case hclsyntax.TokenTemplateControl:
			m.directive(tokens[i+1].Bytes)
		}
		m.token(token.Type)
		if !m.fits() {
			return m, token.Range
		}
	}
	return m, hcl.Range{}
}
