package graph

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/source"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Source is the configuration at a static call path.
type Source struct {
	Path   addr.Module
	Config *config.Module
	Tree   source.Tree
	// Remote says that the module came from a package, and cannot be edited.
	Remote bool
	// Call is the block that leads here, and Parent holds it. Both are nil at the top.
	Call   *config.Call
	Parent *Source

	modulePath string // the value of path.module
}

// Declares reports whether a name has a meaning in the module.
func (s *Source) Declares(name refs.Name) bool {
	switch name.Kind {
	case refs.Variable:
		return s.Config.Variables[name.Name] != nil
	case refs.Local:
		return s.Config.Locals[name.Name] != nil
	case refs.Call:
		return s.Config.Calls[name.Name] != nil
	case refs.Resource:
		return s.Config.Resources[name.Resource] != nil
	}
	return name.Kind == refs.Builtin
}

// location is where a call leads.
type location struct {
	source *Source // nil if the module is opaque
	// name and version are the call's own arguments.
	name, version *term.Term
	unavailable   error
}

var (
	errUnknownSource = errors.New("its source depends on a value that is not known")
	errRemote        = errors.New("its source is not in the tree")
	errMissing       = errors.New("its folder is not there")
)

func (m *Module) locate(call *config.Call) *location {
	if known := m.builder.locations[m.Source.Path.Child(call.Name, addr.NoKey)]; known != nil {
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
	b.locations[child.Path] = found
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
	b.disk.Mount(path.Join(b.Root.Dir, mount), pkg.Tree)
	child.Tree, child.Remote, child.modulePath = source.Under(pkg.Name, pkg.Tree), true, path.Join(mount, pkg.Dir)
	return path.Join(pkg.Name, pkg.Dir), nil
}

// load reads the configuration of a child. One that is absent is noted, and any other fault ends the build.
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
		depth++
		if caller.Config == child.Config {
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
	for _, name := range slices.Sorted(maps.Keys(parent.Config.Calls)) {
		call := parent.Config.Calls[name]
		literal, ok := call.LiteralSource()
		if !ok || !config.IsLocalSource(literal) || b.locations[parent.Path.Child(name, addr.NoKey)] != nil {
			continue
		}
		if child := b.open(parent, call, term.String(literal), term.String("")).source; child != nil {
			b.declareBelow(child)
		}
	}
}
