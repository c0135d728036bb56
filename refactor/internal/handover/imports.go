package handover

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hclformat "github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/draft"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/internal/transfer"
	"github.com/tfshift/tfshift/refactor/report"
)

// addition is a block to append to a folder.
type addition struct {
	home *root
	// beside is the kind of block whose file takes it.
	beside report.BlockKind
	block  report.Block
	text   string
}

// importer words the imports of one folder.
type importer struct {
	*folder
	resolvers map[*root]*transfer.Resolver
	// generic is the folder for any inputs, or nil if it has none.
	generic         *graph.Graph
	genericResolver *transfer.Resolver
}

// planImports returns one import block for each target, which is right in every environment of its folder.
func (p *planner) planImports(ctx context.Context) (additions []addition) {
	for _, f := range p.folders(func(h *handover) *root {
		if h.imported {
			return nil
		}
		return h.to
	}) {
		w := &importer{folder: f, resolvers: map[*root]*transfer.Resolver{}, generic: p.genericOf(ctx, f.roots[0])}
		if w.generic != nil {
			w.genericResolver = transfer.NewResolver(p.providers, w.generic, noRecords, nil)
		}
		for _, r := range f.roots {
			w.resolvers[r] = transfer.NewResolver(p.providers, r.After, r.inherited, nil)
		}
		byTarget := map[addr.Instance][]*handover{}
		for _, h := range f.handovers {
			byTarget[h.new.Addr] = append(byTarget[h.new.Addr], h)
		}
		for _, to := range slices.SortedFunc(maps.Keys(byTarget), addr.Instance.Compare) {
			if text := w.block(byTarget[to]); text != "" {
				block := report.Block{Kind: report.Import, To: to.String(), Evidence: byTarget[to][0].provenance()}
				additions = append(additions, addition{f.roots[0], report.Import, block, text})
			}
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
	to, everywhere := first.new.Addr, len(handovers) == len(w.roots)
	if len(w.roots) == 1 && first.byIdentity() {
		return importBlock(to, "identity", identityText(first.identity), "")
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
			fmt.Fprintf(&table, "%s = %s\n", quoted(keys[h.to]), quoted(h.id.Text()))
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
	if h.identity == nil || !h.recorded || target.Kind == engine.OpenTofu || !target.Supports(engine.ImportIdentity) {
		return false
	}
	var said []string
	for _, part := range h.identity.Args() {
		said = append(said, transfer.Words(part.Text())...)
	}
	return !slices.ContainsFunc(transfer.Words(h.id.Text()), func(word string) bool { return !slices.Contains(said, word) })
}

func identityText(identity *term.Term) string {
	return string(hclformat.TokensForValue(identity.Value()).Bytes())
}

// literal reports whether the ID may be written out. Values from a git-ignored file may not.
func (h *handover) literal() bool { return h.id.IsPrimitive() && (h.recorded || !h.to.After.Private) }

// spellings returns the expressions that may give a handover's ID, the one that holds for more inputs first.
func (w *importer) spellings(h *handover) (texts []string) {
	expressions := h.to.After.Root.Target.Supports(engine.ImportIDExpression)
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
	return outcome.Failure == nil && !outcome.Value.Has(term.Sensitive|term.Volatile) && loosely(w.resolvers[h.to].Resolve(outcome.Value)) == loosely(h.id)
}

// selector returns an expression that has another value in each environment, and those values.
func (w *importer) selector() (string, map[*root]string) {
	if slices.ContainsFunc(w.roots, func(r *root) bool { return !r.After.Root.Target.Supports(transfer.ImportForEach) }) {
		return "", nil
	}
	distinct := func(key func(*root) string) map[*root]string {
		keys, seen := map[*root]string{}, map[string]bool{"": true}
		for _, r := range w.roots {
			if keys[r] = key(r); seen[keys[r]] {
				return nil
			}
			seen[keys[r]] = true
		}
		return keys
	}
	if keys := distinct(func(r *root) string { return r.After.Root.Workspace }); keys != nil {
		return "terraform.workspace", keys
	}
	variables := slices.SortedFunc(maps.Keys(w.roots[0].After.Sources[0].Config.Variables), func(a, b string) int {
		return cmp.Or(cmp.Compare(strings.Count(b, "env"), strings.Count(a, "env")), cmp.Compare(a, b))
	})
	for _, name := range variables {
		if keys := distinct(func(r *root) string {
			if value := r.After.Top.Variable(name); value.Op() == term.OpString && !r.After.Private {
				return value.Text()
			}
			return ""
		}); keys != nil {
			return "var." + name, keys
		}
	}
	return "", nil
}

// importBlock returns the text of an import by "id" or by "identity". forEach may be "".
func importBlock(to addr.Instance, by, value, forEach string) string {
	if forEach != "" {
		forEach = "for_each = " + forEach + "\n\n"
	}
	return string(hclformat.Format(fmt.Appendf(nil, "import {\n%sto = %s\n%s = %s\n}\n", forEach, to, by, value)))
}

// write appends the blocks, file by file.
func (p *planner) write(patch *draft.Draft, additions []addition) error {
	tree := patch.Tree()
	for len(additions) > 0 {
		first := additions[0]
		count := slices.IndexFunc(additions, func(a addition) bool { return a.home != first.home || a.beside != first.beside })
		if count < 0 {
			count = len(additions)
		}
		texts := make([]string, count)
		for i, a := range additions[:count] {
			texts[i] = a.text
		}
		file, err := patch.AddBlocks(p.set.Home(first.home.Scenario, tree), first.beside, texts)
		if err != nil {
			return err
		}
		for _, a := range additions[:count] {
			a.block.File = file
			p.Blocks = append(p.Blocks, a.block)
		}
		additions = additions[count:]
	}
	return nil
}
