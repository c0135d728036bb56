package deploy

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/source"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/internal/terragrunt"
)

// cacheFolder is where, within a unit, a source from outside the tree is made to appear.
const cacheFolder = ".terragrunt-cache/source"

var errUnknownSource = errors.New("its source depends on a value that is not known")

// run is a unit on one side, with the module that it runs.
type run struct {
	*unit
	view *view
	// dir is the working folder, and pkg holds it if the source is remote.
	dir string
	pkg *graph.Package
	// unavailable says why the unit is one opaque module call.
	unavailable error
	target      engine.Target
	locate      func(graph.Remote) (graph.Package, error)
	roots       memo[source.Tree, unitRoot]
	latest      atomic.Pointer[source.Tree] // the last working tree, which has the patch's files
}

type unitRoot struct {
	graph.Root
	unit  *terragrunt.Unit
	diags hcl.Diagnostics
}

// examineUnit adds the halves for each side on which a folder is a unit.
func (d *discovery) examineUnit(f *folder) {
	var runs [2]*run
	for i, v := range d.views() {
		if u := v.units[f.dir]; u != nil {
			runs[i] = &run{unit: u, view: v}
			f.impact = max(f.impact, d.impactOnUnit(v, u))
			f.diags[i] = slices.Concat(f.diags[i], u.diags)
		}
	}
	var unavailable error
	for _, r := range runs {
		if r != nil && !r.diags.HasErrors() && !d.findModule(r, d.isWanted(f) || d.new.configs[r.home] != nil) {
			unavailable = r.unavailable
		}
	}
	for i, r := range runs {
		if r == nil || r.diags.HasErrors() {
			continue
		}
		if unavailable != nil {
			// What one side cannot open, the other must not either, or all would seem new.
			r.unavailable, r.pkg, r.dir = cmp.Or(r.unavailable, unavailable), nil, path.Join(f.dir, cacheFolder)
		}
		h, diags := d.halfOfUnit(r)
		if f.diags[i] = slices.Concat(f.diags[i], diags); h.closure != nil {
			f.impact = max(f.impact, d.impactOn(r.view, h.closure, r.dir))
		}
		if slices.ContainsFunc(h.VarFiles, d.change.differs) {
			f.impact = certain
		}
		if !diags.HasErrors() {
			f.halves[i] = []*half{h}
		}
	}
}

func (d *discovery) impactOnUnit(v *view, u *unit) impact {
	module, isLocal := u.LocalSource()
	_, isRemote := u.RemoteSource()
	switch {
	case u.touched, isLocal && d.suspected[module] && d.impactOn(v, d.closureOf(v.tree, module, engine.OpenTofu), module) == certain:
		return certain
	case !isLocal && !isRemote && len(d.change.modules) > 0, d.touchesSurroundings(u.dir), u.diags.HasErrors():
		return possible
	}
	return unaffected
}

// findModule sets the working folder, and reports whether the module is to be had.
func (d *discovery) findModule(r *run, mayFetch bool) bool {
	if d.opts.Locate != nil {
		r.locate = d.opts.Locate(r.view.tree, r.unit.dir, r.view.isNew)
	}
	var isLocal bool
	if r.dir, isLocal = r.LocalSource(); isLocal {
		return true
	}
	switch remote, isKnown := r.RemoteSource(); {
	case !isKnown:
		r.unavailable = errUnknownSource
	case r.locate == nil || !mayFetch:
		r.unavailable = errors.New("its source is not in the tree")
	default:
		var pkg graph.Package
		if pkg, r.unavailable = r.locate(remote); r.unavailable == nil {
			r.pkg, r.dir = &pkg, path.Join(r.unit.dir, cacheFolder, pkg.Dir)
		}
	}
	return r.unavailable == nil
}

// working returns the tree that the engine sees.
func (d *discovery) working(r *run, u *terragrunt.Unit, tree source.Tree) source.Tree {
	tree = d.placeOf(r.site, tree).Tree
	switch {
	case r.unavailable != nil:
		return terragrunt.Mount(tree, r.dir, source.Memory(map[string]string{terragrunt.UnitFile + ".tf": standIn(d.givenBy(u, tree))}), ".")
	case r.pkg != nil:
		tree = terragrunt.Mount(tree, path.Join(r.unit.dir, cacheFolder), r.pkg.Tree, ".")
	}
	return u.Over(tree, r.dir)
}

