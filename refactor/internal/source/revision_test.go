package source

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"
)

func TestOldTreeIsTheBaseWithIgnoredFiles(t *testing.T) {
	r := newRepository(t, files{
		".gitignore": "*.tfvars\nbuild/\n", "a.tf": "a", "same.tf": "s", "gone/x.tf": "x", "empty.tf": "",
		"was-file": "f", "was-dir/y.tf": "y", "é \"q\"\n.tf": "odd", "untracked-now.tf": "u",
	})
	r.git("checkout", "-qb", "work")
	r.write(files{"a.tf": "committed"})
	r.git("rm", "-q", "--cached", "untracked-now.tf")
	r.git("commit", "-qam", "edit")
	r.remove("gone")
	r.remove("was-file")
	r.write(files{
		"same.tf": "s", "empty.tf": "e", "was-file/z.tf": "z", "was-dir": "d", "é \"q\"\n.tf": "odder",
		"new/main.tf": "n", "new/terraform.tfvars": "secret", "vars/only.tfvars": "v",
		"build/b.zip": "zip", "build/deep/c.zip": "zip", ".terraform/modules/m.tf": "m",
	})
	p := r.open("")
	wantList(t, p.Changed, "a.tf", "empty.tf", "gone/x.tf", "new/main.tf", "was-dir", "was-dir/y.tf", "was-file", "was-file/z.tf", "é \"q\"\n.tf")
	wantList(t, p.OldFiles, ".gitignore", "a.tf", "empty.tf", "gone/x.tf", "new/terraform.tfvars", "same.tf", "untracked-now.tf", "vars/only.tfvars", "was-dir/y.tf", "was-file", "é \"q\"\n.tf")
	wantList(t, p.NewFiles, ".gitignore", "a.tf", "empty.tf", "new/main.tf", "new/terraform.tfvars", "same.tf", "untracked-now.tf", "vars/only.tfvars", "was-dir", "was-file/z.tf", "é \"q\"\n.tf")
	wantFiles(t, p.Old, files{"a.tf": "a", "empty.tf": "", "gone/x.tf": "x", "was-file": "f", "was-dir/y.tf": "y", "é \"q\"\n.tf": "odd", "build/b.zip": "zip", ".terraform/modules/m.tf": "m"})
	wantError(t, p.Old, fs.ErrNotExist, "new/main.tf", "was-file/z.tf")
	wantError(t, p.New, fs.ErrNotExist, "gone/x.tf", "was-dir/y.tf")
	wantError(t, p.Old, ErrOutside, "..", "../x", r.in("a.tf").dir)
	wantDir(t, p.Old, "new", "terraform.tfvars")
	for _, tree := range []Tree{p.Old, p.New} {
		wantPrivate(t, tree, map[string]bool{"a.tf": false, "gone/x.tf": false, "new/main.tf": false, "new/terraform.tfvars": true, "build/b.zip": true, ".git/config": true})
	}
	if want := "the merge base with main (" + r.git("rev-parse", "--short=7", "main") + ")"; p.Compared != want {
		t.Errorf("Compared = %q, want %q", p.Compared, want)
	}
}

func TestManyUntrackedFiles(t *testing.T) {
	r := newRepository(t, files{".gitignore": "*.tfvars\n"})
	var names []string
	for i := range maxPathspecBytes / 50 {
		names = append(names, fmt.Sprintf(":(%060d*.tf", i))
		r.write(files{names[i]: "", "a.tfvars": ""})
		if i == 0 {
			wantList(t, r.open("").Changed, names...)
		}
	}
	p := r.open("")
	wantList(t, p.Changed, names...)
	wantList(t, p.OldFiles, ".gitignore", "a.tfvars")
}

