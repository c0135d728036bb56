package prove

import (
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/internal/transfer"
)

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
	p.readImports()
	if p.Planned {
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
		object = p.old.Object(h.instance)
		if record.Attributes != nil {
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
