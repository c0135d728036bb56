package eval_test

import (
	"math/rand/v2"
	"regexp"
	"strings"
)

// A production lists spellings that mean the same, or nearly so: the near
// misses are what a wrong rule would confuse. A hole such as <s> or <s2> names
// a kind (string, number, bool, list, map, any, or * for the kind being built)
// and is filled alike in every spelling. Within <+s>, k and v are bound.
var productions = map[byte][]string{
	's': {
		`"${<s>}-${<s2>}" ¦ format("%s-%s", <s>, <s2>) ¦ join("-", [<s>, <s2>]) ¦ format("%v-%v", <s>, <s2>) ¦ "${<s2>}-${<s>}"`,
		`"${<a>}" ¦ "${<a>}${""}" ¦ tostring(<a>) ¦ format("%s", <a>) ¦ join("", [<a>]) ¦ format("%v", <a>)`,
		`"n${<n>}%" ¦ format("n%d%%", <n>) ¦ format("n%s%%", <n>) ¦ format("n%v%%", <n>)`,
		`"%{ if <b> }${<s>}%{ else }z%{ endif }" ¦ (<b> ? <s> : "z") ¦ (<b> ? "${<s>}${""}" : "z")`,
		`"%{ for k, v in <l> }${<+s>}%{ endfor }" ¦ join("", [for k, v in <l> : <+s>])`,
		`join(<s>, <l>) ¦ join(<s>, tolist(<l>)) ¦ join(<s>, <l>[*]) ¦ join(<s>, toset(<l>))`,
		`upper(<s>) ¦ lower(<s>)`,
		`jsonencode(<a>) ¦ jsonencode(tolist(<a>)) ¦ jsonencode(tomap(<a>)) ¦ jsonencode([for v in <a> : v])`,
		`x[0].id ¦ one(x[*].id) ¦ try(x[0].id, null) ¦ try(x[0].id, "") ¦ join("", x[*].id) ¦ element(concat(x[*].id, [""]), 0)`,
		`x[0].name ¦ one(x[*].name) ¦ try(x[0].name, null) ¦ join("", x[*].name) ¦ element(concat(x[*].name, [""]), 0)`,
		`f[<n>].id ¦ element(f[*].id, <n>) ¦ (f[*].id)[<n>]`,
		`basename("${<s>}/a/b") ¦ dirname("${<s>}/a/b") ¦ "b"`,
		`cidrsubnets(<s>, 1, 2)[1] ¦ cidrsubnets(<s>, 2, 1)[1]`,
	},
	'n': {
		`length(<l>) ¦ length(tolist(<l>)) ¦ length(toset(<l>)) ¦ length([for v in <l> : 1]) ¦ length(<l>[*])`,
		`length(<m>) ¦ length(keys(<m>)) ¦ length(values(<m>)) ¦ length(tomap(<m>))`,
		`length(<a>)`, `tonumber(<a>) ¦ (<a> + 0) ¦ (<a> * 1)`,
		`(<n> + <n2>) ¦ (<n2> + <n>) ¦ sum([<n>, <n2>]) ¦ (<n> - <n2>)`,
		`(<n> * <n2>) ¦ (<n2> * <n>) ¦ (<n> / <n2>) ¦ (<n> % <n2>)`,
		`(-<n>) ¦ (0 - <n>)`, `max(<l>...) ¦ min(<l>...)`, `index(<l>, <s>)`,
	},
	'b': {
		`(<b> && <b2>) ¦ (<b2> && <b>) ¦ !(!<b> || !<b2>) ¦ (<b> ? <b2> : false) ¦ alltrue([<b>, <b2>])`,
		`(<b> || <b2>) ¦ (<b2> || <b>) ¦ !(!<b> && !<b2>) ¦ (<b> ? true : <b2>) ¦ anytrue([<b>, <b2>])`,
		`!<b> ¦ (<b> == false) ¦ (<b> != true) ¦ (<b> ? false : true)`,
		`(<a> == <a2>) ¦ (<a2> == <a>) ¦ !(<a> != <a2>) ¦ contains([<a>], <a2>)`,
		`(<s> == <s2>) ¦ (<s> == <s>) ¦ (<s> == "") ¦ (length(<s>) == 0)`,
		`(<a> == null) ¦ !(<a> != null) ¦ (tostring(<a>) == null)`,
		`(length(<l>) > 0) ¦ (length(<l>) != 0) ¦ (length(<l>) >= 1) ¦ (0 < length(<l>)) ¦ (<l> != []) ¦ can(<l>[0])`,
		`(<n> < <n2>) ¦ (<n2> > <n>) ¦ !(<n> >= <n2>) ¦ (<n> <= <n2>)`,
		`can(<a>) ¦ try(<a> == <a>, false) ¦ can([<a>])`, `can(<a>)`,
		`contains(<l>, <s>) ¦ contains(toset(<l>), <s>)`,
		`contains(keys(<m>), <s>) ¦ can(<m>[<s>]) ¦ (lookup(<m>, <s>, null) != null)`,
		`tobool(<a>) ¦ (<a> == true) ¦ !!<a>`,
	},
	'l': {
		`[<s>] ¦ tolist([<s>]) ¦ toset([<s>]) ¦ <s>[*] ¦ (<s> == null ? [] : [<s>]) ¦ compact([<s>]) ¦ flatten([<s>])`,
		`[<a>, <a2>] ¦ tolist([<a>, <a2>]) ¦ toset([<a>, <a2>]) ¦ concat([<a>], [<a2>]) ¦ reverse([<a2>, <a>]) ¦ values({a = <a>, b = <a2>})`,
		`[<s>, <s2>] ¦ convert([<s>, <s2>], list(string)) ¦ compact([<s>, <s2>]) ¦ distinct([<s>, <s2>]) ¦ convert([<s>, <s2>], set(string))`,
		`<l>[*] ¦ [for v in <l> : v] ¦ tolist(<l>) ¦ concat(<l>, []) ¦ concat(<l>) ¦ flatten([<l>]) ¦ <l> ¦ toset(<l>) ¦ convert(<l>, list(string))`,
		`[for k, v in <l> : <+a>] ¦ [for k, v in tolist(<l>) : <+a>] ¦ [for k, v in toset(<l>) : <+a>]`,
		`[for k, v in <m> : <+a> if <+b>] ¦ [for k, v in tomap(<m>) : <+a> if <+b>] ¦ flatten([for k, v in <m> : <+b> ? [<+a>] : []])`,
		`[for k, v in <l> : <+s> if <+b>] ¦ [for k, v in [for k, v in <l> : v if <+b>] : <+s>]`,
		`<l>[*].a ¦ [for v in <l> : v.a] ¦ <l>.*.a ¦ lo[*].a ¦ [for v in lo : v.a]`, `<a>[*] ¦ <a>[*].a ¦ <a>[*][0]`,
		`concat(<l>, <l2>) ¦ flatten([<l>, <l2>]) ¦ concat(<l>, [], <l2>) ¦ concat(concat(<l>), <l2>) ¦ concat([<l>, <l2>]...)`,
		`coalescelist(<l>, <l2>) ¦ (length(<l>) > 0 ? <l> : <l2>)`,
		`keys(<m>) ¦ [for k, v in <m> : k]`, `values(<m>) ¦ [for k, v in <m> : v] ¦ [for v in values(<m>) : v] ¦ values(<m>)[*]`,
		`values(<m>)[*].a ¦ [for v in <m> : v.a] ¦ [for v in values(<m>) : v.a]`,
		`slice(<l>, 0, 1) ¦ [<l>[0]] ¦ slice(<l>, 0, 0) ¦ slice(<l>, 1, 2)`,
		`reverse(<l>) ¦ sort(<l>) ¦ distinct(<l>) ¦ compact(<l>)`, `chunklist(<l>, 1) ¦ chunklist(<l>, 2) ¦ setproduct(<l>, <l2>)`,
		`formatlist("%s-%s", <l>, <s>) ¦ [for v in <l> : "${v}-${<s>}"]`,
		`(<b> ? [<a>] : []) ¦ [for v in [<a>] : v if <b>] ¦ (!<b> ? [] : [<a>])`,
		`convert(<l>, list(object({a = string, b = optional(number, 1)}))) ¦ convert(<l>, list(object({a = string}))) ¦ convert([for v in <l> : {a = v.a, b = v.b}], list(object({a = string, b = number})))`,
	},
	'm': {
		`{a = <a>} ¦ tomap({a = <a>}) ¦ zipmap(["a"], [<a>]) ¦ merge({}, {a = <a>}) ¦ {for v in [<a>] : "a" => v} ¦ convert({a = <a>}, map(string))`,
		`{a = <s>, b = <a>} ¦ tomap({a = <s>, b = <a>}) ¦ merge({a = <s>}, {b = <a>}) ¦ merge({a = 0, b = <a>}, {a = <s>})`,
		`{(<s>) = <a>, a = <a2>} ¦ {a = <a2>, (<s>) = <a>} ¦ merge({(<s>) = <a>}, {a = <a2>})`,
		`merge(<m>, <m2>) ¦ merge(<m2>, <m>) ¦ merge(merge(<m>), {}, <m2>) ¦ merge(<m>, null, <m2>) ¦ merge([<m>, <m2>]...)`,
		`<m> ¦ merge(<m>) ¦ merge(<m>, {}) ¦ tomap(<m>) ¦ {for k, v in <m> : k => v} ¦ convert(<m>, map(string)) ¦ zipmap(keys(<m>), values(<m>))`,
		`{for k, v in <m> : k => <+a> if <+b>} ¦ {for k, v in <m> : k => <+a>}`,
		`{for k, v in <l> : <+s> => <+a>} ¦ {for k, v in <l> : <+s> => <+a>...} ¦ {for k, v in <l> : v => <+a> if <+b>}`,
		`(<b> ? {a = <a>} : {}) ¦ (<b> ? {a = <a>} : null) ¦ {for v in [<a>] : "a" => v if <b>}`, `zipmap(<l>, <l2>)`,
		`convert(<m>, object({a = optional(string, "d"), b = optional(number)})) ¦ convert(<m>, object({a = optional(string)})) ¦ convert(<m>, object({a = any}))`,
		`convert({a = <m>}, object({a = optional(object({a = optional(string, "d")}), {})})) ¦ convert({a = <m>}, map(object({a = optional(string, "d")})))`,
	},
	'*': {
		`(<b> ? <*> : <*2>) ¦ (!<b> ? <*2> : <*>) ¦ (<b> == true ? <*> : <*2>) ¦ [<*>, <*2>][<b> ? 0 : 1]`,
		`(<b> ? <*> : <a>) ¦ (<b> ? <*> : null) ¦ (true ? <*> : <a>) ¦ <*>`,
		`(<b> ? (<b2> ? <*> : <*2>) : <*2>) ¦ (<b> && <b2> ? <*> : <*2>)`,
		`try(<*>, <*2>) ¦ (can(<*>) ? <*> : <*2>) ¦ try(<*>)`,
		`coalesce(<*>, <*2>) ¦ (<*> != null ? <*> : <*2>) ¦ (<*> == null ? <*2> : <*>) ¦ coalesce(null, <*>, <*2>)`,
		`lookup(<m>, <s>, <*>) ¦ try(<m>[<s>], <*>) ¦ <m>[<s>] ¦ lookup(<m>, <s>)`,
		`<m>.a ¦ <m>["a"] ¦ lookup(<m>, "a", <*>) ¦ try(<m>.a, <*>) ¦ merge({a = <*>}, <m>).a ¦ merge(<m>, {a = <*>}).a`,
		`<l>[<n>] ¦ element(<l>, <n>) ¦ try(<l>[<n>], <*>)`, `<l>[0] ¦ one(<l>) ¦ element(<l>, 0) ¦ tolist(<l>)[0]`,
		`sensitive(<*>) ¦ nonsensitive(sensitive(<*>)) ¦ <*> ¦ [<*>, sec][0]`,
	},
}

