// Package memo computes one result for each key, and makes other callers wait for it.
//
// Its maps are ready to use as zero values, and safe for concurrent use. A
// computation must not ask for its own key.
package memo

import "sync"

// Map holds one result for each key.
type Map[K comparable, V any] struct{ results sync.Map }

// Get returns the result for a key, which only the first call computes.
func (m *Map[K, V]) Get(key K, compute func() V) V {
	result, ok := m.results.Load(key)
	if !ok {
		result, _ = m.results.LoadOrStore(key, sync.OnceValue(compute))
	}
	return result.(func() V)()
}

// Fallible is a [Map] for computations that also give an error of type E.
type Fallible[K comparable, V any, E error] struct{ outcomes Map[K, outcome[V, E]] }

type outcome[V, E any] struct {
	value V
	err   E
}

// Get returns the result for a key, which only the first call computes. A failure is kept too.
func (f *Fallible[K, V, E]) Get(key K, compute func() (V, E)) (V, E) {
	o := f.outcomes.Get(key, func() (o outcome[V, E]) {
		o.value, o.err = compute()
		return o
	})
	return o.value, o.err
}
