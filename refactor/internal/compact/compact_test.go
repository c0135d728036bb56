package compact

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/go-version"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/moves/movestest"
)

// scenario reads a list in which "a > b" is a pair, "a" an object that stays,
// "-a" an unpaired old object and "+a" an unpaired new one.
func scenario(objects, existing string) Scenario {
	s := Scenario{Existing: movestest.Statements(existing)}
	var declared []addr.Instance
	for _, item := range movestest.Items(objects) {
		from, to, moved := strings.Cut(item, ">")
		switch {
		case item[0] == '-':
			s.State = append(s.State, movestest.Address(item[1:]))
			continue
		case item[0] == '+':
			declared = append(declared, movestest.Address(item[1:]))
			continue
		case !moved:
			to = from
		}
		pair := Pair{movestest.Address(from), movestest.Address(to)}
		s.State, declared, s.Pairs = append(s.State, pair.From), append(declared, pair.To), append(s.Pairs, pair)
	}
	s.Old, s.New = movestest.Layout(s.State), movestest.Layout(declared)
	return s
}

func arrows[T Block | Pair](items []T) string {
	var texts []string
	for _, item := range items {
		texts = append(texts, movestest.Short(Pair(item).From)+" > "+movestest.Short(Pair(item).To))
	}
	return strings.Join(texts, ", ")
}

func reasons(refusals []Refusal) string {
	var texts []string
	for _, r := range refusals {
		texts = append(texts, movestest.Short(r.Pair.From)+": "+r.Reason.String())
	}
	return strings.Join(texts, ", ")
}

