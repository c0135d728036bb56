package main

// Each archive below testdata is one behaviour, run through the real command.
// Text above the first file says what it is. The files are:
//
//	old/...  new/...   the two trees
//	both/...           in both trees
//	script             the commands, each followed by what it prints
//	anything else      beside the trees, so ../NAME from a command
//
// A line of the script that starts with "$ " is a command for bash. Each runs in
// a shell of its own, in new/, with $WORK as the folder above and $PROJECT as
// the top of this repository. It must exit 0, or N if it starts with "[N] ".
// Below it stands its standard output, then "[stderr]" and its standard error.
//
//	$ [2] tfshift check --old ../old
//	$ patched --old ../old
//	$ plan empty
//
// testdata/prelude.sh adds the commands "repository" (the old tree becomes git's
// main branch), "patched" (print the patch, write it, and test that both agree and
// that a second run is empty) and "untouched" (nothing was written).
//
// One command is the runner's own:
//
//	plan empty|churn|fails [terraform|tofu] [DIR] [-FLAG...]
//
// The real engine applies DIR of the old tree, and plans DIR of new/ as it now
// stands against that state, both in copies and with the flags. It prints each
// change that is not a pure move, and leaves ../plan.json and ../state.json for
// later commands. Only terraform_data is at hand. With no engine on PATH the
// rest of the script is skipped. A plan costs about a second: use few.
//
// To write the output below each command, run this and review the diff. It never
// changes an exit code, nor what a plan is expected to be.
//
//	go test ./cmd/tfshift -run 'TestScripts/moves/inline' -update

import (
	"bytes"
	"cmp"
	"flag"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tfshift/tfshift/planjson/enginetest"
)

var update = flag.Bool("update", false, "rewrite the expected output of the scripts")

// TestMain lets the test binary stand in for tfshift when it is called by that name.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "tfshift" {
		main()
	}
	os.Exit(m.Run())
}

// commandFolder returns a folder that holds this binary under the name tfshift.
func commandFolder(t *testing.T) string {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("bash is not on PATH")
	}
	self, err := os.Executable()
	must(t, err)
	bin := t.TempDir()
	must(t, os.Symlink(self, filepath.Join(bin, "tfshift")))
	return bin
}

func TestScripts(t *testing.T) {
	bin := commandFolder(t)
	must(t, fs.WalkDir(os.DirFS("testdata"), ".", func(path string, _ fs.DirEntry, err error) error {
		if name, ok := strings.CutSuffix(path, ".txtar"); ok {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				runArchive(t, filepath.Join("testdata", path), bin)
			})
		}
		return err
	}))
}

func runArchive(t *testing.T, path, bin string) {
	archive, err := txtar.ParseFile(path)
	must(t, err)
	at := slices.IndexFunc(archive.Files, func(file txtar.File) bool { return file.Name == "script" })
	if at < 0 {
		t.Fatal("the archive has no script")
	}
	workspace := newWorkspace(t, archive, bin)
	var transcript []string
	for _, step := range parseScript(t, string(archive.Files[at].Data)) {
		got := workspace.run(t, step)
		if diff := gocmp.Diff(strings.Split(step.output, "\n"), strings.Split(got, "\n")); diff != "" && !*update {
			t.Errorf("%s\n(-want +got; -update accepts it)\n%s", step.line, diff)
		}
		transcript = append(transcript, strings.TrimRight(step.line+"\n"+got, "\n")+"\n")
	}
	if *update {
		archive.Files[at].Data = []byte(strings.Join(transcript, "\n"))
		must(t, os.WriteFile(path, txtar.Format(archive), 0o600))
	}
}

type step struct {
	line, command, output string
	exitCode              int
}

var commandLine = regexp.MustCompile(`(?m)^\$ (?:\[(\d+)\] )?(.*)$`)

func parseScript(t *testing.T, script string) []step {
	outputs := commandLine.Split(script, -1)
	if len(outputs) < 2 || outputs[0] != "" {
		t.Fatal("a script must start with a command")
	}
	var steps []step
	for i, match := range commandLine.FindAllStringSubmatch(script, -1) {
		exitCode, err := strconv.Atoi(cmp.Or(match[1], "0"))
		must(t, err)
		steps = append(steps, step{match[0], match[2], strings.Trim(outputs[i+1], "\n"), exitCode})
	}
	return steps
}

// A workspace is the folder in which one archive runs.
type workspace struct {
	dir string
	env []string
	// states holds the old tree's state for each way in which it was applied.
	states map[string][]byte
}

func newWorkspace(t *testing.T, archive *txtar.Archive, bin string) *workspace {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	files := map[string]string{}
	for _, file := range archive.Files {
		folder, rest, _ := strings.Cut(file.Name, "/")
		switch folder {
		case "both":
			files["old/"+rest] = string(file.Data)
			fallthrough
		case "new":
			files["new/"+rest], files[".untouched/"+rest] = string(file.Data), string(file.Data)
		default:
			files[file.Name] = string(file.Data)
		}
	}
	enginetest.WriteFiles(t, dir, files)
	for _, folder := range []string{"old", "new", ".untouched", ".home"} {
		must(t, os.MkdirAll(filepath.Join(dir, folder), 0o750))
	}
	project, err := filepath.Abs("../..")
	must(t, err)
	prelude := filepath.Join(project, "cmd", "tfshift", "testdata", "prelude.sh")
	return &workspace{dir: dir, states: map[string][]byte{}, env: []string{
		"PATH=" + bin + string(os.PathListSeparator) + os.Getenv("PATH"),
		"WORK=" + dir, "PROJECT=" + project, "HOME=" + filepath.Join(dir, ".home"), "BASH_ENV=" + prelude,
		"GOCOVERDIR=" + os.Getenv("GOCOVERDIR"),
	}}
}

// run returns what a step prints, with nothing in it that varies from run to run.
func (w *workspace) run(t *testing.T, step step) string {
	if args, ok := strings.CutPrefix(step.command, "plan "); ok {
		return w.plan(t, strings.Fields(args))
	}
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), "bash", "-c", step.command)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = filepath.Join(w.dir, "new"), w.env, &stdout, &stderr
	err := cmd.Run()
	output := stdout.String()
	if stderr.Len() > 0 {
		output += "[stderr]\n" + stderr.String()
	}
	if cmd.ProcessState.ExitCode() != step.exitCode {
		t.Fatalf("%s\nexit code %d, want %d (%v)\n%s", step.line, cmd.ProcessState.ExitCode(), step.exitCode, err, output)
	}
	return strings.Trim(strings.NewReplacer(w.dir, "$WORK", "\r", "^M").Replace(output), "\n")
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
