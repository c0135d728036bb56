package term

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"
)

// Digest identifies a term. It is a cut SHA-256, so that a pull request cannot
// be made to collide.
type Digest [20]byte

// DigestOf combines a label and digests into one.
func DigestOf(label string, parts ...Digest) Digest {
	data := appendText(make([]byte, 0, 128), label)
	for _, part := range parts {
		data = append(data, part[:]...)
	}
	return sum(data)
}

func sum(data []byte) Digest {
	full := sha256.Sum256(data)
	return Digest(full[:len(Digest{})])
}

func (t *Term) hash(of func(*Term) Digest) Digest {
	data := appendText(append(make([]byte, 0, 256), byte(t.op)), t.text)
	switch {
	case t.op == OpConvert, t.op == OpInput:
		// The recursive helpers get a buffer of their own, so that data can stay on the stack.
		data = append(data, appendDefaults(appendType(nil, t.detail.constraint.Type), t.detail.constraint.Defaults)...)
		data = appendFlag(data, t.op == OpInput && t.nonNull)
	case t.op == OpNull, t.op == OpSymbol, t.op == OpFailure, t.ty != cty.NilType && len(t.args) == 0 && t.Members() != nil:
		data = append(data, appendType(nil, t.ty)...)
	}
	return sum(t.appendMembers(data, of))
}

func (t *Term) appendMembers(data []byte, of func(*Term) Digest) []byte {
	data = binary.AppendUvarint(data, uint64(len(t.args)))
	for _, key := range t.keys {
		data = appendText(data, key)
	}
	if t.op == OpAnd || t.op == OpEqual {
		digests := make([]Digest, len(t.args))
		for i, arg := range t.args {
			digests[i] = of(arg)
		}
		slices.SortFunc(digests, func(a, b Digest) int { return bytes.Compare(a[:], b[:]) })
		for _, digest := range digests {
			data = append(data, digest[:]...)
		}
		return data
	}
	for _, arg := range t.args {
		digest := of(arg)
		data = append(data, digest[:]...)
	}
	return data
}

func appendText(data []byte, text string) []byte {
	return append(binary.AppendUvarint(data, uint64(len(text))), text...)
}

func appendFlag(data []byte, flag bool) []byte {
	if flag {
		return append(data, 1)
	}
	return append(data, 0)
}

func appendType(data []byte, ty cty.Type) []byte {
	switch {
	case ty.IsListType():
		return appendType(append(data, 'l'), ty.ElementType())
	case ty.IsSetType():
		return appendType(append(data, 's'), ty.ElementType())
	case ty.IsMapType():
		return appendType(append(data, 'm'), ty.ElementType())
	case ty.IsTupleType():
		data = append(data, '[')
		for _, element := range ty.TupleElementTypes() {
			data = appendType(data, element)
		}
		return append(data, ']')
	case ty.IsObjectType():
		data = binary.AppendUvarint(append(data, 'o'), uint64(len(ty.AttributeTypes())))
		for _, name := range slices.Sorted(maps.Keys(ty.AttributeTypes())) {
			data = appendFlag(appendType(appendText(data, name), ty.AttributeType(name)), ty.AttributeOptional(name))
		}
		return data
	}
	return appendText(append(data, 'p'), ty.FriendlyName())
}

func appendDefaults(data []byte, defaults *typeexpr.Defaults) []byte {
	if defaults == nil {
		return append(data, 0, 0)
	}
	data = binary.AppendUvarint(data, uint64(len(defaults.DefaultValues)))
	for _, name := range slices.Sorted(maps.Keys(defaults.DefaultValues)) {
		data = append(appendText(data, name), FromValue(defaults.DefaultValues[name]).digest[:]...)
	}
	data = binary.AppendUvarint(data, uint64(len(defaults.Children)))
	for _, name := range slices.Sorted(maps.Keys(defaults.Children)) {
		data = appendDefaults(appendText(data, name), defaults.Children[name])
	}
	return data
}
