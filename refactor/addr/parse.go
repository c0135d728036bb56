package addr

import (
	"errors"
	"fmt"
	"math"
	"math/big"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// Parse reads the address of a resource, a module call or an instance of either.
func Parse(text string) (Instance, error) {
	traversal, diags := hclsyntax.ParseTraversalAbs([]byte(text), "address", hcl.InitialPos)
	if diags.HasErrors() {
		return Instance{}, fmt.Errorf("%q is not an address: %s", text, diags[0].Summary)
	}
	instance, err := FromTraversal(traversal)
	if err != nil {
		return Instance{}, fmt.Errorf("%q is not an address: %w", text, err)
	}
	return instance, nil
}

// FromTraversal reads an address from a static reference.
func FromTraversal(traversal hcl.Traversal) (Instance, error) {
	steps, err := stepsOf(traversal)
	if err != nil {
		return Instance{}, err
	}
	var instance Instance
	for len(steps) >= 2 && steps[0] == (Step{Name: "module"}) {
		instance.Module = instance.Module.Child(steps[1].Name, steps[1].Key)
		steps = steps[2:]
	}
	if len(steps) == 0 && !instance.Module.IsRoot() {
		return instance, nil
	}
	modes := map[Step]Mode{{Name: "resource"}: Managed, {Name: "data"}: Data, {Name: "ephemeral"}: Ephemeral}
	if len(steps) > 0 {
		if mode, ok := modes[steps[0]]; ok {
			instance.Resource.Mode, steps = mode, steps[1:]
		}
	}
	if len(steps) != 2 || steps[0].Key != NoKey {
		return Instance{}, errors.New("expected TYPE.NAME or module.NAME, with an optional key")
	}
	instance.Resource.Type, instance.Resource.Name, instance.Key = steps[0].Name, steps[1].Name, steps[1].Key
	return instance, nil
}

// stepsOf splits a traversal into names, each with the key that follows it.
func stepsOf(traversal hcl.Traversal) ([]Step, error) {
	steps := make([]Step, 0, len(traversal))
	for _, traverser := range traversal {
		switch t := traverser.(type) {
		case hcl.TraverseRoot:
			steps = append(steps, Step{Name: t.Name})
		case hcl.TraverseAttr:
			steps = append(steps, Step{Name: t.Name})
		case hcl.TraverseIndex:
			key, ok := KeyOf(t.Key)
			if !ok || len(steps) == 0 || steps[len(steps)-1].Key != NoKey {
				return nil, errors.New("a name takes one key, which is a string or a whole number")
			}
			steps[len(steps)-1].Key = key
		default:
			return nil, errors.New("an address cannot hold a splat")
		}
	}
	return steps, nil
}

// KeyOf returns the key that a known string or whole number spells.
func KeyOf(value cty.Value) (Key, bool) {
	switch {
	case value.IsNull():
	case value.Type() == cty.String:
		return StringKey(value.AsString()), true
	case value.Type() == cty.Number:
		index, accuracy := value.AsBigFloat().Int64()
		return IntKey(int(index)), accuracy == big.Exact && index >= 0 && index <= math.MaxInt32
	}
	return NoKey, false
}