func TestNewFoldersAreAbsentFromTheOldTree(t *testing.T) {
	r := newRepository(t, files{"a.tf": "a"})
	r.write(files{"modules/net/main.tf": "n"})
	p := r.in("modules").open("")
	wantDir(t, p.Old, ".", "a.tf")
	wantError(t, p.Old, fs.ErrNotExist, "modules", "modules/net")
	if p.Scope != "modules" || p.Top != r.dir {
		t.Errorf("Scope, Top = %q, %q", p.Scope, p.Top)
	}
}

func TestSymlinksLeadToTheirOwnSide(t *testing.T) {
	outside := newFolder(t, files{"secret": "s"})
	r := newRepository(t, files{
		"v1/m.tf": "1", "v2/m.tf": "2", "current": "-> v1", "shared.tf": "old", "env/shared.tf": "-> ../shared.tf",
		"alias": "-> env", "loop": "-> loop", "out": "-> " + outside.dir, "up": "-> ../x", "real/m.tf": "r", "still": "-> v2",
	})
	r.write(files{"current": "-> v2", "shared.tf": "new", "real": "-> v2", "still": "-> v2", "absolute": "-> " + r.in("v1").dir})
	p := r.open("")
	wantFiles(t, p.Old, files{"current/m.tf": "1", "alias/shared.tf": "old", "real/m.tf": "r"})
	wantFiles(t, p.New, files{"current/m.tf": "2", "alias/shared.tf": "new", "real/m.tf": "2", "absolute/m.tf": "1"})
	wantError(t, p.New, errLoop, "loop")
	wantError(t, p.Old, ErrOutside, "out/secret", "up")
	wantList(t, p.Changed, "absolute", "alias", "current", "env/shared.tf", "real", "real/m.tf", "shared.tf")
	wantList(t, p.OldFiles, "env/shared.tf", "loop", "out", "real/m.tf", "shared.tf", "up", "v1/m.tf", "v2/m.tf")
}

func TestOldBytesAreAsCheckedOut(t *testing.T) {
	r := newRepository(t, files{".gitattributes": "lf.tf eol=lf\n", "a.tf": "a\nb\n", "b c.tf": "c\n", "lf.tf": "l\n", "same.tf": "s\n"})
	r.git("config", "core.autocrlf", "true")
	r.write(files{"a.tf": "x\r\n", "b c.tf": "y\r\n", "lf.tf": "m\n", "same.tf": "s\r\n"})
	p := r.open("")
	wantFiles(t, p.Old, files{"a.tf": "a\r\nb\r\n", "b c.tf": "c\r\n", "lf.tf": "l\n", "same.tf": "s\r\n"})
	wantList(t, p.Changed, "a.tf", "b c.tf", "lf.tf")
}

func TestEditsThatGitIsToldToOverlookCount(t *testing.T) {
	r := newRepository(t, files{"assumed.tf": "a", "skipped.tf": "s", "deleted.tf": "d", "same.tf": "="})
	r.git("update-index", "--assume-unchanged", "assumed.tf", "deleted.tf", "same.tf")
	r.git("update-index", "--skip-worktree", "skipped.tf")
	r.write(files{"assumed.tf": "A", "skipped.tf": "S"})
	r.remove("deleted.tf")
	p := r.open("")
	wantList(t, p.Changed, "assumed.tf", "deleted.tf", "skipped.tf")
	wantFiles(t, p.Old, files{"assumed.tf": "a", "skipped.tf": "s", "deleted.tf": "d"})
}

func TestSparseCheckoutHidesNothing(t *testing.T) {
	r := newRepository(t, files{"in/a.tf": "a", "out/b.tf": "b", "out/c.tf": "c"})
	r.write(files{"out/b.tf": "B", "out/d.tf": "D"})
	r.commit()
	r.git("sparse-checkout", "set", "--sparse-index", "in")
	p := r.open("HEAD~1")
	wantList(t, p.Changed, "out/b.tf", "out/d.tf")
	wantFiles(t, p.Old, files{"out/b.tf": "b", "out/c.tf": "c"})
	wantFiles(t, p.New, files{"out/b.tf": "B", "out/c.tf": "c"})
	wantDir(t, p.Old, "out", "b.tf", "c.tf")
	wantList(t, p.NewFiles, "in/a.tf", "out/b.tf", "out/c.tf", "out/d.tf")
}

