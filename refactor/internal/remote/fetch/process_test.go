package fetch

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"
)

func TestOnlyProgressKeepsACommandAlive(t *testing.T) {
	for writing, want := range map[time.Duration]error{0: errStalled, time.Minute: errStalled, 2 * commandTimeout: errTooSlow} {
		dir := t.TempDir()
		synctest.Test(t, func(t *testing.T) {
			start, ended := time.Now(), make(chan error, 1)
			go func() { ended <- watch(t.Context(), dir) }()
			for size := 1; time.Since(start) < writing && len(ended) == 0; size++ {
				must(t, os.WriteFile(filepath.Join(dir, "pack"), make([]byte, size), 0o600))
				time.Sleep(stallTimeout / 2)
			}
			if err := <-ended; !errors.Is(err, want) || time.Since(start) < min(writing, commandTimeout) {
				t.Errorf("writing for %s: %v after %s", writing, err, time.Since(start))
			}
		})
	}
}
