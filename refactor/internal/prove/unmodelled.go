package prove

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/report"
)

// compareUnmodelled doubts any block of a kind that is not modelled, unless both sides have it.
func (o *Outcome) compareUnmodelled() {
	blocks := func(g *graph.Graph) map[string]*hclsyntax.Block {
		found := map[string]*hclsyntax.Block{}
		for _, source := range g.Sources {
			for _, block := range source.Config.Unmodelled {
				if block.Type != "provider_meta" { // it only tells a provider which module is calling
					found[spelling(source.Config.File(block.Range().Filename), block.Range())] = block
				}
			}
		}
		return found
	}
	before, after := blocks(o.Old), blocks(o.New)
	reported := map[string]bool{}
	note := func(own, other map[string]*hclsyntax.Block, isNew bool) {
		for _, text := range slices.Sorted(maps.Keys(own)) {
			block := own[text]
			name := strings.Join(append([]string{block.Type}, block.Labels...), ".")
			if other[text] != nil || reported[name] {
				continue
			}
			reported[name] = true
			finding := report.Finding{Rule: report.UnmodelledChange, Address: name, Message: "changes, and only a plan can tell what that does"}
			if isNew {
				finding.Position = report.PositionOf(block.DefRange())
			} else {
				finding.Was = report.PositionOf(block.DefRange())
			}
			o.add(finding)
		}
	}
	if len(o.Old.Sources) > 0 && len(o.New.Sources) > 0 {
		note(after, before, true)
		note(before, after, false)
	}
}

func unmodelledLifecycle(instance *graph.Instance) string {
	body := instance.Resource.Unmodelled
	if body == nil {
		return ""
	}
	var parts []string
	add := func(at hcl.Range) {
		parts = append(parts, spelling(instance.Module.Source.Config.File(at.Filename), at))
	}
	for _, name := range slices.Sorted(maps.Keys(body.Attributes)) {
		add(body.Attributes[name].Range())
	}
	for _, block := range body.Blocks {
		add(block.Range())
	}
	return strings.Join(parts, "\n")
}
