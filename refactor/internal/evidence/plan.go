package evidence

import (
	"bytes"
	"encoding/json"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfshift/tfshift/planjson"
	"github.com/tfshift/tfshift/refactor/addr"
)

// Action is what a plan does to a managed object, apart from moving or importing it.
type Action uint8

// The actions.
const (
	NoOp Action = iota
	Create
	Update
	Replace
	Delete
	Forget
	Unrecognised

	// Alter and MayAlter only occur in a forecast, which cannot tell an update from a replacement.
	Alter
	MayAlter
)

func actionOf(actions tfjson.Actions) Action {
	switch {
	case actions.NoOp():
		return NoOp
	case actions.Create():
		return Create
	case actions.Update():
		return Update
	case actions.Delete():
		return Delete
	case actions.Forget():
		return Forget
	case actions.Replace():
		return Replace
	case len(actions) == 2 && slices.Contains(actions, tfjson.ActionCreate) && slices.Contains(actions, tfjson.ActionForget):
		return Replace // under lifecycle { destroy = false }
	}
	return Unrecognised
}

// Change is what a plan does to one managed object.
type Change struct {
	// Addr is its address after the moves, and Was its address in the state.
	Addr, Was addr.Instance
	Action    Action
	Reason    tfjson.ActionReason
	// Arguments names the top-level arguments behind an update or replacement.
	Arguments []string
	// Import is set if the object is being imported.
	Import *tfjson.Importing
	// Values may be nil, unless the plan was read for [Matching] or the object is forgotten or imported.
	*Values

	// after is the JSON of the new attributes, where a plan that was read for a [Verdict] has no Values.
	after *shelved
}

// Values is an object before and after a change.
type Values struct {
	Provider string
	// Old is nil for an object that is being created. Its address is Was.
	Old *Object
	// After holds the known parts of the new attributes, and Unknown has true at the others.
	After, Unknown any
}

// InState reports whether the state holds the object already.
func (c *Change) InState() bool { return c.Action != Create && c.Import == nil }

// Declared reports whether the configuration asks for the object.
func (c *Change) Declared() bool { return c.Action != Delete && c.Action != Forget }

// IsEdit reports whether the object is updated or replaced.
func (c *Change) IsEdit() bool { return c.Action == Update || c.Action == Replace }

// IsForced reports whether the object is replaced whatever its arguments are.
func (c *Change) IsForced() bool {
	return c.Reason == tfjson.ActionReasonReplaceBecauseTainted || c.Reason == tfjson.ActionReasonReplaceByRequest
}

// Planned returns the known parts of the new attributes. It may decode them on
// each call, and is nil for a plan that was read [Alone].
func (c *Change) Planned() map[string]any {
	if c.Values != nil {
		attributes, _ := c.After.(map[string]any)
		return attributes
	}
	if c.after == nil {
		return nil
	}
	attributes, _ := Decode(c.after.text()).(map[string]any)
	return attributes
}

// Decode returns a JSON document as planjson would decode it, or nil if it is none.
func Decode(text []byte) (value any) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if decoder.Decode(&value) != nil || decoder.More() {
		return nil
	}
	return value
}

// Plan is a plan of one deployment.
type Plan struct {
	*planjson.Plan
	Configuration
	// Changes has an entry for each managed object, unchanged ones too, in the plan's order.
	Changes []*Change
	// Deposed are the changes to objects left over from a failed replacement.
	Deposed []*Change
	// Data is the data sources that have been read. It is empty for a plan that was read [Alone].
	Data State

	depth     Depth
	shelf     *shelf
	byAddress map[addr.Instance]*Change
	// skipped are the managed objects in the state that the plan does not mention.
	skipped []addr.Instance
}

// At returns the change to the object that has an address after the moves, or nil.
func (p *Plan) At(address addr.Instance) *Change { return p.byAddress[address] }

// With returns a plan that has other changes, for wording them.
func (p *Plan) With(changes []*Change) *Plan {
	return &Plan{Plan: p.Plan, Changes: changes, Deposed: p.Deposed}
}

// State returns the objects that the plan starts from, at their addresses before the moves.
// It is nil unless the plan was read for [Matching].
func (p *Plan) State() State {
	if p.depth != Matching {
		return nil
	}
	state := State{}
	for _, c := range p.Changes {
		if c.InState() && c.Old != nil {
			state[c.Was] = c.Old
		}
	}
	return state
}

// DestroysBeyond returns an object that the plan deletes, and an earlier plan of the same state does not.
func (p *Plan) DestroysBeyond(earlier *Plan) (address addr.Instance, found bool) {
	kept := map[addr.Instance]bool{}
	for _, c := range earlier.Changes {
		if c.InState() && c.Action != Delete && c.Action != Replace {
			kept[c.Was] = true
		}
	}
	for _, c := range p.Changes {
		if c.Action == Delete && kept[c.Was] {
			return c.Was, true
		}
	}
	return address, false
}
