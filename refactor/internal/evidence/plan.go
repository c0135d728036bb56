package evidence

import (
	"fmt"
	"io"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfshift/tfshift/planjson"
	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/term"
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
	case actions.Replace(), len(actions) == 2 && slices.Contains(actions, tfjson.ActionCreate) && slices.Contains(actions, tfjson.ActionForget):
		return Replace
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
	// marks stand for the known parts of the new attributes. They are nil for [Alone].
	marks fingerprints
	// Values is nil unless the plan was read for [Matching], or the object is forgotten or imported.
	*Values
}

// Values is an object before and after a change.
type Values struct {
	Provider string
	// Old is nil for an object that is being created. Its address is Was.
	Old *Object
	// After holds the known parts of the new attributes, and Unknown has true at the others.
	After, Unknown any
}

// Plan is a plan of one deployment.
type Plan struct {
	*planjson.Plan
	// Changes has an entry for each managed object, unchanged ones too, in the plan's order.
	Changes []*Change
	// Deposed are the changes to objects left over from a failed replacement.
	Deposed []*Change
	// Data is the data sources that have been read. It is empty unless the plan was read for [Matching].
	Data State

	depth     Depth
	byAddress map[addr.Instance]*Change
	// skipped are the managed objects in the state that the plan does not mention.
	skipped []addr.Instance
}

// Depth says how much of a plan to keep.
type Depth uint8

// The depths.
const (
	Alone    Depth = iota // a few words for each object
	Verdict               // those, and the configuration and fingerprints of values, to hold against a tree
	Matching              // all values and expressions
)

// ReadPlan reads what `show -json PLANFILE` prints.
func ReadPlan(r io.Reader, depth Depth) (*Plan, error) {
	p := &Plan{Data: State{}, depth: depth, byAddress: map[addr.Instance]*Change{}}
	isData := func(resource *tfjson.StateResource) bool { return resource.Mode == tfjson.DataResourceMode }
	visitor := planjson.PlanVisitor{
		Values: func(change *tfjson.ResourceChange) bool {
			action := actionOf(change.Change.Actions)
			return keepsValues(change, depth) || depth == Verdict && action != Delete || action == Update || action == Replace
		},
		Change: func(change *tfjson.ResourceChange) error { return p.add(change, keepsValues(change, depth)) },
		Prior: planjson.StateVisitor{
			Values: func(resource *tfjson.StateResource) bool { return depth == Matching && isData(resource) },
			Resource: func(resource *tfjson.StateResource) error {
				if depth == Matching && isData(resource) {
					return p.Data.add(resource)
				}
				return p.expect(resource.Address)
			},
		},
		Variables: true, OutputValues: depth == Matching, Config: planjson.Expressions,
	}
	if depth == Alone {
		visitor.Config = planjson.Outline
	}
	var err error
	if p.Plan, err = planjson.ReadPlan(r, visitor); err != nil {
		return nil, err
	}
	p.skipped = slices.DeleteFunc(p.skipped, func(address addr.Instance) bool {
		return p.byAddress[address] != nil || slices.ContainsFunc(p.Deposed, func(c *Change) bool { return c.Addr == address })
	})
	return p, nil
}

func keepsValues(change *tfjson.ResourceChange, depth Depth) bool {
	return depth == Matching || change.Change.Importing != nil || change.Change.Actions.Forget()
}

// expect notes an object of the prior state, which a whole plan has a change for.
func (p *Plan) expect(text string) error {
	address, err := parseAddress(text)
	if err == nil && address.Resource.Mode == addr.Managed && p.byAddress[address] == nil {
		p.skipped = append(p.skipped, address)
	}
	return err
}

func (p *Plan) add(entry *tfjson.ResourceChange, keepValues bool) error {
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
	if c.Action == Update || c.Action == Replace {
		c.Arguments = changedArguments(entry.Change)
	}
	if p.depth != Alone && c.Declared() {
		c.marks = fingerprintsOf(entry.Change.After)
	}
	if keepValues {
		c.Values = valuesOf(entry, c)
	}
	switch {
	case entry.DeposedKey != "":
		p.Deposed = append(p.Deposed, c)
	case p.byAddress[address] != nil:
		return fmt.Errorf("%w: it has two changes for %s", planjson.ErrMalformed, address)
	default:
		p.Changes, p.byAddress[address] = append(p.Changes, c), c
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

// At returns the change to the object that has an address after the moves, or nil.
func (p *Plan) At(address addr.Instance) *Change { return p.byAddress[address] }

// InState reports whether the state holds the object already.
func (c *Change) InState() bool { return c.Action != Create && c.Import == nil }

// Declared reports whether the configuration asks for the object.
func (c *Change) Declared() bool { return c.Action != Delete && c.Action != Forget }

// IsForced reports whether the object is replaced whatever its arguments are.
func (c *Change) IsForced() bool {
	return c.Reason == tfjson.ActionReasonReplaceBecauseTainted || c.Reason == tfjson.ActionReasonReplaceByRequest
}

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

// Evaluate builds the new tree's graph again, with the variables of the plan
// and with the values that it knows. It returns nil if tree is nil or that fails.
// The terms of the result must not be printed.
func (p *Plan) Evaluate(env *graph.Environment, tree *graph.Graph) *graph.Graph {
	if tree == nil {
		return nil
	}
	root := tree.Root
	root.Private, root.Observed, root.Inputs = true, p.observed, make(map[string]*term.Term, len(p.Variables))
	root.Open = func(string) bool { return true }
	if root.Workspace == "default" {
		root.Workspace = "" // that is only assumed, and a plan does not name its workspace
	}
	for name, value := range p.Variables {
		root.Inputs[name] = Term(value)
	}
	g, _ := graph.Build(env, root)
	return g
}

func (p *Plan) observed(address addr.Instance, attribute string) *term.Term {
	c := p.byAddress[address]
	if c == nil || c.Values == nil {
		return p.Data.Observed(address, attribute)
	}
	after, _ := c.After.(map[string]any)
	if value, has := after[attribute]; has && !Masks(Member(c.Unknown, attribute)) {
		return Term(value)
	}
	return nil
}
