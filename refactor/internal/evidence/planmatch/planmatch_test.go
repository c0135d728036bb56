package planmatch_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/evidence"
	"github.com/tfshift/tfshift/refactor/internal/evidence/planmatch"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/provider"
	"github.com/tfshift/tfshift/refactor/internal/relocate"
	"github.com/tfshift/tfshift/refactor/internal/source"
)

func change(address, actions, before, after, unknown string) string {
	return fmt.Sprintf(`{"address":%q,"change":{"actions":[%s],"before":%s,"after":%s,"after_unknown":%s}}`, address, actions, before, after, unknown)
}

func deleted(address, before string) string { return change(address, `"delete"`, before, "null", "{}") }

func created(address, after, unknown string) string {
	return change(address, `"create"`, "null", after, cmp.Or(unknown, `{"id":true}`))
}

// twoGroups are named objects for others to refer to.
var twoGroups = []string{
	deleted("x_group.a", `{"id":"sg-999999","name":"web"}`), created("x_group.web", `{"name":"web"}`, ""),
	deleted("x_group.b", `{"id":"sg-111111","name":"db"}`), created("x_group.db", `{"name":"db"}`, ""),
}

const (
	twoGroupsTree = `
resource "x_group" "web" { name = "web" }
resource "x_group" "db" { name = "db" }
`
	twoGroupsMoves = "x_group.a>x_group.web x_group.b>x_group.db "
)

func TestRefine(t *testing.T) {
	for _, test := range []struct {
		name, tree string
		changes    []string
		want       string
	}{{
		name: "a provider stores zeros for what is null, and a policy in its own spelling",
		tree: `resource "x_role" "new" {}`,
		changes: []string{
			deleted("x_role.old", `{"id":"r-1","path":"","force":false,"tags":{},"policy":"{\"a\":1,\"b\":2}"}`),
			created("x_role.new", `{"path":null,"force":null,"tags":null,"policy":"{ \"b\": 2, \"a\": 1 }"}`, ""),
		},
		want: "x_role.old>x_role.new",
	}, {
		name: "numbers that differ beyond float64",
		tree: `resource "x_n" "even" {}` + "\n" + `resource "x_n" "odd" {}`,
		changes: []string{
			deleted("x_n.a", `{"id":"1","n":9007199254740993}`), created("x_n.even", `{"n":9007199254740992}`, ""),
			deleted("x_n.b", `{"id":"2","n":9007199254740992}`), created("x_n.odd", `{"n":9007199254740993}`, ""),
		},
		want: "x_n.a>x_n.odd x_n.b>x_n.even",
	}, {
		name: "a set of unknown ids has another order in the state",
		tree: twoGroupsTree + `resource "x_nic" "new" { groups = [x_group.web.id, x_group.db.id] }`,
		changes: append(slices.Clone(twoGroups),
			deleted("x_nic.old", `{"id":"n-1","groups":["sg-111111","sg-999999"]}`), created("x_nic.new", `{}`, `{"id":true,"groups":true}`)),
		want: twoGroupsMoves + "x_nic.old>x_nic.new",
	}, {
		name: "a set of blocks has another order in the plan, and computed parts",
		tree: twoGroupsTree + `resource "x_acl" "new" {
  name = "edge"
  rule {
    port = 80
    from = x_group.web.id
  }
  rule {
    port = 22
    from = x_group.db.id
  }
}`,
		changes: append(slices.Clone(twoGroups),
			deleted("x_acl.crossed", `{"id":"a-1","name":"edge","rule":[{"n":7,"port":22,"from":"sg-999999"},{"n":8,"port":80,"from":"sg-111111"}]}`),
			deleted("x_acl.old", `{"id":"a-2","name":"edge","rule":[{"n":1,"port":80,"from":"sg-999999"},{"n":2,"port":22,"from":"sg-111111"}]}`),
			created("x_acl.new", `{"name":"edge","rule":[{"port":22},{"port":80}]}`, `{"id":true,"rule":[{"n":true,"from":true},{"n":true,"from":true}]}`)),
		want: "x_acl.old>x_acl.new " + twoGroupsMoves,
	}, {
		name: "the order of a set says nothing about twins in it",
		tree: `resource "x_ip" "red" {}` + "\n" + `resource "x_ip" "green" {}` + "\n" + `resource "x_lb" "lb" { ips = [x_ip.red.id, x_ip.green.id] }`,
		changes: []string{
			deleted("x_ip.one", `{"id":"ip-111111"}`), deleted("x_ip.two", `{"id":"ip-222222"}`), created("x_ip.red", `{}`, ""), created("x_ip.green", `{}`, ""),
			change("x_lb.lb", `"update"`, `{"id":"l","ips":["ip-111111","ip-222222"]}`, `{"id":"l"}`, `{"ips":true}`),
		},
	}, {
		name: "a leaver's password equals a joiner's, and each is only used as a hash",
		tree: `resource "random_password" "joiner" { length = 8 }
resource "x_user" "joiner" {
  name = "zoe"
  hash = md5(random_password.joiner.result)
}`,
		changes: []string{
			deleted("random_password.leaver", `{"length":8,"result":"password"}`), created("random_password.joiner", `{"length":8}`, `{"result":true}`),
			deleted("x_user.leaver", `{"name":"amir","hash":"5f4dcc3b5aa765d61d8327deb882cf99"}`), created("x_user.joiner", `{"name":"zoe"}`, `{"hash":true}`),
		},
	}, {
		name: "a password whose only consumer is deleted",
		tree: `resource "random_password" "joiner" { length = 8 }`,
		changes: []string{
			deleted("random_password.leaver", `{"length":8,"result":"password"}`), created("random_password.joiner", `{"length":8}`, `{"result":true}`),
			deleted("x_user.leaver", `{"name":"amir","secret":"password"}`),
		},
	}, {
		name: "a replacement is no candidate",
		tree: `resource "x_db" "a" {}` + "\n" + `resource "x_db" "b" {}`,
		changes: []string{
			change("x_db.a", `"delete","create"`, `{"id":"1","name":"first"}`, `{"name":"second"}`, `{"id":true}`), created("x_db.b", `{"name":"first"}`, ""),
		},
	}, {
		name: "the same name in another region",
		tree: `provider "x" { region = "eu-west-1" }` + "\n" + `resource "x_queue" "new" { name = "jobs" }`,
		changes: []string{
			deleted("x_queue.old", `{"name":"jobs","arn":"arn:aws:sqs:us-east-1:1:jobs"}`), created("x_queue.new", `{"name":"jobs"}`, `{"arn":true}`),
		},
	}} {
		t.Run(test.name, func(t *testing.T) {
			if diff := gocmp.Diff(strings.Fields(test.want), moves(t, test.tree, test.changes)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func moves(t *testing.T, tree string, changes []string) []string {
	t.Helper()
	plan, err := evidence.ReadPlan(strings.NewReader(`{"format_version":"1.2","resource_changes":[`+strings.Join(changes, ",")+`]}`), evidence.Matching)
	if err != nil {
		t.Fatal(err)
	}
	env := &graph.Environment{Loader: config.NewLoader(), Providers: provider.Builtin()}
	after, diags := graph.Build(env, graph.Root{Tree: source.Memory(map[string]string{"main.tf": tree}), Dir: "."})
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	found := []string{}
	for _, pair := range planmatch.Refine(planmatch.Input{Env: env, Plan: plan, After: after, Tree: plan.Observe(env, after)}, &relocate.Pairing{}).Pairs {
		if pair.From != pair.To {
			found = append(found, pair.From.String()+">"+pair.To.String())
		}
	}
	slices.Sort(found)
	return found
}
