package deploy

import (
	"runtime"
	"sync"
	"sync/atomic"
)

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
