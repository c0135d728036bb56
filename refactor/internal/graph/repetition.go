package graph

import (
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// repetition works out which instances a block has.
func (m *Module) repetition(r config.Repetition) expansion {
	x := expansion{repeat: addr.Single}
	var expr hclsyntax.Expression
	switch {
	case r.Count != nil:
		x.repeat, expr = addr.Count, r.Count
	case r.ForEach != nil:
		x.repeat, expr = addr.ForEach, r.ForEach
	case r.Enabled != nil:
		expr = r.Enabled
	default:
		x.members = []member{m.newMember(addr.NoKey, term.True)}
		return x
	}
	value := m.evaluate(m.plain(), expr)
	m.settle(m.plain(), expr.Range(), func() ops.Outcome {
		outcome := m.builder.Machine.Attempt(func() *term.Term {
			m.fill(&x, value)
			return term.Null
		})
		x.failed = outcome.Failure != nil || value.Op() == term.OpFailure
		return outcome
	})
	if x.repeat == addr.Count && x.bound == nil {
		m.addElements(x.members, expr)
	}
	x.members = slices.DeleteFunc(x.members, func(member member) bool { return member.guard == term.False })
	if len(x.members) == 0 {
		x.bound = nil
	}
	return x
}

// fill gives an expansion the members that its count, for_each or enabled asks for.
func (m *Module) fill(x *expansion, value *term.Term) {
	machine := m.builder.Machine
	switch x.repeat {
	case addr.Single:
		if enabled, _ := machine.Test(value).Unmarked(); enabled.Op() != term.OpFailure {
			x.members = []member{m.newMember(addr.NoKey, enabled)}
		}
		return
	case addr.Count:
		value, _ = machine.ConvertTo(value, cty.Number).Unmarked()
	default:
		if value.Op() == term.OpSensitive {
			machine.Fail("for_each cannot take a sensitive value")
			return
		}
	}
	cases := m.casesOf(x.repeat, value, term.True, nil)
	if anyUnknown(cases) && value.Has(term.Refers|term.Reads) {
		// A resource's configured arguments are known at plan time, and may give the keys.
		if folded := m.casesOf(x.repeat, m.builder.folding.Rewrite(value), term.True, nil); !anyUnknown(folded) {
			cases = folded
		}
	}
	switch {
	case !anyUnknown(cases):
		m.addKnown(x, cases)
	case len(cases) == 1:
		m.addFamily(x, cases[0].guard, cases[0].unknown)
	default:
		m.addFamily(x, term.True, value)
	}
}

// repetitionCase is what count or for_each is under one condition, if that is not empty.
type repetitionCase struct {
	guard   *term.Term
	entries []ops.Entry
	unknown *term.Term
}

func anyUnknown(cases []repetitionCase) bool {
	return slices.ContainsFunc(cases, func(c repetitionCase) bool { return c.unknown != nil })
}

// maxRepetitionCases bounds the choices within one count or for_each that are told apart.
const maxRepetitionCases = 16

// casesOf adds to cases what value is where guard holds.
func (m *Module) casesOf(repeat addr.KeyKind, value, guard *term.Term, cases []repetitionCase) []repetitionCase {
	switch {
	case guard == term.False, value.Op() == term.OpFailure:
		return cases
	case value.Op() == term.OpIf && len(cases) < maxRepetitionCases && len(term.Conjuncts(guard)) < 4*maxRepetitionCases:
		m.builder.Machine.Step(maxRepetitionCases)
		condition, then, otherwise := value.Choice()
		cases = m.casesOf(repeat, then, term.And(guard, condition), cases)
		return m.casesOf(repeat, otherwise, term.And(guard, term.Not(condition)), cases)
	}
	entries, known, problem := m.entriesOf(repeat, value)
	switch {
	case problem != "":
		m.builder.Machine.Require(term.Not(guard), problem)
	case !known:
		return append(cases, repetitionCase{guard: guard, unknown: m.builder.given(guard, value)})
	case len(entries) > 0:
		return append(cases, repetitionCase{guard: guard, entries: entries})
	}
	return cases
}

// entriesOf lists the instances that a value asks for, if they are known, or says why it is not valid.
func (m *Module) entriesOf(repeat addr.KeyKind, value *term.Term) (entries []ops.Entry, known bool, problem string) {
	if repeat == addr.Count {
		n, whole := value.Int()
		if !whole || n < 0 {
			if value.Known() {
				return nil, false, "count must be a whole number that is not negative"
			}
			return nil, false, ""
		}
		m.builder.ensureRoom(n)
		for i := range n {
			entries = append(entries, ops.Entry{Guard: term.True, Key: term.Int(i)})
		}
		return entries, true, ""
	}
	entries, known = ops.Entries(value)
	isString := func(entry ops.Entry) bool { return entry.Key.Op() == term.OpString }
	switch {
	case value.Op() == term.OpTuple, value.Type().IsListType(), value.Known() && !known,
		slices.ContainsFunc(entries, func(entry ops.Entry) bool { return !isString(entry) }):
		return nil, false, "for_each must be a map or a set of strings"
	}
	return entries, known, ""
}

// addKnown makes one member for each key that any case has.
func (m *Module) addKnown(x *expansion, cases []repetitionCase) {
	merged := map[addr.Key]ops.Entry{}
	var keys []addr.Key
	for _, c := range slices.Backward(cases) {
		for _, entry := range c.entries {
			key := addr.StringKey(entry.Key.Text())
			if i, isIndex := entry.Key.Int(); isIndex {
				key = addr.IntKey(i)
			}
			if c.guard != term.True {
				entry.Guard = term.And(c.guard, entry.Guard)
			}
			if other, seen := merged[key]; seen {
				entry.Guard = term.Or(entry.Guard, other.Guard)
				if entry.Value != nil {
					entry.Value = term.If(c.guard, entry.Value, other.Value)
				}
			} else {
				keys = append(keys, key)
			}
			merged[key] = entry
		}
	}
	slices.SortFunc(keys, addr.Key.Compare)
	x.members = make([]member, len(keys))
	for i, key := range keys {
		entry := merged[key]
		x.members[i] = m.newMember(key, entry.Guard)
		x.members[i].bindings, x.members[i].element = bind(entry.Key, entry.Value), entry.Value
	}
}

// addFamily makes the one member that stands for all instances over an unknown count or for_each.
func (m *Module) addFamily(x *expansion, guard, over *term.Term) {
	name, ty := "each.key", cty.String
	if x.repeat == addr.Count {
		name, ty = "count.index", cty.Number
	}
	if depth := len(m.self.families); depth > 0 {
		name += "#" + strconv.Itoa(depth)
	}
	x.bound, x.over = term.Symbol(name, term.Result{Type: ty, NonNull: true}), over
	var value *term.Term
	if x.repeat == addr.ForEach {
		value, x.over = m.builder.Machine.ElementAt(over, x.bound), ops.Domain(over)
	} else {
		m.builder.Machine.Below(x.bound, over)
	}
	family := m.newMember(addr.AnyKey, guard)
	family.bindings, family.families = bind(x.bound, value), append(slices.Clip(family.families), x.over)
	x.members = []member{family}
}

// addElements gives the members of count = length(LIST) their elements.
func (m *Module) addElements(members []member, count hclsyntax.Expression) {
	if len(members) == 0 {
		return
	}
	_ = hclsyntax.VisitAll(count, func(node hclsyntax.Node) hcl.Diagnostics {
		if call, ok := node.(*hclsyntax.FunctionCallExpr); ok && call.Name == "length" && len(call.Args) == 1 {
			if list := m.Evaluate(call.Args[0]).Value.Members(); list != nil && len(list.Args()) == len(members) {
				for i, element := range list.Args() {
					members[i].element = element
				}
			}
		}
		return nil
	})
}
