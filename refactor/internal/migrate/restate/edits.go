package restate

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	layout "github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/tfshift/tfshift/hclwrite"
	"github.com/tfshift/tfshift/refactor/internal/config"
)

// edits puts each argument where the entry that it comes from stood, and the rest after the last entry.
func (w *writer) edits(arguments []argument) []hclwrite.Edit {
	hosted := map[*Entry][]argument{}
	var loose []argument
	for _, each := range arguments {
		if from := each.value.from; from != nil && w.removes(from.entry) {
			hosted[from.entry] = append(hosted[from.entry], each)
		} else {
			loose = append(loose, each)
		}
	}
	var gone, kept []*Entry
	for _, entry := range w.entries {
		if w.removes(entry) && hosted[entry] == nil {
			gone = append(gone, entry)
		} else {
			kept = append(kept, entry)
		}
	}
	if len(loose) > 0 && len(gone) > 0 {
		hosted[gone[0]], gone, loose = loose, gone[1:], nil
	}
	var edits []hclwrite.Edit
	for _, entry := range w.entries {
		if hosted[entry] != nil {
			edits = append(edits, w.replace(entry, hosted[entry]))
		}
	}
	if len(loose) > 0 {
		edits = append(edits, w.add(kept, loose)...)
	}
	if w.File.JSON {
		return append(edits, w.removeJSON(gone)...)
	}
	return w.keepingComments(append(edits, w.remove(gone)...))
}

// indentAt returns the indentation of the line that holds an offset, and whether only that comes before it.
func (w *writer) indentAt(offset int) (indent string, startsLine bool) {
	line := w.File.Bytes[hclwrite.LineStart(w.File.Bytes, offset):offset]
	rest := bytes.TrimLeft(line, " \t")
	return string(line[:len(line)-len(rest)]), len(rest) == 0
}

// separator returns what goes between an entry and one that is put after it.
func (w *writer) separator(after *Entry) string {
	indent, startsLine := w.indentAt(after.Key.Start.Byte)
	switch {
	case !startsLine && (w.File.JSON || w.kind == object):
		return ", "
	case w.File.JSON:
		return ",\n" + indent
	}
	return "\n" + indent
}

func (w *writer) replace(host *Entry, arguments []argument) hclwrite.Edit {
	span, separator := host.whole(), w.separator(host)
	if o := w.origin(host); o.printed {
		span = o.span
	}
	texts := make([]string, len(arguments))
	for i, each := range arguments {
		texts[i] = w.entryText(each, host)
		if from := each.value.from; from != nil && from != w.origin(host) && separator[0] == '\n' {
			above, beside := from.comments()
			texts[i] = strings.Join(slices.Concat(above, []string{withComment(texts[i], beside)}), separator)
		}
		texts[i] = strings.TrimSuffix(texts[i], "\n")
	}
	return hclwrite.Edit{Start: span.Start.Byte, End: span.End.Byte, Text: strings.Join(texts, separator)}
}

// entryText spells an argument in the manner of an entry, which may be nil.
func (w *writer) entryText(each argument, like *Entry) string {
	src, indent, startsLine := w.File.Bytes, "", true
	key, gap, value := each.name, " = ", each.value.text
	if like != nil {
		indent, startsLine = w.indentAt(like.Key.Start.Byte)
		written := string(src[like.Key.End.Byte:like.Expr.Range().Start.Byte])
		if staysAligned := len(like.Name) == len(key) && strings.TrimSpace(written) == "="; staysAligned || w.File.JSON {
			gap = written
		}
		if src[like.Key.Start.Byte] == '"' {
			key = config.QuoteJSON(key)
		}
	} else if w.File.JSON {
		key, gap, startsLine = config.QuoteJSON(key), ": ", false
	}
	switch {
	case w.isAsItWas(each) && w.File.JSON:
		value = each.value.from.entry.Text()
	case w.File.JSON:
		writer := jsonWriter{src: []byte(value + "\n"), templates: w.kind != varFile}
		if startsLine {
			writer.step = w.jsonStep()
		}
		if expr, diags := config.ParseExpression(writer.src, w.File.Name); !diags.HasErrors() {
			value = writer.value(expr, indent)
		}
	case each.needsIndenting():
		value = indented(value, indent)
	}
	return key + gap + value
}

// needsIndenting reports whether an argument's lines are new, or have stood at another depth.
func (a argument) needsIndenting() bool {
	isOldDefault := a.value.expr == nil && a.value.isLiteral() && !a.value.written
	wasNested := a.value.from != nil && a.value.from.in != nil
	return a.laidOut || isOldDefault || wasNested
}

// jsonStep returns the indentation of the file's first key.
func (w *writer) jsonStep() string {
	indent, _ := w.indentAt(bytes.IndexByte(w.File.Bytes, '"'))
	return indent
}

// indented lays an expression out as terraform fmt would at an indentation.
func indented(text, indent string) string {
	if !strings.Contains(text, "\n") {
		return text
	}
	depth := (len(strings.ReplaceAll(indent, "\t", "  ")) + 1) / 2
	heredoc := strings.HasSuffix(text, "\n")
	text = strings.TrimSuffix(text, "\n")
	formatted := string(layout.Format([]byte(strings.Repeat("b {\n", depth) + "v = " + text + "\n" + strings.Repeat("}\n", depth))))
	_, formatted, _ = strings.Cut(formatted, "v = ")
	for range depth + 1 {
		formatted = formatted[:strings.LastIndexByte(formatted, '\n')]
	}
	if heredoc {
		formatted += "\n"
	}
	return formatted
}