func TestBlocks(t *testing.T) {
	release := func(text string) engine.Target {
		return engine.Target{Kind: engine.Terraform, Newest: version.Must(version.NewVersion(text))}
	}
	tofu := engine.Target{Kind: engine.OpenTofu}
	for _, c := range []struct {
		name, objects, existing string // "|" separates scenarios
		target                  engine.Target
		want, refused           string
	}{
		{name: "nothing moves", objects: "a, M.b[0], -c, +d"},
		{name: "rename", objects: "a > b", want: "a > b"},
		{name: "whole resource", objects: "a[0] > b[0], a[1] > b[1]", want: "a > b"},
		{name: "keys in numeric order", objects: "a[10] > a[x], a[9] > a[y]", want: "a[9] > a[y], a[10] > a[x]"},
		{name: "whole resource and a stray", objects: "a[0] > b[0], a[1] > b[1], a[2] > c", want: "a > b, a[2] > c"},
		{name: "whole resource and a new key", objects: "a[x] > b[x], a[y] > b[y], a[z] > b[w]", want: "a > b, b[z] > b[w]"},
		{name: "no dragging for nothing", objects: "a[0] > b[0], -a[1]", want: "a[0] > b[0]"},
		{name: "dragging saves a block", objects: "a[0] > b[0], a[1] > b[1], -a[2]", want: "a > b"},
		{name: "no dragging onto a new object", objects: "a[0] > b[0], a[1] > b[1], -a[2], +b[2]", want: "a[0] > b[0], a[1] > b[1]"},
		{name: "merge", objects: "a[x] > c[x], a[y] > c[y], b[z] > c[z]", want: "a > c, b[z] > c[z]"},
		{name: "implicit move", objects: "a > a[0], b[0] > b"},
		{name: "implicit move suppressed by an old block", objects: "a > a[0]", existing: "old > a", want: "a > a[0]"},
		{name: "implicit move suppressed by a new block", objects: "a[0] > a, a[1] > b", want: "a[0] > a, a[1] > b"},
		{name: "implicit move lost", objects: "M.a > N.a[0], M.b > N.b", want: "M > N, N.a > N.a[0]"},
		{name: "implicit move survives a new key", objects: "M.a > M[x].a[0]", want: "M > M[x]"},
		{name: "count on a module", objects: "M.a > M[0].a", want: "M > M[0]"},
		{name: "count on a module in OpenTofu", objects: "M.a > M[0].a", target: tofu},
		{name: "module call", objects: "M[0].a > N[0].a, M[1].a > N[1].a, -M[0].data:t:d", want: "M > N"},
		{name: "module instances", objects: "M[0].a > M[x].a, M[1].a > M[y].a", want: "M[0] > M[x], M[1] > M[y]"},
		{name: "outermost module", objects: "M.I.a > N.I.a", want: "M > N"},
		{name: "nested modules", objects: "M.a > N.a, M.I.a > N.J.a, M.I.b > N.J.b", want: "M > N, N.I > N.J"},
		{name: "module and inner rename", objects: "M.a > N.a, M.q > N.r", want: "M > N, N.q > N.r"},
		{name: "module and reused inner name", objects: "M.a > N.a, M.q > N.r, +N.q[0]", want: "M > N, M.q > M.r"},
		{name: "module and inner swap", objects: "M.a > N.a, M.q > N.r, M.r > N.q", want: "M.a > N.a, M.q > N.r, M.r > N.q"},
		{name: "module that saves nothing", objects: "M.q > N.r", want: "M.q > N.r"},
		{name: "out of and into a moved module", objects: "M.a > N.a, M.b > N.b, M.q > y, z > N.z", want: "z > N.z, M > N, M.q > y"},
		{name: "module mostly destroyed", objects: "M.a > N.a, -M.b, -M.c", want: "M.a > N.a"},
		{name: "destination module in use", objects: "M.a > N.a, M.b > N.b, N.c", want: "M.a > N.a, M.b > N.b"},
		{name: "destination module holds data", objects: "M.a > N.a, -N.data:t:d", want: "M.a > N.a"},
		{name: "wrap in place", objects: "M.a > M.I.a, M.b > M.I.b", want: "M.a > M.I.a, M.b > M.I.b"},
		{name: "unwrap", objects: "M.I.a > M.a, M.I.b > M.b", want: "M.I > M"},
		{name: "unwrap into an owner", objects: "M.I.a > M.a, M.c", want: "M.I.a > M.a"},
		{name: "already written", objects: "a > b", existing: "a > b"},
		{name: "chain from a released block", objects: "b > c", existing: "a > b", want: "b > c"},
		{name: "chain from a pending block", objects: "a > c", existing: "a > b", want: "b > c"},
		{name: "head of a child's chain", objects: "z > M.r", existing: "M: p > q, M: q > r", want: "z > M.p"},
		{name: "head of a child's new key", objects: "z > M.r[0]", existing: "M: r > r[0]", want: "z > M.r"},
		{name: "child renames inside a moved module", objects: "M.q > N.r, M.I.a > N.J.a", existing: "N: q > r, N: I > J", want: "M > N"},
		{name: "child claims the source", objects: "M.q > z, +M.r", existing: "M: q > r", want: "z[moved] > z, M.q > z[moved]"},
		{name: "undoing a rename", objects: "b > a", existing: "a > b", refused: "b: clashes with an existing block"},
		{name: "name reused with other keys", objects: "a[0] > b[0], +a[x]", want: "a[0] > b[0]"},
		{name: "keyless name reused", objects: "a > b, +a[x]", want: "a > b[moved], b[moved] > b"},
		{name: "swap", objects: "a > b, b > a, c > d", want: "c > d", refused: "a: source still declared, b: source still declared"},
		{name: "shift", objects: "-a[0], a[1] > a[0], a[2] > a[1]", refused: "a[1]: source still declared, a[2]: destination occupied"},
		{name: "shift with a rename", objects: "-a[0], a[1] > b[0], a[2] > b[1]", want: "a[1] > b[0], a[2] > b[1]"},
		{name: "disjoint environments", objects: "a[0] > a[x] | a[1] > a[y]", want: "a[0] > a[x], a[1] > a[y]"},
		{name: "one block for all environments", objects: "a[x] > b[x] | a[y] > b[y] | a[x] > b[x]", want: "a > b"},
		{name: "conflicting keys", objects: "a[0] > a[x] | a[0] > a[y]", refused: "a[0]: conflicts with another scenario, a[0]: conflicts with another scenario"},
		{name: "no majority rule", objects: "a > b | a > b | a > c", refused: "a: conflicts with another scenario, a: conflicts with another scenario, a: conflicts with another scenario"},
		{name: "declared elsewhere", objects: "a[0], a[1] > b | a[0], a[1]", refused: "a[1]: conflicts with another scenario"},
		{name: "new object elsewhere", objects: "a > b | -a, +b", refused: "a: conflicts with another scenario"},
		{name: "family", objects: "a[*] > b[*], M[*].a > N[*].a", want: "a > b, M > N"},
		{name: "family to one key", objects: "a[*] > b[x]", refused: "a[*]: key unknown"},
		{name: "rename inside a family", objects: "M[*].a > N[*].a, M[*].q > N[*].r", want: "M > N", refused: "M[*].q: key unknown"},
		{name: "family whose name is reused", objects: "a[*] > b[*], +a", refused: "a[*]: source still declared"},
		{name: "key that a family may declare", objects: "a[x] > b | a[*]", refused: "a[x]: conflicts with another scenario"},
		{name: "opaque modules", objects: "M > N, O[0] > O[x], P[0] > Q[0], P[1] > Q[1]", want: "M > N, O[0] > O[x], P > Q"},
		{name: "other type", objects: "null_resource:a > a", want: "null_resource:a > a"},
		{name: "other type too early", objects: "null_resource:a > a", target: release("1.8"), refused: "null_resource:a: engine too old"},
		{name: "before moved blocks", objects: "a > b, c > c[0]", target: release("1.0"), refused: "a: engine too old"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var scenarios []Scenario
			for objects := range strings.SplitSeq(c.objects, "|") {
				s := scenario(objects, c.existing)
				s.Target = c.target
				scenarios = append(scenarios, s)
			}
			blocks, refusals := Blocks(scenarios)
			if got := arrows(blocks); got != c.want {
				t.Errorf("blocks: got %q, want %q", got, c.want)
			}
			if got := reasons(refusals); got != c.refused {
				t.Errorf("refusals: got %q, want %q", got, c.refused)
			}
			checkPromise(t, scenarios, blocks, refusals)
		})
	}
}

