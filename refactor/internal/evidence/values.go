package evidence

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	tfjson "github.com/hashicorp/terraform-json"
)

// Member returns a member of a decoded object or mask, or nil. A mask that is true is so for all members.
func Member(value any, name string) any {
	if value == true {
		return true
	}
	object, _ := value.(map[string]any)
	return object[name]
}

// Element is [Member] for an array.
func Element(value any, i int) any {
	if value == true {
		return true
	}
	if array, _ := value.([]any); i < len(array) {
		return array[i]
	}
	return nil
}

// Masks reports whether a mask of unknown or sensitive parts is true anywhere.
func Masks(mask any) bool {
	switch mask := mask.(type) {
	case map[string]any:
		for _, member := range mask {
			if Masks(member) {
				return true
			}
		}
	case []any:
		return slices.ContainsFunc(mask, Masks)
	}
	return mask == true
}

// Unset reports whether a value is null or the zero of its type. Many providers
// store the zero for what the configuration leaves null.
func Unset(value any) bool {
	switch value := value.(type) {
	case map[string]any:
		return len(value) == 0
	case []any:
		return len(value) == 0
	}
	return value == nil || value == "" || value == false || value == json.Number("0")
}

// Canonical returns text as it is, unless it is a JSON document such as a
// policy, which providers store with other spacing and order.
func Canonical(text string) string {
	if !strings.HasPrefix(text, "{") {
		return text
	}
	document := jsontext.Value(text)
	if document.Canonicalize(jsontext.CanonicalizeRawInts(false), jsontext.CanonicalizeRawFloats(false)) != nil {
		return text
	}
	return string(document)
}

// Names returns the names of the members of any of the values, sorted.
func Names(values ...any) []string {
	var names []string
	for _, value := range values {
		object, _ := value.(map[string]any)
		names = slices.AppendSeq(names, maps.Keys(object))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Differing names the top-level arguments in which an old object certainly
// differs from the known parts of a new one.
func Differing(before, after, unknown any) []string {
	return slices.DeleteFunc(Names(before, after), func(name string) bool {
		return agree(Member(before, name), Member(after, name), Member(unknown, name))
	})
}

func agree(before, after, unknown any) bool {
	if unknown == true || Unset(before) && Unset(after) {
		return true
	}
	switch after := after.(type) {
	case map[string]any:
		_, isObject := before.(map[string]any)
		return isObject && len(Differing(before, after, unknown)) == 0
	case []any:
		elements, _ := before.([]any)
		if len(elements) != len(after) || Masks(unknown) {
			return len(elements) == len(after) // unknown parts may have reordered a set
		}
		return slices.EqualFunc(elements, after, func(a, b any) bool { return agree(a, b, nil) })
	case string:
		text, _ := before.(string)
		return text == after || Canonical(text) == Canonical(after)
	}
	return before == after
}

// changedArguments names the arguments that force a replacement or have another
// known value. Failing those, it names the ones that become unknown or sensitive.
func changedArguments(change *tfjson.Change) []string {
	names := Differing(change.Before, change.After, change.AfterUnknown)
	for _, path := range change.ReplacePaths {
		if name, ok := Element(path, 0).(string); ok {
			names = append(names, name)
		}
	}
	if len(names) > 0 {
		slices.Sort(names)
		return slices.Compact(names)
	}
	return slices.DeleteFunc(Names(change.Before, change.After), func(name string) bool {
		return reflect.DeepEqual(Member(change.Before, name), Member(change.After, name)) &&
			Masks(Member(change.BeforeSensitive, name)) == Masks(Member(change.AfterSensitive, name))
	})
}
