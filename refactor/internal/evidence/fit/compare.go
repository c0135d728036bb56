package fit

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/term"
)

// maxCompared bounds the work on a term whose parts are shared many times over.
const maxCompared = 100_000

// equals reports whether a term is known, and is the decoded value.
func equals(given *term.Term, stored any) bool { return given.Known() && !contradicts(given, stored) }

// contradicts reports whether the known parts of a term rule out a decoded
// value. It overlooks what JSON, a conversion or a checkout would lose: types,
// the difference between null and absent, and line endings.
func contradicts(given *term.Term, stored any) bool {
	given, _ = given.Unmarked()
	switch {
	case given.Size() > maxCompared:
		return false
	case given.Op() == term.OpNull:
		return stored != nil
	case given.IsPrimitive():
		text, isPrimitive := textOf(stored)
		return !isPrimitive || !sameText(given.Text(), text) && !sameNumber(given, stored)
	case given.IsSequence():
		elements, isArray := stored.([]any)
		return !isArray || !slices.EqualFunc(given.Args(), elements, func(element *term.Term, stored any) bool { return !contradicts(element, stored) })
	case given.IsMapping():
		members, isObject := stored.(map[string]any)
		return !isObject || contradictsMembers(given, members)
	}
	return false
}

func contradictsMembers(given *term.Term, stored map[string]any) bool {
	for i, name := range given.Keys() {
		if contradicts(given.Args()[i], stored[name]) {
			return true
		}
	}
	for name, member := range stored {
		if member != nil && given.Get(name) == nil {
			return true
		}
	}
	return false
}

// textOf spells a decoded primitive as term.Term.Text does.
func textOf(value any) (text string, isPrimitive bool) {
	switch value := value.(type) {
	case string:
		return value, true
	case json.Number:
		return value.String(), true
	case bool:
		return strconv.FormatBool(value), true
	}
	return "", false
}

func sameText(a, b string) bool {
	return a == b || strings.ReplaceAll(a, "\r", "") == strings.ReplaceAll(b, "\r", "")
}

// sameNumber compares a number with a number or its spelling, at the precision that survives a plan file.
func sameNumber(given *term.Term, stored any) bool {
	_, isNumber := stored.(json.Number)
	text, _ := textOf(stored)
	return (isNumber || given.Op() == term.OpNumber) && sameFloat(given.Text(), text)
}

func sameFloat(a, b string) bool {
	x, errX := strconv.ParseFloat(a, 64)
	y, errY := strconv.ParseFloat(b, 64)
	return errX == nil && errY == nil && x == y
}

func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }
