package provider

import (
	"bytes"
	"io/fs"
	"slices"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/addr"
)

func TestIndexFindsEveryBlockOnce(t *testing.T) {
	names, err := fs.Glob(files, "table/*.hcl")
	if err != nil {
		t.Fatal(err)
	}
	var all hclsyntax.Blocks
	for _, name := range names {
		source, err := files.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		if !bytes.Equal(hclwrite.Format(source), source) {
			t.Errorf("%s is not formatted", name)
		}
		all = append(all, parse(t, name, string(source))...)
	}
	if len(all) != len(embedded()) {
		t.Errorf("the files hold %d blocks, and the index %d", len(all), len(embedded()))
	}
	for _, block := range all {
		if got := Builtin().entry(block.Type, block.Labels[0]).body.SrcRange; got != block.Body.SrcRange {
			t.Errorf("%s is indexed at %s, but is at %s", block.Labels[0], got, block.Body.SrcRange)
		}
	}
}

func TestEntriesAreConsistent(t *testing.T) {
	types := builtinTypes()
	importable := func(name string) bool { return types[name] != nil && types[name].Import != nil }
	for name, ty := range types {
		for _, next := range ty.Successors {
			if !next.Moved && !importable(next.Type) {
				t.Errorf("%s: the successor %s has no import", name, next.Type)
			}
		}
		for _, inline := range ty.Inline {
			if !importable(inline.Type) {
				t.Errorf("%s: %s becomes %s, which has no import", name, inline.Argument, inline.Type)
			}
		}
		for _, expr := range expressionsOf(ty) {
			_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
				if call, ok := node.(*hclsyntax.FunctionCallExpr); ok {
					if _, ok := functions[call.Name]; !ok {
						t.Errorf("%s: unexpected function %s", name, call.Name)
					}
				}
				return nil
			})
		}
		if ty.Import != nil && !ty.Import.Secret {
			for _, ref := range ty.Import.StateID.Variables() {
				if _, sensitive, _ := Builtin().Attribute(addr.Managed, name, attributeOf(ref)); sensitive {
					t.Errorf("%s: the ID holds %s, and is not marked secret", name, attributeOf(ref))
				}
			}
		}
	}
}

func TestAttribute(t *testing.T) {
	for _, c := range []struct {
		mode             addr.Mode
		typeName, name   string
		want             cty.Type
		sensitive, known bool
	}{
		{addr.Managed, "random_password", "result", cty.String, true, true},
		{addr.Managed, "random_integer", "result", cty.Number, false, true},
		{addr.Managed, "null_resource", "triggers", cty.Map(cty.String), false, true},
		{addr.Managed, "terraform_data", "id", cty.String, false, true},
		{addr.Managed, "terraform_data", "output", cty.DynamicPseudoType, false, false},
		{addr.Managed, "local_file", "filename", cty.String, false, true},
		{addr.Data, "local_file", "source", cty.DynamicPseudoType, false, false},
		{addr.Data, "local_sensitive_file", "content", cty.String, true, true},
		{addr.Data, "aws_not_in_the_table", "arn", cty.String, false, true},
		{addr.Managed, "aws_vpc", "tags", cty.DynamicPseudoType, false, false},
		{addr.Ephemeral, "random_password", "id", cty.DynamicPseudoType, false, false},
		{addr.Managed, "acme_thing", "id", cty.DynamicPseudoType, false, false},
	} {
		ty, sensitive, known := Builtin().Attribute(c.mode, c.typeName, c.name)
		if !ty.Equals(c.want) || sensitive != c.sensitive || known != c.known {
			t.Errorf("%s.%s: got %#v, sensitive %t, known %t", c.typeName, c.name, ty, sensitive, known)
		}
	}
}

func TestSchemaTyped(t *testing.T) {
	for argument, want := range map[[2]string]bool{
		{"aws_not_in_the_table", "port"}:     true,
		{"null_resource", "triggers"}:        true,
		{"kubernetes_manifest", "wait"}:      true,
		{"cloudflare_record", "ttl"}:         true,
		{"kubernetes_manifest", "manifest"}:  false,
		{"terraform_data", "input"}:          false,
		{"azapi_resource", "body"}:           false,
		{"cloudflare_zone_setting", "value"}: false,
		{"awscc_s3_bucket", "tags"}:          false,
	} {
		if got := Builtin().SchemaTyped(argument[0], argument[1]); got != want {
			t.Errorf("%s: got %t", argument, got)
		}
	}
}

func TestScopeTellsUnknownFromNowhere(t *testing.T) {
	if scope := Builtin().Scope("aws"); !slices.Contains(scope, "region") {
		t.Errorf("aws: got %q", scope)
	}
	if scope := Builtin().Scope("random"); scope == nil || len(scope) > 0 {
		t.Errorf("random: got %#v", scope)
	}
	if scope := Builtin().Scope("acme"); scope != nil {
		t.Errorf("acme: got %q", scope)
	}
}

