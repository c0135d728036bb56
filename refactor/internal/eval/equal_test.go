package eval_test

import (
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// assertSame checks that all spellings of each row have one form.
func assertSame(t *testing.T, form func(source string) *term.Term, rows [][]string) {
	t.Helper()
	for _, row := range rows {
		first := form(row[0])
		for _, source := range row[1:] {
			if other := form(source); !term.Same(first, other) || other.Has(term.Failed) {
				t.Errorf("not proved equal:\n%s is %s\n%s is %s", row[0], first, source, other)
			}
		}
	}
}

func TestSpellingsOfOneValue(t *testing.T) {
	w := newWorld()
	assertSame(t, func(source string) *term.Term { return w.value(t, source) }, [][]string{
		{`"${s}-${t}"`, `format("%s-%s", s, t)`, `join("-", [s, t])`, `"${"${s}-"}${t}"`, `join("-", concat([s], [t]))`},
		{`"${sn}-${n}%"`, `format("%v-%s%%", sn, n)`, `"${sn}-${tostring(n)}%"`},
		{`format("%s-%02d", s, n)`, `"${s}-${format("%02d", n)}"`},
		{`format("%s-%02d", s, 7)`, `"${s}-07"`},
		{`[for i, v in l : format("%s-%d", v, i + 1)]`, `[for i, v in l : "${v}-${1 + i}"]`},
		{`"%{ if b }${s}%{ else }z%{ endif }"`, `b ? s : "z"`, `!b ? "z" : s`, `b == true ? s : "z"`},
		{`!c ? u : w`, `c ? w : u`},
		{`bn ? (c ? s : t) : t`, `bn && c ? s : t`},
		{`!(b && c)`, `!b || !c`, `!c || !b`},
		{`!(b || c)`, `!b && !c`},
		{`bn ? true : false`, `bn`, `bn == true`, `!(bn == false)`},
		{`length(l) > 0`, `length(l) != 0`, `length(l) >= 1`, `0 < length(l)`, `!(length(l) == 0)`, `length([for v in l : upper(v)]) > 0`},
		{`length([s]) / length([s, s, s])`, `0.33333333333333333334`},
		{`length(m)`, `length(keys(m))`, `length(values(m))`},
		{`lookup(m, "a", "z")`, `try(m["a"], "z")`, `try(m.a, "z")`, `can(m.a) ? m.a : "z"`},
		{`lookup(m, s, t)`, `try(m[s], t)`},
		{`lookup(u, "a", "z")`, `try(u.a, "z")`},
		{`lookup(m, "a")`, `m.a`},
		{`lookup(o, "a", "z")`, `o.a`},
		{`convert({a = s}, object({a = optional(string), b = optional(number, 1)})).a`, `s`},
		{`convert({a = s}, object({a = optional(string, "d")})).a`, `s == null ? "d" : s`, `s != null ? s : "d"`},
		{`(bn ? {p = s} : null) != null`, `bn`, `convert(bn ? {p = u} : null, object({p = string})) != null`},
		{`coalesce(n, 5)`, `n == null ? 5 : n`, `coalesce(null, n, 5)`},
		{`coalesce(l, ["a"])`, `l != null ? l : ["a"]`},
		{`coalesce(s, "d")`, `s != null && s != "" ? s : "d"`},
		{`convert(s == null ? [] : [s], list(string))`, `convert(s != null ? [s] : [], list(string))`, `convert(s[*], list(string))`},
		{`length(convert(s == null ? [] : [s], list(string))) > 0`, `s != null`},
		{`lo`, `convert([for v in lo : {a = v.a, b = v.b}], list(object({a = string, b = number})))`},
		{`[for v in lo : v.a]`, `[for v in convert([for v in lo : {name = v.a}], list(object({name = string, c = optional(bool)}))) : v.name]`},
		{`lo[n].a`, `convert([for v in lo : {name = v.a}], list(object({name = string})))[n].name`},
		{`{for k, v in mo : k => v.a}`, `{for k, v in convert({for k, v in mo : k => {name = v.a}}, map(object({name = string}))) : k => v.name}`},
		{`[for v in l : upper(lower(v))]`, `[for v in [for v in l : lower(v)] : upper(v)]`},
		{`{for v in l : v => sec}`, `nonsensitive({for v in l : v => sec})`},
		{`l[0]`, `element(l, 0)`},
		{`f[0].id`, `element(f[*].id, 0)`},
		{`[for v in mo : v.a]`, `[for v in values(mo) : v.a]`},
		{`[u]`, `nonsensitive([u])`},
		{`contains(["a", "b"], s)`, `s == "a" || s == "b"`},
		{`jsonencode({a = [s]})`, `jsonencode(tomap({a = tolist([s])}))`},
	})
}

func TestSpellingsUnderTheGuardOfACount(t *testing.T) {
	w := newWorld()
	assuming := w.Machine.Assuming(w.names["bn"])
	assertSame(t, func(source string) *term.Term { return assuming.Rewrite(w.value(t, source)) }, [][]string{
		{
			`x[0].id`, `one(x[*].id)`, `one(x).id`, `try(x[0].id, null)`, `try(x[0].id, "")`, `join("", x[*].id)`,
			`element(concat(x[*].id, [""]), 0)`, `concat(x[*].id, [""])[0]`, `element(x[*].id, 0)`, `bn ? x[0].id : null`,
			`length(x) > 0 ? x[0].id : ""`, `element(coalescelist(x[*].id, [""]), 0)`,
		},
	})
	assertSame(t, func(source string) *term.Term { return ops.AsArgument(assuming.Rewrite(w.value(t, source))) }, [][]string{
		{`x[0].name`, `one(x[*].name)`, `join("", x[*].name)`, `element(concat(x[*].name, [""]), 0)`, `bn ? x[0].name : null`},
	})
}

func TestSpellingsOfOneArgument(t *testing.T) {
	w := newWorld()
	assertSame(t, func(source string) *term.Term { return ops.AsArgument(w.value(t, source)) }, [][]string{
		{`1`, `"1"`, `true ? 1 : u`},
		{`[s, t]`, `tolist([s, t])`, `convert([s, t], list(string))`},
		{`u`, `tostring(u)`, `u == null ? null : u`, `u != null ? u : null`, `convert(u, map(string))`},
		{`l`, `[for v in l : v]`, `l[*]`, `concat(l, [])`},
		{`m`, `{for k, v in m : k => v}`},
		{`keys(m)`, `[for k, v in m : k]`},
		{`values(m)`, `[for v in m : v]`},
		{`values(mo)[*].a`, `[for v in mo : v.a]`},
		{`lo[*].b`, `[for v in lo : v.b]`},
		{`f[*].id`, `[for v in f : v.id]`},
		{`concat(l, [s, t])`, `concat(concat(l, [s]), [t])`, `concat(l, [], [s], [t])`},
		{`lookup(u, "a", null)`, `try(u.a, null)`},
		{`lookup(u, "a", false)`, `try(u.a, false)`},
		{`lookup(u, "a", [])`, `try(u.a, [])`},
		{`lookup(u, "a", {})`, `try(u.a, {})`},
		{`lookup(m, "a", null)`, `try(m.a, null)`},
		{
			`merge(m, {a = s, b = "c"})`, `merge(merge(m, {a = s}), {b = "c"})`, `merge(m, {}, null, tomap({a = s, b = "c"}))`,
			`merge({a = 1}, m, {a = s}, {b = "c"})`, `convert(merge(m, {a = s, b = "c"}), map(string))`, `merge(m, merge(m, {a = s, b = "c"}))`,
		},
		{`{a = s, b = "1"}`, `merge({a = s}, tomap({b = 1}))`},
	})
}

func TestDifferentValuesStayApart(t *testing.T) {
	w := newWorld()
	for _, pair := range [][2]string{
		{`coalesce(s, "d")`, `s == null ? "d" : s`}, // "" is not null
		{`merge(m)`, `m`}, // merge makes {} of null
		{`merge(m, {a = s})`, `merge({a = s}, m)`},
		{`lookup(u, "a", "01")`, `try(u.a, "01")`}, // a map of numbers makes 1 of it
		{`format("%v", s)`, `"${s}${""}"`},
		{`toset(l)`, `l`},
		{`element(l, 1)`, `l[1]`}, // element wraps around
		{`[for k, v in values(m) : k]`, `[for k, v in m : k]`},
		{`sensitive(s)`, `s`},
		{`lookup(m, "a", sec)`, `sensitive(lookup(m, "a", nonsensitive(sec)))`},
		{`x[0].id`, `try(x[0].id, null)`},
		{`can(bn ? u : 1)`, `true`},
		{`can([for v in lo : v.a])`, `lo != null`},
	} {
		if term.Same(ops.AsArgument(w.value(t, pair[0])), ops.AsArgument(w.value(t, pair[1]))) {
			t.Errorf("%s is taken to equal %s", pair[0], pair[1])
		}
	}
}

func TestDefaultOfAVariableThatIsNotNullable(t *testing.T) {
	w := newWorld()
	for name, want := range map[string]string{"n": `coalesce(n, 5)`, "s": `s == null ? "5" : s`} {
		got := w.Machine.OrDefault(w.names[name], term.Int(5), term.Constraint{Type: w.names[name].Type()})
		if !term.Same(got, w.value(t, want)) {
			t.Errorf("%s with a default is %s, want %s", name, got, want)
		}
	}
}

func TestAttributeOfAnInputKeepsEveryDefaultAroundIt(t *testing.T) {
	w := newWorld()
	read := func(declared string) *term.Term {
		w.names["in"] = term.Input("in", constraint(declared), true)
		return w.value(t, `(in).p.x`)
	}
	base := read(`object({p = optional(object({x = number}), {x = 1})})`)
	if term.Same(base, read(`object({p = optional(object({x = number}), {x = 2})})`)) {
		t.Error("a changed default of the enclosing object goes unnoticed")
	}
	if !term.Same(base, read(`object({q = optional(bool), p = optional(object({x = number}), {x = 1})})`)) {
		t.Error("a new neighbour changes the attribute")
	}
}

func TestDynamicBlocksEqualStaticOnes(t *testing.T) {
	w := newWorld()
	dynamic := func(over, content string) string {
		return "dynamic \"rule\" {\nfor_each = " + over + "\ncontent {\n" + content + "\n}\n}\n"
	}
	assertSame(t, func(source string) *term.Term {
		file, diags := hclsyntax.ParseConfig([]byte(source), "test", hcl.InitialPos)
		if diags.HasErrors() {
			t.Fatal(diags)
		}
		return ops.AsArgument(w.EvaluateBody(file.Body.(*hclsyntax.Body)).Value)
	}, [][]string{
		{
			"rule { a = s }\nrule { a = t }", dynamic(`[s, t]`, `a = rule.value`), dynamic(`{p = s, q = t}`, "a = rule.value\nb = null"),
			"rule { a = s }\n" + dynamic(`[{a = t}]`, "a = rule.value.a\nb = try(rule.value.b, null)") + dynamic(`[]`, `a = 1`),
		},
		{"", dynamic(`false ? [u] : []`, `a = rule.value`), `rule = null`},
		{dynamic(`s != null ? [1] : []`, `a = s`), dynamic(`s == null ? [] : [s]`, `a = rule.value`), dynamic(`s[*]`, `a = rule.value`)},
		{dynamic(`lo`, `a = rule.value.a`), dynamic(`[for v in lo : {name = v.a}]`, `a = rule.value.name`)},
	})
}
