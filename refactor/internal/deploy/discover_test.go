package deploy

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/deploy/workspace"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/provider"
	"github.com/tfshift/tfshift/refactor/internal/settings"
	"github.com/tfshift/tfshift/refactor/internal/source"
)

var update = flag.Bool("update", false, "rewrite the surveys in testdata")

// TestDiscover runs each archive in testdata. It holds old/, new/ and both/
// trees, optionally "args", and the "survey" to be found. A file whose text is
// "-> TARGET" is a symlink.
func TestDiscover(t *testing.T) {
	names, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(names) == 0 {
		t.Fatalf("no archives: %v", err)
	}
	for _, name := range names {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			name, _ := filepath.Abs(name)
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			dir := t.TempDir()
			t.Chdir(dir)
			args := unpack(t, archive)
			got := strings.ReplaceAll(surveyText(t, args), dir, "$DIR")
			last := &archive.Files[len(archive.Files)-1]
			if *update {
				if last.Name != "survey" {
					archive.Files = append(archive.Files, txtar.File{Name: "survey"})
				}
				archive.Files[len(archive.Files)-1].Data = []byte(got)
				if err := os.WriteFile(name, txtar.Format(archive), 0o644); err != nil {
					t.Fatal(err)
				}
			} else if diff := cmp.Diff(string(last.Data), got); diff != "" {
				t.Errorf("survey (-want +got):\n%s", diff)
			}
		})
	}
}

func unpack(t testing.TB, archive *txtar.Archive) (args []string) {
	for _, file := range archive.Files {
		side, name, _ := strings.Cut(file.Name, "/")
		if file.Name == "args" {
			args = strings.Fields(string(file.Data))
		}
		for _, into := range map[string][]string{"old": {"old"}, "new": {"new"}, "both": {"old", "new"}}[side] {
			onDisk := filepath.Join(into, filepath.FromSlash(name))
			err := os.MkdirAll(filepath.Dir(onDisk), 0o755)
			if target, isLink := strings.CutPrefix(string(file.Data), "-> "); isLink && err == nil {
				err = os.Symlink(strings.TrimSpace(target), onDisk)
			} else if err == nil {
				err = os.WriteFile(onDisk, file.Data, 0o644)
			}
			if err != nil {
				t.Fatal(err)
			}
		}
	}
	return args
}

func discover(t testing.TB, args []string) (*Survey, *source.Pair, error) {
	var opts Options
	var dir, scope string
	flags := flag.NewFlagSet("", flag.PanicOnError)
	flags.StringVar(&dir, "top", ".", "")
	flags.StringVar(&scope, "scope", ".", "")
	flags.BoolVar(&opts.All, "all", false, "")
	flags.Func("var", "", func(s string) error { opts.Vars = append(opts.Vars, Var{Assignment: s}); return nil })
	flags.Func("var-file", "", func(s string) error { opts.Vars = append(opts.Vars, Var{File: s}); return nil })
	flags.Func("root", "", func(s string) error { opts.Roots = append(opts.Roots, s); return nil })
	_ = flags.Parse(args)
	pair, err := source.Open(t.Context(), source.Options{Dir: filepath.Join("new", dir), Old: filepath.Join("old", dir)})
	if err != nil {
		t.Fatal(err)
	}
	pair.Scope = scope
	env := &graph.Environment{Loader: config.NewLoader(), Providers: provider.Builtin()}
	if env.Changed, err = pair.Changed(); err != nil {
		t.Fatal(err)
	}
	file, diags := settings.Load(env.Loader, pair.New, scope)
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	opts.Settings = file
	survey, err := Discover(t.Context(), pair, env, opts)
	return survey, pair, err
}

func surveyText(t *testing.T, args []string) string {
	survey, pair, err := discover(t, args)
	if err != nil {
		return "error: " + err.Error() + "\n"
	}
	var out strings.Builder
	for _, d := range survey.Deployments {
		out.WriteString(d.Name)
		for i, is := range []bool{d.Library, d.Called, !d.Judged} {
			if is {
				out.WriteString([]string{" library", " called", " unjudged"}[i])
			}
		}
		before, after := sideText(d.Old, pair.Old, d.Library), sideText(d.New, pair.New, d.Library)
		if before == after {
			fmt.Fprintf(&out, "\n  both: %s\n", after)
		} else {
			fmt.Fprintf(&out, "\n  old: %s\n  new: %s\n", before, after)
		}
		if d.Relocation != nil {
			fmt.Fprintf(&out, "  relocation: %s %v\n", d.Relocation.Message, d.Relocation.Differences)
		}
	}
	fmt.Fprintf(&out, "unaffected: %d\n", survey.Unaffected)
	for _, finding := range survey.Findings {
		fmt.Fprintf(&out, "%s: %s:%d: %s\n", finding.Rule.Name, finding.Position.File, finding.Position.Line, finding.Message)
	}
	for _, assumption := range survey.Assumptions {
		fmt.Fprintf(&out, "assumes: %s\n", assumption)
	}
	return out.String()
}

func sideText(side *Side, tree source.Tree, library bool) string {
	if side == nil {
		return "none"
	}
	root, diags := side.Root(tree)
	if diags.HasErrors() {
		return diags.Error()
	}
	parts := []string{side.Home}
	add := func(when bool, format string, args ...any) {
		if when {
			parts = append(parts, fmt.Sprintf(format, args...))
		}
	}
	add(side.Module != side.Home, "module=%s", side.Module)
	add(root.Target.Kind != engine.Either, "engine=%s", root.Target.Kind)
	add(root.Target.Newest != nil, "newest=%s", root.Target.Newest)
	add(!library && root.Workspace != workspace.Default, "workspace=%q", root.Workspace)
	add(len(side.VarFiles)+len(side.UnitFiles) > 0, "%s", slices.Concat(side.UnitFiles, side.VarFiles))
	add(root.Private, "private")
	for _, name := range slices.Sorted(maps.Keys(root.Inputs)) {
		add(true, "%s=%s", name, root.Inputs[name])
	}
	if module, _ := config.NewLoader().Load(root.Tree, root.Dir, root.Target.Kind); !library && root.Open != nil {
		for _, name := range slices.Sorted(maps.Keys(module.Variables)) {
			add(root.Inputs[name] == nil && root.Open(name), "%s=?", name)
		}
	}
	return strings.Join(parts, " ")
}
