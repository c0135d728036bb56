package refs

import (
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

func bodyOf(t *testing.T, src string) *hclsyntax.Body {
	t.Helper()
	file, diags := hclsyntax.ParseConfig([]byte(src), "main.tf", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	return file.Body.(*hclsyntax.Body)
}

func TestUsesGoByScope(t *testing.T) {
	for src, want := range map[string]string{
		`locals { a = "t.a ${t.b.id} $${t.c}" }`:                                             "t.b",
		`locals { a = [for t in t.a : t.b if var.c] }`:                                       "t.a var.c",
		`locals { a = { t = 1, (local.b) = data.t.c[var.d].e } }`:                            "local.b data.t.c var.d",
		`resource "t" "a" { depends_on = ["t.b", module.c] }`:                                "t.b module.c",
		`resource "t" "a" { provider = aws.each[local.region] }`:                             "local.region",
		"resource \"t\" \"a\" {\n output { type = var.b }\n}":                                "var.b",
		"resource \"t\" \"a\" {\n lifecycle { ignore_changes = [t.b] }\n}":                   "",
		`variable "a" { type = list(string) }`:                                               "",
		"moved {\n from = t.a\n to = t.b\n}":                                                 "",
		"import {\n to = module.m[each.key].t.a\n id = var.id\n}":                            "each.key var.id",
		"data \"t\" \"a\" {\ndynamic \"t\" {\nfor_each = t.b\ncontent { x = t.value }\n}\n}": "t.b",
	} {
		var names []string
		for _, use := range Uses(bodyOf(t, src)) {
			names = append(names, string(use.Range().SliceBytes([]byte(src))))
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s\nuses %q, want %q", src, got, want)
		}
	}
}

func TestSelectionsFollowInstances(t *testing.T) {
	// Each case selects "yes" from an instance once, and "no" from something else.
	for _, src := range []string{
		`locals { a = module.m["no"].yes.no }`,
		`locals { a = module.m.no["yes"] }`,
		`locals { a = one(values(module.m)).yes }`,
		`locals { a = values(module.m).*.yes[0].no }`,
		`locals { a = [for no, m in module.m : [m.yes, no.no]] }`,
		`locals { a = { for k, m in module.m : k => m }.no.yes }`,
		"locals {\n a = try(module.m.no, null)\n b = local.a.yes\n c = local.b.no\n}",
		"data \"t\" \"a\" {\n for_each = module.m\n x = [each.value.yes, each.key.no]\n}",
		"data \"t\" \"a\" {\ndynamic \"d\" {\nfor_each = module.m\ncontent { x = [d.value.yes, each.value.no] }\n}\n}",
	} {
		steps, exported := Selections(Uses(bodyOf(t, src)), Name{Kind: Call, Name: "m"}, true)
		if len(steps) != 1 || steps[0].Name != "yes" || exported {
			t.Errorf("%s\nselects %+v; exported: %t", src, steps, exported)
		}
	}
}

func TestAnImportIntoAModuleReadsNoOutput(t *testing.T) {
	var lengths []int
	InBlock(bodyOf(t, "import {\n to = module.m.t.a\n id = \"x\"\n}").Blocks[0], func(reference hcl.Traversal, _ *hclsyntax.Attribute) {
		lengths = append(lengths, len(reference))
	})
	if !slices.Equal(lengths, []int{2}) {
		t.Errorf("visited references of %v steps, want only module.m", lengths)
	}
}
