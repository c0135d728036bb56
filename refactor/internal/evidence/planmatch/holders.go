package planmatch

import (
	"encoding/json"
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/evidence"
)

// minEmbedded is the length below which a value turns up inside other texts by chance.
const minEmbedded = 6

// holder is an attribute of an object.
type holder struct {
	change    *evidence.Change
	attribute string
}

// holders finds the objects of one side that a value may have come from.
type holders struct {
	byText map[heldText][]holder
	// lengths are those of the texts of each target, longest first.
	lengths map[target][]int
}

type heldText struct {
	target
	text string
}

func newHolders() *holders {
	return &holders{byText: map[heldText][]holder{}, lengths: map[target][]int{}}
}

// add notes every text within the value of an attribute.
func (h *holders) add(t target, by holder, value any) {
	switch value := value.(type) {
	case map[string]any:
		for _, member := range value {
			h.add(t, by, member)
		}
	case []any:
		for _, element := range value {
			h.add(t, by, element)
		}
	case json.Number:
		h.add(t, by, value.String())
	case string:
		key := heldText{t, value}
		if list := h.byText[key]; value == "" || len(list) > 0 && list[len(list)-1].change == by.change {
			return
		}
		h.byText[key] = append(h.byText[key], by)
		if i, has := slices.BinarySearchFunc(h.lengths[t], len(value), func(a, b int) int { return b - a }); !has {
			h.lengths[t] = slices.Insert(h.lengths[t], i, len(value))
		}
	}
}

// piece is a part of a text: a literal, or the value of another object.
type piece struct {
	text   string
	target target
	// holders is empty for a literal.
	holders []holder
}

// split cuts a text at the values of the targets, leftmost and longest first.
// What an object holds itself does not count.
func (h *holders) split(text string, targets []target, self *evidence.Change) []piece {
	var pieces []piece
	literal := 0
	for at := 0; at < len(text); {
		found := h.longestAt(text, at, targets, self)
		if found.holders == nil {
			at++
			continue
		}
		if literal < at {
			pieces = append(pieces, piece{text: text[literal:at]})
		}
		pieces, at = append(pieces, found), at+len(found.text)
		literal = at
	}
	if literal < len(text) {
		pieces = append(pieces, piece{text: text[literal:]})
	}
	return pieces
}

func (h *holders) longestAt(text string, at int, targets []target, self *evidence.Change) (found piece) {
	for _, t := range targets {
		for _, length := range h.lengths[t] {
			if length <= len(found.text) || length < minEmbedded && length != len(text) || at+length > len(text) {
				continue
			}
			list := h.byText[heldText{t, text[at : at+length]}]
			// Of many holders, two are enough to show that there is more than one.
			list = slices.DeleteFunc(slices.Clone(list[:min(len(list), 3)]), func(by holder) bool { return by.change == self })
			if len(list) > 0 {
				found = piece{text[at : at+length], t, list}
			}
		}
	}
	return found
}
