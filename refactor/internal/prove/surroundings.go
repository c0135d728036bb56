package prove

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/lint"
	"github.com/tfshift/tfshift/refactor/report"
)

// lint reports the errors that the change brings. One that the old tree has
// too, in the same words, is the repository's and not the change's.
func (o *Outcome) lint() {
	problems := lint.Problems(o.New)
	if len(problems) == 0 {
		return
	}
	identity := func(g *graph.Graph, problem graph.Problem) string {
		return fmt.Sprint(problem.Message, problem.Certain, spelling(g.File(problem.Range.Filename), problem.Range))
	}
	// surplus counts the certain errors of each wording that the change adds, since
	// a rename respells an expression that failed before and fails still.
	before, surplus := map[string]bool{}, map[string]int{}
	for _, problem := range lint.Problems(o.Old) {
		if before[identity(o.Old, problem)] = true; problem.Certain {
			surplus[problem.Message]--
		}
	}
	for _, problem := range problems {
		if problem.Certain {
			surplus[problem.Message]++
		}
	}
	for _, problem := range problems {
		finding := report.Finding{Rule: report.InvalidConfiguration, Message: problem.Message + ".", Position: report.PositionOf(problem.Range)}
		switch {
		case problem.Certain && (before[identity(o.New, problem)] || surplus[problem.Message] <= 0):
			o.assume(fmt.Sprintf("%s:%d was in error before the change too: %s", problem.Range.Filename, problem.Range.Start.Line, problem.Message))
			continue
		case before[identity(o.New, problem)]:
			continue
		case !problem.Certain:
			finding.Rule = report.MayBeInvalid
		}
		o.Problems = append(o.Problems, finding)
	}
}

// spelling returns a part of a file without its comments and layout.
func spelling(file *config.File, at hcl.Range) string {
	return spellingWithout(file, at, func(hclsyntax.Token) bool { return false })
}

func spellingWithout(file *config.File, at hcl.Range, skip func(hclsyntax.Token) bool) string {
	if file == nil {
		return ""
	}
	text := at.SliceBytes(file.Bytes)
	if file.JSON {
		return string(text)
	}
	tokens, _ := hclsyntax.LexConfig(text, "", hcl.InitialPos)
	var words []string
	for _, token := range tokens {
		if token.Type != hclsyntax.TokenComment && token.Type != hclsyntax.TokenNewline && !skip(token) {
			words = append(words, string(token.Bytes))
		}
	}
	return strings.Join(words, "\x00")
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
			o.Problems = append(o.Problems, finding)
		}
	}
	if len(o.Old.Sources) > 0 && len(o.New.Sources) > 0 {
		note(after, before, true)
		note(before, after, false)
	}
}

func (o *Outcome) compareOutputs() {
	if len(o.New.Sources) == 0 {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(o.Old.Outputs)) {
		finding := report.Finding{Rule: report.OutputChange, Address: "output." + name}
		switch before, after := o.Old.Outputs[name], o.New.Outputs[name]; {
		case after == nil:
			finding.Message, finding.Was = "is removed", report.PositionOf(o.Old.Top.Source.Config.Outputs[name].Block.DefRange())
		case o.comparer.Same(before, after):
			continue
		default:
			finding.Message, finding.Position = "may change", report.PositionOf(o.New.Top.Source.Config.Outputs[name].Block.DefRange())
			if before.Known() && after.Known() {
				finding.Message = "changes"
			}
		}
		o.Problems = append(o.Problems, finding)
	}
}

// assumeOpaque lists the modules that pass without having been opened.
func (o *Outcome) assumeOpaque() {
	for _, kept := range o.Kept {
		if kept.New.Unavailable != nil && kept.Change == nil {
			o.assume(fmt.Sprintf("%s has the same code as before; it was not opened, because %s", kept.New.Addr.Static(), kept.New.Unavailable))
		}
	}
}
