package handover

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hclformat "github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/tfshift/tfshift/hclwrite"
	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/internal/transfer"
	"github.com/tfshift/tfshift/refactor/internal/words"
	"github.com/tfshift/tfshift/refactor/report"
)

// importer words the imports of one folder.
type importer struct {
	*folder
	resolvers map[*root]*transfer.Resolver
	// generic is the folder for any inputs, or nil if it has none.
	generic         *graph.Graph
	genericResolver *transfer.Resolver
	families        map[addr.Instance]*graph.Instance
}

// planImports returns import blocks that are right in every environment of their folder.
func (p *planner) planImports(ctx context.Context) (additions []addition) {
	for _, f := range p.folders((*handover).lacksImport) {
		w := p.newImporter(ctx, f)
		for _, handovers := range groupBy(f.handovers, addr.Instance.Static) {
			additions = append(additions, w.imports(handovers)...)
		}
	}
	return additions
}

func (p *planner) newImporter(ctx context.Context, f *folder) *importer {
	w := &importer{folder: f, resolvers: map[*root]*transfer.Resolver{}, generic: p.genericOf(ctx, f.roots[0])}
	if w.generic != nil {
		w.genericResolver, w.families = transfer.NewResolver(p.providers, w.generic, noRecords, nil), familiesOf(w.generic)
	}
	for _, r := range f.roots {
		w.resolvers[r] = transfer.NewResolver(p.providers, r.After, r.inherited, nil)
	}
	return w
}

// groupBy groups handovers by a part of their target, in the order of those parts.
func groupBy(handovers []*handover, part func(addr.Instance) addr.Instance) (groups [][]*handover) {
	byPart := map[addr.Instance][]*handover{}
	for _, h := range handovers {
		byPart[part(h.new.Addr)] = append(byPart[part(h.new.Addr)], h)
	}
	for _, key := range slices.SortedFunc(maps.Keys(byPart), addr.Instance.Compare) {
		groups = append(groups, byPart[key])
	}
	return groups
}

// imports returns the blocks for the instances of one resource block.
func (w *importer) imports(handovers []*handover) (additions []addition) {
	add := func(h *handover, text, to string) {
		additions = append(additions, addition{w.roots[0], report.Import, report.Block{Kind: report.Import, To: to, Evidence: h.provenance()}, text})
	}
	if len(w.roots) > 1 || w.roots[0].After.Private {
		if text, to := w.family(handovers); text != "" {
			add(handovers[0], text, to)
			return additions
		}
	}
	for _, target := range groupBy(handovers, func(to addr.Instance) addr.Instance { return to }) {
		if text := w.block(target); text != "" {
			add(target[0], text, target[0].new.Addr.String())
		}
	}
	return additions
}

func (h *handover) provenance() string {
	switch {
	case h.argument != "":
		return h.evidence
	case h.from == h.to:
		return "was " + h.old.Addr.String() + ": " + h.evidence
	}
	return "was " + h.old.Addr.String() + " in " + h.from.oldHome() + ": " + h.evidence
}

// genericOf returns a root's new graph for any inputs, or nil.
func (p *planner) genericOf(ctx context.Context, r *root) *graph.Graph {
	if _, done := p.generic[r]; !done {
		p.generic[r] = nil
		if generic, err := p.set.Generic(ctx, r.Scenario); err == nil { // without it, IDs are written out
			p.generic[r] = generic.After
			if root := generic.After.Root; root.Private { // its private inputs are gone, but it may still read a private file
				root.Private = false
				p.generic[r], _ = graph.Build(p.set.Env, root)
			}
		}
	}
	return p.generic[r]
}

// block returns the import of one target, given its handover in each
// environment that has one. If there is none to write, it refuses them all.
func (w *importer) block(handovers []*handover) string {
	first := handovers[0]
	to, everywhere := first.new.Addr.String(), len(handovers) == len(w.roots)
	if len(w.roots) == 1 && first.byIdentity() {
		return importBlock(to, "identity", hclwrite.Literal(first.identity.Value()), "")
	}
	if everywhere {
		for _, text := range w.spellings(first) {
			if !slices.ContainsFunc(handovers, func(h *handover) bool { return !w.gives(h, text) }) {
				return importBlock(to, "id", text, "")
			}
		}
	}
	literals := !slices.ContainsFunc(handovers, func(h *handover) bool { return !h.literal() })
	if selector, keys := w.selector(); literals && selector != "" {
		var table strings.Builder
		for _, h := range handovers {
			fmt.Fprintf(&table, "%s = %s\n", hclwrite.Quote(keys[h.to]), hclwrite.Quote(h.id.Text()))
		}
		return importBlock(to, "id", "each.value", "{ for name, id in {\n"+table.String()+"} : name => id if name == "+selector+" }")
	}
	for _, h := range handovers {
		if !literals && h.from.records(h.old.Addr).Attributes == nil {
			h.needState()
		}
		h.refuse("no one import block is right in every environment", "Add a variable that names the environment, or import it with terraform import in each.")
	}
	return ""
}

// byIdentity reports whether the recorded identity is to be written. Only
// Terraform records one, so its presence rules out an OpenTofu that is too old.
// It must say all that the ID does: the identity of an AWS event rule leaves
// out its bus, and an import by it fails.
func (h *handover) byIdentity() bool {
	target := h.to.After.Root.Target
	if h.identity == nil || target.Kind == engine.OpenTofu || !target.Supports(engine.ImportIdentity) {
		return false
	}
	if slices.ContainsFunc(h.identity.Args(), isZero) { // the AWS provider takes egress = false for a missing attribute
		return false
	}
	var said []string
	for _, part := range h.identity.Args() {
		said = append(said, words.Split(part.Text())...)
	}
	return hasAll(said, words.Split(h.id.Text()))
}

// literal reports whether the ID may be written out. Values from a git-ignored file may not.
func (h *handover) literal() bool { return h.id.IsPrimitive() && (h.recorded || !h.to.After.Private) }

// spellings returns the expressions that may give a handover's ID, the one that holds for more inputs first.
func (w *importer) spellings(h *handover) (texts []string) {
	expressions := h.to.supports(engine.ImportIDExpression)
	if w.generic != nil && expressions && w.generic.Instance(h.new.Addr) != nil && !w.generic.Private {
		if id := w.genericResolver.Object(w.generic.Instance(h.new.Addr)).ConfigID(); id != nil {
			texts = append(texts, spell(w.generic, id))
		}
	}
	if h.literal() || expressions && !h.to.After.Private {
		texts = append(texts, spell(h.to.After, h.id))
	}
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

// gives reports whether an expression has the handover's ID as its value in the destination.
func (w *importer) gives(h *handover, text string) bool {
	expr, diags := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos)
	if diags.HasErrors() {
		return false
	}
	outcome := h.to.After.Top.Evaluate(expr)
	return outcome.Failure == nil && w.isID(h, outcome.Value)
}

func (w *importer) isID(h *handover, value *term.Term) bool {
	return !value.Has(term.Sensitive|term.Volatile) && loosely(w.resolvers[h.to].Resolve(value)) == loosely(h.id)
}

// importBlock returns the text of an import by "id" or by "identity". forEach may be "".
func importBlock(to, by, value, forEach string) string {
	if forEach != "" {
		forEach = "for_each = " + forEach + "\n\n"
	}
	return string(hclformat.Format(fmt.Appendf(nil, "import {\n%sto = %s\n%s = %s\n}\n", forEach, to, by, value)))
}
