//go:build providers

package provider

import (
	"bytes"
	"encoding/json"
	"path"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfshift/tfshift/refactor/addr"
)

func TestTableAgreesWithSchemas(t *testing.T) {
	for _, name := range []string{"utility", "aws"} {
		var schemas tfjson.ProviderSchemas
		initialise(t, name).decode(t, &schemas, "providers", "schema", "-json")
		for source, provider := range schemas.Schemas {
			name := path.Base(source)
			for _, setting := range Builtin().Scope(name) {
				if !declares(provider.ConfigSchema.Block, setting) {
					t.Errorf("provider %s has no %s", name, setting)
				}
			}
			for typeName, schema := range provider.ResourceSchemas {
				checkAttributes(t, addr.Managed, typeName, schema.Block)
				checkNames(t, typeName, provider.ResourceSchemas)
			}
			for typeName, schema := range provider.DataSourceSchemas {
				checkAttributes(t, addr.Data, typeName, schema.Block)
			}
		}
	}
}

func declares(block *tfjson.SchemaBlock, argument string) bool {
	first, rest, nested := strings.Cut(argument, ".")
	if inner := block.NestedBlocks[first]; inner != nil {
		return !nested || declares(inner.Block, rest)
	}
	return block.Attributes[first] != nil
}

func checkAttributes(t *testing.T, mode addr.Mode, typeName string, block *tfjson.SchemaBlock) {
	t.Helper()
	complete := !strings.HasPrefix(typeName, "aws_") && !strings.HasPrefix(typeName, "terraform_")
	for name, want := range block.Attributes {
		ty, sensitive, known := Builtin().Attribute(mode, typeName, name)
		if known && (!ty.Equals(want.AttributeType) || sensitive != want.Sensitive) || !known && complete {
			t.Errorf("%s.%s: the table has %#v, sensitive %t", typeName, name, ty, sensitive)
		}
		encoded, err := json.Marshal(want)
		if err != nil {
			t.Fatal(err)
		}
		if bytes.Contains(encoded, []byte(`"type":"dynamic"`)) && Builtin().SchemaTyped(typeName, name) {
			t.Errorf("%s.%s is dynamically typed", typeName, name)
		}
	}
}

// checkNames requires every argument that an entry names to exist.
func checkNames(t *testing.T, typeName string, schemas map[string]*tfjson.Schema) {
	t.Helper()
	ty := Builtin().Type(typeName)
	if ty == nil {
		return
	}
	check := func(owner, argument string) {
		if schema := schemas[owner]; schema != nil && !declares(schema.Block, argument) {
			t.Errorf("%s: %s has no %s", typeName, owner, argument)
		}
	}
	for _, argument := range ty.Identity {
		check(typeName, argument)
	}
	for _, expr := range expressionsOf(ty) {
		for _, ref := range expr.Variables() {
			if ref.RootName() == Self {
				check(typeName, attributeOf(ref))
			}
		}
	}
	if ty.Import != nil {
		for _, lost := range ty.Import.Lost {
			check(typeName, lost.Argument)
		}
	}
	for _, next := range ty.Successors {
		for argument := range next.Arguments {
			check(next.Type, argument)
		}
	}
	for _, inline := range ty.Inline {
		if schema := schemas[typeName].Block.Attributes[inline.Argument]; schema != nil && !schema.Computed {
			t.Errorf("%s: dropping %s would change the object", typeName, inline.Argument)
		}
		check(typeName, inline.Argument)
		for argument := range inline.Arguments {
			check(inline.Type, argument)
		}
	}
	if strings.HasPrefix(typeName, "aws_") && ty.Global == declares(schemas[typeName].Block, "region") {
		t.Errorf("%s: global is %t", typeName, ty.Global)
	}
}
