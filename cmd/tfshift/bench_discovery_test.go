//go:build linux

package main

import (
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfshift/tfshift/cmd/internal/shapes"
	"github.com/tfshift/tfshift/planjson/enginetest"
)

// BenchmarkOneRootOfMany renames a call in one of 1,000 roots, and alternates
// patch with the engine's cheapest pass over the same tree.
func BenchmarkOneRootOfMany(b *testing.B) {
	engine, tfshift := enginetest.Find(b, enginetest.Terraform), buildCommand(b)
	const root = "live/r0/main.tf"
	before, _ := shapes.Monorepo.Make(50_000)
	after := maps.Clone(before)
	after[root] = strings.Replace(before[root], `module "s0"`, `module "first"`, 1)
	if after[root] == before[root] {
		b.Fatal("the shape no longer has the call to rename")
	}
	dir := b.TempDir()
	repository := filepath.Join(dir, "repository")
	enginetest.WriteFiles(b, filepath.Join(dir, "old"), before)
	enginetest.WriteFiles(b, filepath.Join(dir, "new"), after)
	enginetest.WriteFiles(b, repository, before)
	runIn(b, repository, "git", "init", "-q", "-b", "main")
	runIn(b, repository, "git", "add", ".")
	runIn(b, repository, "git", "-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "-c", "gc.auto=0", "commit", "-qm", "before")
	enginetest.WriteFiles(b, repository, map[string]string{root: after[root]})
	for _, variant := range []struct{ name, dir, flag string }{{"git", repository, "--base=HEAD"}, {"folders", filepath.Join(dir, "new"), "--old=../old"}} {
		b.Run(variant.name, func(b *testing.B) {
			var ours, theirs timing
			for b.Loop() {
				ours.run(b, variant.dir, tfshift, "patch", variant.flag)
				theirs.run(b, variant.dir, string(engine), "fmt", "-check", "-recursive")
			}
			ours.reportAgainst(b, &theirs)
		})
	}
}