func TestAddedFilesThatLeftTheWorkTree(t *testing.T) {
	r := newRepository(t, nil)
	r.write(files{"gone.tf": "", "env": ""})
	r.commit()
	r.remove("gone.tf")
	r.remove("env")
	r.write(files{"env/main.tf": ""})
	p := r.open("HEAD~1")
	wantList(t, p.Changed, "env/main.tf")
	wantList(t, p.OldFiles)
}

func TestLinkedWorkTree(t *testing.T) {
	r := newRepository(t, files{"a.tf": "a"})
	r.git("worktree", "add", "-q", "linked")
	r.write(files{"linked/a.tf": "b"})
	p := r.in("linked").open("")
	wantList(t, p.Changed, "a.tf")
	wantFiles(t, p.Old, files{"a.tf": "a"})
	wantList(t, r.open("HEAD").NewFiles, "a.tf")
}

func TestSubmodules(t *testing.T) {
	library := newRepository(t, files{"m.tf": "1", "n.tf": "n"})
	r := newRepository(t, files{"a.tf": "a"})
	r.git("submodule", "add", "-q", library.dir, "lib")
	r.commit()
	wantList(t, r.open("HEAD~1").Changed, ".gitmodules", "lib/m.tf", "lib/n.tf")
	wantError(t, r.open("HEAD~1").Old, fs.ErrNotExist, "lib")

	r.git("config", "submodule.lib.ignore", "all")
	r.write(files{"lib/m.tf": "2"})
	r.in("lib").commit()
	r.write(files{"lib/n.tf": "dirty", "lib/new.tf": "new"})
	p := r.open("")
	wantList(t, p.Changed, "lib/m.tf", "lib/n.tf", "lib/new.tf")
	wantFiles(t, p.Old, files{"lib/m.tf": "1", "lib/n.tf": "n"})

	r.git("config", "--unset", "submodule.lib.ignore")
	r.in("lib").commit()
	r.commit()
	r.git("mv", "lib", "moved")
	p = r.open("HEAD~1")
	wantFiles(t, p.Old, files{"lib/m.tf": "1"})
	wantError(t, p.Old, fs.ErrNotExist, "moved")
	r.git("mv", "moved", "lib")

	r.git("add", "-A")
	r.git("submodule", "deinit", "-f", "lib")
	p = r.open("HEAD~1")
	wantList(t, p.Changed, "lib")
	wantError(t, p.New, errNotCheckedOut, "lib/m.tf")
	wantError(t, p.Old, errNotCheckedOut, "lib/m.tf")

	r.git("rm", "-qf", "lib")
	r.write(files{"lib/m.tf": "vendored"})
	p = r.open("HEAD~1")
	wantFiles(t, p.Old, files{"lib/m.tf": "1", "lib/n.tf": "n"})
	r.remove(".git/modules")
	wantError(t, r.open("HEAD~1").Old, errSubmoduleGone, "lib/m.tf")
}

func TestGitIsOnlyRead(t *testing.T) {
	r := newRepository(t, files{".gitattributes": "*.tf diff=x\n", "a.tf": "a", "b.tf": "b"})
	for _, key := range []string{"core.fsmonitor", "diff.external", "diff.x.textconv", "diff.x.command"} {
		r.git("config", key, "touch ran; true")
	}
	r.write(files{"a.tf": "a", "b.tf": "B"})
	before, err := os.ReadFile(r.in(".git/index").dir)
	r.must(err)
	t.Setenv("GIT_INDEX_FILE", "elsewhere")
	p := r.open("")
	wantFiles(t, p.Old, files{"b.tf": "b"})
	wantList(t, p.Changed, "b.tf")
	r.refuses(Options{Base: "--output=ran"}, "is not a commit")
	working, err := OpenWorking(t.Context(), r.dir)
	r.must(err)
	wantList(t, working.NewFiles, ".gitattributes", "a.tf", "b.tf")
	if after, _ := os.ReadFile(r.in(".git/index").dir); !bytes.Equal(before, after) {
		t.Error("the index was written")
	}
}

