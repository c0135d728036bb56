//go:build linux

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tfshift/tfshift/cmd/internal/shapes"
	"github.com/tfshift/tfshift/planjson/enginetest"
	"github.com/tfshift/tfshift/refactor"
)

var singleRoot = []shapes.Shape{shapes.Rename, shapes.Rekey, shapes.Extract}

// layOut writes a shape's trees, and returns the folder of the new one. The old one is ../old.
func layOut(b *testing.B, shape shapes.Shape, n int) string {
	dir := b.TempDir()
	before, after := shape.Make(n)
	enginetest.WriteFiles(b, filepath.Join(dir, "old"), before)
	enginetest.WriteFiles(b, filepath.Join(dir, "new"), after)
	return filepath.Join(dir, "new")
}

// buildCommand builds the real binary, whose start-up is part of what users wait for.
func buildCommand(b *testing.B) string {
	path := filepath.Join(b.TempDir(), "tfshift")
	runIn(b, ".", "go", "build", "-o", path, ".")
	return path
}

// A timing is the median of a command's runs, and the most memory that one took.
type timing struct {
	runs []time.Duration
	peak int64 // in KiB
}

// run adds a run of a program, for which a verdict is no failure.
func (t *timing) run(b *testing.B, dir, program string, args ...string) {
	cmd := exec.CommandContext(b.Context(), program, args...)
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr, cmd.Env = dir, &stderr, append(os.Environ(), "CHECKPOINT_DISABLE=1")
	start := time.Now()
	err := cmd.Run()
	t.runs = append(t.runs, time.Since(start))
	if cmd.ProcessState == nil || !slices.Contains([]int{0, 2}, cmd.ProcessState.ExitCode()) {
		b.Fatalf("%s: %v\n%.2000s", program, err, &stderr)
	}
	t.peak = max(t.peak, cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
}

func (t *timing) ms() float64 {
	return float64(slices.Sorted(slices.Values(t.runs))[len(t.runs)/2].Microseconds()) / 1000
}

func (t *timing) report(b *testing.B) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(t.ms(), "ms")
	b.ReportMetric(float64(t.peak)/1024, "peak-MiB")
}

func (t *timing) reportAgainst(b *testing.B, peer *timing) {
	t.report(b)
	b.ReportMetric(peer.ms(), "peer-ms")
	b.ReportMetric(peer.ms()/t.ms(), "times-faster")
}

func eachShape(b *testing.B, list []shapes.Shape, sizes []int, run func(b *testing.B, dir string)) {
	for _, shape := range list {
		for _, n := range sizes {
			b.Run(fmt.Sprint(shape.Name, "/", n), func(b *testing.B) { run(b, layOut(b, shape, n)) })
		}
	}
}

func timeCommand(tfshift, command string) func(*testing.B, string) {
	return func(b *testing.B, dir string) {
		var t timing
		for b.Loop() {
			t.run(b, dir, tfshift, command, "--old", "../old")
		}
		t.report(b)
	}
}

var everySize = []int{100, 1000, 5000, 10_000, 50_000}

func BenchmarkPatch(b *testing.B) {
	eachShape(b, append(singleRoot, shapes.Monorepo), everySize, timeCommand(buildCommand(b), "patch"))
}

// BenchmarkCheck judges each tree as patched, so that the whole proof is made.
func BenchmarkCheck(b *testing.B) {
	tfshift := buildCommand(b)
	eachShape(b, append(singleRoot, shapes.Monorepo), everySize, func(b *testing.B, dir string) {
		runIn(b, dir, tfshift, "patch", "--old", "../old", "--write")
		runIn(b, dir, tfshift, "check", "--old", "../old")
		timeCommand(tfshift, "check")(b, dir)
	})
}

func BenchmarkAwkward(b *testing.B) {
	eachShape(b, shapes.Awkward, []int{500, 5000}, timeCommand(buildCommand(b), "patch"))
}

// BenchmarkLibrary is BenchmarkPatch in-process, with the collector's own defaults.
func BenchmarkLibrary(b *testing.B) {
	eachShape(b, slices.Concat(singleRoot, []shapes.Shape{shapes.Monorepo}, shapes.Awkward), []int{500, 5000}, func(b *testing.B, dir string) {
		for b.Loop() {
			if _, err := refactor.Patch(b.Context(), refactor.Options{Dir: dir, Old: filepath.Join(dir, "..", "old")}); err != nil {
				b.Fatal(err)
			}
		}
	})
}

// BenchmarkAgainstPlan alternates patch with a plan of the new tree from an empty state.
func BenchmarkAgainstPlan(b *testing.B) {
	engine, tfshift := enginetest.Find(b, enginetest.Terraform), buildCommand(b)
	eachShape(b, singleRoot, []int{1000}, func(b *testing.B, dir string) {
		engine.Run(b, dir, "init")
		var ours, theirs timing
		for b.Loop() {
			ours.run(b, dir, tfshift, "patch", "--old", "../old")
			theirs.run(b, dir, string(engine), "plan", "-refresh=false")
		}
		ours.reportAgainst(b, &theirs)
	})
}

// BenchmarkAgainstTfautomv gives the peer the old tree's state, and times one run of it.
func BenchmarkAgainstTfautomv(b *testing.B) {
	if _, err := exec.LookPath("tfautomv"); err != nil {
		b.Skip("tfautomv is not on PATH")
	}
	engine, tfshift := enginetest.Find(b, enginetest.Terraform), buildCommand(b)
	eachShape(b, singleRoot, []int{400}, func(b *testing.B, dir string) {
		var ours, theirs timing
		for b.Loop() {
			ours.run(b, dir, tfshift, "patch", "--old", "../old")
		}
		engine.Run(b, filepath.Join(dir, "..", "old"), "apply", "-auto-approve", "-state="+filepath.Join(dir, "terraform.tfstate"))
		engine.Run(b, dir, "init")
		theirs.run(b, dir, "tfautomv", "-sS")
		ours.reportAgainst(b, &theirs)
	})
}

// BenchmarkAgainstGitDiff renames ten resources in a repository that holds other files too.
func BenchmarkAgainstGitDiff(b *testing.B) {
	tfshift := buildCommand(b)
	for _, others := range []int{100, 100_000} {
		b.Run(fmt.Sprint(others, "-other-files"), func(b *testing.B) {
			dir := b.TempDir()
			before, after := shapes.Rename.Make(12)
			for i := range others {
				before[fmt.Sprintf("src/d%d/f%d.txt", i/100, i)] = "text\n"
			}
			enginetest.WriteFiles(b, dir, before)
			time.Sleep(time.Second) // or git distrusts the index, and reads every file
			runIn(b, dir, "git", "init", "-q", "-b", "main")
			runIn(b, dir, "git", "add", ".")
			runIn(b, dir, "git", "-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "-c", "gc.auto=0", "commit", "-qm", "before")
			enginetest.WriteFiles(b, dir, after)
			var ours, diff, startup timing
			for b.Loop() {
				ours.run(b, dir, tfshift, "patch")
				diff.run(b, dir, "git", "diff", "--stat")
				startup.run(b, dir, tfshift, "version")
			}
			ours.report(b)
			b.ReportMetric(diff.ms(), "git-diff-ms")
			b.ReportMetric(startup.ms(), "start-up-ms")
			b.ReportMetric(ours.ms()/(diff.ms()+startup.ms()), "times-both")
		})
	}
}
