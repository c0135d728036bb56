package differential

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// write gives the design its text.
func (p *design) write() *tree {
	t := newTree()
	for _, g := range p.groups {
		m := t.module(g.shape.home)
		if g.shape.repeat > conditionalBlocks {
			writer{m, g, ""}.block()
		}
		for i, member := range g.roster.members {
			if g.shape.repeat <= conditionalBlocks {
				writer{m, g, member}.block()
			}
			address := m.prefix + g.instance(member)
			if g.shape.inner != "" {
				address += "." + g.resourceType + "." + g.shape.inner
			}
			t.objects[address] = object{g.id, i, member, g.resourceType, g.shape.repeat > byIndex || strings.Contains(address, member)}
		}
		if g.id%3 == 1 && !g.optional {
			t.root.printf("output \"ids%d\" {\n  value = %s\n}\n", g.id, t.root.reach(m, g.ids(0)))
		}
	}
	for _, moved := range p.history {
		if slices.ContainsFunc(p.groups, func(g *group) bool { return slices.Equal(g.shape.home, moved.home) }) {
			t.module(moved.home).printf("moved {\n  from = %s\n  to   = %s\n}\n", moved.from, moved.to)
		}
	}
	t.writeCalls()
	return t
}

// block returns the address of the block that declares a member, within the group's module.
func (g *group) block(member string) string {
	name := g.resourceType + "." + g.shape.name
	if g.shape.inner != "" {
		name = "module." + g.shape.name
	}
	if g.shape.repeat <= conditionalBlocks && len(g.roster.members) > 1 {
		name += "_" + member
	}
	return name
}

func (g *group) key(member string) string {
	if g.shape.repeat == byCode {
		return fmt.Sprintf("k-%d", 9-slices.Index(people, member))
	}
	return member
}

func (g *group) instance(member string) string {
	switch repeat := g.shape.repeat; {
	case repeat == byIndex:
		return fmt.Sprintf("%s[%d]", g.block(member), slices.Index(g.roster.members, member))
	case repeat > byIndex:
		return fmt.Sprintf("%s[%q]", g.block(member), g.key(member))
	case repeat == conditionalBlocks, g.optional:
		return g.block(member) + "[0]"
	}
	return g.block(member)
}

// ids returns an expression for a tuple of the members' ids, in the roster's order.
func (g *group) ids(spelling uint64) string {
	if g.shape.repeat == byIndex && spelling%3 < 2 {
		return fmt.Sprintf([]string{"%s[*].id", "[for x in %s : x.id]"}[spelling%3], g.block(""))
	}
	var ids []string
	for _, member := range g.roster.members {
		ids = append(ids, g.instance(member)+".id")
	}
	return "[" + strings.Join(ids, ", ") + "]"
}

// writer writes one block of a group: that of one member, or that of all if member is "".
type writer struct {
	*module
	*group
	member string
}

func (w writer) block() {
	repetition, element := w.repetition()
	values := map[string]string{}
	for _, f := range w.fields {
		values[f.name] = w.value(f, element)
		if f.sensitive {
			values[f.name] = "sensitive(" + values[f.name] + ")"
		}
	}
	_, name, _ := strings.Cut(w.group.block(w.member), ".")
	if w.shape.inner == "" {
		w.printf("resource %q %q {\n%s}\n", w.resourceType, name, lines(slices.Concat(repetition, w.body(values), w.lifecycle())))
		return
	}
	arguments, text := slices.Concat([]string{fmt.Sprintf(`source = "./unit%d"`, w.id)}, repetition), ""
	for _, name := range slices.Sorted(maps.Keys(values)) {
		arguments = append(arguments, name+" = "+values[name])
		values[name], text = "var."+name, text+fmt.Sprintf("variable %q {}\n", name)
	}
	w.printf("module %q {\n%s}\n", name, lines(arguments))
	w.tree.files[path.Join(w.dir, fmt.Sprintf("unit%d/main.tf", w.id))] = text + fmt.Sprintf(
		"resource %[1]q %[2]q {\n%[3]s}\noutput \"id\" {\n  value = %[1]s.%[2]s.id\n}\n", w.resourceType, w.shape.inner, lines(append(w.body(values), w.lifecycle()...)))
}

// repetition returns count or for_each, and the expression for a member's values if it ranges over those.
func (w writer) repetition() (arguments []string, element string) {
	d, on := newDice(uint64(w.id), uint64(w.shape.repeat)), "true"
	if len(w.fields) > 0 {
		d = newDice(w.fields[0].spelling, 1)
	}
	if w.optional {
		on = w.reach(w.tree.root, "var.on")
	}
	over := w.table(func(member string) cty.Value {
		own := map[string]cty.Value{"member": cty.StringVal(member)}
		for _, f := range w.fields {
			if value, ok := f.values[member]; ok {
				own[f.name] = value
			}
		}
		return cty.ObjectVal(own)
	})
	switch repeat := w.shape.repeat; {
	case repeat == separateBlocks && !w.optional:
		return nil, ""
	case repeat <= conditionalBlocks:
		return []string{"count = " + w.local(on) + " ? 1 : 0"}, ""
	case repeat == byIndex && w.shape.rich:
		list := w.local(w.spell(d, over))
		return []string{fmt.Sprintf("count = %s ? length(%s) : 0", on, list)}, list + "[count.index]"
	case repeat == byIndex:
		return []string{fmt.Sprintf("count = %s ? %d : 0", on, len(w.roster.members))}, ""
	case w.shape.rich:
		return []string{fmt.Sprintf("for_each = { for k, x in %s : k => x if %s }", w.spell(d, over), on)}, "each.value"
	}
	var keys []cty.Value
	for _, member := range w.roster.members {
		keys = append(keys, cty.StringVal(w.key(member)))
	}
	return []string{fmt.Sprintf("for_each = toset(%s ? %s : [])", on, w.spell(d, cty.TupleVal(keys)))}, ""
}

