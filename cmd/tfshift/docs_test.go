package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
)

var (
	transcript = regexp.MustCompile("(?ms)^```console\n(.*?)^```$")
	link       = regexp.MustCompile(`\]\(([^)#:]+)(?:#[^)]*)?\)`)
)

func pages(t *testing.T) []string {
	pages := []string{filepath.Join("..", "..", "README.md")}
	for _, pattern := range []string{"../../docs/*.md", "../../examples/*/README.md"} {
		found, err := filepath.Glob(filepath.FromSlash(pattern))
		must(t, err)
		pages = append(pages, found...)
	}
	return pages
}

// TestTranscripts runs each console block of the docs, in a folder of its own
// that holds a copy of the examples. -update rewrites what the commands print.
func TestTranscripts(t *testing.T) {
	bin, blocks := commandFolder(t), 0
	for _, page := range pages(t) {
		text, err := os.ReadFile(page)
		must(t, err)
		replayed := transcript.ReplaceAllStringFunc(string(text), func(block string) string {
			blocks++
			return "```console\n" + replay(t, bin, transcript.FindStringSubmatch(block)[1]) + "```"
		})
		if *update {
			must(t, os.WriteFile(page, []byte(replayed), 0o600))
		} else if diff := cmp.Diff(strings.Split(string(text), "\n"), strings.Split(replayed, "\n")); diff != "" {
			t.Errorf("%s (-written +printed; -update accepts it)\n%s", page, diff)
		}
	}
	if blocks == 0 {
		t.Error("the docs have no transcripts")
	}
}

// replay runs commands in one shell, and returns them with what a terminal would show.
func replay(t *testing.T, bin, script string) string {
	workspace := newWorkspace(t, &txtar.Archive{}, bin)
	must(t, os.CopyFS(filepath.Join(workspace.dir, "new", "examples"), os.DirFS(filepath.Join("..", "..", "examples"))))
	session := "exec 2>&1\n"
	for _, step := range parseScript(t, script) {
		session += "status=$?\ncat <<'LINE'\n" + step.line + "\nLINE\n(exit $status); " + step.command + "\n"
	}
	return workspace.run(t, step{line: script, command: session + "true"}) + "\n"
}

func TestLinksLeadSomewhere(t *testing.T) {
	for _, page := range pages(t) {
		text, err := os.ReadFile(page)
		must(t, err)
		for _, match := range link.FindAllStringSubmatch(string(text), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), filepath.FromSlash(match[1]))); err != nil {
				t.Errorf("%s links to %s, which does not exist", page, match[1])
			}
		}
	}
}
