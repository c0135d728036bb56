package main

import (
	"bytes"
	"context"
	"io"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/cobra"

	"github.com/tfshift/tfshift/refactor"
	"github.com/tfshift/tfshift/refactor/report"
)

// runWith executes a command that does work, and returns its exit code and standard error.
func runWith(ctx context.Context, stdout io.Writer, work func(*console) error) (int, string) {
	var stderr bytes.Buffer
	console := &console{stdout: stdout, stderr: &stderr}
	root := newRoot(console)
	root.RunE = func(*cobra.Command, []string) error { return work(console) }
	return execute(ctx, console, root, []string{}), stderr.String()
}

func TestPanicIsNoVerdict(t *testing.T) {
	code, stderr := runWith(t.Context(), io.Discard, func(*console) error { panic("boom") })
	if code != 1 || !strings.Contains(stderr, "panic: boom") {
		t.Errorf("exit code %d with %q", code, stderr)
	}
}

func TestInterruptIsNoVerdict(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	code, stderr := runWith(ctx, io.Discard, func(*console) error { return ctx.Err() })
	if code != 1 || stderr != "error: interrupted\n" {
		t.Errorf("exit code %d with %q", code, stderr)
	}
}

func TestClosedPipeKeepsTheVerdict(t *testing.T) {
	reader, writer, err := os.Pipe()
	must(t, err)
	defer writer.Close()
	must(t, reader.Close())
	code, stderr := runWith(t.Context(), writer, func(c *console) error {
		return (&output{console: c}).report(&report.Result{Command: report.Check, Findings: []report.Finding{{Rule: report.Destroy}}})
	})
	if code != 2 || stderr != "" {
		t.Errorf("exit code %d with %q", code, stderr)
	}
}

func TestFlagsKeepTheirOrderAndEqualsSigns(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("TFSHIFT_OFFLINE", "1")
	must(t, os.WriteFile("env=prod.json", nil, 0o600))
	var got refactor.Options
	cmd := &cobra.Command{}
	addInputFlags(cmd, &got)
	addEvidenceFlags(cmd, &got)
	must(t, cmd.ParseFlags(strings.Fields(`--var a=1,2 --var-file x.tfvars --var a=3 --module git::https://h/r?ref=v1=../r
		--plan envs/prod=a=b.json --plan env=prod.json --state -`)))
	want := refactor.Options{
		Vars:    []refactor.Var{{Assignment: "a=1,2"}, {File: "x.tfvars"}, {Assignment: "a=3"}},
		Modules: []refactor.ModuleOverride{{Source: "git::https://h/r?ref=v1", Dir: "../r"}},
		Plans:   []refactor.Evidence{{Root: "envs/prod", File: "a=b.json"}, {File: "env=prod.json"}},
		States:  []refactor.Evidence{{File: "-"}},
		Offline: true,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestHelpFitsATerminal(t *testing.T) {
	for _, newCommand := range commands {
		var help bytes.Buffer
		console := &console{stdout: &help, stderr: &help}
		name := newCommand(console).Name()
		if code := execute(t.Context(), console, newRoot(console), []string{name, "--help"}); code != 0 {
			t.Errorf("%s --help exits %d", name, code)
		}
		for line := range strings.SplitSeq(help.String(), "\n") {
			if len(line) > 80 {
				t.Errorf("%s --help has a line of %d columns: %s", name, len(line), line)
			}
		}
	}
}

func TestStatusShowsOnlyInALongRun(t *testing.T) {
	for duration, want := range map[time.Duration]string{
		900 * time.Millisecond:  "",
		1500 * time.Millisecond: eraseLine + "[1s] Reading  [2Jen" + eraseLine,
	} {
		synctest.Test(t, func(t *testing.T) {
			var terminal bytes.Buffer
			status := newStatus(&terminal, func() int { return 20 })
			stop := status.show(time.Second)
			status.set("Reading \x1b[2Jenvs/prod")
			time.Sleep(duration)
			stop()
			if terminal.String() != want {
				t.Errorf("after %s: %q, want %q", duration, &terminal, want)
			}
		})
	}
}
