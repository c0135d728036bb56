package handover

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/transfer"
)

// family returns one import with for_each for all the handovers of a resource
// block whose keys come from inputs, and its target; or "" if there is none.
func (w *importer) family(handovers []*handover) (text, to string) {
	first := handovers[0]
	if w.generic == nil || w.generic.Private || !first.to.supports(engine.ImportForEach) {
		return "", ""
	}
	family := w.families[first.new.Addr.Static()]
	if family == nil {
		return "", ""
	}
	id := w.genericResolver.Object(family).ConfigID()
	if id == nil {
		return "", ""
	}
	to = strings.Replace(family.Addr.String(), addr.AnyKey.String(), "[each.key]", 1)
	text = importBlock(to, "id", spell(w.generic, id), w.collection(family))
	if slices.ContainsFunc(w.roots, func(r *root) bool { return !w.importsExactly(r, text, handovers) }) {
		return "", ""
	}
	return text, to
}

// familiesOf returns, by block, the instances that stand for one unknown count or for_each.
func familiesOf(g *graph.Graph) map[addr.Instance]*graph.Instance {
	families := map[addr.Instance]*graph.Instance{}
	for _, instance := range g.Instances {
		if instance.Resource != nil && len(instance.Families.Args()) == 1 {
			families[instance.Addr.Static()] = instance
		}
	}
	return families
}

// collection returns what an import loops over to meet a family's keys, in the
// author's own words if the repetition is in the top module.
func (w *importer) collection(family *graph.Instance) string {
	top := w.generic.Sources[0].Config
	repetition, own := family.Resource.Repetition, family.Addr.Module.IsRoot()
	if steps := family.Addr.Module.Steps(); !own && steps[0].Key == addr.AnyKey {
		repetition, own = top.Calls[steps[0].Name].Repetition, true
	}
	expr := repetition.ForEach
	if expr == nil {
		expr = repetition.Count
	}
	text := spell(w.generic, family.Families.Args()[0])
	if own && !top.File(expr.Range().Filename).JSON {
		text = strings.ReplaceAll(string(expr.Range().SliceBytes(top.File(expr.Range().Filename).Bytes)), "\r\n", "\n")
	}
	if repetition.Count != nil {
		return "range(" + text + ")"
	}
	return text
}

// importsExactly reports whether a block, in one environment, imports the
// handovers by their IDs, and is otherwise aimed only at what the state holds.
func (w *importer) importsExactly(r *root, text string, handovers []*handover) bool {
	file, diags := hclsyntax.ParseConfig([]byte(text), "", hcl.InitialPos)
	if diags.HasErrors() {
		return false
	}
	arguments := file.Body.(*hclsyntax.Body).Blocks[0].Body.Attributes
	if arguments["for_each"] == nil {
		return false
	}
	wanted := map[addr.Instance]*handover{}
	for _, h := range handovers {
		if h.to == r {
			wanted[h.new.Addr] = h
		}
	}
	for _, i := range transfer.Expand(r.After, &config.Import{To: arguments["to"].Expr, ID: arguments["id"].Expr, ForEach: arguments["for_each"].Expr}) {
		h := wanted[i.To]
		from := r.origins[i.To]
		held := from.root == r && r.leaving[from.old.Addr] == nil
		if i.Unknown || i.Failure != nil || h == nil && !held || h != nil && !w.isID(h, i.ID) {
			return false
		}
		delete(wanted, i.To)
	}
	return len(wanted) == 0
}
