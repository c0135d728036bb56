package deploy

import (
	"iter"
	"maps"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// upFrom yields a name and each folder above it, up to the top.
func upFrom(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(name) && name != "." && path.Base(name) != ".." && path.Dir(name) != name {
			name = path.Dir(name)
		}
	}
}

// within reports whether name is dir or lies below it.
func within(dir, name string) bool {
	if dir == "." {
		return !outside(name)
	}
	return strings.HasPrefix(name, dir) && (len(name) == len(dir) || name[len(dir)] == '/')
}

// outside reports whether a name leaves the top.
func outside(name string) bool { return name == ".." || strings.HasPrefix(name, "../") }

// commonFolder returns the deepest folder that holds both dir and name.
func commonFolder(dir, name string) string {
	for above := range upFrom(dir) {
		if within(above, name) {
			return above
		}
	}
	return "."
}

// below returns the part of a name that follows a folder above it.
func below(dir, name string) string { return strings.TrimPrefix(name, dir+"/") }

// folderInWords names a folder within a sentence.
func folderInWords(dir string) string {
	if dir == "." {
		return "the top folder"
	}
	return dir
}

func sortedKeys[V any](byName map[string]V) []string { return slices.Sorted(maps.Keys(byName)) }

// inParallel maps items on every core. A panic is raised again in the caller,
// where it can be told from a verdict.
func inParallel[T, R any](items []T, do func(T) R) []R {
	results := make([]R, len(items))
	var next atomic.Int64
	var panicked atomic.Pointer[any]
	var group sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(items)) {
		group.Go(func() {
			defer func() {
				if value := recover(); value != nil {
					panicked.Store(&value)
				}
			}()
			for i := next.Add(1) - 1; i < int64(len(items)); i = next.Add(1) - 1 {
				results[i] = do(items[i])
			}
		})
	}
	group.Wait()
	if value := panicked.Load(); value != nil {
		panic(*value)
	}
	return results
}

// memo computes one result for each key.
type memo[K comparable, V any] struct{ results sync.Map }

func (m *memo[K, V]) get(key K, compute func() V) V {
	result, ok := m.results.Load(key)
	if !ok {
		result, _ = m.results.LoadOrStore(key, sync.OnceValue(compute))
	}
	return result.(func() V)()
}
