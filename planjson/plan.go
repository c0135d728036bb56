package planjson

import (
	stdjson "encoding/json"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"
	tfjson "github.com/hashicorp/terraform-json"
)

// Plan is what remains of a plan once its objects have been handed over.
type Plan struct {
	TerraformVersion string
	// Errored says that planning failed, so that changes may be missing.
	Errored bool
	// Complete and Applyable are nil where the engine does not write them:
	// on OpenTofu, and on Terraform before 1.8.
	Complete, Applyable *bool
	// Deferred counts the changes that were put off to a later plan.
	Deferred int
	// Invocations are the addresses of the actions that applying would run.
	Invocations []string
	// Outputs holds what happens to each root output.
	Outputs map[string]*tfjson.Change

	// Variables and Config are nil unless the [PlanVisitor] asks for them.
	// The variables are as given, before type conversion.
	Variables map[string]any
	Config    *tfjson.Config
}

// PlanVisitor says what to read from a plan. Any field may be left out.
type PlanVisitor struct {
	// Change gets each entry of resource_changes, and may keep it.
	Change func(*tfjson.ResourceChange) error
	// Values sees each entry first, and reports whether to decode its values,
	// masks and identities. Without it, none are.
	Values func(*tfjson.ResourceChange) bool
	// RawAfter gives the other entries their new value undecoded, as an
	// [encoding/json.RawMessage] in After, which is cheap to keep.
	RawAfter bool
	// Prior gets the state that the plan starts from. That is the state after
	// moves, refresh and import, so it has the new addresses.
	Prior        StateVisitor
	OutputValues bool
	Variables    bool
	Config       Detail
}

// ReadPlan reads what `show -json PLANFILE` prints. An error from the visitor
// ends the reading, and is returned.
func ReadPlan(r io.Reader, visitor PlanVisitor) (*Plan, error) {
	var d document
	plan := &Plan{Outputs: map[string]*tfjson.Change{}}
	if err := d.read(r, func(name string) error { return d.planSection(name, plan, visitor) }); err != nil {
		return nil, err
	}
	if !d.isPlan {
		return nil, ErrState
	}
	return plan, nil
}

func (d *document) planSection(name string, plan *Plan, visitor PlanVisitor) (err error) {
	switch {
	case name == "terraform_version":
		return d.into(&plan.TerraformVersion)
	case name == "errored":
		return d.into(&plan.Errored)
	case name == "complete":
		return d.into(&plan.Complete)
	case name == "applyable":
		return d.into(&plan.Applyable)
	case name == "deferred_changes":
		return d.elements(func() error {
			plan.Deferred++
			return d.SkipValue()
		})
	case name == "action_invocations":
		return d.invocations(plan)
	case name == "output_changes":
		return d.outputs(plan, visitor.OutputValues)
	case name == "resource_changes" && visitor.Change != nil:
		return d.changes(visitor)
	case name == "prior_state" && visitor.Prior.Resource != nil:
		return d.priorState(visitor.Prior)
	case name == "variables" && visitor.Variables:
		return d.variables(plan)
	case name == "configuration" && visitor.Config != NoConfig:
		plan.Config, err = d.config(visitor.Config)
		return err
	}
	return d.SkipValue()
}

func (d *document) invocations(plan *Plan) error {
	return d.elements(func() error {
		var invocation struct {
			Address string `json:"address"`
		}
		err := d.into(&invocation)
		plan.Invocations = append(plan.Invocations, invocation.Address)
		return err
	})
}

func (d *document) outputs(plan *Plan, withValues bool) error {
	return d.members(func(name string) error {
		var wire wireChange
		if err := d.into(&wire.Change); err != nil {
			return err
		}
		plan.Outputs[name] = &tfjson.Change{Actions: wire.Change.Actions}
		if withValues {
			wire.fill(plan.Outputs[name], &d.values)
		}
		return d.values.err
	})
}

func (d *document) variables(plan *Plan) error {
	plan.Variables = map[string]any{}
	return d.members(func(name string) error {
		return d.member("value", func() (err error) {
			plan.Variables[name], err = d.value()
			return err
		})
	})
}

// wireChange is an entry of resource_changes with its values set aside.
type wireChange struct {
	tfjson.ResourceChange
	Index  jsontext.Value `json:"index"`
	Change struct {
		Actions   tfjson.Actions `json:"actions"`
		Importing *struct {
			tfjson.Importing
			Identity jsontext.Value `json:"identity"`
		} `json:"importing"`
		Before          jsontext.Value `json:"before"`
		After           jsontext.Value `json:"after"`
		AfterUnknown    jsontext.Value `json:"after_unknown"`
		BeforeSensitive jsontext.Value `json:"before_sensitive"`
		AfterSensitive  jsontext.Value `json:"after_sensitive"`
		BeforeIdentity  jsontext.Value `json:"before_identity"`
		AfterIdentity   jsontext.Value `json:"after_identity"`
		ReplacePaths    jsontext.Value `json:"replace_paths"`
	} `json:"change"`
}

func (d *document) changes(visitor PlanVisitor) error {
	return d.elements(func() error {
		var wire wireChange
		if err := d.into(&wire); err != nil {
			return err
		}
		if wire.Address == "" || len(wire.Change.Actions) == 0 {
			return fmt.Errorf("%w: the resource change before byte %d lacks its address or actions", ErrMalformed, d.InputOffset())
		}
		change := wire.outline(&d.values)
		if visitor.Values != nil && visitor.Values(change) {
			wire.fill(change.Change, &d.values)
		} else if visitor.RawAfter {
			change.Change.After = stdjson.RawMessage(wire.Change.After)
		}
		if d.values.err != nil {
			return d.values.err
		}
		return visitor.Change(change)
	})
}

func (w *wireChange) outline(v *values) *tfjson.ResourceChange {
	change := w.ResourceChange
	change.Index = v.decode(w.Index)
	change.Change = &tfjson.Change{Actions: w.Change.Actions}
	if wire := w.Change.Importing; wire != nil {
		importing := wire.Importing
		importing.Identity = v.decode(wire.Identity)
		change.Change.Importing = &importing
	}
	return &change
}

func (w *wireChange) fill(change *tfjson.Change, v *values) {
	wire := &w.Change
	change.Before, change.After, change.AfterUnknown = v.decode(wire.Before), v.decode(wire.After), v.decode(wire.AfterUnknown)
	change.BeforeSensitive, change.AfterSensitive = v.decode(wire.BeforeSensitive), v.decode(wire.AfterSensitive)
	change.BeforeIdentity, change.AfterIdentity = v.decode(wire.BeforeIdentity), v.decode(wire.AfterIdentity)
	change.ReplacePaths, _ = v.decode(wire.ReplacePaths).([]any)
}
