package rewrite

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/hclwrite"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/draft"
	"github.com/tfshift/tfshift/refactor/internal/refs"
)

// Edits collects changes to files that [Files] has parsed. Text is always native
// syntax, which within a JSON file must go into a string, and is escaped for it.
type Edits struct {
	files   *Files
	pending map[string]*fileEdits // by real name, since symlinks give one file several
	err     error
}

type fileEdits struct {
	file     *config.File
	replaced []hclwrite.Edit
	seen     map[hclwrite.Edit]bool
	removed  []hcl.Range
}

// NewEdits returns an empty set of edits.
func (f *Files) NewEdits() *Edits { return &Edits{files: f, pending: map[string]*fileEdits{}} }

func (e *Edits) of(at hcl.Range) *fileEdits {
	name := e.files.real(at.Filename)
	if e.pending[name] == nil {
		e.pending[name] = &fileEdits{file: e.files.Holding(at), seen: map[hclwrite.Edit]bool{}}
	}
	return e.pending[name]
}

// Replace puts text in the place of a range. Making the same edit twice makes it once.
func (e *Edits) Replace(at hcl.Range, text string) {
	f := e.of(at)
	if f.file.JSON {
		quoted := config.QuoteJSON(text)
		text = quoted[1 : len(quoted)-1]
	}
	if edit := (hclwrite.Edit{Start: at.Start.Byte, End: at.End.Byte, Text: text}); !f.seen[edit] {
		f.replaced, f.seen[edit] = append(f.replaced, edit), true
	}
}

// Prepend inserts text before a range.
func (e *Edits) Prepend(at hcl.Range, text string) {
	at.End = at.Start
	e.Replace(at, text)
}

// Rename replaces a label or the name of an argument, and keeps any quotes around it.
func (e *Edits) Rename(at hcl.Range, label string) {
	if e.files.Holding(at).Bytes[at.Start.Byte] == '"' {
		at.Start.Byte, at.End.Byte = at.Start.Byte+1, at.End.Byte-1
	}
	e.Replace(at, label)
}

// RenameStep makes a step of a reference select another attribute.
func (e *Edits) RenameStep(step refs.Step, label string) { e.Replace(step.Range, "."+label) }

// Remove deletes a block, an argument or an element, with its line or its comma.
func (e *Edits) Remove(at hcl.Range) {
	f := e.of(at)
	if f.file.JSON {
		e.err = Refuse(at, "An entry would have to be deleted from a JSON file.", "Delete it by hand, or convert the file to native syntax.")
	}
	f.removed = append(f.removed, at)
}

// Take returns the text of a range with the edits within it made, and forgets
// those. It is how an edit comes to enclose others, or text to move.
func (e *Edits) Take(at hcl.Range) string {
	f, start, end := e.of(at), at.Start.Byte, at.End.Byte
	var inner []hclwrite.Edit
	f.replaced = slices.DeleteFunc(f.replaced, func(edit hclwrite.Edit) bool {
		within := start <= edit.Start && edit.End <= end
		if within {
			inner = append(inner, edit)
			delete(f.seen, edit)
		}
		return within
	})
	var removed []hcl.Range
	f.removed = slices.DeleteFunc(f.removed, func(r hcl.Range) bool {
		within := start <= r.Start.Byte && r.End.Byte <= end
		if within {
			removed = append(removed, r)
		}
		return within
	})
	inner = append(inner, hclwrite.Remove(f.file.Bytes, removed...)...)
	for i := range inner {
		inner[i].Start, inner[i].End = inner[i].Start-start, inner[i].End-start
	}
	text, err := hclwrite.Splice(f.file.Bytes[start:end], inner)
	if err != nil {
		e.err = fmt.Errorf("cannot edit %s: %w", f.file.Name, err)
	}
	var unescaped string
	if f.file.JSON && json.Unmarshal([]byte(`"`+string(text)+`"`), &unescaped) == nil {
		return unescaped
	}
	return string(text)
}

// Text returns a range as it is written.
func (f *Files) Text(at hcl.Range) string { return f.NewEdits().Take(at) }

// Apply makes the edits in a draft. A file that is left empty is deleted.
func (e *Edits) Apply(d *draft.Draft) error {
	if e.err != nil {
		return e.err
	}
	for _, name := range slices.Sorted(maps.Keys(e.pending)) {
		f := e.pending[name]
		edits := append(hclwrite.Remove(f.file.Bytes, f.removed...), f.replaced...)
		if len(edits) == 0 {
			continue
		}
		if err := MayEdit(d, f.file); err != nil {
			return err
		}
		if err := d.Edit(f.file, edits); err != nil {
			return err
		}
		if len(f.removed) > 0 && name == f.file.Name {
			if content, err := d.Tree().ReadFile(name); err == nil && len(bytes.Trim(content, " \t\r\n\ufeff")) == 0 {
				d.Put(name, nil)
			}
		}
	}
	return nil
}

// MayEdit refuses a file that is generated, or that git ignores.
func MayEdit(d *draft.Draft, file *config.File) error {
	if reason := d.Refusal(file); reason != "" {
		start := hcl.Range{Filename: file.Name, Start: hcl.InitialPos}
		return Refuse(start, "This file would need an edit, but "+reason+".", "Make the refactor by hand; `tfshift patch` then writes its moved blocks.")
	}
	return nil
}
