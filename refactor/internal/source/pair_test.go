package source

import (
	"io/fs"
	"os"
	"os/exec"
	"testing"

	"github.com/tfshift/tfshift/hclwrite"
)

func (s sandbox) openFolders(old, dir string) *Pair {
	s.Helper()
	p, err := Open(s.Context(), Options{Old: s.in(old).dir, Dir: s.in(dir).dir})
	s.must(err)
	return p
}

func TestFoldersMayClimb(t *testing.T) {
	s := newFolder(t, files{
		"old/env/a.tf": "1", "old/env/same.tf": "s", "old/env/gone.tf": "g", "old/mod/m.tf": "1", "old/env/link": "-> ../mod", "old/env/loop": "-> loop", "old/env/self": "-> .",
		"new/env/a.tf": "2", "new/env/same.tf": "s", "new/env/.terraform/x": "", "new/mod/m.tf": "2", "new/env/link": "-> ../mod", "new/env/loop": "-> loop", "new/env/self": "-> .",
	})
	p := s.openFolders("old/env", "new/env")
	wantList(t, p.Changed, "a.tf", "gone.tf", "link", "self")
	wantList(t, p.NewFiles, "a.tf", "loop", "same.tf")
	wantFiles(t, p.Old, files{"../mod/m.tf": "1", "link/m.tf": "1"})
	wantPrivate(t, p.New, map[string]bool{"a.tf": false, "../env/a.tf": false, "../mod/m.tf": true, "link/m.tf": true})
	wantError(t, p.New, ErrOutside, s.in("new/env/a.tf").dir)
	for name, want := range map[string]bool{"../mod/m.tf": false, "../mod": true, "same.tf": true, "neither": true, "gone.tf": false, ".": false} {
		if p.Same(name) != want {
			t.Errorf("Same(%s) is not %v", name, want)
		}
	}
}

func TestFoldersInARepository(t *testing.T) {
	r := newRepository(t, files{".gitignore": "*.tfvars\nbuild/\nbackup/\n", "env/a.tf": "a", "mod/m.tf": "m"})
	r.write(files{
		"mod/x.tfvars": "", "env/terraform.tfvars": "", "env/build/b.tf": "", "env/left/terraform.tfvars": "",
		"env/backup/a.tf": "a", "env/backup/terraform.tfvars": "", "env/backup/build/b.tf": "", "env/backup/left/main.tf": "",
	})
	p := r.openFolders("env/backup", "env")
	wantList(t, p.NewFiles, "a.tf", "left/terraform.tfvars", "terraform.tfvars")
	wantList(t, p.OldFiles, "a.tf", "left/main.tf", "terraform.tfvars")
	wantPrivate(t, p.New, map[string]bool{"a.tf": false, "terraform.tfvars": true, "../mod/m.tf": false, "../mod/x.tfvars": true, "../.git/config": true})
	wantPrivate(t, p.Old, map[string]bool{"a.tf": false, "terraform.tfvars": true})
	wantError(t, p.New, ErrOutside, "../../x")

	working, err := OpenWorking(t.Context(), r.in("env/backup/left").dir)
	r.must(err)
	wantList(t, working.NewFiles, ".gitignore", "env/a.tf", "env/backup/a.tf", "env/backup/left/main.tf", "env/backup/terraform.tfvars", "env/left/terraform.tfvars", "env/terraform.tfvars", "mod/m.tf", "mod/x.tfvars")
}

func TestOneFolderInsideTheOther(t *testing.T) {
	s := newFolder(t, files{"a.tf": "", "inner/b.tf": ""})
	wantList(t, s.openFolders("inner", ".").NewFiles, "a.tf")
	wantList(t, s.openFolders(".", "inner").OldFiles, "a.tf")
}

func TestPatchPathSuitsGitApply(t *testing.T) {
	for _, c := range []struct {
		repository bool
		cwd, dir   string
		applies    bool
	}{
		{true, ".", "env", true}, {true, "env", "env", true}, {true, "other", "env", false},
		{false, ".", "env", true}, {false, "env", "env", true}, {false, "other", "env", false},
	} {
		s := newFolder(t, files{"env/real/a.tf": "a\n", "env/link": "-> real", "other/x": ""})
		if c.repository {
			s.git("init", "-q")
		}
		t.Chdir(s.in(c.cwd).dir)
		p := s.openFolders("other", c.dir)
		s.write(files{"patch": string(hclwrite.Diff([]hclwrite.Change{
			{Name: p.PatchPath("link/a.tf"), Before: []byte("a\n"), After: []byte("b\n")},
			{Name: p.PatchPath("link/new/moved.tf"), After: []byte("m\n")},
		}))})
		if p.Applies("link/a.tf") != c.applies {
			t.Errorf("%+v: Applies is wrong", c)
		}
		from := s.in(c.cwd)
		if !c.applies {
			from.dir = p.ApplyIn
		}
		from.git("apply", s.in("patch").dir)
		wantFiles(t, Dir(s.dir), files{"env/real/a.tf": "b\n", "env/real/new/moved.tf": "m\n"})
	}
}

func TestDirIsConfinedAndStable(t *testing.T) {
	s := newFolder(t, files{"secret": "", "m/a.tf": "a", "m/out": "-> ../secret", "m/huge": ""})
	s.must(os.Truncate(s.in("m/huge").dir, MaxFileSize+1))
	tree := Dir(s.in("m").dir)
	wantFiles(t, tree, files{"a.tf": "a"})
	s.write(files{"m/a.tf": "b"})
	wantFiles(t, tree, files{"a.tf": "a"})
	wantError(t, tree, ErrOutside, "out", "../secret")
	wantError(t, tree, ErrTooLarge, "huge")
	if err := exec.Command("mkfifo", s.in("m/pipe").dir).Run(); err != nil {
		t.Skipf("no named pipes here: %v", err)
	}
	wantError(t, tree, errNotFile, "pipe")
}

func TestOverlay(t *testing.T) {
	s := newFolder(t, files{"real/a.tf": "a", "real/b.tf": "b", "link": "-> real", "alias.tf": "-> real/a.tf"})
	tree := Overlay(Dir(s.dir), map[string][]byte{"real/a.tf": []byte("A"), "real/b.tf": nil, "link/new/deep/c.tf": {}})
	wantFiles(t, tree, files{"link/a.tf": "A", "alias.tf": "A", "real/new/deep/c.tf": ""})
	wantError(t, tree, fs.ErrNotExist, "link/b.tf", "real/new/x")
	wantDir(t, tree, "link", "a.tf", "new/")
	wantDir(t, tree, "real/new", "deep/")

	memory := Memory(files{"a.tf": "", "m/b.tf": "b", "../shared/c.tf": "c"})
	wantFiles(t, memory, files{"a.tf": "", "m/b.tf": "b", "../shared/c.tf": "c"})
	wantDir(t, memory, ".", "a.tf", "m/")
	wantError(t, memory, ErrOutside, "/etc/hosts")
}
