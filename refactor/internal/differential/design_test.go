package differential

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// dice is a seeded source of choices.
type dice struct{ *rand.Rand }

func newDice(seed, stream uint64) dice { return dice{rand.New(rand.NewPCG(seed, stream))} }

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

func pick[T any](d dice, options ...T) T { return options[d.IntN(len(options))] }

// design is a configuration before it has any text.
type design struct {
	groups []*group // each refers only to earlier ones
	// history holds the moved blocks that were released before the change.
	history []release
	// types are the resource types to choose from.
	types []string
}

type release struct {
	home     []string
	from, to string
}

// roster names the members of one or more groups.
type roster struct{ members []string }

// group is a set of like objects, one for each member of its roster.
type group struct {
	id           int
	roster       *roster
	resourceType string
	fields       []*field
	// twins have no value of their own, and are told apart only by what uses them.
	twins bool
	// optional objects exist only if var.on, which tfshift is not given.
	optional bool
	ignored  *field
	trigger  *group
	shape    shape
}

// field is one value in the arguments of a group's objects. It has exactly one
// of values, formula and target.
type field struct {
	name string
	// values holds a value for each member, or one for all under "".
	values map[string]cty.Value
	// formula lists spellings of one expression of var.env, which tfshift is not given.
	formula []string
	// target is the group whose id is read: that of the same member if both
	// have one roster, and else all of them. crossed reads the next member's.
	target  *group
	crossed bool

	sensitive, replaces bool
	// spelling seeds how it is written, so that a change of value alone changes
	// only the literal, default, var file or data file that holds it.
	spelling uint64
}

// shape is all about a group that a refactor may change.
type shape struct {
	name string
	// home lists the calls that lead from the root to the group's module.
	home   []string
	repeat repeat
	// inner, unless empty, makes the group's blocks calls of one module, whose resource has that name.
	inner string
	// rich says that count or for_each ranges over the members' values, and not only their keys.
	rich bool
}

type repeat int

const (
	separateBlocks repeat = iota
	conditionalBlocks
	byIndex
	byName
	byCode // for_each with keys that say nothing of the names
	repeats
)

var (
	people = []string{"alice", "bob", "carol", "dave", "erin", "frank", "grace"}
	nouns  = []string{"web", "db", "cache", "queue", "disk", "key", "log", "dns", "vault", "proxy", "mail", "job"}
	homes  = [][]string{nil, nil, nil, {"core"}, {"edge"}, {"core", "inner"}, {"stack", "core"}}

	formulas = [][]string{
		{`"${var.env}-x"`, `format("%s-x", var.env)`, `join("-", [var.env, "x"])`},
		{`"x-${var.env}"`, `"${"x"}-${var.env}"`},
		{`upper(var.env)`, `upper("${var.env}")`},
		{`lower(var.env)`},
		{`var.env == "Prod" ? 3 : 1`, `var.env != "Prod" ? 1 : 3`, `"Prod" == var.env ? 3 : 1`},
		{`var.env == "Prod" ? 3 : "1"`},
		{`var.on ? "a" : null`, `!var.on ? null : "a"`},
		{`var.on ? ["a"] : []`, `!var.on ? [] : ["a"]`},
		{`[for x in ["a"] : x if var.on]`},
		{`merge({ a = "1" }, { a = var.env })`, `{ a = var.env }`},
		{`merge({ a = var.env }, { a = "1" })`, `{ a = "1" }`},
		{`lookup({ Prod = 1 }, var.env, 2)`},
		{`try({ Prod = 1 }[var.env], 3)`},
		{`concat([var.env], ["b"])`, `[var.env, "b"]`, `flatten([[var.env], "b"])`},
		{`tolist([var.env, "b"])`},
		{`coalesce(var.env, "b")`},
	}
)

