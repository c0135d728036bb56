package planjson

import (
	"cmp"
	stdjson "encoding/json"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	tfjson "github.com/hashicorp/terraform-json"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tfshift/tfshift/refactor/addr"
)

// rawStateVersion is the version of state files since Terraform 0.12.
const rawStateVersion = 4

// rawResource is a resource block in a state file.
type rawResource struct {
	Module    string              `json:"module"`
	Mode      tfjson.ResourceMode `json:"mode"`
	Type      string              `json:"type"`
	Name      string              `json:"name"`
	Provider  string              `json:"provider"`
	Instances []rawInstance       `json:"instances"`
}

type rawInstance struct {
	Index         jsontext.Value `json:"index_key"`
	Status        string         `json:"status"`
	Deposed       string         `json:"deposed"`
	Provider      string         `json:"provider"` // OpenTofu puts it here for a provider with for_each
	SchemaVersion uint64         `json:"schema_version"`
	Dependencies  []string       `json:"dependencies"`
	Attributes    jsontext.Value `json:"attributes"`
	Identity      jsontext.Value `json:"identity"`
	Sensitive     [][]struct {
		Value any `json:"value"`
	} `json:"sensitive_attributes"`
}

func (d *document) rawResource(visitor StateVisitor) error {
	var block rawResource
	if err := d.into(&block); err != nil {
		return err
	}
	for _, instance := range block.Instances {
		index := d.values.decode(instance.Index)
		resource := &tfjson.StateResource{
			Address: block.address(index), Mode: block.Mode, Type: block.Type, Name: block.Name, Index: index,
			ProviderName: providerName(cmp.Or(instance.Provider, block.Provider)), SchemaVersion: instance.SchemaVersion,
			DependsOn: instance.Dependencies, Tainted: instance.Status == "tainted", DeposedKey: instance.Deposed,
		}
		if err := d.visit(visitor, resource, func() { instance.fill(resource, &d.values) }); err != nil {
			return err
		}
	}
	return nil
}

// providerName returns the source address within the address of a provider configuration.
func providerName(configuration string) string {
	_, name, _ := strings.Cut(configuration, `provider["`)
	name, _, _ = strings.Cut(name, `"]`)
	return name
}

func (r *rawResource) address(index any) string {
	address := r.Type + "." + r.Name
	if r.Mode == tfjson.DataResourceMode {
		address = "data." + address
	}
	if r.Module != "" {
		address = r.Module + "." + address
	}
	switch index := index.(type) {
	case string:
		address += addr.StringKey(index).String()
	case stdjson.Number:
		address += "[" + index.String() + "]"
	}
	return address
}

func (i *rawInstance) fill(resource *tfjson.StateResource, v *values) {
	resource.AttributeValues, resource.IdentityValues = v.object(i.Attributes), v.object(i.Identity)
	for name, value := range resource.AttributeValues {
		resource.AttributeValues[name] = unwrap(value)
	}
	mask := map[string]bool{}
	for _, path := range i.Sensitive {
		if len(path) == 0 {
			for name := range resource.AttributeValues {
				mask[name] = true
			}
		} else if name, ok := path[0].Value.(string); ok {
			mask[name] = true
		}
	}
	resource.SensitiveValues, _ = stdjson.Marshal(mask) // a map of bools always encodes
}

// unwrap drops the type that a state file stores beside the value of a dynamically typed attribute.
func unwrap(attribute any) any {
	wrapper, _ := attribute.(map[string]any)
	value, hasValue := wrapper["value"]
	if !hasValue || len(wrapper) != 2 {
		return attribute
	}
	text, _ := stdjson.Marshal(wrapper["type"]) // it was decoded from JSON
	if _, err := ctyjson.UnmarshalType(text); err != nil {
		return attribute
	}
	return value
}
