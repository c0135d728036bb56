package migrate

import (
	"slices"

	"github.com/tfshift/tfshift/hclwrite"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/migrate/readers"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/internal/source"
)

// reader is an edit to what reads a call's output.
type reader struct {
	readers.Edit
	call *call
	file *config.File
	// optional says that the output is still there, so that the reference is valid as it stands.
	optional bool
}

// withoutHarmful leaves out the optional edits of one module if any deployment is further from
// its old objects with them. The author has then adapted whatever the value goes on to.
func (r *round) withoutHarmful(all []reader) []reader {
	needed := slices.DeleteFunc(slices.Clone(all), func(each reader) bool { return each.optional })
	if len(needed) == len(all) {
		return all
	}
	with, without := r.tried(all), r.tried(needed)
	seen := map[*scenario.Scenario]bool{}
	for _, each := range all {
		for _, s := range each.call.scenarios {
			if !seen[s] && r.distance(s, with) > r.distance(s, without) {
				return needed
			}
			seen[s] = true
		}
	}
	return all
}

// tried returns the new tree with some edits, and leaves the draft as it is.
func (r *round) tried(all []reader) source.Tree {
	edits, files := map[string][]hclwrite.Edit{}, map[string][]byte{}
	done := map[sitePlace]bool{}
	for _, each := range all {
		name := each.file.Name
		if at := (sitePlace{name, each.Range.Start.Byte}); each.Obstacle == "" && !done[at] {
			done[at], edits[name], files[name] = true, append(edits[name], spliceOf(each.file, each.Edit)), each.file.Bytes
		}
	}
	for name, src := range files {
		if spliced, err := hclwrite.Splice(src, edits[name]); err == nil { // or the draft will refuse them
			files[name] = spliced
		}
	}
	return source.Overlay(r.set.New, files)
}

// distance counts the objects and outputs that a deployment has in only one of the old tree and another.
func (r *round) distance(s *scenario.Scenario, tree source.Tree) int {
	after, err := r.set.Evaluate(s, tree, nil)
	if err != nil {
		return 0
	}
	count := 0
	for _, extra := range surplus(append(contents(s.Before), outputContents(s.Before)...), append(contents(after), outputContents(after)...)) {
		count += max(extra, -extra)
	}
	return count
}
