// Package migrate edits the callers of modules whose variables or outputs have changed.
//
// A caller is whatever sets a module's variables: a module block with its
// overrides, a root's var files, a Terragrunt unit or a test. Each is edited
// only if its patched text, read again, gives the module what it had before;
// otherwise it is left as it is, with a finding. What an author has already
// changed is theirs, so a second run changes nothing.
package migrate

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/memo"
	"github.com/tfshift/tfshift/refactor/internal/migrate/declare"
	"github.com/tfshift/tfshift/refactor/internal/migrate/infer"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/internal/settings"
	"github.com/tfshift/tfshift/refactor/internal/source"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Upgrader knows the migrations of the modules in a set of scenarios. It belongs to one goroutine.
type Upgrader struct {
	set *scenario.Set
	// declared holds the migrations that the change adds to the tree's own settings.
	declared   []*declare.Migration
	migrations map[string]*infer.Migration
	// tooLarge holds the new modules for which inference was given up.
	tooLarge map[*config.Module]bool
	// reversals holds the way back for a migration, or nil.
	reversals memo.Map[*infer.Migration, *infer.Migration]
}

// New returns an upgrader. Its error is about the migration blocks of the settings.
func New(set *scenario.Set, file *settings.File) (*Upgrader, error) {
	u := &Upgrader{set: set, migrations: map[string]*infer.Migration{}, tooLarge: map[*config.Module]bool{}}
	declared, err := declare.Decode(set.New, file.Migrations)
	for i, m := range declared {
		dir := path.Dir(file.Migrations[i].TypeRange.Filename)
		if m.Module != dir && !u.wasDeclared(m, set.Old, dir) { // a module's own file is read with the module
			u.declared = append(u.declared, m)
		}
	}
	return u, err
}

func (u *Upgrader) shipped(tree source.Tree, dir string) ([]*declare.Migration, error) {
	file, diags := settings.OfModule(u.set.Env.Loader, tree, dir)
	if diags.HasErrors() {
		return nil, diags
	}
	return declare.Decode(tree, file.Migrations)
}

// wasDeclared reports whether the settings in an old folder had a migration already.
func (u *Upgrader) wasDeclared(m *declare.Migration, tree source.Tree, dir string) bool {
	old, _ := u.shipped(tree, dir) // an old file that is broken declared nothing
	return slices.ContainsFunc(old, func(other *declare.Migration) bool { return other.Text == m.Text })
}

// modules is the old and the new version of one module.
type modules struct {
	old, current infer.Module
	// below holds the new module and those that it calls, and remote says that it is not in the tree.
	below  []*config.Module
	remote bool
}

// modulesAt returns the modules at two sources, to be evaluated by themselves.
func modulesAt(before, after *graph.Graph, old, current *graph.Source) modules {
	m := modules{old: moduleAt(before, old), current: moduleAt(after, current), remote: current.Remote}
	var add func(*graph.Source)
	add = func(s *graph.Source) {
		m.below = append(m.below, s.Config)
		for _, name := range slices.Sorted(maps.Keys(s.Config.Calls)) {
			if child := after.Source(s.Path.Child(name, addr.NoKey)); child != nil {
				add(child)
			}
		}
	}
	add(current)
	return m
}

func moduleAt(g *graph.Graph, s *graph.Source) infer.Module {
	root := graph.Root{Tree: s.Tree, Dir: s.Config.Dir, Target: g.Root.Target}
	if locate := g.Root.Locate; locate != nil {
		root.Locate = func(remote graph.Remote) (graph.Package, error) {
			remote.Call = s.Path.Join(remote.Call)
			return locate(remote)
		}
	}
	return infer.Module{Config: s.Config, Root: root}
}

func (m modules) key() string {
	key := fmt.Sprintf("%p", m.old.Config)
	for _, module := range m.below {
		key += fmt.Sprintf(" %p", module)
	}
	return key
}

