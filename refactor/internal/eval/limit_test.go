package eval_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/eval"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// refusal runs evaluate and returns the message of the limit that it meets, if any.
func refusal(evaluate func()) (message string) {
	defer ops.CatchLimit(func(limit *ops.LimitError) { message = limit.Message })
	evaluate()
	return ""
}

// doublings are chains of forty locals, each of which uses the one before, p, twice.
var doublings = []struct{ name, first, next, limit string }{
	{"tuple", `[s]`, `[p, p]`, "a value has more than"},
	{"object", `s`, `{a = p, b = p}`, "a value has more than"},
	{"concat", `[s]`, `concat(p, p)`, "a value has more than"},
	{"string", `"a"`, `"${p}${p}"`, "a string is longer than"},
	{"template", `s`, `"${p}-${p}"`, "a value has more than"},
	{"choice of tuples", `[u]`, `bn ? [p, p] : [p, 1]`, "a value has more than"},
	{"condition", `bn`, `(p && s == "#") || (!p && t == "#")`, ""},
	{"choice", `u`, `s == "#" ? p : (t == "#" ? upper(p) : p)`, ""},
	{"merge", `m`, `merge(p, {k# = s}, p)`, ""},
	{"unknown concat", `l`, `concat(p, p)`, ""},
	{"loop", `l`, `[for v in p : "${v}${p[0]}"]`, ""},
}

func double(t testing.TB, first, next string) string {
	return refusal(func() {
		w := newWorld()
		w.names["p"] = w.value(t, first)
		for i := range 40 {
			w.names["p"] = w.value(t, strings.ReplaceAll(next, "#", fmt.Sprint(i)))
		}
		_ = ops.AsArgument(w.Machine.Assuming(w.names["bn"]).Rewrite(w.names["p"])).String()
	})
}

func BenchmarkDoubling(b *testing.B) {
	for _, chain := range doublings {
		b.Run(chain.name, func(b *testing.B) {
			for b.Loop() {
				double(b, chain.first, chain.next)
			}
		})
	}
}

func TestDoublingIsSharedOrRefused(t *testing.T) {
	for _, chain := range doublings {
		got := double(t, chain.first, chain.next)
		if !strings.HasPrefix(got, chain.limit) || chain.limit == "" && got != "" {
			t.Errorf("%s: the refusal is %q, want %q", chain.name, got, chain.limit)
		}
	}
}

// wideWorld adds names, a tuple of n strings, and many, one of n resources.
func wideWorld(n int) world {
	w := newWorld()
	names, many := make([]*term.Term, n), make([]*term.Term, n)
	for i := range n {
		names[i], many[i] = term.String(fmt.Sprint("n", i)), reference(fmt.Sprint("r", i))
	}
	w.names["names"], w.names["many"] = term.Tuple(names...), term.Tuple(many...)
	return w
}

var wide = [][2]string{
	{"element", `[for i, _ in names : element(many[*].id, i)]`},
	{"toset", `[for v in toset(names) : v]`},
	{"set of objects", `toset([for v in names : {a = v}])`},
	{"merge", `merge([for v in names : {(v) = v}]...)`},
	{"concat", `concat([for v in names : [v]]...)`},
	{"flatten", `flatten([for v in names : [{a = v}]])`},
	{"distinct", `distinct(concat(names, names))`},
	{"contains", `[for v in names : contains(names, v)]`},
	{"index", `[for v in names : index(names, v)]`},
	{"lookup", `[for v in names : lookup(zipmap(names, many[*].id), v, null)]`},
	{"conditional", `[for i, _ in names : (bn ? names : [])[i]]`},
	{"conditional in a loop", `[for i, v in names : (v != "" ? names : [])[i]]`},
	{"unknown members", `true ? many[*].name : []`},
	{"sort", `sort(setunion(names, ["a"]))`},
	{"join", `join(",", many[*].id)`},
	{"filter", `[for v in names : {for w in names : w => w if w != s}[v]]`},
}

func BenchmarkWide(b *testing.B) {
	for _, shape := range wide {
		for _, n := range []int{5_000, 50_000} {
			b.Run(fmt.Sprint(shape[0], "/", n), func(b *testing.B) {
				for b.Loop() {
					b.StopTimer()
					w := wideWorld(n)
					b.StartTimer()
					if limit := refusal(func() { w.value(b, shape[1]) }); limit != "" {
						b.Error(limit)
					}
				}
			})
		}
	}
}

// runaways would each take hours.
var runaways = [][2]string{
	{"nested loops", `[for a in names : length([for b in names : 1 if a == b])]`},
	{"nested templates", `[for a in names : length([for b in names : upper("${a}-${b}")])]`},
	{"calls", `[for a in names : length(sort(concat(names, [a])))]`},
	{"mixed types", `tolist(concat(names, [1]))`},
}

func BenchmarkRunaway(b *testing.B) {
	for _, shape := range runaways {
		b.Run(shape[0], func(b *testing.B) {
			for b.Loop() {
				if refusal(func() { wideWorld(50_000).value(b, shape[1]) }) == "" {
					b.Error("no limit was met")
				}
			}
		})
	}
}

func TestWorkIsCountedAgainstTheLimit(t *testing.T) {
	w := wideWorld(300)
	w.Machine.Step(ops.MaxSteps - 50_000)
	want := fmt.Sprintf("evaluation takes more than %d steps", ops.MaxSteps)
	if got := refusal(func() { w.value(t, runaways[0][1]) }); got != want {
		t.Errorf("the refusal is %q, want %q", got, want)
	}
}

// TestWideCollectionsTakeLinearWork gives each shape far fewer steps than there are pairs of members.
func TestWideCollectionsTakeLinearWork(t *testing.T) {
	const n = 3000
	for _, shape := range wide {
		w := wideWorld(n)
		w.Machine.Step(ops.MaxSteps - 200*n)
		if limit := refusal(func() { w.value(t, shape[1]) }); limit != "" {
			t.Errorf("%s: %s", shape[0], limit)
		}
	}
}

func BenchmarkPlainObject(b *testing.B) {
	w := newWorld()
	expr := parse(`{name = "web-${each.key}", size = 3, on = true, zone = "a", tags = {team = "x", env = "prod"}, ports = [80, 443]}`)
	each := eval.Binding{Name: "each", Value: term.FromValue(cty.ObjectVal(map[string]cty.Value{"key": cty.StringVal("k")}))}
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		if i%100_000 == 0 { // stay below the limit on steps
			w.Machine = ops.NewMachine(nil)
		}
		w.Evaluate(expr, each)
	}
}
