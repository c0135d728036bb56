package transfer

import (
	"slices"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/provider"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

func literal(t *testing.T, source string) *term.Term {
	t.Helper()
	expr, diags := hclsyntax.ParseExpression([]byte(source), "", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	value, diags := expr.Value(nil)
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	return term.FromValue(value)
}

func configured(t *testing.T, resourceType, arguments string) Object {
	object := Recorded(provider.Builtin(), resourceType, Record{})
	object.Args = literal(t, arguments)
	return object
}

func textOf(id *term.Term) string {
	if id == nil {
		return "(none)"
	}
	return id.Text()
}

// The table's own tests use hcl. These hold the term evaluator to the same answers.
func TestConfigID(t *testing.T) {
	for _, c := range []struct{ resourceType, arguments, want string }{
		{"aws_iam_role", `{ name = "ci" }`, "ci"},
		{"aws_iam_role", `{ name_prefix = "ci" }`, "(none)"},
		{"aws_iam_role_policy", `{ role = "ci" }`, "(none)"},
		{"aws_cloudwatch_log_group", `{ name = "x", region = "eu-west-1" }`, "x@eu-west-1"},
		{"aws_s3_bucket_acl", `{ bucket = "b", acl = "private" }`, "b,private"},
		{"aws_route", `{ route_table_id = "rtb", destination_ipv6_cidr_block = "::/0" }`, "rtb_::/0"},
		{"time_offset", `{ base_rfc3339 = "T", offset_days = 7 }`, "T,,,7,,,"},
		{"aws_vpc", `{ cidr_block = "10.0.0.0/16" }`, "(none)"},
		{"acme_widget", `{ name = "x" }`, "(none)"},
	} {
		if got := textOf(configured(t, c.resourceType, c.arguments).ConfigID()); got != c.want {
			t.Errorf("%s %s: got %q, want %q", c.resourceType, c.arguments, got, c.want)
		}
	}
}

func TestSuccessorTakesItsIDFromTheStateAlone(t *testing.T) {
	for ruleID, want := range map[string]string{`"sgr-1"`: "sgr-1", `""`: "(none)"} {
		rule := configured(t, "aws_security_group_rule", `{ type = "egress", security_group_id = "sg", protocol = "all", from_port = 0, to_port = 0, cidr_blocks = ["10.0.0.0/8"] }`)
		rule.Record.Attributes = literal(t, `{ id = "sgrule-1", security_group_rule_id = `+ruleID+` }`)
		successors := rule.Successors()
		if len(successors) != 1 || successors[0].Type != "aws_vpc_security_group_egress_rule" {
			t.Fatalf("the successors are %v", successors)
		}
		if got := textOf(successors[0].StateID()); got != want || successors[0].ConfigID() != nil {
			t.Errorf("got the ID %q, want %q and none from the configuration", got, want)
		}
		if got := successors[0].Args; !term.Same(got, literal(t, `{ security_group_id = "sg", ip_protocol = "-1", cidr_ipv4 = "10.0.0.0/8" }`)) {
			t.Errorf("the arguments are %#v", got.Value())
		}
	}
}

func TestLosses(t *testing.T) {
	for _, c := range []struct {
		resourceType, arguments string
		want                    []string
	}{
		{"random_string", `{ length = 8, special = true }`, nil},
		{"random_string", `{ length = 8, special = false, min_upper = 1 }`, []string{"special", "min_upper"}},
		{"time_static", `{ triggers = {} }`, nil},
		{"time_static", `{}`, []string{"triggers"}},
	} {
		var got []string
		for _, loss := range configured(t, c.resourceType, c.arguments).Losses() {
			got = append(got, loss.Argument)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s %s: loses %q, want %q", c.resourceType, c.arguments, got, c.want)
		}
	}
}

func TestSitesApart(t *testing.T) {
	for _, c := range []struct {
		a, b Site
		want bool
	}{
		{SiteOf("envs/dev/app", ""), SiteOf("envs/prod/db", ""), true},
		{SiteOf("app", "production"), SiteOf("envs/prd/db", ""), false},
		{SiteOf("app", "dev"), SiteOf("db", "staging"), true},
		{SiteOf("shared", ""), SiteOf("prod", ""), false},
		{SiteOf("devices", ""), SiteOf("products", ""), false},
	} {
		if got := c.a.Apart(c.b); got != c.want {
			t.Errorf("%v and %v: apart is %t", c.a.words, c.b.words, got)
		}
	}
}