// migration returns how a module has changed, or nil. It is inferred once for each pair of versions.
func (u *Upgrader) migration(ctx context.Context, m modules) (*infer.Migration, error) {
	old, current := m.old.Config, m.current.Config
	if len(old.Variables)+len(current.Variables)+len(old.Outputs) == 0 {
		return nil, nil
	}
	key := m.key()
	if known, done := u.migrations[key]; done {
		return known, nil
	}
	declared, err := u.declaredFor(m)
	if err != nil {
		return nil, err
	}
	if u.migrations[key], err = infer.Infer(ctx, u.set.Env, m.old, m.current, declared); err != nil {
		u.tooLarge[current] = true
	}
	return u.migrations[key], ctx.Err()
}

func (u *Upgrader) declaredFor(m modules) (infer.Declared, error) {
	dir := m.current.Config.Dir
	migrations, err := u.shipped(m.current.Root.Tree, dir)
	if err != nil {
		return infer.Declared{}, err
	}
	migrations = slices.DeleteFunc(migrations, func(each *declare.Migration) bool { return u.wasDeclared(each, m.old.Root.Tree, m.old.Config.Dir) })
	if !m.remote {
		migrations = append(migrations, u.declared...)
	}
	migrations = slices.DeleteFunc(migrations, func(each *declare.Migration) bool { return each.Module != dir })
	return declare.Compose(migrations, m.old.Config, m.current.Config)
}

// tops returns the top modules of a scenario that has both.
func (u *Upgrader) tops(s *scenario.Scenario) (modules, bool) {
	if s.Before == nil || s.After == nil || s.Before.Top == nil || s.After.Top == nil {
		return modules{}, false
	}
	m := modulesAt(s.Before, s.After, s.Before.Source(addr.Root), s.After.Source(addr.Root))
	m.remote = s.New.Module == ""
	if s.New.Module != s.New.Home && !m.remote && s.Old.Module != "" {
		// Each Terragrunt unit has a copy of the module, and one inference should serve them all.
		old, oldOK := u.original(m.old, u.set.Old, s.Old.Module)
		if current, ok := u.original(m.current, u.set.New, s.New.Module); ok && oldOK {
			m.old, m.current, m.below[0] = old, current, current.Config
		}
	}
	return m, true
}

// original returns the module that a unit has a copy of, unless the unit adds variables to it.
func (u *Upgrader) original(copied infer.Module, tree source.Tree, dir string) (infer.Module, bool) {
	module, diags := u.set.Env.Loader.Load(tree, dir, copied.Root.Target.Kind)
	if diags.HasErrors() || len(module.Variables) != len(copied.Config.Variables) {
		return copied, false
	}
	copied.Config, copied.Root.Tree, copied.Root.Dir = module, tree, dir
	return copied, true
}

// Translate returns a library's changed variables as terms over its old ones, or nil.
func (u *Upgrader) Translate(ctx context.Context, library *scenario.Scenario) map[string]*term.Term {
	m, ok := u.tops(library)
	if !ok || !isRedeclared(m) && u.migrations[m.key()] == nil {
		return nil
	}
	migration, _ := u.migration(ctx, m) // Propose has reported what is wrong with a declaration
	if migration == nil || len(migration.Groups) == 0 {
		return nil
	}
	return migration.Translate(library.Before.Top.Variable)
}

// realName returns a file's name behind any symlinks, since folders may share a file that way.
func (u *Upgrader) realName(name string) string {
	if resolved, err := u.set.New.Resolve(name); err == nil {
		return resolved
	}
	return name
}

func (u *Upgrader) eachJudged(ctx context.Context, visit func(*scenario.Scenario) error) error {
	for _, s := range u.set.Scenarios {
		if err := ctx.Err(); err != nil {
			return err
		}
		if s.Judged && s.Before != nil && s.After != nil {
			if err := visit(s); err != nil {
				return err
			}
		}
	}
	return nil
}
