// Package enginetest lets tests run the real terraform and tofu from PATH.
//
// A test whose engine is missing is skipped with the reason, unless
// TFSHIFT_REQUIRE_ENGINES is set, which makes that a failure.
package enginetest

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Engine is the name of an engine's binary.
type Engine string

// The engines.
const (
	Terraform Engine = "terraform"
	Tofu      Engine = "tofu"
)

// Find returns the first of the engines that is on PATH.
func Find(t testing.TB, engines ...Engine) Engine {
	t.Helper()
	for _, engine := range engines {
		if _, err := exec.LookPath(string(engine)); err == nil {
			return engine
		}
	}
	if os.Getenv("TFSHIFT_REQUIRE_ENGINES") != "" {
		t.Fatalf("TFSHIFT_REQUIRE_ENGINES is set, and none of %q is on PATH", engines)
	}
	t.Skipf("none of %q is on PATH", engines)
	return ""
}

// Any returns terraform, or else tofu.
func Any(t testing.TB) Engine {
	t.Helper()
	return Find(t, Terraform, Tofu)
}

// Each runs test once for each engine, as parallel subtests.
func Each(t *testing.T, test func(*testing.T, Engine)) {
	t.Helper()
	for _, engine := range []Engine{Terraform, Tofu} {
		t.Run(string(engine), func(t *testing.T) {
			t.Parallel()
			test(t, Find(t, engine))
		})
	}
}

// Try runs the engine in dir and returns its standard output. The error of a
// failed run holds its standard error.
func (e Engine) Try(t testing.TB, dir string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(t.Context(), string(e), args...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "CHECKPOINT_DISABLE=1", "TF_IN_AUTOMATION=1", "TF_INPUT=0", "TF_CLI_ARGS=-no-color")
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return out, fmt.Errorf("%s %s: %w\n%s", e, strings.Join(args, " "), err, &stderr)
	}
	return out, nil
}

// Run is [Engine.Try] for a run that must succeed.
func (e Engine) Run(t testing.TB, dir string, args ...string) []byte {
	t.Helper()
	out, err := e.Try(t, dir, args...)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

// WriteFiles writes files below dir. Their names are slash-separated.
func WriteFiles(t testing.TB, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}
