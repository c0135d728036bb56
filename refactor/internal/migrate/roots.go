package migrate

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/migrate/infer"
	"github.com/tfshift/tfshift/refactor/internal/migrate/restate"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/internal/source"
	"github.com/tfshift/tfshift/refactor/internal/terragrunt"
)

// roots gathers what sets the variables of top modules: var files and Terragrunt units.
type roots struct {
	*Upgrader
	list []*caller
	// users holds the top modules that each file sets values for.
	users map[string]map[string]bool
}

func newRoots(u *Upgrader) *roots {
	r := &roots{Upgrader: u, users: map[string]map[string]bool{}}
	for _, s := range u.set.Scenarios {
		if s.New == nil {
			continue
		}
		for _, name := range slices.Concat(s.New.VarFiles, s.New.UnitFiles) {
			name = u.realName(name)
			if r.users[name] == nil {
				r.users[name] = map[string]bool{}
			}
			r.users[name][s.New.Module] = true
		}
	}
	return r
}

func (r *roots) add(s *scenario.Scenario) {
	if len(s.New.VarFiles)+len(s.New.UnitFiles) == 0 {
		return
	}
	m, ok := r.tops(s)
	if !ok || m.old.Config == m.current.Config {
		return
	}
	c := &caller{modules: m, kind: varFiles, private: s.After.Private, deployed: []*graph.Module{s.Before.Top}}
	census := censusOf(s)
	c.keepsObjects = []func() bool{func() bool { return len(s.After.Instances) > 0 && len(census().old)+len(census().current) == 0 }}
	locals := hclsyntax.Attributes{}
	for _, name := range s.New.UnitFiles {
		c.kind = unit
		c.layers = append(c.layers, r.unitLayers(s, name, locals)...)
	}
	evaluate := newLooseScope(r.set.Env.Providers, locals)
	if c.kind == unit && (isRedeclared(m) || len(r.declared) > 0) {
		evaluate = r.addSpreads(s, c, evaluate)
	}
	c.layers = append(c.layers, r.varFileLayers(s)...)
	for name := range s.Before.Root.Inputs {
		if !slices.ContainsFunc(c.layers, func(l *layer) bool { return l.was.Entry(name) != nil || l.now.Entry(name) != nil }) {
			c.hidden = append(c.hidden, name)
		}
	}
	if len(c.layers) > 0 && (len(r.declared) > 0 || c.mayNeedEdits(len(s.Before.Root.Inputs)-len(c.hidden))) {
		c.at, c.scopes = c.layers[len(c.layers)-1].now.Range, []scope{evaluate}
		r.list = append(r.list, c)
	}
}

// mayNeedEdits reports whether a top module's migration is worth inferring, given how many inputs the caller's layers set.
func (c *caller) mayNeedEdits(inputs int) bool {
	old, current := c.old.Config, c.current.Config
	if c.setsAny(func(name string) bool { return infer.Redeclared(old, current, name) }) || c.kind == unit && isRedeclared(c.modules) || needsMore(c.modules) {
		return true
	}
	isUntyped := func(name string) bool { return old.Variables[name].Type.HasDynamicTypes() }
	mayDiffer := inputs > 1 || c.setsAny(isUntyped) // it takes two to trade places, or a shape to change
	return mayDiffer && !c.isRightAsItStands()
}

func (r *roots) varFileLayers(s *scenario.Scenario) []*layer {
	var layers []*layer
	for _, name := range s.New.VarFiles {
		file, diags := r.set.Env.Loader.Values(r.set.New, name)
		if diags.HasErrors() {
			continue
		}
		l := &layer{now: restate.InVarFile(file), shared: r.isShared(s, name)}
		if old, diags := r.set.Env.Loader.Values(r.set.Old, formerName(s, name, s.Old.VarFiles)); !diags.HasErrors() {
			l.was = restate.InVarFile(old)
		}
		layers = append(layers, l)
	}
	return layers
}

// needsMore reports whether the new module requires a variable that the old one did not.
func needsMore(m modules) bool {
	for name, variable := range m.current.Config.Variables {
		if old := m.old.Config.Variables[name]; variable.Required && (old == nil || !old.Required) {
			return true
		}
	}
	return false
}

// isReshaped reports whether a variable is gone, or has another type.
func isReshaped(m modules) bool {
	for name, old := range m.old.Config.Variables {
		if current := m.current.Config.Variables[name]; current == nil || !current.Type.Equals(old.Type) {
			return true
		}
	}
	return false
}

func isRedeclared(m modules) bool {
	old, current := m.old.Config, m.current.Config
	for name := range old.Variables {
		if infer.Redeclared(old, current, name) {
			return true
		}
	}
	return len(old.Variables) != len(current.Variables)
}

// isShared reports whether a file may serve another module too. One outside the
// deployment's folder may do so for a deployment that the change does not reach.
func (r *roots) isShared(s *scenario.Scenario, name string) bool {
	isOwn := s.New.Home == "." && !strings.HasPrefix(name, "../") || strings.HasPrefix(name, s.New.Home+"/")
	return len(r.users[r.realName(name)]) > 1 || !isOwn && s.New.UnitFiles != nil
}

// formerName returns the name that one of a deployment's files had.
func formerName(s *scenario.Scenario, name string, old []string) string {
	if rest, ok := strings.CutPrefix(name, s.New.Home+"/"); ok && !slices.Contains(old, name) {
		return path.Join(s.Old.Home, rest)
	}
	return name
}

// unitLayers returns a layer for each object in a Terragrunt file's inputs, and notes the file's locals.
func (r *roots) unitLayers(s *scenario.Scenario, name string, locals hclsyntax.Attributes) []*layer {
	sites := func(tree source.Tree, name string) (*config.File, []*restate.Site) {
		file, diags := r.set.Env.Loader.Parse(tree, name)
		if diags.HasErrors() {
			return nil, nil
		}
		var sites []*restate.Site
		for _, object := range terragrunt.InputObjects(file) {
			sites = append(sites, restate.InObject(file, object))
		}
		return file, sites
	}
	file, now := sites(r.set.New, name)
	_, was := sites(r.set.Old, formerName(s, name, s.Old.UnitFiles))
	layers := make([]*layer, len(now))
	for i, site := range now {
		layers[i] = &layer{now: site, shared: r.isShared(s, name)}
		if len(was) == len(now) {
			layers[i].was = was[i]
		}
	}
	if file != nil && path.Dir(name) == s.New.Home {
		if file.Body.Attributes["inputs"] == nil && !file.JSON {
			layers = append(layers, &layer{now: restate.NewInputs(file)})
		}
		maps.Copy(locals, localsOf(file))
	}
	return layers
}
