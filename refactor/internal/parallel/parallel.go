// Package parallel works through a slice on every processor.
//
// Results and errors follow the order of the items, and never depend on timing.
// A panic is raised again in the caller, with the stack that it came from, so
// that the CLI can tell it from a verdict.
package parallel

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// Map returns the result of do for each item.
func Map[T, R any](items []T, do func(T) R) []R { return MapOn(runtime.GOMAXPROCS(0), items, do) }

// MapOn is [Map] on some number of workers, for work that waits more than it computes.
func MapOn[T, R any](workers int, items []T, do func(T) R) []R {
	results := make([]R, len(items))
	run(workers, len(items), func(i int) bool {
		results[i] = do(items[i])
		return true
	})
	return results
}

// Each calls visit for each item, until one fails or ctx ends. It returns the
// error of ctx, or else that of the first item to have one.
func Each[T any](ctx context.Context, items []T, visit func(i int, item T) error) error {
	errs := make([]error, len(items))
	run(runtime.GOMAXPROCS(0), len(items), func(i int) bool {
		errs[i] = ctx.Err()
		if errs[i] == nil {
			errs[i] = visit(i, items[i])
		}
		return errs[i] == nil
	})
	if err := ctx.Err(); err != nil {
		return err
	}
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}

// run hands out the indexes below n in order, until a step returns false or
// panics. Every index before that one has been handed out, and runs to its end.
func run(workers, n int, step func(i int) bool) {
	var next atomic.Int64
	var stopped atomic.Bool
	var panicked atomic.Pointer[string]
	var group sync.WaitGroup
	for range min(workers, n) {
		group.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					panicked.Store(new(fmt.Sprintf("%v\n\n%s", cause, debug.Stack())))
					stopped.Store(true)
				}
			}()
			for !stopped.Load() {
				i := int(next.Add(1)) - 1
				if i >= n {
					return
				}
				if !step(i) {
					stopped.Store(true)
				}
			}
		})
	}
	group.Wait()
	if cause := panicked.Load(); cause != nil {
		panic(*cause)
	}
}
