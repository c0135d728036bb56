package lint_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tfshift/tfshift/planjson/enginetest"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/lint"
	"github.com/tfshift/tfshift/refactor/internal/provider"
	"github.com/tfshift/tfshift/refactor/internal/source"
)

// eachCase runs test on every top-level folder of the archives in testdata. A line
// that has a problem ends in "# error: MESSAGE", or "# doubt: MESSAGE" if it is not certain.
func eachCase(t *testing.T, test func(t *testing.T, dir string, want []string)) {
	paths, _ := filepath.Glob(filepath.Join("testdata", "*.txtar"))
	if len(paths) == 0 {
		t.Fatal("no cases")
	}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		cases := map[string]map[string]string{}
		for _, file := range archive.Files {
			name, inner, _ := strings.Cut(file.Name, "/")
			if cases[name] == nil {
				cases[name] = map[string]string{}
			}
			cases[name][inner] = string(file.Data)
		}
		for name, files := range cases {
			t.Run(name, func(t *testing.T) {
				dir := t.TempDir()
				enginetest.WriteFiles(t, dir, files)
				test(t, dir, expectations(files))
			})
		}
	}
}

func expectations(files map[string]string) []string {
	var want []string
	for name, text := range files {
		for i, line := range strings.Split(text, "\n") {
			if _, comment, found := strings.Cut(line, " # "); found {
				want = append(want, fmt.Sprintf("%s:%d: %s", name, i+1, comment))
			}
		}
	}
	slices.Sort(want)
	return want
}

func TestProblems(t *testing.T) {
	eachCase(t, func(t *testing.T, dir string, want []string) {
		pair, err := source.OpenWorking(t.Context(), dir)
		if err != nil {
			t.Fatal(err)
		}
		env := &graph.Environment{Loader: config.NewLoader(), Providers: provider.Builtin()}
		g, diags := graph.Build(env, graph.Root{Tree: pair.New, Dir: pair.Scope})
		if diags.HasErrors() {
			t.Fatal(diags)
		}
		var got []string
		for _, problem := range lint.Problems(g) {
			kind := "doubt"
			if problem.Certain {
				kind = "error"
			}
			got = append(got, fmt.Sprintf("%s:%d: %s: %s", problem.Range.Filename, problem.Range.Start.Line, kind, problem.Message))
		}
		slices.Sort(got)
		if !slices.Equal(got, want) {
			t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
	})
}

func TestEnginesRefuseExactlyTheCasesWithProblems(t *testing.T) {
	enginetest.Each(t, func(t *testing.T, engine enginetest.Engine) {
		eachCase(t, func(t *testing.T, dir string, want []string) {
			_, err := engine.Try(t, dir, "get")
			if err == nil {
				_, err = engine.Try(t, dir, "plan", "-refresh-only") // which, like an empty plan, has nothing to apply
			}
			if (err != nil) != (len(want) > 0) {
				t.Errorf("%d problems are expected, and the engine says: %v", len(want), err)
			}
		})
	})
}