var (
	constants = map[byte]string{
		's': `"" "a" "b" "1" "true" "10.0.0.0/8"`, 'n': `0 1 2 1.5`, 'b': `true false`,
		'l': `[] ["a"] ["b","a"] [1,"a"] [{a="b"}] tolist(["a"]) toset(["b","a"]) [[]]`,
		'm': `{} {a="b"} {a=1,b="c"} tomap({a="b"}) {b=true}`,
	}
	symbols = map[byte]string{
		's': `s t sn o.a r.id r.name sec u`, 'n': `n o.b u`, 'b': `b c bn bn w`,
		'l': `l l st lo x[*].id f[*].id u`, 'm': `m m o mo w`,
	}
	hole = regexp.MustCompile(`<\+?[snblma*]2?>`)
)

// generator writes expressions. Two with the same seed are respellings or small
// mutations of each other, as spelling decides.
type generator struct {
	spelling *rand.Rand
	symbolic bool
}

func pick[T any](r *rand.Rand, choices []T) T { return choices[r.IntN(len(choices))] }

func (g generator) expression(seed uint64, kind byte, depth int, inLoop bool) string {
	if g.spelling.IntN(40) == 0 {
		seed++
	}
	r := rand.New(rand.NewPCG(seed, 0))
	if kind == 'a' || r.IntN(25) == 0 {
		kind = pick(r, []byte("ssnblm"))
	}
	if depth == 0 || r.IntN(6) == 0 {
		return g.leaf(r, kind, inLoop)
	}
	spellings := strings.Split(pick(r, productions[pick(r, []byte{kind, kind, '*'})]), " ¦ ")
	spelling := pick(r, spellings)
	if g.spelling.IntN(2) == 0 {
		spelling = pick(g.spelling, spellings)
	}
	base, filled := r.Uint64(), map[string]string{}
	return hole.ReplaceAllStringFunc(spelling, func(name string) string {
		if filled[name] == "" {
			own, inner := base, strings.ReplaceAll(strings.Trim(name, "<+>"), "*", string(kind))[0]
			for _, c := range name {
				own = own*131 + uint64(c)
			}
			filled[name] = g.expression(own, inner, depth-1, inLoop || name[1] == '+')
			if strings.ContainsAny(filled[name], "*!0123456789") {
				filled[name] = "(" + filled[name] + ")"
			}
		}
		return filled[name]
	})
}

func (g generator) leaf(r *rand.Rand, kind byte, inLoop bool) string {
	switch n := r.IntN(20); {
	case n == 0:
		return pick(r, []string{"null", "null", "[][0]", "tostring(null)"})
	case inLoop && n < 10:
		return pick(r, []string{"k", "v", "v"})
	case g.symbolic && r.IntN(3) > 0:
		return pick(r, strings.Fields(symbols[kind]))
	}
	return pick(r, strings.Fields(constants[kind]))
}