// add puts arguments after the last of the entries that stay.
func (w *writer) add(kept []*Entry, arguments []argument) []hclwrite.Edit {
	src := w.File.Bytes
	insert := func(at int, text string) hclwrite.Edit { return hclwrite.Edit{Start: at, End: at, Text: text} }
	texts := func(like *Entry, separator string) string {
		list := make([]string, len(arguments))
		for i, each := range arguments {
			list[i] = strings.TrimSuffix(w.entryText(each, like), "\n")
		}
		return strings.Join(list, separator)
	}
	open := w.Range.Start.Byte + bytes.IndexByte(w.Range.SliceBytes(src), '{') + 1
	outer, _ := w.indentAt(w.Range.Start.Byte)
	oneLine := w.kind != varFile && !bytes.Contains(w.Range.SliceBytes(src), []byte("\n"))
	switch inner := "\n" + outer + "  "; {
	case w.kind == noInputs:
		inputs := indented("{\n"+texts(nil, "\n")+"\n}", "")
		return []hclwrite.Edit{insert(len(src), string(hclwrite.Append(src, inputsPrefix+inputs)[len(src):]))}
	case w.kind == afterInputs:
		return []hclwrite.Edit{w.mergeOver(texts(nil, "\n"))}
	case len(kept) == 0 && w.File.JSON:
		return []hclwrite.Edit{insert(open, texts(nil, ", "))}
	case len(kept) == 0 && w.kind == varFile:
		return []hclwrite.Edit{insert(len(src), string(hclwrite.Append(src, texts(nil, "\n"))[len(src):]))}
	case len(kept) == 0 && oneLine:
		return []hclwrite.Edit{insert(open, inner+texts(nil, inner)+"\n"+outer)}
	case len(kept) == 0:
		return []hclwrite.Edit{insert(open, inner+texts(nil, inner))}
	case oneLine && w.kind == block && !w.File.JSON: // a block on one line can hold only one argument
		only := kept[0].whole()
		return []hclwrite.Edit{
			{Start: open, End: only.Start.Byte, Text: inner},
			{Start: only.End.Byte, End: w.Range.End.Byte - 1, Text: inner + texts(nil, inner) + "\n" + outer},
		}
	}
	last := kept[len(kept)-1]
	end, separator := last.Expr.Range().End.Byte, w.separator(last)
	if separator[0] == '\n' {
		rest := src[end:w.Range.End.Byte]
		if i := bytes.IndexAny(rest, "\r\n"); i >= 0 && !bytes.Contains(rest[:i], []byte("/*")) {
			end += i
		} else if w.kind == varFile {
			end += len(rest)
		}
	}
	prefix := separator
	if last.Name == "source" || last.Name == "version" {
		prefix = strings.Replace(separator, "\n", strings.Repeat("\n", 2-strings.Count(separator, ",")), 1)
	}
	return []hclwrite.Edit{insert(end, prefix+texts(last, separator))}
}

func (w *writer) remove(gone []*Entry) []hclwrite.Edit {
	ranges := make([]hcl.Range, len(gone))
	for i, entry := range gone {
		ranges[i] = entry.whole()
		if w.origin(entry).printed {
			ranges[i] = w.origin(entry).span
		}
	}
	return hclwrite.Remove(w.File.Bytes, ranges...)
}

// removeJSON deletes each entry with the comma after it or, at the end of the object, the one before.
func (w *writer) removeJSON(gone []*Entry) []hclwrite.Edit {
	const space = " \t\r\n"
	src := w.File.Bytes
	skip := func(offset int) int { return len(src) - len(bytes.TrimLeft(src[offset:], space)) }
	var edits []hclwrite.Edit
	for _, entry := range gone {
		edit := hclwrite.Edit{Start: entry.Key.Start.Byte, End: entry.Expr.Range().End.Byte}
		if n := len(edits); n > 0 && edits[n-1].End == edit.Start {
			edit.Start, edits = edits[n-1].Start, edits[:n-1]
		}
		if next := skip(edit.End); src[next] == ',' {
			edit.End = skip(next + 1)
		} else {
			edit.Start = len(bytes.TrimSuffix(bytes.TrimRight(src[:edit.Start], space), []byte(",")))
		}
		edits = append(edits, edit)
	}
	return edits
}

// commentsIn returns the comments in a fragment of a file.
func commentsIn(fragment []byte) []string {
	if !bytes.ContainsAny(fragment, "#/") {
		return nil
	}
	var comments []string
	tokens, _ := hclsyntax.LexConfig(fragment, "", hcl.InitialPos) // a fragment need not be valid
	for _, token := range tokens {
		if token.Type == hclsyntax.TokenComment {
			comments = append(comments, strings.TrimSpace(string(token.Bytes)))
		}
	}
	return comments
}

// keepingComments puts the comments that the edits would lose above the first of them.
func (w *writer) keepingComments(edits []hclwrite.Edit) []hclwrite.Edit {
	written := map[string]int{}
	for _, edit := range edits {
		for _, comment := range commentsIn([]byte(edit.Text)) {
			written[comment]++
		}
	}
	var lost []string
	first := len(w.File.Bytes)
	for _, edit := range edits {
		for _, comment := range commentsIn(w.File.Bytes[edit.Start:edit.End]) {
			written[comment]--
			if written[comment] < 0 {
				lost, first = append(lost, comment), min(first, edit.Start)
			}
		}
	}
	if lost == nil {
		return edits
	}
	indent, _ := w.indentAt(first)
	text := strings.Join(lost, "\n"+indent) + "\n" + indent
	if indent == "" && w.kind != varFile && len(w.entries) > 0 { // a deleted line starts before its indentation
		indent, _ = w.indentAt(w.entries[0].Key.Start.Byte)
		text = indent + strings.Join(lost, "\n"+indent) + "\n"
	}
	return append([]hclwrite.Edit{{Start: first, End: first, Text: text}}, edits...)
}
