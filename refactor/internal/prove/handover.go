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

// open finds what a party forgets and imports.
func (p *Party) open() {
	o := p.Outcome
	origins := map[addr.Instance]addr.Instance{}
	p.old = transfer.NewResolver(o.env.Providers, o.Old, p.Records, nil)
	p.current = transfer.NewResolver(o.env.Providers, o.New, func(address addr.Instance) transfer.Record {
		if len(origins) == 0 {
			for _, kept := range o.Kept {
				origins[kept.New.Addr] = kept.Old.Addr
			}
		}
		if old, kept := origins[address]; kept {
			return p.Records(old)
		}
		return transfer.Record{}
	}, nil)
	if p.readImports(); p.Planned {
		p.readPlan()
	} else {
		p.readRemovals()
	}
}

// readPlan prefers the plan's imports to the tree's. One that the plan lacks has
// been applied already, as the first step of its handover.
func (p *Party) readPlan() {
	o := p.Outcome
	planned := map[addr.Instance]bool{}
	for _, entry := range p.Entries {
		planned[entry.Addr] = planned[entry.Addr] || entry.Action == Imports
	}
	p.imports = slices.DeleteFunc(p.imports, func(a *adoption) bool { return planned[a.address] })
	for _, entry := range p.Entries {
		switch entry.Action {
		case Forgets:
			p.forgets = append(p.forgets, p.hold(entry.Addr, forgotten, entry.Record))
		case Imports:
			a := &adoption{party: p, address: entry.Addr, instance: o.New.Instance(entry.Addr)}
			a.object = transfer.Recorded(o.env.Providers, entry.Addr.Resource.Type, entry.Record)
			if entry.ImportID != "" {
				a.id = term.String(entry.ImportID)
			}
			if a.instance != nil {
				a.block = a.instance.Block().DefRange()
			}
			p.imports = append(p.imports, a)
		case Deletes: // they matter only if something imports their type
		}
	}
}

func (p *Party) hold(address addr.Instance, how fate, record transfer.Record) *holding {
	h := &holding{party: p, address: address, instance: p.Outcome.Old.Instance(address), fate: how}
	object := transfer.Recorded(p.Outcome.env.Providers, address.Resource.Type, record)
	if h.instance != nil && h.instance.Resource != nil {
		if object = p.old.Object(h.instance); record.Attributes != nil {
			object.Record = record
		}
	}
	h.forms = append([]transfer.Object{object}, object.Successors()...)
	return h
}

// others returns the objects that the party does not forget, and that an import of one of the types could name.
func (p *Party) others(types map[string]bool) (holdings []*holding) {
	o := p.Outcome
	relevant := func(address addr.Instance) (whole, part bool) {
		whole = types[address.Resource.Type]
		if entry := o.env.Providers.Type(address.Resource.Type); entry != nil {
			for _, successor := range entry.Successors {
				whole = whole || types[successor.Type]
			}
			part = len(entry.Inline) > 0
		}
		return whole, part
	}
	add := func(address addr.Instance, how fate) {
		if whole, _ := relevant(address); whole {
			holdings = append(holdings, p.hold(address, how, transfer.Record{}))
		}
	}
	for _, entry := range p.Entries {
		if entry.Action == Deletes {
			add(entry.Addr, destroyed)
		}
	}
	for _, d := range o.Destroyed {
		switch {
		case len(o.New.Sources) == 0:
			add(d.Old.Addr, retired)
		case !p.Planned:
			add(d.Old.Addr, destroyed)
		}
	}
	for _, kept := range o.Kept {
		add(kept.Old.Addr, managed)
		if _, part := relevant(kept.Old.Addr); part && kept.Change != nil {
			self := func(name string) *term.Term { return p.old.Attribute(kept.Old.Addr, name) }
			for _, inline := range p.old.Object(kept.Old).Parts(kept.New.Args, self) {
				holdings = append(holdings, &holding{
					party: p, address: kept.Old.Addr, instance: kept.Old, fate: inlined, forms: []transfer.Object{inline.Object}, argument: inline.Argument,
				})
			}
		}
	}
	return holdings
}

// close takes what has changed hands out of the party's outcome.
func (p *Party) close(taken []*holding) {
	o := p.Outcome
	gone := map[*graph.Instance]bool{}
	dropped := map[*graph.Instance][]string{}
	for _, h := range taken {
		switch {
		case h.fate == inlined:
			dropped[h.instance] = append(dropped[h.instance], h.argument)
		case h.fate == retired, h.fate == destroyed && !p.Planned: // half-handover says the rest
			gone[h.instance] = true
		}
	}
	o.Destroyed = slices.DeleteFunc(o.Destroyed, func(d Destroyed) bool { return gone[d.Old] })
	for i, kept := range o.Kept {
		if c := kept.Change; c != nil && dropped[kept.Old] != nil {
			c.Parts = slices.DeleteFunc(c.Parts, func(part Part) bool { return slices.Contains(dropped[kept.Old], part.Path.Argument()) })
			if len(c.Parts)+len(c.Doubts) == 0 {
				o.Kept[i].Change = nil
			}
		}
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
