package source

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// files maps names to content. "-> x" is a symlink to x.
type files map[string]string

type sandbox struct {
	testing.TB
	dir string
}

func newFolder(t testing.TB, content files) sandbox {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	dir, err := realPath(t.TempDir())
	s := sandbox{t, dir}
	s.must(err)
	s.write(content)
	return s
}

func newRepository(t testing.TB, content files) sandbox {
	s := newFolder(t, content)
	s.git("init", "-q", "-b", "main", "--template=")
	s.commit()
	return s
}

func (s sandbox) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s sandbox) in(name string) sandbox { return sandbox{s.TB, filepath.Join(s.dir, name)} }

func (s sandbox) write(content files) {
	s.Helper()
	for name, text := range content {
		path := s.in(name).dir
		s.must(os.MkdirAll(filepath.Dir(path), 0o755))
		s.must(os.RemoveAll(path))
		if target, ok := strings.CutPrefix(text, "-> "); !ok {
			s.must(os.WriteFile(path, []byte(text), 0o644))
		} else if err := os.Symlink(target, path); err != nil {
			s.Skipf("no symlinks here: %v", err)
		}
	}
}

func (s sandbox) remove(name string) { s.must(os.RemoveAll(s.in(name).dir)) }

func (s sandbox) git(args ...string) string {
	s.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "protocol.file.allow=always", "-c", "gc.auto=0"}, args...)...)
	cmd.Dir = s.dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		s.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (s sandbox) commit() {
	s.git("add", "-A")
	s.git("commit", "-q", "--allow-empty", "-m", "change")
}

func (s sandbox) open(base string) *Pair {
	s.Helper()
	p, err := Open(s.Context(), Options{Dir: s.dir, Base: base})
	s.must(err)
	return p
}

func (s sandbox) refuses(opts Options, message string) string {
	s.Helper()
	opts.Dir = s.dir
	_, err := Open(s.Context(), opts)
	if err == nil || !strings.Contains(err.Error(), message) {
		s.Fatalf("Open(%+v) gave %v, want %q", opts, err, message)
	}
	return err.Error()
}

func wantList(t testing.TB, list func() ([]string, error), want ...string) {
	t.Helper()
	got, err := list()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); err != nil || diff != "" {
		t.Errorf("error %v, list (-want +got):\n%s", err, diff)
	}
}

func wantDir(t testing.TB, tree Tree, name string, want ...string) {
	t.Helper()
	wantList(t, func() (names []string, err error) {
		entries, err := tree.ReadDir(name)
		for _, entry := range entries {
			if entry.IsDir {
				entry.Name += "/"
			}
			if !strings.HasPrefix(entry.Name, ".git") {
				names = append(names, entry.Name)
			}
		}
		return names, err
	}, want...)
}

func wantFiles(t testing.TB, tree Tree, want files) {
	t.Helper()
	for name, text := range want {
		if got, err := tree.ReadFile(name); err != nil || string(got) != text {
			t.Errorf("%s = %q, %v; want %q", name, got, err, text)
		}
	}
}

func wantError(t testing.TB, tree Tree, want error, names ...string) {
	t.Helper()
	for _, name := range names {
		if got, err := tree.ReadFile(name); !errors.Is(err, want) {
			t.Errorf("%s = %q, %v; want the error %q", name, got, err, want)
		}
	}
}

func wantPrivate(t testing.TB, tree Tree, want map[string]bool) {
	t.Helper()
	for name, private := range want {
		if tree.Private(name) != private {
			t.Errorf("Private(%s) is not %v", name, private)
		}
	}
}
