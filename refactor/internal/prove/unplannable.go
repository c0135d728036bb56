package prove

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/report"
)

// compareFailing doubts an edit to a block that cannot be evaluated on either
// side. Two errors look alike, whatever the block would be where it does plan,
// as with a var file whose values a pipeline overrides.
func (o *Outcome) compareFailing() {
	before := map[string]bool{}
	for _, failing := range o.Old.Failing {
		before[outline(failing)] = true
	}
	if len(before) == 0 {
		return
	}
	for _, failing := range o.New.Failing {
		if text := outline(failing); !before[text] {
			before[text] = true
			o.Problems = append(o.Problems, report.Finding{
				Rule: report.MayChange, Address: failing.Addr.Static().String(), Position: report.PositionOf(failing.Block.DefRange()),
				Message: "may change: it is edited, and cannot be evaluated with these inputs", Help: settleHelp(),
			})
		}
	}
}

// outline spells a failing block without the references that a rename or an
// extraction respells; their indexes stay. Its own name counts only if it has no
// instances, which would show a rename.
func outline(failing graph.Failing) string {
	at := failing.Block.Body.Range()
	if failing.Unexpanded {
		at = failing.Block.Range()
	}
	var respelled []refs.Step
	for _, use := range refs.Uses(failing.Block) {
		respelled = slices.Concat(respelled, use.Head, use.Tail)
	}
	return spellingWithout(failing.File, at, func(token hclsyntax.Token) bool {
		return slices.ContainsFunc(respelled, func(step refs.Step) bool {
			return step.Kind != refs.Index && step.Range.ContainsOffset(at.Start.Byte+token.Range.Start.Byte)
		})
	})
}

// compareEphemeral doubts a variable that becomes ephemeral, since the engine
// then refuses nearly every use of it. A new one is doubted too, unless the old
// tree had ephemeral values for it to pass on.
func (o *Outcome) compareEphemeral() {
	hadNone := len(o.Old.Sources) > 0 && !slices.ContainsFunc(o.Old.Sources, declaresEphemeral)
	for _, source := range o.New.Sources {
		var before map[string]*config.Variable
		if was := o.Old.Source(source.Path); was != nil {
			before = was.Config.Variables
		}
		for _, name := range ephemeralVariables(source.Config) {
			if old := before[name]; old == nil && hadNone || old != nil && !old.Ephemeral {
				o.Problems = append(o.Problems, report.Finding{
					Rule: report.MayBeInvalid, Position: report.PositionOf(source.Config.Variables[name].Block.DefRange()),
					Message: fmt.Sprintf("var.%s becomes ephemeral, so it may no longer reach anything that is kept in the state.", name),
				})
			}
		}
	}
}

func ephemeralVariables(module *config.Module) []string {
	var names []string
	for name, variable := range module.Variables {
		if variable.Ephemeral {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func declaresEphemeral(source *graph.Source) bool {
	for resource := range source.Config.Resources {
		if resource.Mode == addr.Ephemeral {
			return true
		}
	}
	return len(ephemeralVariables(source.Config)) > 0
}

// AsRoot adds what holds only where the top module is planned, and not called.
func (o *Outcome) AsRoot() {
	if o.Old.Top == nil || o.New.Top == nil {
		return
	}
	before, after := o.Old.Top.Source.Config, o.New.Top.Source.Config
	for _, name := range slices.Sorted(maps.Keys(after.Outputs)) {
		if exposes(after.Outputs[name], o.New.Outputs[name]) && !exposes(before.Outputs[name], o.Old.Outputs[name]) {
			o.Problems = append(o.Problems, report.Finding{
				Rule: report.InvalidConfiguration, Address: "output." + name, Position: report.PositionOf(after.Outputs[name].Block.DefRange()),
				Message: "holds a sensitive value, so it needs sensitive = true",
			})
		}
	}
	var unset []string
	for _, name := range slices.Sorted(maps.Keys(after.Variables)) {
		if old := before.Variables[name]; after.Variables[name].Required && o.New.Root.Inputs[name] == nil && (old == nil || !old.Required) {
			unset = append(unset, "var."+name)
		}
	}
	if len(unset) > 0 {
		o.assume("whatever runs the plan now sets " + strings.Join(unset, ", "))
	}
}

func exposes(output *config.Output, value *term.Term) bool {
	return output != nil && !output.Sensitive && value != nil && value.HoldsMark()
}

// blockSet is a set of resources and module calls, each without its own key.
type blockSet map[addr.Instance]bool

// unexpandedBlocks returns the blocks whose count or for_each is in error.
func unexpandedBlocks(g *graph.Graph) blockSet {
	blocks := blockSet{}
	for _, failing := range g.Failing {
		if failing.Unexpanded {
			blocks[failing.Addr] = true
		}
	}
	return blocks
}

// hold reports whether an object is an instance of one of the blocks, or lies within one.
func (blocks blockSet) hold(address addr.Instance) bool {
	for module := address.Module; !module.IsRoot(); module = module.Parent() {
		if blocks[addr.Instance{Module: module.WithKey(addr.NoKey)}] {
			return true
		}
	}
	return blocks[address.Block()]
}
