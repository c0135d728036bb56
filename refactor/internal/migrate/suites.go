package migrate

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/migrate/readers"
	"github.com/tfshift/tfshift/refactor/internal/migrate/restate"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
)

// testFile is a test file in the new tree, and what it was, or nil.
type testFile struct{ file, was *config.File }

func (t testFile) index() *readers.Index {
	if t.was == nil {
		return readers.NewIndex([]*config.File{t.file}, nil)
	}
	return readers.NewIndex([]*config.File{t.file}, []*config.File{t.was})
}

// suite is a test file of a module that has changed.
type suite struct {
	modules
	testFile
	// dir is the folder in which its tests are run.
	dir string
	// load returns the new module in a folder, or nil.
	load func(dir string) *config.Module
}

// suites returns the test files beside the top modules and in their tests folders,
// once for each changed module that they run.
func (u *Upgrader) suites() []*suite {
	changed, seen := map[string]modules{}, map[string]bool{}
	var homes []*scenario.Scenario
	for _, s := range u.set.Scenarios {
		if m, ok := u.tops(s); ok && s.Judged && s.New.Home == s.New.Module && !seen[s.New.Home] {
			seen[s.New.Home] = true
			homes = append(homes, s)
			if m.old.Config != m.current.Config {
				changed[s.New.Home] = m
			}
		}
	}
	var suites []*suite
	for _, s := range homes {
		load := func(dir string) *config.Module {
			module, _ := u.set.Env.Loader.Load(u.set.New, dir, s.After.Root.Target.Kind)
			return module
		}
		for _, test := range u.testFiles(s) {
			var dirs []string
			for _, run := range config.BlocksOf(test.file.Body, "run") {
				if dir := moduleOf(run, s.New.Home); changed[dir].below != nil && !slices.Contains(dirs, dir) {
					dirs, suites = append(dirs, dir), append(suites, &suite{changed[dir], test, s.New.Home, load})
				}
			}
		}
	}
	return suites
}

// testFiles returns those of a top module. One that is broken is left out, since no plan reads it.
func (u *Upgrader) testFiles(s *scenario.Scenario) []testFile {
	var tests []testFile
	for _, folder := range []string{".", "tests"} {
		entries, _ := u.set.New.ReadDir(path.Join(s.New.Home, folder)) // most modules have no such folder
		for _, entry := range entries {
			if !config.IsTestFile(entry.Name) {
				continue
			}
			if file, diags := u.set.Env.Loader.Parse(u.set.New, path.Join(s.New.Home, folder, entry.Name)); !diags.HasErrors() {
				old, _ := u.set.Env.Loader.Parse(u.set.Old, path.Join(s.Old.Home, folder, entry.Name))
				tests = append(tests, testFile{file, old})
			}
		}
	}
	return tests
}

// moduleOf returns the folder of the module that a run block tests, or "" if that is not in the tree.
func moduleOf(run *hclsyntax.Block, dir string) string {
	modules := config.BlocksOf(run.Body, "module")
	if len(modules) == 0 {
		return dir
	}
	if source := modules[0].Body.Attributes["source"]; source != nil {
		if text, _ := source.Expr.Value(nil); text.Type() == cty.String && text.IsKnown() && !text.IsNull() && config.IsLocalSource(text.AsString()+"/") {
			return path.Join(dir, text.AsString())
		}
	}
	return ""
}

// runs reports whether a top-level block is a run of the suite's module.
func (s *suite) runs(block *hclsyntax.Block) bool {
	return block.Type == "run" && moduleOf(block, s.dir) == s.current.Config.Dir
}

// callers returns one for each run of the module.
func (s *suite) callers(evaluate scope) []*caller {
	var oldBody *hclsyntax.Body
	if s.was != nil {
		oldBody = s.was.Body
	}
	common := s.layers(s.file.Body, oldBody)
	runs := config.BlocksOf(s.file.Body, "run")
	for _, l := range common {
		l.shared = slices.ContainsFunc(runs, func(run *hclsyntax.Block) bool { return !s.runs(run) && s.takesAny(run, l) })
	}
	var callers []*caller
	for _, run := range runs {
		if !s.runs(run) {
			continue
		}
		var oldRun *hclsyntax.Body
		if oldBody != nil {
			if i := slices.IndexFunc(oldBody.Blocks, func(b *hclsyntax.Block) bool { return b.Type == "run" && slices.Equal(b.Labels, run.Labels) }); i >= 0 {
				oldRun = oldBody.Blocks[i].Body
			}
		}
		c := &caller{
			modules: s.modules, kind: testRun, address: "run." + strings.Join(run.Labels, "."), at: run.DefRange(),
			layers: slices.Concat(common, s.layers(run.Body, oldRun)), isNew: oldRun == nil, scopes: []scope{evaluate},
		}
		if len(c.layers) > 0 {
			callers = append(callers, c)
		}
	}
	return callers
}

// takesAny reports whether the module of another run may take a value that the suite's own module has changed the meaning of.
func (s *suite) takesAny(run *hclsyntax.Block, l *layer) bool {
	other := s.load(moduleOf(run, s.dir))
	return other == nil || slices.ContainsFunc(l.now.Entries(), func(e *restate.Entry) bool { return other.Variables[e.Name] != nil })
}

func (s *suite) layers(body, old *hclsyntax.Body) []*layer {
	var layers []*layer
	for _, block := range config.BlocksOf(body, "variables") {
		l := &layer{now: restate.InBlock(s.file, block)}
		if old != nil && len(config.BlocksOf(old, "variables")) > 0 {
			l.was = restate.InBlock(s.was, config.BlocksOf(old, "variables")[0])
		}
		layers = append(layers, l)
	}
	return layers
}
