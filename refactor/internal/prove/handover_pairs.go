package prove

import (
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/internal/transfer"
)

// name is one way to say which real object of a type is meant.
type name struct {
	resourceType string
	digest       term.Digest
}

// namer digests IDs, in which a reference names an object of one deployment only.
type namer struct{ old, current map[*Party]*term.Hasher }

func (n namer) name(p *Party, isNew bool, resourceType string, id *term.Term) name {
	hashers := n.old
	if isNew {
		hashers = n.current
	}
	if hashers[p] == nil {
		hashers[p] = term.NewLooseHasher(func(ref *term.Term) term.Digest {
			if isNew {
				return term.DigestOf(p.Name, ref.Digest())
			}
			return term.DigestOf(p.Name, p.Outcome.label(ref))
		})
	}
	if id.IsPrimitive() {
		id = term.String(id.Text())
	}
	return name{resourceType, hashers[p].Digest(id)}
}

// recordedNames returns what a record says of which object it is.
func recordedNames(object transfer.Object) []*term.Term {
	ids := []*term.Term{object.StateID(), object.ResourceIdentity()}
	if attributes := object.Record.Attributes; attributes != nil {
		if object.Entry().Import == nil {
			ids = append(ids, attributes.Get("id"))
		}
		object.Args = nil // a plan's import entry has no arguments to take a suffix from
		ids = append(ids, object.StateID())
	}
	return present(ids...)
}

func present(ids ...*term.Term) []*term.Term {
	return slices.DeleteFunc(ids, func(id *term.Term) bool { return id == nil || id.Op() == term.OpNull })
}

func namesOf(form transfer.Object) []*term.Term {
	return append(recordedNames(form), present(form.ConfigID())...)
}

func (a *adoption) names() []*term.Term {
	return append(present(a.id, a.identity), recordedNames(a.object)...)
}

// pairByID pairs each import with the old object that has its ID.
func pairByID(holdings []*holding, adoptions []*adoption) {
	type candidate struct {
		*holding
		form transfer.Object
	}
	n := namer{map[*Party]*term.Hasher{}, map[*Party]*term.Hasher{}}
	byName := map[name][]candidate{}
	for _, h := range holdings {
		for _, form := range h.forms {
			for _, id := range namesOf(form) {
				key := n.name(h.party, false, form.Type, id)
				byName[key] = append(byName[key], candidate{h, form})
			}
		}
	}
	for _, a := range adoptions {
		var best candidate
		for _, id := range a.names() {
			for _, c := range byName[n.name(a.party, true, a.object.Type, id)] {
				if c.taker != nil || elsewhere(c.holding, c.form, a) || c.fate == managed && c.form.StateOnly() {
					continue
				}
				// Unknowns that read alike in two deployments may still differ.
				certain := (id.Known() || c.party == a.party) && samePlace(c.holding, c.form, a)
				if (certain || c.fate < destroyed) && (best.holding == nil || closer(c.holding, best.holding, a)) {
					best, a.certain = c, certain
				}
			}
		}
		if best.holding != nil {
			a.source, best.taker = best.holding, a
		}
	}
}

// closer reports whether an import more likely takes one object than another of the same ID.
func closer(h, other *holding, a *adoption) bool {
	if released := h.fate < destroyed; released != (other.fate < destroyed) {
		return released
	}
	return h.party.Site.Affinity(a.party.Site) > other.party.Site.Affinity(a.party.Site)
}

// elsewhere reports whether an old object surely lives in another place than an import looks in.
func elsewhere(h *holding, form transfer.Object, a *adoption) bool {
	if before, after := form.Record.Attributes, a.object.Record.Attributes; before != nil && after != nil {
		return differIn(before, after, "arn", "region", "project")
	}
	if h.party.Site.Apart(a.party.Site) || h.fate >= destroyed && h.party.Site.OtherEnvironment(a.party.Site) {
		return true
	}
	before, after := form.Place(), a.place()
	return form.Args != nil && after != nil && differIn(before, after, "region", "project", "subscription_id")
}

// differIn reports whether two objects certainly differ in any of the attributes.
func differIn(before, after *term.Term, attributes ...string) bool {
	return slices.ContainsFunc(attributes, func(attribute string) bool {
		old, current := before.Get(attribute), after.Get(attribute)
		return old != nil && current != nil && old.IsPrimitive() && current.IsPrimitive() && old.Text() != current.Text()
	})
}

// samePlace reports whether an old object surely lives where an import looks.
func samePlace(h *holding, form transfer.Object, a *adoption) bool {
	if form.Record.Attributes != nil && a.object.Record.Attributes != nil {
		return true
	}
	before, after := form.Place(), a.place()
	return form.Args != nil && after != nil && term.Same(before, after) && (before.Known() || h.party == a.party)
}

func (a *adoption) place() *term.Term {
	if a.instance == nil {
		return nil
	}
	return a.party.current.Object(a.instance).Place()
}

// pairByType gives each remaining import a released object that it may name,
// where one of the two IDs is not known. Neither is then surely half a handover.
func pairByType(holdings []*holding, adoptions []*adoption) {
	type candidate struct {
		*holding
		form        transfer.Object
		id, byIdent bool // whether its ID, and its resource identity, are known
	}
	type label struct {
		resourceType, name string
		key                addr.Key
	}
	queues := map[label][]candidate{}
	for _, h := range holdings {
		if h.taker != nil || h.fate >= destroyed {
			continue
		}
		for _, form := range h.forms {
			known := slices.ContainsFunc(namesOf(form), func(id *term.Term) bool { return id.Known() && !id.IsMapping() })
			c := candidate{h, form, known, form.ResourceIdentity() != nil}
			for _, key := range []label{{form.Type, h.address.Resource.Name, h.address.Key}, {resourceType: form.Type}} {
				queues[key] = append(queues[key], c)
			}
		}
	}
	for _, byLabel := range []bool{true, false} {
		for _, a := range adoptions {
			key := label{resourceType: a.object.Type}
			if byLabel {
				key.name, key.key = a.address.Resource.Name, a.address.Key
			}
			for len(queues[key]) > 0 && queues[key][0].taker != nil {
				queues[key] = queues[key][1:]
			}
			if a.source != nil {
				continue
			}
			i := slices.IndexFunc(queues[key], func(c candidate) bool {
				compared := c.id && (a.id != nil && a.id.Known() || a.object.Record.Attributes != nil) || c.byIdent && a.identity != nil && a.identity.Known()
				return c.taker == nil && !compared && !elsewhere(c.holding, c.form, a) && !c.party.Site.OtherEnvironment(a.party.Site)
			})
			if i >= 0 {
				a.source, queues[key][i].taker = queues[key][i].holding, a
			}
		}
	}
}
