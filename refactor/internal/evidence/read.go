package evidence

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfshift/tfshift/planjson"
	"github.com/tfshift/tfshift/refactor/addr"
)

// Depth says how much of a plan to keep.
type Depth uint8

// The depths.
const (
	Alone    Depth = iota // a few words for each object
	Verdict               // those, and the expressions and planned values, to hold against a tree
	Matching              // the old values too, and all of them decoded
)

// ReadPlan reads what `show -json PLANFILE` prints.
func ReadPlan(r io.Reader, depth Depth) (*Plan, error) {
	p := &Plan{Data: State{}, depth: depth, shelf: &shelf{}, byAddress: map[addr.Instance]*Change{}}
	visitor := planjson.PlanVisitor{
		Change: p.addChange, Values: p.decodesValues, RawAfter: depth == Verdict,
		Prior:     planjson.StateVisitor{Resource: p.addPrior, Values: p.keepsData},
		Variables: true, OutputValues: depth == Matching, Config: planjson.Expressions,
	}
	if depth == Alone {
		visitor.Config = planjson.Outline
	}
	var err error
	if p.Plan, err = planjson.ReadPlan(r, visitor); err != nil {
		return nil, err
	}
	p.Configuration = indexConfiguration(p.Config)
	p.skipped = slices.DeleteFunc(p.skipped, p.mentions)
	return p, nil
}

func (p *Plan) mentions(address addr.Instance) bool {
	return p.At(address) != nil || slices.ContainsFunc(p.Deposed, func(c *Change) bool { return c.Addr == address })
}

// decodesValues also takes the edits, whose findings name the arguments that differ.
func (p *Plan) decodesValues(entry *tfjson.ResourceChange) bool {
	action := actionOf(entry.Change.Actions)
	return p.keepsValues(entry) || action == Update || action == Replace
}

func (p *Plan) keepsValues(entry *tfjson.ResourceChange) bool {
	return p.depth == Matching || entry.Change.Importing != nil || entry.Change.Actions.Forget()
}

func (p *Plan) keepsData(resource *tfjson.StateResource) bool {
	return p.depth != Alone && resource.Mode == tfjson.DataResourceMode
}

// addPrior notes an object of the prior state. A whole plan has a change for each managed one.
func (p *Plan) addPrior(resource *tfjson.StateResource) error {
	if p.keepsData(resource) {
		return p.Data.add(resource)
	}
	address, err := parseAddress(resource.Address)
	if err == nil && address.Resource.Mode == addr.Managed && p.At(address) == nil {
		p.skipped = append(p.skipped, address)
	}
	return err
}

func (p *Plan) addChange(entry *tfjson.ResourceChange) error {
	address, err := parseAddress(entry.Address)
	if err != nil || address.Resource.Mode != addr.Managed {
		return err
	}
	c := &Change{Addr: address, Was: address, Action: actionOf(entry.Change.Actions), Reason: entry.ActionReason, Import: entry.Change.Importing}
	if entry.PreviousAddress != "" {
		if c.Was, err = parseAddress(entry.PreviousAddress); err != nil {
			return err
		}
	}
	if c.IsEdit() {
		c.Arguments = changedArguments(entry.Change)
	}
	if p.keepsValues(entry) || p.depth == Verdict && c.IsEdit() {
		c.Values = valuesOf(entry, c)
	} else if text, isRaw := entry.Change.After.(json.RawMessage); isRaw {
		c.after = new(p.shelf.put(text))
	}
	switch {
	case entry.DeposedKey != "":
		p.Deposed = append(p.Deposed, c)
	case p.At(address) != nil:
		return fmt.Errorf("%w: it has two changes for %s", planjson.ErrMalformed, address)
	default:
		p.Changes = append(p.Changes, c)
		p.byAddress[address] = c
	}
	return nil
}

func valuesOf(entry *tfjson.ResourceChange, c *Change) *Values {
	change := entry.Change
	values := &Values{Provider: entry.ProviderName, After: change.After, Unknown: change.AfterUnknown}
	if c.Action == NoOp {
		values.After = change.Before // the same, so that one copy can be freed
	}
	if attributes, existed := change.Before.(map[string]any); existed {
		identity, _ := change.BeforeIdentity.(map[string]any)
		values.Old = &Object{Addr: c.Was, Attributes: attributes, Identity: identity, Sensitive: change.BeforeSensitive}
	}
	return values
}