// table returns a value for each member, in a collection that selector indexes.
func (w writer) table(of func(member string) cty.Value) cty.Value {
	var list []cty.Value
	byKey := map[string]cty.Value{}
	for _, member := range w.roster.members {
		list, byKey[w.key(member)] = append(list, of(member)), of(member)
	}
	if w.shape.repeat == byIndex {
		return cty.TupleVal(list)
	}
	return cty.ObjectVal(byKey)
}

func (w writer) selector() string {
	if w.shape.repeat == byIndex {
		return "[count.index]"
	}
	return "[each.key]"
}

func (w writer) value(f *field, element string) string {
	d := newDice(f.spelling, 0)
	switch shared, isShared := f.values[""]; {
	case f.formula != nil:
		return w.reach(w.tree.root, "("+pick(d, f.formula...)+")")
	case f.target != nil:
		return w.reference(f)
	case isShared:
		return w.spell(d, shared)
	case w.member != "":
		return w.spell(d, f.values[w.member])
	case element != "":
		return element + "." + f.name
	}
	return w.spell(d, w.table(func(member string) cty.Value { return f.values[member] })) + w.selector()
}

func (w writer) reference(f *field) string {
	target, home, members := f.target, w.tree.module(f.target.shape.home), w.roster.members
	position := func(member string) int {
		if f.crossed {
			return (slices.Index(members, member) + 1) % len(members)
		}
		return slices.Index(members, member)
	}
	switch {
	case target.roster != w.roster:
		return `join(",", ` + w.reach(home, target.ids(f.spelling)) + ")"
	case w.member != "":
		return w.reach(home, target.instance(members[position(w.member)])+".id")
	case !f.crossed && home == w.module && target.shape.repeat == w.shape.repeat:
		return target.block("") + w.selector() + ".id"
	}
	positions := w.table(func(member string) cty.Value { return cty.NumberIntVal(int64(position(member))) })
	return fmt.Sprintf("element(%s, %s%s)", w.reach(home, target.ids(f.spelling)), literal(positions), w.selector())
}

// argument returns the argument that holds a field.
func (g *group) argument(f *field) string {
	switch {
	case g.resourceType == "null_resource":
		return "triggers"
	case g.resourceType == "random_id":
		return "keepers"
	case f.replaces:
		return "triggers_replace"
	}
	return "input"
}

func (w writer) body(values map[string]string) (arguments []string) {
	entries := map[string][]string{}
	for _, f := range w.fields {
		value := values[f.name]
		if w.resourceType != builtin && !f.isPrimitive() {
			value = "jsonencode(" + value + ")"
		}
		entries[w.argument(f)] = append(entries[w.argument(f)], f.name+" = "+value)
	}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		arguments = append(arguments, name+" = { "+strings.Join(entries[name], ", ")+" }")
	}
	if w.resourceType == "random_id" {
		arguments = append(arguments, "byte_length = 8")
	}
	return arguments
}

func (f *field) isPrimitive() bool {
	for _, value := range f.values {
		return value.Type().IsPrimitiveType()
	}
	return f.target != nil
}

func (w writer) lifecycle() []string {
	var settings []string
	if f := w.ignored; f != nil {
		format := []string{"%[1]s.%[2]s", "%[1]s[%[2]q]", "%[1]s"}[w.id%3]
		settings = append(settings, "  ignore_changes = ["+fmt.Sprintf(format, w.argument(f), f.name)+"]")
	}
	if g := w.trigger; g != nil && g.shape.inner == "" && w.shape.inner == "" && slices.Equal(g.shape.home, w.shape.home) {
		settings = append(settings, "  replace_triggered_by = ["+g.instance(g.roster.members[0])+"]")
	}
	if settings == nil {
		return nil
	}
	return slices.Concat([]string{"lifecycle {"}, settings, []string{"}"})
}

// writeMoves adds a moved block for each object that has another address, as a
// person might. Now and then two of them are crossed, or one is forgotten.
func (t *tree) writeMoves(d dice, old *tree) {
	var from, to []string
	for _, before := range slices.Sorted(maps.Keys(old.objects)) {
		for after, object := range t.objects {
			if was := old.objects[before]; object.group == was.group && object.member == was.member && after != before {
				from, to = append(from, before), append(to, after)
			}
		}
	}
	if len(to) > 1 && t.objects[to[0]].resourceType == t.objects[to[1]].resourceType && d.oneIn(3) {
		to[0], to[1] = to[1], to[0]
		if d.oneIn(3) {
			from = from[:len(from)-1]
		}
	}
	for i := range from {
		t.root.printf("moved {\n  from = %s\n  to   = %s\n}\n", from[i], to[i])
	}
}