func TestDefaultBranch(t *testing.T) {
	r := newRepository(t, files{"a.tf": "a"})
	r.git("branch", "-m", "trunk")
	r.write(files{"a.tf": "b"})
	r.refuses(Options{}, "cannot find the default branch")
	for _, step := range [][2]string{
		{"config init.defaultBranch trunk", "trunk"},
		{"branch master", "master"},
		{"branch main", "main"},
		{"update-ref refs/remotes/origin/master HEAD", "origin/master"},
		{"update-ref refs/remotes/origin/main HEAD", "origin/main"},
		{"symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/master", "origin/master"},
	} {
		r.git(strings.Fields(step[0])...)
		if got := r.open("").Compared; !strings.HasPrefix(got, "the merge base with "+step[1]+" (") {
			t.Errorf("after git %s, compared with %s", step[0], got)
		}
	}
}

func TestShallowCloneGetsACommandThatWorks(t *testing.T) {
	origin := newRepository(t, files{"a.tf": "a"})
	origin.git("checkout", "-qb", "work")
	origin.write(files{"a.tf": "b"})
	origin.commit()
	origin.git("checkout", "-q", "main")
	for _, base := range []string{"", "main", "origin/main", "HEAD~1"} {
		clone := newFolder(t, nil)
		clone.git("clone", "-q", "--depth=1", "-b", "work", "file://"+origin.dir, ".")
		_, command, _ := strings.Cut(clone.refuses(Options{Base: base}, "shallow clone"), "run: git ")
		clone.git(strings.Fields(strings.ReplaceAll(command, `"`, ""))...)
		wantFiles(t, clone.open(base).Old, files{"a.tf": "a"})
	}
}

func TestNothingToCompare(t *testing.T) {
	r := newFolder(t, files{"a.tf": "a"})
	r.refuses(Options{}, "not in a git repository")
	r.refuses(Options{Base: "x", Old: "y"}, "give only one")
	r.refuses(Options{Old: "missing"}, "--old: cannot open missing")
	r.git("init", "-q", "-b", "main")
	r.refuses(Options{}, "no commits yet")
	r.commit()
	r.write(files{"a.tf": "a"})
	r.refuses(Options{}, "the work tree is clean; name the old tree with --base")
	wantList(t, r.open("HEAD").Changed)
	t.Setenv("PATH", "")
	r.refuses(Options{}, "git is not on PATH")
	p, err := OpenWorking(t.Context(), r.dir)
	r.must(err)
	wantList(t, p.NewFiles, "a.tf")
	r.write(files{"terraform.tfvars": ""})
	wantPrivate(t, p.New, map[string]bool{"a.tf": false, "terraform.tfvars": true})
}

func BenchmarkSmallChangeAmong100000Files(b *testing.B) {
	content := files{"main.tf": "old", ".gitignore": "*.tfvars\n", "env/main.tf": "", "env/terraform.tfvars": ""}
	for i := range 100_000 {
		content[fmt.Sprintf("other/%d/%d.txt", i/100, i)] = "x"
	}
	r := newRepository(b, content)
	r.write(files{"main.tf": "new", "untracked.tf": ""})
	b.Run("git diff --stat", func(b *testing.B) {
		for b.Loop() {
			r.git("diff", "--stat", "main")
		}
	})
	b.Run("Open", func(b *testing.B) {
		for b.Loop() {
			p := r.open("")
			_, err := p.OldFiles()
			r.must(err)
			wantList(b, p.Changed, "main.tf", "untracked.tf")
			wantFiles(b, p.Old, files{"main.tf": "old"})
		}
	})
}
