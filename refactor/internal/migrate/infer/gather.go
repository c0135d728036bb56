package infer

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// This file holds the guesses that gather several old parts into one new collection.

// wordsForFlags guesses that a list or set holds each word that it is tested for where the old flag of that name was set.
func (s *search) wordsForFlags(sl *slot) []*guess {
	var items []*guess
	for _, word := range slices.Sorted(slices.Values(sl.part.sought)) {
		var flag *part
		for _, source := range sl.sources {
			named := strings.Contains(source.name, strings.ReplaceAll(strings.ToLower(word), "-", "_"))
			if named && source.Type == cty.Bool && s.isGone(source) && (flag == nil || len(source.name) < len(flag.name)) {
				flag = source
			}
		}
		if flag != nil {
			items = append(items, compose(`%s ? %s : ""`, copyOf(flag), constant(cty.StringVal(word))))
		}
	}
	if items == nil {
		return nil
	}
	return []*guess{compose("compact([%s])", join(", ", items))}
}

// zippedLists guesses that a map has its keys from one old list, and its values from another beside it.
func (s *search) zippedLists(sl *slot) []*guess {
	p := sl.part
	if p.key == nil || !p.element.isLeaf() {
		return nil
	}
	lists := slices.DeleteFunc(slices.Clone(sl.sources), func(source *part) bool { return !source.Type.IsListType() || !s.isGone(source) })
	lists = lists[:min(len(lists), maxSources/2)]
	var guesses []*guess
	for _, keys := range lists {
		for _, values := range lists {
			if keys != values && keys.element.Type == cty.String && fits(values.element, p.element) {
				guesses = append(guesses, compose("{ for i, key in %s : key => try(%s[i], null) }", copyOf(keys), copyOf(values)))
			}
		}
	}
	return guesses
}
