package report

import (
	"math"

	"github.com/samber/lo"
)

// limit is how many items of a list a person is shown.
type limit int

const (
	defaultLimit limit = 10
	unlimited    limit = math.MaxInt32 / 4 // leaves room to be multiplied
)

// few is how many instances of one block are still listed one by one.
const few = 3

// limit returns n, unless everything is to be shown.
func (s Style) limit(n limit) limit {
	if s.Verbose {
		return unlimited
	}
	return n
}

// take splits a list into what is shown and what is only counted.
func take[T any](items []T, n limit) (shown, hidden []T) {
	at := min(len(items), int(n))
	return items[:at], items[at:]
}

// fold gathers items with equal keys where there are more than apart of them.
// The others stay one by one, and in their order.
func fold[T any, K comparable](items []T, apart limit, key func(T) K) [][]T {
	sizes := map[K]limit{}
	for _, item := range items {
		sizes[key(item)]++
	}
	type run struct {
		key   K
		alone int
	}
	position := 0
	return lo.PartitionBy(items, func(item T) run {
		position++
		if k := key(item); sizes[k] > apart {
			return run{key: k}
		}
		return run{alone: position}
	})
}

func total[T any](groups [][]T) (n int) {
	for _, group := range groups {
		n += len(group)
	}
	return n
}

// each converts a list. It never returns nil, which JSON would print as null.
func each[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
