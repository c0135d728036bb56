package infer

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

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
