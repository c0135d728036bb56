package rename

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/hclwrite"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/rewrite"
)

// IsFile reports whether the destination of a move is a file, and not a new name.
func IsFile(destination string) bool {
	extension := path.Ext(destination)
	return extension == ".tf" || extension == ".tofu" || strings.HasSuffix(destination, ".tf.json")
}

// ToFile moves a declaration, with its comments, to the end of another file of the module.
func ToFile(w *rewrite.Workspace, name refs.Name, base string) (*rewrite.Rewrite, error) {
	declaration, err := w.Movable(name)
	if err != nil {
		return nil, err
	}
	origin, destination := w.Tree.Holding(declaration.Range()), path.Join(w.Dir, base)
	switch {
	case path.Dir(destination) != w.Dir || path.IsAbs(base):
		return nil, fmt.Errorf("%s is not in this module's folder\nTo move blocks into a new module, use tfshift extract", base)
	case destination == origin.Name:
		return nil, fmt.Errorf("%s is in %s already", name, base)
	case !config.IsConfigFile(destination) || path.Ext(destination) == ".json":
		return nil, fmt.Errorf("%s is not a file of native syntax that the engine loads", base)
	case isTofu(destination) && !slices.ContainsFunc(w.Files, func(file *config.File) bool { return isTofu(file.Name) }):
		return nil, fmt.Errorf("only OpenTofu reads %s, so Terraform would lose %s\nName a .tf file, or create this one first if the module is for OpenTofu alone", base, name)
	}
	edits := w.Tree.NewEdits()
	text := w.Lift(edits, []rewrite.Declaration{declaration}, "")
	result, err := w.Begin(edits)
	if err != nil {
		return nil, err
	}
	result.Log(declaration.NameRange(), "moved %s to %s", name, path.Base(destination))
	if _, err := w.Tree.Resolve(destination); errors.Is(err, fs.ErrNotExist) {
		result.Draft.Put(destination, hclwrite.NewFile(text, origin.Bytes))
		return result, nil
	}
	file, err := w.Tree.Parse(destination)
	if err != nil {
		return nil, err
	}
	result.Draft.Put(destination, hclwrite.Append(file.Bytes, text))
	return result, rewrite.MayEdit(result.Draft, file)
}

func isTofu(name string) bool { return path.Ext(strings.TrimSuffix(name, ".json")) == ".tofu" }
