package terragrunt

import (
	"cmp"
	"path"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// StackFolder is where a stack generates its members.
const StackFolder = ".terragrunt-stack"

// Member is a unit or stack block of a stack file.
type Member struct {
	IsStack bool
	// Dir is the folder that it is generated in.
	Dir string
	// Template is the folder that it is copied from, or "" if that is Remote or not known.
	Template string
	Remote   graph.Remote
	Source   *term.Term
	Values   *term.Term
	Range    hcl.Range
}

// LoadStack evaluates the stack file in a folder.
func LoadStack(env *graph.Environment, place Place) (members []Member, diags hcl.Diagnostics) {
	s := newSession(env, place)
	defer ops.CatchLimit(func(limit *ops.LimitError) { members, diags = nil, s.pastLimit(limit, StackFile) })
	f := s.open(path.Join(place.Dir, StackFile), place.Dir, nil)
	if f == nil {
		return nil, s.diags
	}
	for _, block := range f.body.Blocks {
		if block.Type != "unit" && block.Type != "stack" {
			continue
		}
		m := Member{IsStack: block.Type == "stack", Source: f.argument(block.Body, "source"), Range: block.DefRange()}
		target := text(f.argument(block.Body, "path"))
		if target == "" || m.Source == nil {
			s.errorf(m.Range, "Invalid "+block.Type, "It needs a source, and a path that can be worked out from the tree.")
			continue
		}
		if m.Dir = path.Join(place.Dir, StackFolder, target); f.argument(block.Body, "no_dot_terragrunt_stack") == term.True {
			m.Dir = path.Join(place.Dir, target)
		}
		// A relative source counts from where the stack file is written, not from its copy.
		if dir, isLocal := localFolder(path.Dir(Origin(place.Tree, f.name)), m.Source); isLocal {
			m.Template = dir
		} else {
			m.Remote, _ = remoteOf(m.Source)
		}
		m.Values = cmp.Or(f.argument(block.Body, "values"), term.EmptyObject)
		members = append(members, m)
	}
	return members, s.diags
}
