package planset

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/deploy"
	"github.com/tfshift/tfshift/refactor/internal/graph"
)

func isConfiguration(name string) bool {
	extension := path.Ext(strings.TrimSuffix(name, ".json"))
	return extension == ".tf" || extension == ".tofu" || path.Base(name) == "terragrunt.hcl"
}

// Survey finds the deployments, among them the roots that plans and states name.
// Plans that come with no configuration need none.
func (ps *Set) Survey(ctx context.Context, env *graph.Environment, options deploy.Options) (*deploy.Survey, error) {
	if ps.StandsAlone() && !ps.options.RunPlan {
		files, err := ps.pair.NewFiles()
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(files, func(name string) bool { return ps.inScope(name) && isConfiguration(name) }) {
			ps.noConfiguration = true
			return &deploy.Survey{}, nil
		}
	}
	ps.declare(&options)
	return deploy.Discover(ctx, ps.pair, env, options)
}

// declare tells discovery of the roots that plans and states name.
func (ps *Set) declare(options *deploy.Options) {
	for _, given := range slices.Concat(ps.options.Plans, ps.options.States) {
		if name := ps.rootName(given.Root); name != "" {
			options.Roots = append(options.Roots, name)
		} else {
			options.All = true
		}
	}
	if name := ps.rootName(""); ps.options.RunPlan && name != "" && name == ps.pair.Scope {
		options.Roots = append(options.Roots, name)
	}
	options.All = options.All || ps.options.RunPlan && ps.StandsAlone()
}

func (ps *Set) inScope(name string) bool {
	return ps.pair.Scope == "." || strings.HasPrefix(name+"/", ps.pair.Scope+"/")
}

// treeName returns the name in the trees of a folder on disk, which may have been deleted.
func (ps *Set) treeName(dir string) (string, bool) {
	if !filepath.IsAbs(dir) {
		here, _ := os.Getwd() // without it, no relative name is found
		here, _ = filepath.EvalSymlinks(here)
		dir = filepath.Join(here, dir)
	}
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	relative, err := filepath.Rel(ps.pair.Top, dir)
	return filepath.ToSlash(relative), err == nil && filepath.IsLocal(relative)
}

func (ps *Set) holdsModule(dir string) bool {
	entries, _ := ps.pair.New.ReadDir(dir)
	before, _ := ps.pair.Old.ReadDir(dir)
	for _, entry := range slices.Concat(entries, before) {
		if !entry.IsDir && isConfiguration(entry.Name) {
			return true
		}
	}
	return false
}

// rootName returns the ROOT of a plan or state as a deployment's name, folder
// or environment. A folder counts from the current one, or else from the top.
// With none given it is the current folder or DIR, or "" if neither holds a module.
func (ps *Set) rootName(given string) string {
	dir, environment := given, ""
	if i := strings.LastIndex(given, ":"); i >= len(filepath.VolumeName(given)) {
		dir, environment = given[:i], given[i:]
	}
	if name, inside := ps.treeName(cmp.Or(dir, ".")); inside && ps.holdsModule(name) && (dir != "" || ps.inScope(name)) {
		return name + environment
	}
	if dir == "" && ps.holdsModule(ps.pair.Scope) {
		return ps.pair.Scope + environment
	}
	if dir == "" {
		return strings.TrimPrefix(environment, ":")
	}
	return path.Clean(filepath.ToSlash(dir)) + environment
}
