package parallel

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestMapKeepsOrder(t *testing.T) {
	if got, want := Map([]int{3, 1, 2}, strconv.Itoa), []string{"3", "1", "2"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEachReturnsTheFirstError(t *testing.T) {
	for range 100 {
		err := Each(t.Context(), make([]struct{}, 50), func(i int, _ struct{}) error {
			if i < 7 {
				return nil
			}
			return fmt.Errorf("item %d", i)
		})
		if err == nil || err.Error() != "item 7" {
			t.Fatalf("got %v, want item 7", err)
		}
	}
}

func TestEachStartsNothingOnceCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	err := Each(ctx, []int{1, 2}, func(int, int) error {
		t.Error("an item was visited")
		return nil
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want %v", err, context.Canceled)
	}
}

func explode(int) int { panic("boom") }

func TestPanicReachesTheCallerWithItsStack(t *testing.T) {
	defer func() {
		if cause := fmt.Sprint(recover()); !strings.HasPrefix(cause, "boom") || !strings.Contains(cause, "parallel.explode") {
			t.Errorf("got %q, want the cause and its stack", cause)
		}
	}()
	Map([]int{1, 2, 3}, explode)
}
