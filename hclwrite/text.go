package hclwrite

import "bytes"

const bom = "\ufeff"

type span struct{ start, end int }

// textStart returns the offset after a byte order mark.
func textStart(src []byte) int {
	if bytes.HasPrefix(src, []byte(bom)) {
		return len(bom)
	}
	return 0
}

// LineStart returns where the line that holds an offset begins, which is after any byte order mark.
func LineStart(src []byte, offset int) int {
	return max(bytes.LastIndexByte(src[:offset], '\n')+1, textStart(src))
}

// lineEnd returns where the line after the one that holds an offset begins.
func lineEnd(src []byte, offset int) int {
	if i := bytes.IndexByte(src[offset:], '\n'); i >= 0 {
		return offset + i + 1
	}
	return len(src)
}

func blank(text []byte) bool { return len(bytes.TrimSpace(text)) == 0 }

func skipSpaces(src []byte, offset int) int {
	return len(src) - len(bytes.TrimLeft(src[offset:], " \t"))
}