func (d *discovery) halfOfUnit(r *run) (*half, hcl.Diagnostics) {
	h := &half{Side: &Side{Home: r.home, Module: r.dir}, dir: r.unit.dir, environment: environment{workspace: defaultWorkspace}, unmodelled: r.Unmodelled}
	if r.pkg != nil || r.unavailable != nil {
		h.Module = ""
	} else if r.dir == r.unit.dir {
		h.Module = r.home
	}
	tree := d.working(r, r.Unit, r.view.tree)
	l := d.load(r.view, tree, r.dir, r.unit.dir, kindOfBinary(r.Binary))
	if h.closure, r.target = l.closure, l.target; config.IsMissing(l.closure.diags) && r.Source != nil {
		return h, problem(r.SourceAt, "Module not found", "The folder %q does not exist, or holds no configuration.", r.dir)
	}
	if l.closure.diags.HasErrors() {
		return h, relocated(l.closure.diags, tree)
	}
	r.target.Newest = older(r.target.Newest, newestAllowed(r.VersionConstraint))
	h.top = l.top()
	h.unit = func(tree source.Tree) *terragrunt.Unit { return d.rootOf(r, tree).unit }
	h.Root = func(tree source.Tree) (graph.Root, hcl.Diagnostics) {
		root := d.rootOf(r, tree)
		r.latest.Store(&root.Tree)
		return root.Root, root.diags
	}
	h.Origin = func(name string) string {
		if r.unavailable != nil && within(r.dir, name) {
			return path.Join(r.home, terragrunt.UnitFile)
		}
		if _, err := tree.Resolve(name); err != nil && name != "" {
			return terragrunt.Origin(*r.latest.Load(), name)
		}
		return terragrunt.Origin(tree, name)
	}
	root, diags := h.Root(r.view.tree)
	if diags.HasErrors() {
		return h, diags
	}
	if l.dynamic {
		l.addEvaluated(d.env, root)
	}
	for _, name := range r.Files {
		h.UnitFiles = append(h.UnitFiles, terragrunt.Origin(tree, name))
	}
	for _, name := range filesOf(layersOf(r.Unit, tree, r.dir)) {
		if origin := h.Origin(name); isVarFile(origin) && !strings.Contains(origin, cacheFolder) {
			h.VarFiles = append(h.VarFiles, origin)
		}
	}
	h.inputs, h.state = term.Object(root.Inputs).Digest(), d.stateOfUnit(r, h.top, root)
	h.state.at.Filename = h.Origin(h.state.at.Filename)
	return h, nil
}

