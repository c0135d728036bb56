package planjson

import (
	stdjson "encoding/json"
	"io"

	"github.com/go-json-experiment/json/jsontext"
	tfjson "github.com/hashicorp/terraform-json"
)

// StateVisitor says what to read from a state.
type StateVisitor struct {
	// Resource gets each resource instance, also deposed ones and data
	// sources, and may keep it.
	Resource func(*tfjson.StateResource) error
	// Values sees each instance first, and reports whether to decode its
	// attributes, mask and identity. Without it, none are.
	Values func(*tfjson.StateResource) bool
}

// ReadState reads what `show -json` prints for a state, a state file as
// `state pull` prints it, or the prior state of a plan. Instances come in the
// form of `show -json` either way, except that a state file marks the whole of
// an attribute as sensitive if any part of it is.
func ReadState(r io.Reader, visitor StateVisitor) error {
	var d document
	return d.read(r, func(name string) error {
		switch name {
		case "values":
			return d.stateValues(visitor)
		case "prior_state":
			return d.priorState(visitor)
		case "resources":
			return d.elements(func() error { return d.rawResource(visitor) })
		}
		return d.SkipValue()
	})
}

func (d *document) priorState(visitor StateVisitor) error {
	return d.member("values", func() error { return d.stateValues(visitor) })
}

func (d *document) stateValues(visitor StateVisitor) error {
	return d.member("root_module", func() error { return d.stateModule(visitor) })
}

func (d *document) stateModule(visitor StateVisitor) error {
	return d.members(func(name string) error {
		switch name {
		case "resources":
			return d.elements(func() error { return d.stateResource(visitor) })
		case "child_modules":
			return d.elements(func() error { return d.stateModule(visitor) })
		}
		return d.SkipValue()
	})
}

// wireResource is an instance of `show -json` with its values set aside.
type wireResource struct {
	Address       string              `json:"address"`
	Mode          tfjson.ResourceMode `json:"mode"`
	Type          string              `json:"type"`
	Name          string              `json:"name"`
	Index         jsontext.Value      `json:"index"`
	ProviderName  string              `json:"provider_name"`
	SchemaVersion uint64              `json:"schema_version"`
	DependsOn     []string            `json:"depends_on"`
	Tainted       bool                `json:"tainted"`
	DeposedKey    string              `json:"deposed_key"`
	Values        jsontext.Value      `json:"values"`
	Sensitive     jsontext.Value      `json:"sensitive_values"`
	Identity      jsontext.Value      `json:"identity"`
}

func (d *document) stateResource(visitor StateVisitor) error {
	var wire wireResource
	if err := d.into(&wire); err != nil {
		return err
	}
	resource := &tfjson.StateResource{
		Address: wire.Address, Mode: wire.Mode, Type: wire.Type, Name: wire.Name, Index: d.values.decode(wire.Index),
		ProviderName: wire.ProviderName, SchemaVersion: wire.SchemaVersion,
		DependsOn: wire.DependsOn, Tainted: wire.Tainted, DeposedKey: wire.DeposedKey,
	}
	return d.visit(visitor, resource, func() {
		resource.AttributeValues, resource.IdentityValues = d.values.object(wire.Values), d.values.object(wire.Identity)
		resource.SensitiveValues = stdjson.RawMessage(wire.Sensitive)
	})
}

// visit hands over an instance, after fill has added its values if they are wanted.
func (d *document) visit(visitor StateVisitor, resource *tfjson.StateResource, fill func()) error {
	if visitor.Values != nil && visitor.Values(resource) {
		fill()
	}
	if d.values.err != nil {
		return d.values.err
	}
	return visitor.Resource(resource)
}