func newDesign(d dice, types []string) *design {
	p := &design{types: types}
	rosters := []*roster{newRoster(d, 1), newRoster(d, 2+d.IntN(2)), newRoster(d, 2)}
	for n := 2 + d.IntN(3); len(p.groups) < n; {
		members := pick(d, rosters...)
		var twins *group
		if d.oneIn(3) {
			twins = p.addGroup(d, members)
			twins.twins = true
			if d.oneIn(2) {
				twins.addField(d).values = map[string]cty.Value{"": cty.NumberIntVal(16)}
			}
		}
		g := p.addGroup(d, members)
		p.addFields(d, g)
		g.optional = twins == nil && d.oneIn(6)
		if twins != nil {
			g.addField(d).target = twins
		}
	}
	return p
}

func newRoster(d dice, size int) *roster {
	r := &roster{}
	for _, i := range d.Perm(len(people))[:size] {
		r.members = append(r.members, people[i])
	}
	return r
}

func (p *design) addGroup(d dice, members *roster) *group {
	g := &group{id: len(p.groups), roster: members, resourceType: pick(d, p.types...)}
	g.shape = shape{name: g.newName(d), home: pick(d, homes...), repeat: repeat(d.IntN(int(repeats))), rich: d.oneIn(2)}
	if d.oneIn(4) {
		g.shape.inner = "this"
	}
	if d.oneIn(5) {
		to := g.block(members.members[0])
		p.history = append(p.history, release{g.shape.home, to + "_v1", to})
	}
	p.groups = append(p.groups, g)
	return g
}

// newName returns a name that no other group can have, and that shares no word with the group's last.
func (g *group) newName(d dice) string {
	return fmt.Sprintf("%s%d", pick(d, nouns...), g.id+10*d.IntN(90))
}

func (g *group) addField(d dice) *field {
	f := &field{name: fmt.Sprintf("f%d", len(g.fields)), replaces: d.oneIn(3), spelling: d.Uint64()}
	g.fields = append(g.fields, f)
	return f
}

func (p *design) addFields(d dice, g *group) {
	name := g.addField(d)
	name.name, name.values = "name", map[string]cty.Value{}
	for _, member := range people {
		name.values[member] = cty.StringVal(nouns[g.id] + "-" + member)
	}
	earlier := slices.DeleteFunc(slices.Clone(p.groups[:g.id]), func(other *group) bool { return other.optional || other.twins })
	for range 1 + d.IntN(3) {
		f := g.addField(d)
		switch kind := d.IntN(valueKinds); {
		case len(earlier) > 0 && d.oneIn(3):
			f.target = pick(d, earlier...)
		case d.oneIn(5):
			f.formula = pick(d, formulas...)
		case d.oneIn(2):
			f.values = map[string]cty.Value{"": newValue(d, kind)}
		default:
			f.values = map[string]cty.Value{}
			for _, member := range people {
				f.values[member] = newValue(d, kind)
			}
		}
		f.sensitive = d.oneIn(8)
		if d.oneIn(8) {
			g.ignored = f
		}
	}
	if len(earlier) > 0 && d.oneIn(2) {
		g.trigger = pick(d, earlier...)
	}
}

const valueKinds = 9

func newValue(d dice, kind int) cty.Value {
	word := func() cty.Value { return cty.StringVal(pick(d, nouns...)) }
	number := cty.NumberIntVal(int64(d.IntN(100)))
	words := []cty.Value{word(), cty.StringVal("zone"), cty.StringVal("area")}
	return [valueKinds]cty.Value{
		word(), number, cty.BoolVal(d.oneIn(2)),
		cty.StringVal(pick(d, "", "1", "true", "größe", "a\nb", `"${x}"`, "a, b")),
		cty.TupleVal(words), cty.ListVal(words), cty.SetVal(words),
		cty.MapVal(map[string]cty.Value{"team": word(), "tier": word()}),
		cty.ObjectVal(map[string]cty.Value{"port": number, "hosts": cty.ListVal(words[:2])}),
	}[kind]
}
