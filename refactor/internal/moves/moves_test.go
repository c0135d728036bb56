package moves_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/moves"
	"github.com/tfshift/tfshift/refactor/internal/moves/movestest"
)

func layout(text string) *moves.Layout { return movestest.Layout(movestest.Addresses(text)) }

func TestApply(t *testing.T) {
	for _, c := range []struct {
		name, state, declared, blocks string
		kind                          engine.Kind
		want                          string
	}{
		{name: "keys carry over", state: "a[0], a[x]", blocks: "a > b", want: "b[0] via 1, b[x] via 1"},
		{name: "a bare end is an instance", state: "a, b[0]", blocks: "a > a[x], b > b[x]", want: "a[x] via 1, b[0]"},
		{name: "inner steps are exact", state: "M[0].q", blocks: "M.q > M.r", want: "M[0].q"},
		{name: "a child's block runs in every instance", state: "M[0].q, M[x].q", blocks: "M: q > r", want: "M[0].r via 1, M[x].r via 1"},
		{name: "chain in any order", state: "a", blocks: "b > b[0], c > b, a > c", want: "b[0] via 3"},
		{name: "module, then inner", state: "M.q", blocks: "N: q > r, M > N", want: "N.r via 2"},
		{name: "new module key and a child's block", state: "M[0].q", blocks: "M: q > r, M[0] > M[x]", want: "M[x].r via 2"},
		{name: "other type", state: "null_resource:a", blocks: "null_resource:a > a", want: "a via 1"},
		{name: "implicit", state: "a, b[0], c", declared: "a[0], b, c[x]", want: "a[0], b, c"},
		{name: "implicit suppressed", state: "a", declared: "a[0]", blocks: "old > a", want: "a"},
		{name: "implicit lost", state: "M.a", declared: "N.a[0]", blocks: "M > N", want: "N.a via 1"},
		{name: "implicit survives a new key", state: "M.a", declared: "M[x].a[0]", blocks: "M > M[x]", want: "M[x].a[0] via 1"},
		{name: "no implicit module move", state: "M.a", declared: "M[0].a", want: "M.a"},
		{name: "implicit module move", state: "M.a", declared: "M[0].a", kind: engine.OpenTofu, want: "M[0].a"},
		{name: "blocked by one that leaves", state: "a[0], b[1]", blocks: "a > b, b[1] > c", want: "a[0] blocked, c via 1"},
		{name: "blocked by data, but not the child", state: "M.a, M.I.a, N.data:t:d", blocks: "M > N", want: "M.a blocked, N.I.a via 1, N.data:t:d"},
		{name: "race in a module instance that is gone", state: "M[1].q", declared: "M[0].r", blocks: "M[1].q > z, M: q > r", want: "z via 1 uncertain"},
		{name: "new key races with a deeper block", state: "M.I.a, M.I.b", blocks: "M.I > M.I[x], M: I.a > z", want: "M.I[x].a via 1 uncertain, M.I[x].b via 1"},
		{name: "the same race in the other order", state: "M.I.a", blocks: "M: I.a > z, M.I > M.I[x]", want: "M.z via 1 uncertain"},
		{name: "same move from parent and child", state: "M.q", blocks: "M.q > M.r, M: q > r", want: "M.r via 1"},
		{name: "only OpenTofu fills the destination", state: "M[0].a, M[1].a", declared: "M.a", blocks: "M[1] > M", want: "M[0].a, M.a via 1 uncertain"},
		{name: "Terraform leaves it free", state: "M[0].a, M[1].a", declared: "M.a", blocks: "M[1] > M", kind: engine.Terraform, want: "M[0].a, M.a via 1"},
		{name: "cycle", state: "a", blocks: "a > b, b > a", want: "a uncertain"},
		{name: "family", state: "a[*], M[*].q", blocks: "a > b, M > N, N: q > r", want: "b[*] via 1, N[*].r via 2"},
		{name: "key of a family", state: "a[*], M[*].q, M[*].r", blocks: "a[0] > b, M[0].q > c", want: "a[*] uncertain, M[*].q uncertain, M[*].r"},
		{name: "a family has no keyless instance", state: "a[*]", blocks: "a > a[0]", want: "a[*]"},
		{name: "into a family", state: "a, b[*]", blocks: "a > b[0]", want: "b[0] via 1 uncertain, b[*]"},
		{name: "opaque module", state: "M[0]", declared: "N[0]", blocks: "M > N", want: "N[0] via 1"},
		{name: "out of an opaque module", state: "M", blocks: "M.a > a", want: "M uncertain"},
		{name: "into an opaque module", state: "a", declared: "M", blocks: "a > M.a", want: "M.a via 1 uncertain"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var got []string
			set := moves.NewSet(movestest.Statements(c.blocks))
			for _, l := range set.Apply(movestest.Addresses(c.state), layout(c.declared), engine.Target{Kind: c.kind}) {
				got = append(got, movestest.Short(l.At)+when(len(l.Via) > 0, fmt.Sprint(" via ", len(l.Via)))+
					when(l.BlockedBy != nil, " blocked")+when(l.Uncertain, " uncertain"))
			}
			if got := strings.Join(got, ", "); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func TestValidate(t *testing.T) {
	for _, c := range []struct{ name, declared, guarded, blocks, want string }{
		{name: "duplicates", blocks: "a > b, a > b"},
		{name: "whole source", declared: "a[0]", blocks: "a > b", want: "a source still declared"},
		{name: "other keys", declared: "a[x]", blocks: "a[0] > a[x], a > b[0]"},
		{name: "once for all instances", declared: "M[0].a, M[1].a", blocks: "M: a > b", want: "M[0].a source still declared"},
		{name: "child with no instances", blocks: "M: a > b, M: a > c"},
		{name: "guarded instance", declared: "a[0]", guarded: "a", blocks: "a[0] > b", want: "a[0] source still declared maybe"},
		{name: "guarded block", declared: "a[0]", guarded: "a", blocks: "a > b", want: "a source still declared"},
		{name: "family", declared: "a[*], M[*].q", blocks: "a[0] > b, a[x] > c, M[x].q > d", want: "a[x] source still declared maybe, M[x].q source still declared maybe"},
		{name: "inside an opaque module", declared: "M", blocks: "M.a > a", want: "M.a source still declared maybe"},
		{name: "two destinations", blocks: "a > b, a > c", want: "a ambiguous"},
		{name: "whole and instance", blocks: "a > b, a > c[0]"},
		{name: "parent and child", declared: "M.r", blocks: "M: q > r, z > M.r", want: "M.r ambiguous"},
		{name: "parent and family", declared: "M[*].r", blocks: "M: q > r, z > M[x].r, M[y].q > M[y].r", want: "M[x].r ambiguous maybe"},
		{name: "old prefix to new prefix", blocks: "M > N, M.q > N.r", want: "M cyclic"},
		{name: "redundant", blocks: "a > a", want: "a redundant"},
		{name: "module to resource", blocks: "M > a", want: "M between a module and a resource"},
	} {
		t.Run(c.name, func(t *testing.T) {
			declared := layout(c.declared)
			for _, name := range movestest.Addresses(c.guarded) {
				block := declared.Blocks[name]
				block.Guarded = true
				declared.Blocks[name] = block
			}
			var got []string
			for _, p := range moves.NewSet(movestest.Statements(c.blocks)).Validate(declared) {
				got = append(got, movestest.Short(p.Address)+" "+p.Kind.String()+when(!p.Certain, " maybe"))
			}
			if got := strings.Join(got, ", "); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func BenchmarkValidateAndApply(b *testing.B) {
	for _, shape := range []struct {
		name, from, to, each, once string
		size                       int
	}{
		{"rekey", "a[%d]", "a[k%d]", "a[%d] > a[k%[1]d]", "", 50_000},
		{"rename", "a%d", "b%d", "a%d > b%[1]d", "", 50_000},
		{"children", "M[%d].p", "M[k%d].s", "M[%d] > M[k%[1]d]", "M: p > q, M: q > r, M: r > s", 10_000},
	} {
		b.Run(shape.name, func(b *testing.B) {
			var state, declared []addr.Instance
			statements := movestest.Statements(shape.once)
			for i := range shape.size {
				state = append(state, movestest.Address(fmt.Sprintf(shape.from, i)))
				declared = append(declared, movestest.Address(fmt.Sprintf(shape.to, i)))
				statements = append(statements, movestest.Statements(fmt.Sprintf(shape.each, i))...)
			}
			layout := movestest.Layout(declared)
			for b.Loop() {
				set := moves.NewSet(statements)
				if len(set.Validate(layout)) > 0 || set.Apply(state, layout, engine.Target{})[0].At != declared[0] {
					b.Fatal("the blocks did not apply")
				}
			}
		})
	}
}
