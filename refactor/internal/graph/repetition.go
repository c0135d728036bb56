package graph

import (
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/eval"
	"github.com/tfshift/tfshift/refactor/internal/moves"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// member is one instance of a block, or the family of all its instances.
type member struct {
	key addr.Key
	// own is the condition that the block sets; guard adds those of its callers.
	own, guard *term.Term
	families   []*term.Term
	bindings   []eval.Binding
	element    *term.Term
}

// expansion is the set of instances of a resource or module call.
type expansion struct {
	repeat  addr.KeyKind
	members []member
	// bound and over are the key and the count or for_each of a family.
	bound, over *term.Term
	failed      bool
}

func (x *expansion) layout() moves.Block {
	block := moves.Block{Repeat: x.repeat, Keys: make([]addr.Key, len(x.members))}
	for i, member := range x.members {
		block.Keys[i], block.Guarded = member.key, block.Guarded || member.guard != term.True
	}
	return block
}

// value returns what a reference to the whole block gives.
func (x *expansion) value(machine *ops.Machine, of func(i int) *term.Term) *term.Term {
	form, empty := ops.Keyed, term.EmptyObject
	if x.repeat == addr.Count {
		form, empty = ops.Sequence, term.EmptyTuple
	}
	switch {
	case x.failed:
		return term.Failure(cty.DynamicPseudoType)
	case x.repeat == addr.Single && len(x.members) == 0:
		return term.Null
	case x.repeat == addr.Single:
		return term.If(x.members[0].own, of(0), term.Null)
	case x.bound != nil:
		return term.If(x.members[0].own, term.Waiting(term.OpFamily, "", term.Result{NonNull: true}, x.bound, x.over, of(0)), empty)
	}
	entries := make([]ops.Entry, len(x.members))
	for i, member := range x.members {
		entries[i] = ops.Entry{Guard: member.own, Value: of(i)}
		if form == ops.Keyed {
			entries[i].Key = term.String(member.key.Name())
		}
	}
	return machine.Collect(form, entries)
}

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

func (m *Module) newMember(key addr.Key, own *term.Term) member {
	m.builder.admit(1)
	guard := m.self.guard
	if own != term.True {
		guard = term.And(guard, own)
	}
	return member{key: key, own: own, guard: guard, families: m.self.families}
}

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
	unknown := slices.ContainsFunc(cases, func(c repetitionCase) bool { return c.unknown != nil })
	if unknown && value.Has(term.Refers|term.Reads) {
		// A resource's configured arguments are known at plan time, and may give the keys.
		folded := m.casesOf(x.repeat, m.builder.folding.Rewrite(value), term.True, nil)
		if !slices.ContainsFunc(folded, func(c repetitionCase) bool { return c.unknown != nil }) {
			cases, unknown = folded, false
		}
	}
	switch {
	case unknown && len(cases) == 1:
		m.addFamily(x, cases[0].guard, cases[0].unknown)
	case unknown:
		m.addFamily(x, term.True, value)
	default:
		m.addKnown(x, cases)
	}
}

// repetitionCase is what count or for_each is under one condition, if that is not empty.
type repetitionCase struct {
	guard   *term.Term
	entries []ops.Entry
	unknown *term.Term
}

// maxRepetitionCases bounds the choices within one count or for_each that are told apart.
const maxRepetitionCases = 16

func (m *Module) casesOf(repeat addr.KeyKind, value, guard *term.Term, cases []repetitionCase) []repetitionCase {
	switch {
	case guard == term.False, value.Op() == term.OpFailure:
		return cases
	case value.Op() == term.OpIf && len(cases) < maxRepetitionCases && len(term.Conjuncts(guard)) < 4*maxRepetitionCases:
		m.builder.Machine.Step(maxRepetitionCases)
		args := value.Args()
		cases = m.casesOf(repeat, args[1], term.And(guard, args[0]), cases)
		return m.casesOf(repeat, args[2], term.And(guard, term.Not(args[0])), cases)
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
			if other, seen := merged[key]; !seen {
				keys = append(keys, key)
			} else if entry.Guard = term.Or(entry.Guard, other.Guard); entry.Value != nil {
				entry.Value = term.If(c.guard, entry.Value, other.Value)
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
	}
	family := m.newMember(addr.AnyKey, guard)
	family.bindings, family.families = bind(x.bound, value), append(slices.Clip(family.families), x.over)
	x.members = []member{family}
}

// bind returns count, if value is nil, or each.
func bind(key, value *term.Term) []eval.Binding {
	if value == nil {
		return []eval.Binding{{Name: "count", Value: term.Object(map[string]*term.Term{"index": key})}}
	}
	return []eval.Binding{{Name: "each", Value: term.Object(map[string]*term.Term{"key": key, "value": value})}}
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
