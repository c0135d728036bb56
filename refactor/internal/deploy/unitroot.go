package deploy

import (
	"cmp"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/internal/deploy/varfile"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/source"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/internal/terragrunt"
)

type rootKey struct {
	tree   source.Tree
	isOpen bool
}

type unitRoot struct {
	graph.Root
	unit  *terragrunt.Unit
	diags hcl.Diagnostics
}

// relocated points errors in copies at the files that they are copies of.
func relocated(diags hcl.Diagnostics, tree source.Tree) hcl.Diagnostics {
	var moved hcl.Diagnostics
	for _, diag := range diags {
		copied := *diag
		if diag.Subject != nil {
			at := *diag.Subject
			at.Filename = terragrunt.Origin(tree, at.Filename)
			copied.Subject, copied.Context = &at, nil
		}
		moved = append(moved, &copied)
	}
	return moved
}

// layersOf returns what overrides a unit's inputs.
func layersOf(u *terragrunt.Unit, working source.Tree, dir string) []varfile.Layer {
	layers := varfile.FileLayers(varfile.Automatic(working, dir))
	for _, argument := range u.Arguments {
		layer := varfile.Layer{File: argument.File, Name: argument.Name, Text: argument.Text}
		if argument.Relative != "" {
			if _, err := working.Resolve(path.Join(dir, argument.Relative)); err == nil {
				layer.File = path.Join(dir, argument.Relative)
			}
		}
		layers = append(layers, layer)
	}
	return layers
}

func (d *discovery) rootOf(r *run, w workplace, tree source.Tree) unitRoot {
	return r.roots.Get(rootKey{tree, w.unavailable == nil}, func() unitRoot {
		root := unitRoot{unit: r.Unit}
		if tree != r.view.Tree {
			root.unit, root.diags = terragrunt.Load(d.env, d.placeOf(r.site, tree))
			if root.diags.HasErrors() {
				return root
			}
		}
		root.Root = graph.Root{
			Tree: d.working(r, w, root.unit, tree), Dir: w.dir, Target: r.target, Workspace: root.unit.Workspace,
			Inputs: map[string]*term.Term{}, Locate: r.locate, Private: root.unit.Private,
		}
		if w.unavailable != nil {
			for name, value := range d.givenBy(root.unit, d.placeOf(r.site, tree).Tree) {
				root.Inputs["unit-"+name] = value
			}
			root.Locate = func(graph.Remote) (graph.Package, error) {
				return graph.Package{}, cmp.Or(r.workplace().unavailable, w.unavailable)
			}
			root.Private = root.Private || slices.ContainsFunc(varfile.FilesOf(layersOf(root.unit, tree, r.home)), tree.Private)
			return root
		}
		root.diags = relocated(d.assignInputs(r, &root), root.Tree)
		return root
	})
}

func (d *discovery) assignInputs(r *run, root *unitRoot) hcl.Diagnostics {
	module, diags := d.env.Loader.Load(root.Tree, root.Dir, root.Target.Kind)
	if diags.HasErrors() {
		return diags
	}
	for name, variable := range module.Variables {
		value := root.unit.Input(variable)
		if value == nil {
			continue
		}
		// A text that does not parse is kept, and fails where the engine converts it.
		root.Inputs[name] = value
		if value.Op() == term.OpString {
			if parsed, diags := varfile.ParseAssigned(variable, value.Text()); !diags.HasErrors() {
				root.Inputs[name] = parsed
			}
		}
	}
	layers := layersOf(root.unit, root.Tree, root.Dir)
	if d.takesCommandLine(r.dir, module) {
		layers = append(layers, d.command...)
	}
	private, diags := d.varFiles.Assign(root.Inputs, root.Tree, module, layers)
	root.Private = root.Private || private
	return diags
}
