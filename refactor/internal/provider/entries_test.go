package provider

import (
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

func literal(t *testing.T, source string) object {
	t.Helper()
	expr, diags := hclsyntax.ParseExpression([]byte(source), "literal", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	return evaluate(expr, nil).AsValueMap()
}

func TestIDFromConfiguration(t *testing.T) {
	settings := literal(t, `{ project = "p", region = "r", subscription_id = "s" }`)
	for _, c := range []struct{ typeName, arguments, want string }{
		{"aws_iam_role", `{ name = "a", path = "/b/" }`, "a"},
		{"aws_iam_role", `{ name_prefix = "a" }`, ""},
		{"aws_iam_role", `{ name = "a", region = "r" }`, "a"},
		{"aws_iam_role_policy", `{ role = "a" }`, ""},
		{"aws_vpc", `{ cidr_block = "10.0.0.0/8" }`, ""},
		{"aws_cloudwatch_log_group", `{ name = "a", region = "r" }`, "a@r"},
		{"aws_s3_bucket_acl", `{ bucket = "a", expected_bucket_owner = "1", acl = "private" }`, "a,1,private"},
		{"aws_route", `{ route_table_id = "t", destination_ipv6_cidr_block = "::/0" }`, "t_::/0"},
		{"aws_ecs_service", `{ name = "a", cluster = "arn:aws:ecs:r:1:cluster/c" }`, "c/a"},
		{"time_static", `{}`, ""},
		{"time_offset", `{ offset_days = 1 }`, ""},
		{"google_compute_subnetwork", `{ name = "a" }`, "projects/p/regions/r/subnetworks/a"},
		{"google_compute_network", `{ name = "a", project = "q" }`, "projects/q/global/networks/a"},
		{"google_compute_instance", `{ name = "a" }`, ""},
		{"google_project_iam_member", `{ project = "q", role = "r", member = "m", condition = [{ title = "t" }] }`, "q r m t"},
		{"google_pubsub_topic_iam_binding", `{ topic = "a", role = "r" }`, "projects/p/topics/a r"},
		{"google_pubsub_topic_iam_binding", `{ topic = "projects/q/topics/a", role = "r" }`, "projects/q/topics/a r"},
		{"google_storage_bucket_iam_policy", `{ bucket = "b/a" }`, "b/a"},
		{"azurerm_resource_group", `{ name = "a" }`, "/subscriptions/s/resourceGroups/a"},
		{"azurerm_key_vault_access_policy", `{ key_vault_id = "v", object_id = "o" }`, "v/objectId/o"},
	} {
		how, self := Builtin().Type(c.typeName).Import, literal(t, c.arguments)
		if got := text(how.ID, self, settings) + text(how.Suffix, self, settings); got != c.want {
			t.Errorf("%s %s: got %q, want %q", c.typeName, c.arguments, got, c.want)
		}
	}
}

func TestSuccessor(t *testing.T) {
	const rule = `security_group_id = "g", from_port = 0, to_port = 0, `
	for _, c := range []struct{ typeName, old, wantType, want string }{
		{"null_resource", `{ triggers = { a = 1 } }`, "terraform_data", `{ triggers_replace = { a = "1" } }`},
		{"null_resource", `{}`, "terraform_data", `{}`},
		{
			"aws_security_group_rule", `{` + rule + `type = "egress", protocol = "-1", cidr_blocks = ["c"] }`,
			"aws_vpc_security_group_egress_rule", `{ security_group_id = "g", ip_protocol = "-1", cidr_ipv4 = "c" }`,
		},
		{
			"aws_security_group_rule", `{` + rule + `type = "ingress", protocol = "tcp", self = true }`,
			"aws_vpc_security_group_ingress_rule", `{` + rule + `ip_protocol = "tcp", referenced_security_group_id = "g" }`,
		},
	} {
		names := object{Self: cty.ObjectVal(literal(t, c.old))}
		gotType, got := "", object{}
		for _, next := range Builtin().Type(c.typeName).Successors {
			if next.When == nil || evaluate(next.When, names).RawEquals(cty.True) {
				gotType += next.Type
				got = setArguments(next.Arguments, names)
			}
		}
		if gotType != c.wantType || !cty.ObjectVal(got).RawEquals(cty.ObjectVal(literal(t, c.want))) {
			t.Errorf("%s: got %s %#v", c.old, gotType, got)
		}
	}
}

func TestInlineArgumentsLeadToAnID(t *testing.T) {
	for _, c := range []struct{ typeName, argument, old, want string }{
		{"aws_iam_role", "inline_policy", `{ name = "r", inline_policy = [{ name = "p" }] }`, "r:p"},
		{"aws_iam_role", "managed_policy_arns", `{ name = "r", managed_policy_arns = ["arn"] }`, "r/arn"},
		{"aws_s3_bucket", "versioning", `{ bucket = "b", versioning = [{ enabled = true }] }`, "b"},
		{"aws_s3_bucket", "versioning", `{ bucket = "b", versioning = [{ enabled = false }] }`, ""},
		{"aws_route_table", "route", `{ id = "t", route = [{ cidr_block = "c" }] }`, "t_c"},
		{
			"aws_security_group", "ingress",
			`{ id = "g", ingress = [{ protocol = "tcp", from_port = 1, to_port = 2, cidr_blocks = ["c", "d"] }] }`, "g_ingress_tcp_1_2_c_d",
		},
	} {
		self := cty.ObjectVal(literal(t, c.old))
		names := object{Self: self, Item: self.GetAttr(c.argument).Index(cty.Zero)}
		got := ""
		for _, inline := range Builtin().Type(c.typeName).Inline {
			if inline.Argument != c.argument {
				continue
			}
			if inline.When == nil || evaluate(inline.When, names).RawEquals(cty.True) {
				got = text(Builtin().Type(inline.Type).Import.ID, setArguments(inline.Arguments, names), nil)
			}
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.old, got, c.want)
		}
	}
}

func setArguments(exprs map[string]hclsyntax.Expression, names object) object {
	set := object{}
	for name, expr := range exprs {
		if value := evaluate(expr, names); !value.IsNull() {
			set[name] = value
		}
	}
	return set
}