func TestBlocksHeedTheLayout(t *testing.T) {
	counted := scenario("a[*] > b[*]", "")
	block := counted.Old.Blocks[movestest.Address("a")]
	block.Repeat = addr.Count
	counted.Old.Blocks[movestest.Address("a")] = block

	remote := scenario("a > M.a", "")
	remote.Target.Newest = version.Must(version.NewVersion("1.2"))
	block = remote.New.Blocks[movestest.Address("M")]
	block.Remote = true
	remote.New.Blocks[movestest.Address("M")] = block

	for want, s := range map[string]Scenario{"a[*]: key unknown": counted, "a: engine too old": remote} {
		if blocks, refusals := Blocks([]Scenario{s}); len(blocks) > 0 || reasons(refusals) != want {
			t.Errorf("got %q and %q, want only %q", arrows(blocks), reasons(refusals), want)
		}
	}
}

func BenchmarkBlocks(b *testing.B) {
	for _, shape := range []struct{ name, pair, existing string }{
		{"rename", "a%d > b%[1]d", ""},
		{"whole", "a[%d] > b[%[1]d]", ""},
		{"rekey", "a[%d] > a[k%[1]d]", ""},
		{"extract", "a[%d] > M[%[1]d].r", "M: p > q, M: q > r"},
		{"modules", "M[%d].p > M[k%[1]d].r", "M: p > q, M: q > r"},
	} {
		for _, size := range []int{5_000, 50_000} {
			b.Run(fmt.Sprint(shape.name, "/", size), func(b *testing.B) {
				var objects strings.Builder
				for i := range size {
					fmt.Fprintf(&objects, shape.pair+",", i)
				}
				scenarios := []Scenario{scenario(objects.String(), shape.existing)}
				for b.Loop() {
					if _, refusals := Blocks(scenarios); len(refusals) > 0 {
						b.Fatal(reasons(refusals[:1]))
					}
				}
			})
		}
	}
}

func (r Reason) String() string {
	return [...]string{
		SourceDeclared:      "source still declared",
		DestinationOccupied: "destination occupied",
		Conflict:            "conflicts with another scenario",
		Clash:               "clashes with an existing block",
		KeyUnknown:          "key unknown",
		EngineTooOld:        "engine too old",
	}[r]
}
