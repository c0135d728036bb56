package provider

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

//go:embed table/*.hcl
var files embed.FS

var embedded = sync.OnceValue(indexFiles)

// indexFiles finds the built-in blocks without parsing them. The files are part
// of the binary and a test decodes every block, so a fault in them panics.
func indexFiles() map[key]func() *entry {
	index := map[key]func() *entry{}
	names, err := fs.Glob(files, "table/*.hcl")
	if err != nil {
		panic(err)
	}
	for _, name := range names {
		text, err := files.ReadFile(name)
		if err != nil {
			panic(err)
		}
		indexFile(index, name, text)
	}
	return index
}

// indexFile relies on canonical formatting: only a block's header starts a line
// with a letter, and the block runs to the next header.
func indexFile(index map[key]func() *entry, name string, text []byte) {
	var starts []hcl.Pos
	pos := hcl.InitialPos
	for line := range bytes.Lines(text) {
		if 'a' <= line[0] && line[0] <= 'z' {
			starts = append(starts, pos)
		}
		pos.Line++
		pos.Byte += len(line)
	}
	starts = append(starts, pos)
	for i, start := range starts[:len(starts)-1] {
		source := text[start.Byte:starts[i+1].Byte]
		header, _, _ := bytes.Cut(source, []byte(`" {`))
		kind, label, _ := strings.Cut(string(header), ` "`)
		index[key{kind, label}] = sync.OnceValue(func() *entry { return parseBlock(source, name, start) })
	}
}

func parseBlock(source []byte, name string, start hcl.Pos) *entry {
	file, diags := hclsyntax.ParseConfig(source, name, start)
	if body, ok := file.Body.(*hclsyntax.Body); ok && !diags.HasErrors() {
		var e *entry
		if e, diags = decode(body.Blocks[0].Type, body.Blocks[0].Body); !diags.HasErrors() {
			return e
		}
	}
	panic(fmt.Errorf("built-in provider table: %w", diags))
}

// isBuiltin reports whether a range lies in the embedded files.
func isBuiltin(at hcl.Range) bool {
	_, err := fs.Stat(files, at.Filename)
	return err == nil
}
