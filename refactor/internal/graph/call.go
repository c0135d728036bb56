package graph

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/source"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// location is where a call leads.
type location struct {
	source *Source // nil if the module is opaque
	// name and version are the call's own arguments.
	name, version *term.Term
	unavailable   error
}

// callBlock is a module call in one module instance.
type callBlock struct {
	expansion
	location *location
	children []*Module // of each member, unless the module is opaque
}

var (
	errUnknownSource = errors.New("its source depends on a value that is not known")
	errRemote        = errors.New("its source is not in the tree")
	errMissing       = errors.New("its folder is not there")
)

func (m *Module) call(call *config.Call) *callBlock {
	block := m.calls[call]
	if block != nil {
		return block
	}
	if m.calls == nil {
		m.calls = map[*config.Call]*callBlock{}
	}
	m.calls[call] = &callBlock{expansion: expansion{failed: true}, location: &location{}} // what a cycle sees
	block = &callBlock{location: m.locate(call), expansion: m.repetition(call.Repetition)}
	if source := block.location.source; source != nil {
		for _, member := range block.members {
			block.children = append(block.children, m.builder.newModule(source, m, member))
		}
	}
	m.calls[call] = block
	return block
}

func (m *Module) locate(call *config.Call) *location {
	if known := m.builder.sources[m.Source.Path.Child(call.Name, addr.NoKey)]; known != nil {
		return known
	}
	version := term.String("")
	if call.Version != nil {
		version = m.evaluate(m.plain(), call.Version)
	}
	return m.builder.open(m.Source, call, m.evaluate(m.plain(), call.Source), version)
}

// open loads the module behind a call.
func (b *builder) open(parent *Source, call *config.Call, name, version *term.Term) *location {
	child := &Source{Path: parent.Path.Child(call.Name, addr.NoKey), Tree: parent.Tree, Remote: parent.Remote, Call: call, Parent: parent}
	found := &location{name: name, version: version}
	b.sources[child.Path] = found
	var dir string
	switch {
	case name.Op() != term.OpString || !version.Known():
		found.unavailable = errUnknownSource
	case config.IsLocalSource(name.Text()):
		dir, child.modulePath = localDir(parent.Config.Dir, name.Text()), localDir(parent.modulePath, name.Text())
	default:
		dir, found.unavailable = b.download(child, Remote{child.Path, name.Text(), version.Text()})
	}
	if found.unavailable == nil {
		found.unavailable = b.load(child, dir)
	}
	if found.unavailable == nil {
		found.source = child
		b.admitSource(child)
	}
	return found
}

