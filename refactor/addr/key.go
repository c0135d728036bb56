// Package addr holds Terraform's addresses as small comparable values.
//
// Every address prints in the engine's own spelling, with keys quoted by HCL's
// rules, and parses back to an equal value. The one addition is [AnyKey],
// which stands for keys that cannot be known and is never parsed.
package addr

import (
	"cmp"
	"encoding/binary"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// KeyKind says how a block is repeated.
type KeyKind uint8

// The kinds of instance key.
const (
	Single KeyKind = iota // neither count nor for_each
	Count
	ForEach
	Unknown // count or for_each over a value that is not known
)

// Key selects one instance of a resource or module call.
type Key struct {
	// code is the name of a ForEach key, or else starts with one of the tags. As one
	// string it keeps addresses small and quick to hash, which most stages rest on.
	code string
}

// The tags start with a byte that UTF-8 does not have.
const (
	tagged     = 0xff
	countTag   = "\xffc" // then eight bytes
	unknownTag = "\xffu"
	nameTag    = "\xffn" // then a name that is empty, or itself starts like a tag
)

var (
	// NoKey is the key of a block that is not repeated.
	NoKey = Key{}
	// AnyKey stands for all instances of a block whose keys are not known.
	AnyKey = Key{unknownTag}
)

// IntKey returns the key that count gives to an instance.
func IntKey(index int) Key {
	code := [len(countTag) + 8]byte{countTag[0], countTag[1]}
	binary.BigEndian.PutUint64(code[len(countTag):], uint64(index))
	return Key{string(code[:])}
}

// StringKey returns the key that for_each gives to an instance.
func StringKey(name string) Key {
	name = cty.NormalizeString(name)
	if name == "" || name[0] == tagged {
		return Key{nameTag + name}
	}
	return Key{name}
}

// Kind says what kind of repetition made the key.
func (k Key) Kind() KeyKind {
	switch {
	case k.code == "":
		return Single
	case strings.HasPrefix(k.code, countTag):
		return Count
	case k.code == unknownTag:
		return Unknown
	}
	return ForEach
}

// Index is the number of a [Count] key, and 0 for any other.
func (k Key) Index() int {
	if k.Kind() != Count {
		return 0
	}
	return int(binary.BigEndian.Uint64([]byte(k.code[len(countTag):])))
}

// Name is the text of a [ForEach] key, and "" for any other.
func (k Key) Name() string {
	if k.Kind() != ForEach {
		return ""
	}
	return strings.TrimPrefix(k.code, nameTag)
}

// String returns the key with its brackets, or "" for [NoKey].
func (k Key) String() string {
	switch k.Kind() {
	case Count:
		return "[" + strconv.Itoa(k.Index()) + "]"
	case ForEach:
		if !strings.ContainsFunc(k.Name(), mayNeedEscape) {
			return `["` + k.Name() + `"]`
		}
		return "[" + string(hclwrite.TokensForValue(cty.StringVal(k.Name())).Bytes()) + "]"
	case Unknown:
		return "[*]"
	default:
		return ""
	}
}

func mayNeedEscape(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' || r == '{' }

// Compare orders keys by kind, then numerically or by bytes.
func (k Key) Compare(other Key) int {
	switch kind := k.Kind(); {
	case kind != other.Kind():
		return cmp.Compare(kind, other.Kind())
	case kind == Count:
		return cmp.Compare(k.Index(), other.Index())
	}
	return strings.Compare(k.Name(), other.Name())
}