func kindOfBinary(binary string) engine.Kind {
	switch strings.TrimSuffix(path.Base(strings.ReplaceAll(binary, `\`, "/")), ".exe") {
	case "terraform":
		return engine.Terraform
	case "tofu":
		return engine.OpenTofu
	}
	return engine.Either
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
func layersOf(u *terragrunt.Unit, working source.Tree, dir string) []layer {
	layers := fileLayers(automaticFiles(working, dir))
	for _, argument := range u.Arguments {
		layers = append(layers, layer{file: argument.File, name: argument.Name, text: argument.Text})
	}
	return layers
}

func (d *discovery) rootOf(r *run, tree source.Tree) unitRoot {
	return r.roots.get(tree, func() unitRoot {
		root := unitRoot{unit: r.Unit}
		if tree != r.view.tree {
			if root.unit, root.diags = terragrunt.Load(d.env, d.placeOf(r.site, tree)); root.diags.HasErrors() {
				return root
			}
		}
		root.Root = graph.Root{
			Tree: d.working(r, root.unit, tree), Dir: r.dir, Target: r.target, Workspace: defaultWorkspace,
			Inputs: map[string]*term.Term{}, Locate: r.locate, Private: root.unit.Private,
		}
		if r.unavailable != nil {
			for name, value := range d.givenBy(root.unit, d.placeOf(r.site, tree).Tree) {
				root.Inputs["unit-"+name] = value
			}
			root.Locate = func(graph.Remote) (graph.Package, error) { return graph.Package{}, r.unavailable }
			root.Private = root.Private || slices.ContainsFunc(filesOf(layersOf(root.unit, tree, r.home)), tree.Private)
			return root
		}
		root.diags = relocated(d.assignInputs(&root), root.Tree)
		return root
	})
}

func (d *discovery) assignInputs(root *unitRoot) hcl.Diagnostics {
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
		if root.Inputs[name] = value; value.Op() == term.OpString {
			if parsed, diags := parseAssigned(variable, value.Text()); !diags.HasErrors() {
				root.Inputs[name] = parsed
			}
		}
	}
	private, diags := d.assign(root.Inputs, root.Tree, module, layersOf(root.unit, root.Tree, root.Dir))
	root.Private = root.Private || private
	return diags
}

// givenBy returns all that a unit gives to a module that cannot be opened, by
// names that a module block accepts.
func (d *discovery) givenBy(u *terragrunt.Unit, tree source.Tree) map[string]*term.Term {
	given := map[string]*term.Term{"source": cmp.Or(u.Source, term.String("")), "generate": opaque(u.Generated())}
	if remote, isKnown := u.RemoteSource(); isKnown && !config.IsLocalSource(remote.Source) {
		given["source"], given["version"] = term.String(remote.Source), term.String(remote.Version)
	} else if _, isLocal := u.LocalSource(); isLocal {
		given["source"] = term.Symbol("terraform.source", term.Result{}, given["source"])
	}
	for name, value := range u.Given() {
		if hclsyntax.ValidIdentifier(name) {
			given["inputs-"+name] = value
		}
	}
	var files []*term.Term
	entries, _ := tree.ReadDir(u.Dir) // it has just been read
	for _, entry := range entries {
		if data, err := tree.ReadFile(path.Join(u.Dir, entry.Name)); err == nil && (config.IsConfigFile(entry.Name) || automaticRank(entry.Name) > 0) {
			files = append(files, term.String(entry.Name), term.String(string(data)))
		}
	}
	for _, argument := range u.Arguments {
		values := map[string]*term.Term{argument.Name: term.String(argument.Text)}
		if argument.File != "" {
			values, _ = d.valuesIn(tree, argument.File) // a file that breaks differs by that
		}
		files = append(files, term.Object(values))
	}
	given["files"] = opaque(term.Tuple(files...))
	return given
}

// opaque hides a value from reports, and keeps its identity.
func opaque(value *term.Term) *term.Term {
	return term.Symbol("(content)", term.Result{}, term.String(fmt.Sprintf("%x", value.Digest())))
}

// standIn returns a module that passes each of its variables to one call.
func standIn(given map[string]*term.Term) string {
	var variables, arguments strings.Builder
	for _, name := range sortedKeys(given) {
		fmt.Fprintf(&variables, "variable \"unit-%s\" {}\n", name)
		fmt.Fprintf(&arguments, "  %s = var.unit-%s\n", name, name)
	}
	return "# Generated by Terragrunt. DO NOT EDIT.\nmodule \"source\" {\n" + arguments.String() + "}\n" + variables.String()
}

func (d *discovery) stateOfUnit(r *run, top *config.Module, root graph.Root) location {
	state := backendOf(top.Backend, d.staticScope(top, root, true))
	switch {
	case r.Backend != nil && r.Backend.Op() == term.OpString && r.BackendConfig.IsMapping():
		state = location{backend: r.Backend.Text(), args: r.BackendConfig.Fields(), at: r.BackendAt}
	case r.Backend != nil:
		state = location{backend: "remote_state", args: map[string]*term.Term{"backend": r.Backend, "config": r.BackendConfig}, at: r.BackendAt}
	case r.unavailable != nil:
		// The generated files alone may hold the backend.
		dir := path.Join(r.unit.dir, cacheFolder)
		if module, _ := d.env.Loader.Load(r.Over(d.placeOf(r.site, r.view.tree).Tree, dir), dir, r.target.Kind); module != nil {
			state = backendOf(module.Backend, d.staticScope(module, root, true))
		}
	}
	state.private = root.Private
	return state.settled(r.unit.dir)
}
