package hclwrite

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func put(t *testing.T, name, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(name), 0o755))
	must(t, os.WriteFile(name, []byte(text), 0o644))
}

// snapshot describes everything below the current folder.
func snapshot(t *testing.T) map[string]string {
	t.Helper()
	all := map[string]string{}
	must(t, fs.WalkDir(os.DirFS("."), ".", func(name string, entry fs.DirEntry, err error) error {
		data, _ := os.ReadFile(name)
		all[name] = entry.Type().String()[:1] + string(data)
		return err
	}))
	return all
}

func workspace(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"in/a.tf", "in/b.tf", "in/.git/config", "out/c.tf"} {
		put(t, name, "old")
	}
	for link, target := range map[string]string{"in/link.tf": "a.tf", "in/out": "../out", "in/dangling.tf": "../out/new.tf"} {
		if err := os.Symlink(target, link); err != nil {
			t.Skipf("no symlinks here: %v", err)
		}
	}
}

func edit(name string) Change { return Change{Name: name, Before: []byte("old"), After: []byte("new")} }

func TestWriteKeepsModesAndSymlinksAndSweeps(t *testing.T) {
	workspace(t)
	must(t, os.Chmod("in/a.tf", 0o660))
	put(t, "in/.tfshift-mine.tmp", "kept")
	want := snapshot(t)
	put(t, "in/.tfshift-"+strings.Repeat("A", 26)+".tmp", "left by a kill")
	must(t, Write(t.Context(), []Change{edit("in/link.tf"), {Name: "in/b.tf", Before: []byte("old")}, {Name: "in/m/n/moved.tf", After: []byte("m")}}, []string{"in"}))
	delete(want, "in/b.tf")
	want["in/a.tf"], want["in/link.tf"] = "-new", "Lnew"
	want["in/m"], want["in/m/n"], want["in/m/n/moved.tf"] = "d", "d", "-m"
	if diff := cmp.Diff(want, snapshot(t)); diff != "" {
		t.Error(diff)
	}
	if info, err := os.Stat("in/a.tf"); err != nil || info.Mode() != 0o660 {
		t.Errorf("the mode was not kept: %v, %v", info, err)
	}
}

func TestWriteChangesAllOrNothing(t *testing.T) {
	for _, c := range []struct {
		change  Change
		message string
	}{
		{Change{Name: "in/b.tf", Before: []byte("odd"), After: []byte("new")}, ErrStale.Error()},
		{Change{Name: "in/b.tf", After: []byte("new")}, ErrStale.Error()},
		{edit("in/missing.tf"), ErrStale.Error()},
		{edit("out/c.tf"), ErrForbidden.Error()},
		{edit("in/out/c.tf"), ErrForbidden.Error()},
		{edit("in/.git/config"), ErrForbidden.Error()},
		{Change{Name: "in/out/new/d.tf", After: []byte("new")}, ErrForbidden.Error()},
		{Change{Name: "in/dangling.tf", After: []byte("new")}, "it is a symlink"},
		{edit("in/link.tf"), "the same file as in/a.tf"},
		{Change{Name: "in/m", After: []byte("new")}, ErrStale.Error()}, // in/m is a folder once the others are prepared
	} {
		workspace(t)
		before := snapshot(t)
		err := Write(t.Context(), []Change{edit("in/a.tf"), {Name: "in/m/new.tf", After: []byte("m")}, c.change}, []string{"in"})
		if err == nil || !strings.Contains(err.Error(), c.message) {
			t.Errorf("%s: got %v, want %q", c.change.Name, err, c.message)
		}
		if diff := cmp.Diff(before, snapshot(t)); diff != "" {
			t.Errorf("%s: %s", c.change.Name, diff)
		}
	}
}

// hookedContext acts each time Write asks whether to go on.
type hookedContext struct {
	context.Context
	asked func() error
}

func (c hookedContext) Err() error { return c.asked() }

func TestWriteFailingLateLeavesEverything(t *testing.T) {
	for name, sabotage := range map[string]func() error{
		"interrupted": func() error { return context.Canceled },
		"rename fails": func() error {
			temporaries, _ := filepath.Glob("out/.tfshift-*")
			return os.Remove(temporaries[0])
		},
	} {
		workspace(t)
		before := snapshot(t)
		ctx := hookedContext{t.Context(), func() error {
			if prepared, _ := filepath.Glob("out/.tfshift-*"); len(prepared) > 0 {
				return sabotage()
			}
			return nil
		}}
		changes := []Change{edit("in/a.tf"), {Name: "in/m/new.tf", After: []byte("m")}, edit("out/c.tf")}
		if err := Write(ctx, changes, []string{"."}); err == nil {
			t.Errorf("%s: no error", name)
		}
		if diff := cmp.Diff(before, snapshot(t)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestWriteToReadOnlyFolder(t *testing.T) {
	if os.Geteuid() <= 0 {
		t.Skip("a folder's mode does not bind this user")
	}
	workspace(t)
	before := snapshot(t)
	must(t, os.Chmod("out", 0o555))
	err := Write(t.Context(), []Change{edit("in/a.tf"), edit("out/c.tf")}, []string{"."})
	must(t, os.Chmod("out", 0o755))
	if diff := cmp.Diff(before, snapshot(t)); !errors.Is(err, fs.ErrPermission) || diff != "" {
		t.Errorf("got %v\n%s", err, diff)
	}
}
