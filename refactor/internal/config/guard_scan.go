package config

import (
	"bytes"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// scanner feeds a meter straight from bytes. It must see strings, heredocs and
// comments exactly where the lexer does, so it gives up on anything unusual.
type scanner struct {
	meter
	rest   []byte
	unsure bool
}

// scan measures src. If it is sure, the height is at least what [lex] finds.
func scan(src []byte, template bool) (m meter, sure bool) {
	if !utf8.Valid(src) || bytes.Count(src, []byte("\r")) != bytes.Count(src, []byte("\r\n")) {
		return m, false
	}
	s := scanner{rest: bytes.TrimPrefix(src, []byte(byteOrderMark))}
	if template {
		s.template(false, nil)
	} else {
		s.code(false)
	}
	return s.meter, !s.unsure
}

func (s *scanner) more() bool { return len(s.rest) > 0 && !s.unsure && s.fits() }

func (s *scanner) take(prefix string) bool {
	if len(s.rest) < len(prefix) || string(s.rest[:len(prefix)]) != prefix {
		return false
	}
	s.rest = s.rest[len(prefix):]
	return true
}

func (s *scanner) skipPast(end string) (found bool) {
	_, s.rest, found = bytes.Cut(s.rest, []byte(end))
	return found
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// word returns the ASCII identifier that text starts with, if any.
func word(text []byte) []byte {
	n := 0
	for n < len(text) && (isLetter(text[n]) || n > 0 && (isDigit(text[n]) || text[n] == '-')) {
		n++
	}
	return text[:n]
}

// code scans to the end, or to the brace that closes a template sequence.
func (s *scanner) code(inSequence bool) {
	braces := 0
	for s.more() {
		if name := word(s.rest); len(name) > 0 {
			s.rest, s.last = s.rest[len(name):], hclsyntax.TokenIdent
			continue
		}
		c := s.rest[0]
		s.rest = s.rest[1:]
		switch {
		case c == ' ', c == '\t', c == '\r':
		case c == '\n':
			s.token(hclsyntax.TokenNewline)
		case isDigit(c):
			// The e of an exponent does not start a name that could hold minus signs.
			s.rest = bytes.TrimLeft(s.rest, "0123456789.eE")
			s.token(hclsyntax.TokenNumberLit)
		case c == '"':
			s.token(hclsyntax.TokenOQuote)
			s.template(true, nil)
			s.token(hclsyntax.TokenCQuote)
		case c == '#', c == '/' && s.take("/"):
			s.skipPast("\n")
			s.token(hclsyntax.TokenNewline)
		case c == '/' && s.take("*"):
			s.unsure = !s.skipPast("*/")
		case c == '<' && s.take("<"):
			s.heredoc()
		case c == '{':
			braces++
			s.token(hclsyntax.TokenOBrace)
		case inSequence && braces == 0 && (c == '}' || c == '~' && s.take("}")):
			return
		case c == '}':
			braces--
			s.token(hclsyntax.TokenCBrace)
		default:
			s.punctuation(c)
		}
	}
}

func (s *scanner) punctuation(c byte) {
	s.token(hclsyntax.TokenInvalid) // unless it proves to be more
	switch c {
	case '~':
		s.unsure = true
	case ':':
		if !s.take(":") {
			s.token(hclsyntax.TokenColon)
		}
	case '=':
		if s.take("=") {
			s.operator()
		} else if !s.take(">") {
			s.token(hclsyntax.TokenEqual)
		}
	case '!', '<', '>':
		s.take("=")
		s.operator()
	case '&', '|':
		s.take(string(c))
		s.operator()
	case '[', ']', '(', ')', ',', '?', '+', '-', '*', '/', '%':
		s.token(hclsyntax.TokenType(c)) // these types are their own characters
	}
}

func (s *scanner) heredoc() {
	s.take("-")
	marker := word(s.rest)
	s.rest = s.rest[len(marker):]
	s.take("\r")
	if len(marker) == 0 || !s.take("\n") {
		s.unsure = true
		return
	}
	s.token(hclsyntax.TokenOHeredoc)
	if !s.endsHeredoc(marker) {
		s.template(false, marker)
	}
	s.token(hclsyntax.TokenCHeredoc)
	s.token(hclsyntax.TokenNewline)
}

func (s *scanner) endsHeredoc(marker []byte) bool {
	line, rest, found := bytes.Cut(s.rest, []byte("\n"))
	if !found || !bytes.Equal(bytes.TrimSpace(line), marker) {
		return false
	}
	s.rest = rest
	return true
}

// template scans a quoted string, a heredoc with its marker, or a bare template.
func (s *scanner) template(quoted bool, marker []byte) {
	for s.more() {
		n := 0
		for n < len(s.rest)-1 && !endsLiteral[s.rest[n]] {
			n++
		}
		c := s.rest[n]
		s.rest = s.rest[n+1:]
		switch {
		case c == '$', c == '%':
			s.literal(n)
			s.sequence(c)
		case c == '\n':
			s.literal(n + 1)
			s.unsure = quoted
			if marker != nil && s.endsHeredoc(marker) {
				return
			}
		case quoted && c == '"':
			return
		default:
			s.top.run += int64(n + 1)
			if quoted && c == '\\' && len(s.rest) > 0 {
				s.unsure = s.rest[0] == '\n' || s.rest[0] == '\r'
				s.rest = s.rest[1:]
			}
		}
	}
}

var endsLiteral = [256]bool{'$': true, '%': true, '\n': true, '"': true, '\\': true}

// sequence scans what follows a $ or % in a template.
func (s *scanner) sequence(sign byte) {
	if !s.take("{") {
		s.literal(1)
		escaped := s.take(string(sign) + "{")
		if escaped {
			s.take("~")
		}
		// The lexer backs up after a lone sign, with odd results at the end of a
		// line and before another sign.
		s.unsure = len(s.rest) > 0 && (s.rest[0] == '\n' || s.rest[0] == '\r' || !escaped && s.rest[0] == sign)
		return
	}
	s.take("~")
	if sign == '%' {
		s.directive(word(bytes.TrimLeft(s.rest, " ")))
	}
	s.token(hclsyntax.TokenTemplateInterp)
	s.code(true)
	s.token(hclsyntax.TokenTemplateSeqEnd)
}
