package evidence

import (
	"encoding/json"
	"fmt"
	"io"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfshift/tfshift/planjson"
	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Object is a resource instance or data source as a state holds it. Its values
// are as planjson decodes them, and any of them may be a secret.
type Object struct {
	Addr       addr.Instance
	Attributes map[string]any
	// Identity is the resource identity, where the engine and provider give one.
	Identity map[string]any
	// Sensitive mirrors Attributes, with true at what is marked.
	Sensitive any
}

// Value returns the attributes as an object term, with marks. Lists and sets are tuples in it.
func (o *Object) Value() *term.Term { return marked(o.Attributes, o.Sensitive) }

// State is the current objects of a deployment, data sources included and deposed ones left out.
type State map[addr.Instance]*Object

// ReadState reads a state in either form, or the prior state of a plan.
func ReadState(r io.Reader) (State, error) {
	state := State{}
	err := planjson.ReadState(r, planjson.StateVisitor{Values: func(*tfjson.StateResource) bool { return true }, Resource: state.add})
	return state, err
}

func (s State) add(resource *tfjson.StateResource) error {
	address, err := parseAddress(resource.Address)
	if err != nil || resource.DeposedKey != "" {
		return err
	}
	object := &Object{Addr: address, Attributes: resource.AttributeValues, Identity: resource.IdentityValues}
	if len(resource.SensitiveValues) > 0 {
		err = json.Unmarshal(resource.SensitiveValues, &object.Sensitive)
	}
	s[address] = object
	return err
}

// Observed serves as graph.Root.Observed.
func (s State) Observed(address addr.Instance, attribute string) *term.Term {
	if object := s[address]; object != nil {
		if value, has := object.Attributes[attribute]; has {
			return Term(value)
		}
	}
	return nil
}

func parseAddress(text string) (addr.Instance, error) {
	address, err := addr.Parse(text)
	if err != nil || address.IsModule() {
		return address, fmt.Errorf("%w: %.200q is not the address of a resource", planjson.ErrMalformed, text)
	}
	return address, nil
}
