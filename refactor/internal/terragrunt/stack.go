package terragrunt

import (
	"cmp"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/eval"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// StackFolder is where a stack generates its members.
const StackFolder = ".terragrunt-stack"

const stackAutoincludeFile = "terragrunt.autoinclude.stack.hcl"

// Member is a unit or stack block of a stack file.
type Member struct {
	IsStack bool
	// Dir is the folder that it is generated in.
	Dir string
	// Template is the folder that it is copied from, or "" if that is remote or not known.
	Template string
	Range    hcl.Range
	Handed   Handed

	label    string
	source   *term.Term
	disabled bool
}

// Handed is what a stack hands to a member. The zero value is nothing.
type Handed struct {
	values *term.Term
	// These come from an autoinclude block. For a stack, it holds members. For a
	// unit, it holds inputs, which may read outputs, and others that are not modelled.
	members        []Member
	inputs, others *term.Term
	outputs        []Output
}

// Same reports whether two members have one source, and are handed the same.
func (m Member) Same(other Member) bool { return term.Same(m.identity(), other.identity()) }

func (m Member) identity() *term.Term {
	parts := []*term.Term{term.String(m.Dir), term.Bool(m.disabled)}
	for _, part := range []*term.Term{m.source, m.Handed.values, m.Handed.inputs, m.Handed.others} {
		parts = append(parts, cmp.Or(part, term.Null))
	}
	for _, added := range m.Handed.members {
		parts = append(parts, added.identity())
	}
	return term.Tuple(parts...)
}

// LoadStack evaluates the stack file in a folder, and returns the members that it generates.
func LoadStack(env *graph.Environment, place Place) (members []Member, diags hcl.Diagnostics) {
	s := newSession(env, place)
	defer ops.CatchLimit(func(limit *ops.LimitError) { members, diags = nil, s.pastLimit(limit, StackFile) })
	top := s.open(path.Join(place.Dir, StackFile), place.Dir, nil)
	if top == nil {
		return nil, s.diags
	}
	if top.incomplete != nil {
		s.errorf(top.blocks("include")[0].DefRange(), "Invalid include", "It needs a path that can be worked out from the tree.")
	}
	files := top.merged()
	if name := path.Join(place.Dir, stackAutoincludeFile); s.exists(name) {
		if f := s.open(name, place.Dir, top); f != nil {
			files = append(files, f)
		}
	}
	for _, f := range files {
		f.stack = top
	}
	// A relative source counts from where the stack file is written, not from its copy.
	home := path.Dir(Origin(place.Tree, top.name))
	for _, f := range files {
		members = overridden(members, f.members(f.body, place.Dir, home))
	}
	members = overridden(members, place.Handed.members)
	return slices.DeleteFunc(members, func(m Member) bool { return m.disabled }), s.diags
}

// overridden adds members, each of which replaces any of its kind and label.
func overridden(members, added []Member) []Member {
	members = slices.DeleteFunc(members, func(m Member) bool {
		return slices.ContainsFunc(added, func(other Member) bool { return other.IsStack == m.IsStack && other.label == m.label })
	})
	return append(members, added...)
}

// members evaluates the unit and stack blocks of a body, for a stack that is run in dir and written in home.
func (f *file) members(body *hclsyntax.Body, dir, home string) []Member {
	var members []Member
	for _, block := range body.Blocks {
		if block.Type != "unit" && block.Type != "stack" {
			continue
		}
		enabled := cmp.Or(f.argument(block.Body, "enabled"), term.True)
		m := Member{
			IsStack: block.Type == "stack", Range: block.DefRange(), label: labelOf(block),
			Dir:    memberFolder(dir, f.argument(block.Body, "path"), f.argument(block.Body, "no_dot_terragrunt_stack")),
			source: f.argument(block.Body, "source"), disabled: enabled == term.False,
		}
		if m.Dir == "" || m.source == nil || !enabled.Known() {
			f.errorf(m.Range, "Invalid "+block.Type, "It needs a source, and a path that can be worked out from the tree.")
			continue
		}
		if template, isLocal := localFolder(home, m.source); isLocal {
			m.Template = template
		}
		m.Handed.values = cmp.Or(f.argument(block.Body, "values"), term.EmptyObject)
		for _, auto := range config.BlocksOf(block.Body, "autoinclude") {
			if m.IsStack {
				m.Handed.members = f.members(auto.Body, m.Dir, m.Template)
			} else {
				f.handInputs(auto.Body, &m.Handed)
			}
		}
		members = append(members, m)
	}
	return members
}

// memberFolder returns where a stack in dir generates a member, or "" if that is not known.
func memberFolder(dir string, target, beside *term.Term) string {
	switch {
	case text(target) == "":
		return ""
	case beside == term.True:
		return path.Join(dir, text(target))
	}
	return path.Join(dir, StackFolder, text(target))
}

// handInputs evaluates a unit's autoinclude block, which sees the stack's locals and its own dependencies.
func (f *file) handInputs(body *hclsyntax.Body, handed *Handed) {
	auto := f.newFile(f.name, f.dir, body)
	auto.stack, f.outputs = f.stack, nil
	handed.inputs = auto.argument(body, "inputs")
	others := auto.settings(body, []string{"inputs", "dependency"})
	for _, block := range auto.blocks("dependency") { // it replaces any of that name in the unit
		others["dependency "+labelOf(block)] = cmp.Or(auto.argument(block.Body, "config_path"), term.Null)
	}
	handed.others, handed.outputs = term.Object(others), f.outputs
}

// component resolves unit.LABEL or stack.LABEL in a stack file.
func (f *file) component(kind, label string) *term.Term {
	dir := memberFolder(f.dir, f.once(kind, label, "path"), f.once(kind, label, "no_dot_terragrunt_stack"))
	if dir == "" {
		return f.machine.Fail("there is no %s named %q with a known path", kind, label)
	}
	return term.Object(map[string]*term.Term{"path": eval.AbsolutePath(f.machine, dir)})
}
