package foreach

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/rewrite"
)

// key is the text of the expression that gives each instance its key, with holes.
type key []piece

// piece is text, followed by a hole unless it is the last.
type piece struct {
	text string
	hole hole
}

type hole uint8

const (
	noHole hole = iota
	elementHole
	positionHole
)

var eachValue = refs.Name{Kind: refs.Builtin, Name: "each.value"}

// parseKey reads an expression over each.value and count.index, or the bare name of an attribute.
func parseKey(text string, l list) (key, error) {
	text = strings.TrimSpace(text)
	if hclsyntax.ValidIdentifier(text) {
		text = "each.value." + text
	}
	expr, diags := config.ParseExpression([]byte(text), "--key")
	if diags.HasErrors() {
		return nil, fmt.Errorf("the key is not an expression: %s", diags[0].Summary)
	}
	var k key
	done := expr.Range().Start.Byte
	cut := func(at hcl.Range, h hole) {
		k, done = append(k, piece{text[done:at.Start.Byte], h}), at.End.Byte
	}
	for _, use := range refs.Uses(expr) {
		switch use.Name {
		case eachValue:
			cut(use.Range(), elementHole)
		case countIndex:
			if collection, whole := indexed(use); collection != nil && l.is(string(collection.Range().SliceBytes([]byte(text)))) {
				cut(whole.Range(), elementHole)
			} else {
				cut(use.Range(), positionHole)
			}
		}
	}
	if len(k) == 0 {
		return nil, fmt.Errorf("the key %s would be the same for every instance\nUse each.value for an element of the list, or count.index for its position", text)
	}
	return append(k, piece{text: text[done:expr.Range().End.Byte]}), nil
}

// of returns the key of one element.
func (k key) of(element, position string) string {
	var text strings.Builder
	for _, p := range k {
		text.WriteString(p.text + [...]string{noHole: "", elementHole: element, positionHole: position}[p.hole])
	}
	return text.String()
}

func (k key) isElement() bool { return slices.Equal(k, key{{hole: elementHole}, {}}) }

func (k key) readsPosition() bool {
	return slices.ContainsFunc(k, func(p piece) bool { return p.hole == positionHole })
}

// usualKeys are tried in turn where the user gives none.
var usualKeys = []string{"each.value", "each.value.name", "each.value.key", "each.value.id"}

// chooseKey settles the key, and its values in every deployment.
func (c *conversion) chooseKey(text string) (err error) {
	candidates := usualKeys
	if text != "" {
		candidates = []string{text}
	}
	var first *obstacle
	for _, candidate := range candidates {
		if c.key, err = parseKey(candidate, c.list); err != nil {
			return err
		}
		var found *obstacle
		c.keys, found = c.evaluateKeys()
		if found == nil {
			return nil
		}
		if first == nil || first.reason == notText {
			first = found
		}
	}
	return rewrite.Refuse(c.count.Expr.Range(), fmt.Sprintf("In %s, the keys of %s %s.", first.deployment, c.name, first.reason), first.help())
}
