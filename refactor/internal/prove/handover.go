package prove

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/internal/transfer"
	"github.com/tfshift/tfshift/refactor/report"
)

// Party is a deployment that may give up or take over objects.
type Party struct {
	Name    string
	Site    transfer.Site
	Outcome *Outcome
	Records transfer.Records
	// Aside says that it is not reported on, and only known for the halves that it holds.
	Aside bool
	// Planned says that a plan decides for it, of which Entries are the forgets, deletes and imports.
	Planned bool
	Entries []Entry

	// Findings are set by [Settle]. They involve other deployments, so no one plan can overrule them.
	Findings []report.Finding

	old, current *transfer.Resolver
	forgets      []*holding
	imports      []*adoption
}

// Entry is an object that a plan forgets, deletes or imports.
type Entry struct {
	// Addr is the old address, or the target of an import.
	Addr     addr.Instance
	Action   EntryAction
	ImportID string
	Record   transfer.Record
}

// EntryAction is what an [Entry] does.
type EntryAction uint8

// The actions.
const (
	Deletes EntryAction = iota
	Forgets
	Imports
)

// fate is what its old owner does with an object.
type fate uint8

const (
	forgotten fate = iota
	retired        // its whole state is left behind
	inlined        // it was an argument, which is dropped with no effect
	byEngine       // Terraform would destroy it, and OpenTofu forget it
	destroyed
	managed
)

// holding is an object in an old state.
type holding struct {
	party   *Party
	address addr.Instance
	// instance is nil for an object that only a plan shows.
	instance *graph.Instance
	fate     fate
	// forms is the object as each type that can import it.
	forms    []transfer.Object
	argument string    // of an inlined one
	block    hcl.Range // that forgets it
	taker    *adoption
}

// adoption is an import that takes effect.
type adoption struct {
	party    *Party
	address  addr.Instance
	instance *graph.Instance // nil as for a holding
	object   transfer.Object
	// id and identity are what the block gives, or nil.
	id, identity *term.Term
	block        hcl.Range
	source       *holding
	// certain says that it surely imports its source, and not just may.
	certain bool
}

// Settle accounts for the import and removed blocks of all deployments together.
// It takes the objects that change hands out of Created and Destroyed, and
// reports half a handover and every import that it cannot show to be clean.
func Settle(parties []*Party) {
	var holdings []*holding
	var adoptions []*adoption
	for _, p := range parties {
		p.open()
		holdings, adoptions = append(holdings, p.forgets...), append(adoptions, p.imports...)
	}
	if len(holdings)+len(adoptions) == 0 {
		return
	}
	wanted := map[string]bool{}
	for _, a := range adoptions {
		wanted[a.object.Type] = true
	}
	for _, p := range parties {
		holdings = append(holdings, p.others(wanted)...)
	}
	slices.SortStableFunc(holdings, func(a, b *holding) int { return cmp.Compare(a.fate, b.fate) })
	pairByID(holdings, adoptions)
	pairByType(holdings, adoptions)

	routes := routesOf(adoptions)
	for _, h := range holdings {
		h.judge()
	}
	for _, r := range routes {
		r.judge()
	}
	for _, a := range adoptions {
		if a.source == nil {
			a.judge(nil)
		}
	}
	taken := map[*Party][]*holding{}
	for _, h := range holdings {
		if h.taker != nil {
			taken[h.party] = append(taken[h.party], h)
		}
	}
	for p, own := range taken {
		p.close(own)
	}
}

// HandedOver returns the old addresses that [Settle] found to be forgotten or
// imported elsewhere, and the new addresses that it found to be imported.
func (o *Outcome) HandedOver() (released, imported map[addr.Instance]bool) {
	released, imported = map[addr.Instance]bool{}, map[addr.Instance]bool{}
	for _, old := range o.Old.Instances {
		released[old.Addr] = true
	}
	for _, current := range o.New.Instances {
		imported[current.Addr] = true
	}
	for _, kept := range o.Kept {
		delete(released, kept.Old.Addr)
		delete(imported, kept.New.Addr)
	}
	for _, d := range o.Destroyed {
		delete(released, d.Old.Addr)
	}
	for _, created := range o.Created {
		delete(imported, created.Addr)
	}
	return released, imported
}
