package rewrite

import (
	"maps"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/refs"
)

// TestFolder is where the engines look for tests, besides the module's own folder.
const TestFolder = "tests"

// Suite is a test file.
type Suite struct {
	File *config.File
	// Parts are its top-level blocks.
	Parts []Part
}

// Part is a top-level block of a test file.
type Part struct {
	*hclsyntax.Block
	// Dir is the module that it is about: the one that a run block names, or
	// else the one that the file belongs to. It is "" for a remote module.
	Dir string
}

// findSuites reads the tests of the given modules, and of the folders above the
// one that is refactored, whose run blocks may name it.
func (w *Workspace) findSuites(modules map[string]*Module) error {
	owners := slices.Collect(maps.Keys(modules))
	for dir := w.Dir; dir != "."; dir = path.Dir(dir) {
		owners = append(owners, path.Dir(dir))
	}
	slices.Sort(owners)
	for _, owner := range slices.Compact(owners) {
		for _, dir := range []string{owner, path.Join(owner, TestFolder)} {
			if dir == owner && path.Base(dir) == TestFolder {
				continue // those are the tests of the folder above
			}
			files, err := w.Tree.In(dir, config.IsTestFile)
			if err != nil {
				return err
			}
			for _, file := range files {
				w.Suites = append(w.Suites, suiteOf(file, owner))
			}
		}
	}
	return nil
}

func suiteOf(file *config.File, owner string) Suite {
	suite := Suite{File: file}
	for _, block := range file.Body.Blocks {
		part := Part{block, owner}
		for _, module := range config.BlocksOf(block.Body, "module") {
			part.Dir = ""
			if source := module.Body.Attributes["source"]; source != nil && config.IsLocalSource(Literal(source.Expr)) {
				part.Dir = path.Join(owner, Literal(source.Expr))
			}
		}
		suite.Parts = append(suite.Parts, part)
	}
	return suite
}

// AllUses returns the references in a module and in the tests that run it.
func (w *Workspace) AllUses(module *Module) []refs.Use {
	uses := slices.Clone(module.Uses)
	for _, caller := range w.Callers {
		if module == w.Module && caller.Module != module && len(caller.Path) == 0 {
			uses = append(uses, caller.Uses...) // the files beside a Terragrunt unit
		}
	}
	for _, part := range w.testsOf(module) {
		for _, use := range refs.Uses(part.Block) {
			if argument, blocks := use.Argument(); !isTarget(argument, blocks) && argument.Name != "providers" {
				use.Name = orOutput(use.Name)
				uses = append(uses, use)
			}
		}
	}
	return uses
}

func (w *Workspace) testsOf(module *Module) []Part {
	var parts []Part
	for _, suite := range w.Suites {
		for _, part := range suite.Parts {
			if part.Dir != "" && w.Tree.SameFolder(part.Dir, module.Dir) {
				parts = append(parts, part)
			}
		}
	}
	return parts
}