func TestExtend(t *testing.T) {
	table, diags := Builtin().Extend(parse(t, ".tfshift.hcl", `
provider "acme" { scope = ["site"] }
resource_type "acme_user" {
  identity = ["login", "realm?"]
  import { id = "users/${self.login}" }
}
resource_type "aws_iam_role" {
  import { state_id = self.arn }
}
resource_type "aws_s3_bucket" { importable = false }
`))
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	user := table.Type("acme_user")
	got := [][]string{table.Scope("acme"), user.Identity, user.OptionalIdentity, {text(user.Import.StateID, literal(t, `{ login = "a" }`), nil)}}
	if diff := cmp.Diff([][]string{{"site"}, {"login", "realm"}, {"realm"}, {"users/a"}}, got); diff != "" {
		t.Error(diff)
	}
	if role := table.Type("aws_iam_role"); role.Import.ID != nil || role.Import.Verified || !role.Global || len(role.Inline) == 0 {
		t.Errorf("an override must replace the import and keep the rest: %+v", role)
	}
	if bucket := table.Type("aws_s3_bucket"); bucket.Import != nil || !bucket.NotImportable {
		t.Errorf("importable = false must withdraw the import: %+v", bucket)
	}
	if Builtin().Type("acme_user") != nil || Builtin().Type("aws_iam_role").Import.ID == nil {
		t.Error("the built-in table changed")
	}
}

func TestExtendRefuses(t *testing.T) {
	for source, want := range map[string]string{
		"resource_type \"a\" {\n  identiy = []\n}":               `x.hcl:2,3-10: Unsupported argument; An argument named "identiy" is not expected here. Did you mean "identity"?`,
		"resource_type \"aws_vpc\" {\n  imports {}\n}":           `x.hcl:2,3-10: Unsupported block type; Blocks of type "imports" are not expected here. Did you mean "import"?`,
		"resource_type \"a\" {\n  import {}\n}":                  `x.hcl:2,3-9: Missing import ID; An import block needs id, state_id or both.`,
		"resource_type \"a\" {\n  import { id = name }\n}":       `x.hcl:2,17-21: Unknown name; This expression can refer only to self, provider. For an argument of the resource, write self.name.`,
		"resource_type \"a\" {\n  inline \"b\" \"c\" {}\n}":      `x.hcl:2,3-17: Missing arguments; An inline block needs arguments, or any resource of the type would match it.`,
		"resource_type \"a\" {\n  attributes = { id = text }\n}": `x.hcl:2,23-27: Invalid type specification; The keyword "text" is not a valid type specification.`,
		"resource_type \"a\" {\n  identity = [\"?\"]\n}":         `x.hcl:2,3-19: Invalid identity; "?" is not the name of an argument, or a path such as "metadata.name".`,
		"resource_type {}":                                             `x.hcl:1,1-14: Invalid provider table entry; An entry is a resource_type, data_source or provider block with one label, such as resource_type "aws_vpc".`,
		"provider \"a\" {}\nprovider \"a\" {}":                         `x.hcl:2,1-13: Duplicate provider table entry; provider "a" is already described at x.hcl:1,1-13.`,
		"resource_type \"random_pet\" {\n  import { id = self.id }\n}": `x.hcl:2,3-9: Import of a type that has none; This type is listed as not importable. If the provider now imports it, also set importable = true.`,
	} {
		table, diags := Builtin().Extend(parse(t, "x.hcl", source))
		if len(diags) != 1 || diags[0].Error() != want {
			t.Errorf("%s\n got %v\nwant %s", source, diags, want)
		}
		if table.Type("a") != nil {
			t.Errorf("%s: the faulty entry was kept", source)
		}
	}
}

func TestConcurrentFirstUseSharesOneEntry(t *testing.T) {
	index := map[key]func() *entry{}
	indexFile(index, "x.hcl", []byte("provider \"a\" {\n}\n\nprovider \"never_parsed\" {\n  !\n}\n"))
	var entries [4]*entry
	var group sync.WaitGroup
	for i := range entries {
		group.Go(func() { entries[i] = index[key{providerBlock, "a"}]() })
	}
	group.Wait()
	if distinct := slices.Compact(entries[:]); len(distinct) != 1 || distinct[0] == nil {
		t.Errorf("got %v", distinct)
	}
}

// BenchmarkStartUp is the whole cost to a run that touches three types.
func BenchmarkStartUp(b *testing.B) {
	for b.Loop() {
		index := indexFiles()
		for _, name := range []string{"aws_vpc", "aws_subnet", "aws_iam_role"} {
			index[key{resourceBlock, name}]()
		}
	}
}
