package term

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// Constants that are used everywhere.
var (
	True        = boolean("true")
	False       = boolean("false")
	Null        = NullOf(cty.DynamicPseudoType)
	EmptyTuple  = Tuple()
	EmptyObject = Object(nil)
)

func boolean(text string) *Term {
	return &Term{op: OpBool, text: text, ty: cty.Bool, exact: true, nonNull: true, size: 1, digest: sum([]byte{byte(OpBool), text[0]})}
}

// seal derives a new term's facts, size and digest.
func seal(t *Term) *Term {
	size := 1 + int64(len(t.text))/1024
	spelledOut := t.IsSequence() || t.IsMapping() || t.op == OpSensitive || t.op == OpTemplate
	for _, arg := range t.args {
		t.facts |= arg.facts
		t.weight = min(t.weight+arg.weight, maxWeight)
		if spelledOut {
			size += int64(arg.size)
		}
	}
	switch t.op {
	case OpLike, OpUnify, OpConvert:
		size = int64(t.args[0].size)
	case OpIf:
		size = int64(max(t.args[1].size, t.args[2].size))
		t.facts |= Branches
	}
	if t.Has(Symbolic) {
		t.weight++
	}
	t.size = int32(min(size, math.MaxInt32))
	t.digest = t.hash((*Term).Digest)
	return t
}

// NullOf returns the null of a type.
func NullOf(ty cty.Type) *Term { return seal(&Term{op: OpNull, ty: ty, exact: true}) }

// Bool returns [True] or [False].
func Bool(b bool) *Term {
	if b {
		return True
	}
	return False
}

// Int returns a whole number.
func Int(n int) *Term {
	return seal(&Term{op: OpNumber, text: strconv.Itoa(n), ty: cty.Number, exact: true, nonNull: true})
}

// String returns a string, normalised as the engine does.
func String(s string) *Term {
	return seal(&Term{op: OpString, text: cty.NormalizeString(s), ty: cty.String, exact: true, nonNull: true})
}

// Tuple returns a tuple, which keeps the slice.
func Tuple(elements ...*Term) *Term { return collection(OpTuple, cty.NilType, nil, elements) }

// List returns a list of elements that all have exactly the given type.
func List(element cty.Type, elements []*Term) *Term {
	return collection(OpList, cty.List(element), nil, elements)
}

// StringSet returns the set of known strings.
func StringSet(elements []*Term) *Term {
	sorted := slices.SortedFunc(slices.Values(elements), func(a, b *Term) int { return strings.Compare(a.text, b.text) })
	return collection(OpSet, cty.Set(cty.String), nil, slices.CompactFunc(sorted, Same))
}

// Object returns an object.
func Object(attributes map[string]*Term) *Term {
	keys := slices.AppendSeq(make([]string, 0, len(attributes)), maps.Keys(attributes))
	slices.Sort(keys)
	values := make([]*Term, len(keys))
	for i, key := range keys {
		values[i] = attributes[key]
	}
	return SortedObject(keys, values)
}

// SortedObject returns an object from sorted, distinct keys. It keeps both slices.
func SortedObject(keys []string, values []*Term) *Term {
	return collection(OpObject, cty.NilType, keys, values)
}

// Map returns a map from sorted keys to values that all have exactly the given type.
func Map(element cty.Type, keys []string, values []*Term) *Term {
	return collection(OpMap, cty.Map(element), keys, values)
}

// Plain returns a tuple or object with the keys of the collection t and the given members.
func (t *Term) Plain(members []*Term) *Term {
	if t.IsMapping() {
		return SortedObject(t.keys, members)
	}
	return Tuple(members...)
}

// Fields returns the members of an object or map by key, in a map of the caller's own.
func (t *Term) Fields() map[string]*Term {
	fields := make(map[string]*Term, len(t.keys))
	for i, key := range t.keys {
		fields[key] = t.args[i]
	}
	return fields
}

func collection(op Op, ty cty.Type, keys []string, members []*Term) *Term {
	exact := !slices.ContainsFunc(members, func(member *Term) bool { return !member.exact })
	return seal(&Term{op: op, ty: ty, keys: keys, args: members, exact: exact, nonNull: true})
}

// Mark returns t with the sensitive mark if marked is true.
func Mark(t *Term, marked bool) *Term {
	if !marked || t.op == OpSensitive {
		return t
	}
	return seal(&Term{op: OpSensitive, facts: Sensitive, args: []*Term{t}, exact: t.exact, nonNull: t.nonNull})
}