// localDir returns the folder to which a local source leads from another.
func localDir(from, source string) string {
	return path.Join(from, strings.ReplaceAll(source, `\`, "/"))
}

// download finds a remote module, and puts it where the engine would unpack it.
func (b *builder) download(child *Source, remote Remote) (dir string, err error) {
	if b.Root.Locate == nil {
		return "", errRemote
	}
	pkg, err := b.Root.Locate(remote)
	if err != nil {
		return "", err
	}
	var names []string
	for _, step := range child.Path.Steps() {
		names = append(names, step.Name)
	}
	mount := ".terraform/modules/" + strings.Join(names, ".")
	b.files.mount(path.Join(b.Root.Dir, mount), pkg.Tree)
	child.Tree, child.Remote, child.modulePath = source.Under(pkg.Name, pkg.Tree), true, path.Join(mount, pkg.Dir)
	return path.Join(pkg.Name, pkg.Dir), nil
}

func (b *builder) load(child *Source, dir string) error {
	at := func(summary, detail string) *hcl.Diagnostic {
		return &hcl.Diagnostic{Severity: hcl.DiagError, Summary: summary, Detail: detail, Subject: child.Call.Source.Range().Ptr()}
	}
	var diags hcl.Diagnostics
	child.Config, diags = b.env.Loader.Load(child.Tree, dir, b.Root.Target.Kind)
	if config.IsMissing(diags) {
		missing := at("Module not found", fmt.Sprintf("The folder %q does not exist, or holds no configuration.", dir))
		b.Missing = append(b.Missing, Missing{firstAbsent(child.Tree, dir), missing})
		return errMissing
	}
	depth := 0
	for caller := child.Parent; caller != nil && !diags.HasErrors(); caller = caller.Parent {
		if depth++; caller.Config == child.Config {
			diags = hcl.Diagnostics{at("Module cycle", fmt.Sprintf("The module in %q calls itself, by way of %s.", dir, child.Path))}
		} else if depth > MaxModuleDepth {
			diags = hcl.Diagnostics{at("Input is past a limit", fmt.Sprintf("Modules are nested more than %d deep.", MaxModuleDepth))}
		}
	}
	if !diags.HasErrors() {
		return nil
	}
	b.diags = append(b.diags, diags...)
	return diags
}

// firstAbsent returns the outermost folder on the way to dir that is absent or empty.
func firstAbsent(tree source.Tree, dir string) string {
	for parent := path.Dir(dir); parent != dir && path.Base(parent) != ".."; dir, parent = parent, path.Dir(parent) {
		if entries, _ := tree.ReadDir(parent); len(entries) > 0 {
			break
		}
	}
	return dir
}

// declareBelow loads the modules below one that has no instances. Their moved
// blocks still act on what the state holds.
func (b *builder) declareBelow(parent *Source) {
	for _, name := range sortedKeys(parent.Config.Calls) {
		call := parent.Config.Calls[name]
		literal, ok := call.LiteralSource()
		if !ok || !config.IsLocalSource(literal) || b.sources[parent.Path.Child(name, addr.NoKey)] != nil {
			continue
		}
		if child := b.open(parent, call, term.String(literal), term.String("")).source; child != nil {
			b.declareBelow(child)
		}
	}
}

// resolveCall evaluates a reference that starts with a module call. Where it
// names one output, no other is evaluated.
func (m *Module) resolveCall(call *config.Call, reference hcl.Traversal) (*term.Term, int) {
	block := m.call(call)
	if len(block.children) == 1 && block.repeat == addr.Single && block.members[0].own == term.True {
		if output := refs.StepName(reference, 2); block.location.source.Config.Outputs[output] != nil {
			return block.children[0].Output(output), 3
		}
	}
	if output := refs.StepName(reference, 3); len(block.children) > 0 && block.location.source.Config.Outputs[output] != nil {
		if step, keyed := reference[2].(hcl.TraverseIndex); keyed {
			key, _ := addr.KeyOf(step.Key)
			if child := m.builder.Modules[m.Addr.Child(call.Name, key)]; child != nil && key != addr.NoKey {
				m.builder.Machine.Need(child.self.own)
				return child.Output(output), 4
			}
		}
	}
	return m.remember(valueName{Name: refs.Name{Kind: refs.Call, Name: call.Name}}, call.Block.DefRange(), func() *term.Term {
		return block.value(m.builder.Machine, func(i int) *term.Term { return m.outputs(call, block, i) })
	}), 2
}

func (m *Module) outputs(call *config.Call, block *callBlock, i int) *term.Term {
	if block.location.source == nil {
		address := addr.Instance{Module: m.Addr.Child(call.Name, block.members[i].key)}
		return term.Ref(&term.Target{Addr: address, Configured: func(string) *term.Term { return nil }})
	}
	outputs := map[string]*term.Term{}
	for _, name := range sortedKeys(block.location.source.Config.Outputs) {
		outputs[name] = block.children[i].Output(name)
	}
	return term.Object(outputs)
}

// opaqueInstance stands for all that a module which cannot be opened may hold.
func (m *Module) opaqueInstance(call *config.Call, at *location, in member) *Instance {
	args := map[string]*term.Term{}
	for _, name := range sortedKeys(call.Arguments) {
		args[name] = m.evaluate(in, call.Arguments[name].Expr)
	}
	if handed := m.builder.files.handedTo(term.Object(args)); handed != nil {
		args["(files)"] = handed
	}
	if at.name != nil {
		args["source"], args["version"] = at.name, at.version
		if at.name.Op() != term.OpString {
			args["(files)"] = m.builder.files.anyChange()
		}
	}
	return &Instance{
		Addr: addr.Instance{Module: m.Addr.Child(call.Name, in.key)}, Args: term.Object(args),
		Provider: Provider{Settings: m.providersFor(call, in)},
		Exists:   in.guard, Families: tupleOf(in.families), Element: in.element, Triggers: term.EmptyTuple,
		Module: m, Call: call, Unavailable: at.unavailable,
	}
}
