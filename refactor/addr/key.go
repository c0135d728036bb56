// Package addr holds Terraform's addresses as small comparable values.
//
// Every address prints in the engine's own spelling, with keys quoted by HCL's
// rules, and parses back to an equal value. The one addition is [AnyKey],
// which stands for keys that cannot be known and is never parsed.
package addr

import (
	"cmp"
	"strconv"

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
	kind  KeyKind
	index int
	name  string
}

var (
	// NoKey is the key of a block that is not repeated.
	NoKey = Key{}
	// AnyKey stands for all instances of a block whose keys are not known.
	AnyKey = Key{kind: Unknown}
)

// IntKey returns the key that count gives to an instance.
func IntKey(index int) Key { return Key{kind: Count, index: index} }

// StringKey returns the key that for_each gives to an instance.
func StringKey(name string) Key { return Key{kind: ForEach, name: cty.NormalizeString(name)} }

// Kind says what kind of repetition made the key.
func (k Key) Kind() KeyKind { return k.kind }

// Index is the number of a [Count] key.
func (k Key) Index() int { return k.index }

// Name is the text of a [ForEach] key.
func (k Key) Name() string { return k.name }

// String returns the key with its brackets, or "" for [NoKey].
func (k Key) String() string {
	switch k.kind {
	case Count:
		return "[" + strconv.Itoa(k.index) + "]"
	case ForEach:
		return "[" + string(hclwrite.TokensForValue(cty.StringVal(k.name)).Bytes()) + "]"
	case Unknown:
		return "[*]"
	default:
		return ""
	}
}

// Compare orders keys by kind, then numerically or by bytes.
func (k Key) Compare(other Key) int {
	return cmp.Or(cmp.Compare(k.kind, other.kind), cmp.Compare(k.index, other.index), cmp.Compare(k.name, other.name))
}
