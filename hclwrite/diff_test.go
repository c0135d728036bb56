package hclwrite

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestDiffText(t *testing.T) {
	got := Diff([]Change{
		{Name: "z.tf", After: []byte("new")},
		{Name: "same.tf", Before: []byte("x"), After: []byte("x")},
		{Name: "a.tf", Before: []byte("1\n2\n3\n4\n5\n"), After: []byte("1\n2\n3\n4\nfive\n")},
	})
	const want = `diff --git a/a.tf b/a.tf
--- a/a.tf
+++ b/a.tf
@@ -2,4 +2,4 @@
 2
 3
 4
-5
+five
diff --git a/z.tf b/z.tf
new file mode 100644
--- /dev/null
+++ b/z.tf
@@ -0,0 +1,1 @@
+new
\ No newline at end of file
`
	if string(got) != want {
		t.Errorf("got:\n%s", got)
	}
}

// checkApplies holds the diff to what git apply makes of it.
func checkApplies(t *testing.T, changes ...Change) {
	t.Helper()
	dir := t.TempDir()
	for _, change := range changes {
		if change.Before != nil {
			put(t, filepath.Join(dir, change.Name), string(change.Before))
		}
	}
	if diff := Diff(changes); len(diff) > 0 {
		cmd := exec.Command("git", "apply")
		cmd.Dir, cmd.Stdin = dir, bytes.NewReader(diff)
		cmd.Env = append(cmd.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES="+filepath.Dir(dir))
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("git apply: %v\n%s", err, out)
		}
	}
	for _, change := range changes {
		got, err := os.ReadFile(filepath.Join(dir, change.Name))
		if !bytes.Equal(got, change.After) || (err != nil) != (change.After == nil) {
			t.Errorf("%q: %.200q became %.200q, %v; want %.200q", change.Name, change.Before, got, err, change.After)
		}
	}
}

func TestGitAppliesRandomDiffs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a\n", "b\n", "}\n", "\n", "c\r\n", "\r\n", "é", "-- x\n", "++ y\n", "\\ z\n", "@@\n", "\xff\n", bom, " \t\n"}
	names := []string{"main.tf", "a b/c d.tf", "é.tf", `q"\.tf`, "tab\t x.tf", "new\nline.tf", "end ", "x b/x"}
	piece := func() string { return pieces[random.IntN(len(pieces))] }
	var changes []Change
	for i := range 600 {
		change := Change{Name: fmt.Sprint(i, names[i%len(names)]), Before: []byte{}, After: []byte{}}
		for range random.IntN(1 + i%60) {
			text := piece()
			change.Before = append(change.Before, text...)
			change.After = append(change.After, []string{"", piece(), text + piece(), text}[min(random.IntN(20), 3)]...)
		}
		switch random.IntN(8) {
		case 0:
			change.Before = nil
		case 1:
			change.After = nil
		}
		changes = append(changes, change)
	}
	checkApplies(t, changes...)
}

func TestGitAppliesDiffOfManyDistinctLines(t *testing.T) {
	var before, after strings.Builder
	for i := range 70_000 {
		fmt.Fprintf(&before, "line %d\n", i)
		if i%5000 == 0 {
			fmt.Fprintf(&after, "line %d\n", 69_999-i)
		} else {
			fmt.Fprintf(&after, "line %d\n", i)
		}
	}
	change := Change{Name: "big.tf", Before: []byte(before.String()), After: []byte(after.String())}
	checkApplies(t, change)
	if lines := bytes.Count(Diff([]Change{change}), []byte("\n")); lines > 200 {
		t.Errorf("14 changed lines took a diff of %d", lines)
	}
}

func FuzzDiff(f *testing.F) {
	f.Add("a\nb\n", "a\r\nb")
	f.Add("", "\n")
	f.Add("a\nb\na\nc", "c\na\nb\na")
	f.Fuzz(func(t *testing.T, before, after string) {
		checkApplies(t, Change{Name: "f.tf", Before: []byte(before), After: []byte(after)})
	})
}

func BenchmarkDiff(b *testing.B) {
	for _, n := range []int{5000, 50_000} {
		var text []byte
		for i := range n {
			text = fmt.Appendf(text, "moved {\n  from = a.old%d\n  to   = a.new%[1]d\n}\n\n", i)
		}
		for _, change := range []Change{
			{Name: "append", Before: text[:len(text)/2], After: text},
			{Name: "rename", Before: text, After: bytes.ReplaceAll(text, []byte("new"), []byte("newer"))},
			{Name: "insert", Before: text, After: bytes.ReplaceAll(text, []byte("0\n}\n"), []byte("0\n}\n\nx {\n}\n"))},
		} {
			b.Run(fmt.Sprint(change.Name, "/", n), func(b *testing.B) {
				for b.Loop() {
					Diff([]Change{change})
				}
			})
		}
	}
}
