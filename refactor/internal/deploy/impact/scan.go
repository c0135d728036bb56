package impact

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/config"
)

// These tell from a file's bytes, without parsing it, what it may call or read.

// moduleBlock matches wherever a module block may start.
var moduleBlock = regexp.MustCompile(`module[ \t]*["/]|module[ \t]+[\pL_][^\s{]*[ \t]*[{/]`)

// scanSources finds the local paths that are given to anything named source.
// Unless plain is true, the text may call a module in some other way.
func scanSources(text []byte) (sources []string, plain bool) {
	const keyword = "source"
	plain = true
	for at := 0; ; {
		i := bytes.Index(text[at:], []byte(keyword))
		if i < 0 {
			return sources, plain || !moduleBlock.Match(text)
		}
		start := at + i
		at = start + len(keyword)
		if start > 0 && isWordByte(text[start-1]) {
			continue
		}
		value, assigned := bytes.CutPrefix(bytes.TrimLeft(text[at:], " \t"), []byte("="))
		if !assigned {
			plain = plain && !bytes.HasPrefix(value, []byte("/*"))
			continue
		}
		source, isLiteral := leadingLiteral(value)
		plain = plain && isLiteral
		if isLiteral && config.IsLocalSource(source) {
			sources = append(sources, source)
		}
	}
}

// leadingLiteral returns a plain string if that is the whole of the expression that text starts with.
func leadingLiteral(text []byte) (string, bool) {
	text, quoted := bytes.CutPrefix(bytes.TrimLeft(text, " \t"), []byte(`"`))
	end := bytes.IndexAny(text, "\"\\$%\n")
	if !quoted || end < 0 || text[end] != '"' {
		return "", false
	}
	rest := bytes.TrimLeft(text[end+1:], " \t\r")
	return string(text[:end]), len(rest) == 0 || strings.IndexByte("\n#},", rest[0]) >= 0 || bytes.HasPrefix(rest, []byte("//"))
}

func isWordByte(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' }

var (
	fileCall  = regexp.MustCompile(`file[a-z0-9]*\s*(\(|/\*)`)
	dataBlock = regexp.MustCompile(`data([ \t]*["/]|[ \t]+\pL)`)
)

// mayBeReadBy reports whether configuration may read a file that differs.
func (c *Change) mayBeReadBy(text []byte) bool {
	holds := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(text, []byte(word)) })
	}
	startsWord := func(match []int) bool { return match[0] == 0 || !isWordByte(text[match[0]-1]) }
	switch {
	case len(c.endings) > 0 && (holds(c.endings...) || holds("fileset", "source_dir")):
		return true
	case !c.data && !c.unlisted:
		return false
	}
	return fileCall.Match(text) || slices.ContainsFunc(dataBlock.FindAllIndex(text, -1), startsWord) || holds("path", "file") && moduleBlock.Match(text)
}
