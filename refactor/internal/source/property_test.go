package source

import (
	"maps"
	"math/rand/v2"
	"path"
	"slices"
	"testing"
)

// scramble writes and removes names from so small a set that files and folders swap places.
func scramble(r sandbox, random *rand.Rand, model files) {
	for range 6 {
		name := "."
		for range 1 + random.IntN(3) {
			name = path.Join(name, []string{"a", "b", "c d"}[random.IntN(3)])
		}
		for other := range model {
			if (nameSet{other: true}).covers(name) || (nameSet{name: true}).covers(other) {
				delete(model, other)
				r.remove(other)
			}
		}
		if random.IntN(4) > 0 {
			model[name] = []string{"", "x\n", "y"}[random.IntN(3)]
			r.write(files{name: model[name]})
		}
	}
}

func filesBelow(t *testing.T, tree Tree, dir string) (names []string) {
	entries, err := tree.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		if name := path.Join(dir, entry.Name); !entry.IsDir {
			names = append(names, name)
		} else if name != ".git" {
			names = append(names, filesBelow(t, tree, name)...)
		}
	}
	return names
}

func TestGitTreesMatchRandomHistories(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	r, after := newRepository(t, nil), files{}
	for range 25 {
		r.commit()
		base, before := r.git("rev-parse", "HEAD"), maps.Clone(after)
		scramble(r, random, after)
		if step := random.IntN(3); step == 0 {
			r.commit()
		} else if step == 1 {
			r.git("add", "-A")
		}
		scramble(r, random, after)

		p := r.open(base)
		oldNames, newNames := slices.Sorted(maps.Keys(before)), slices.Sorted(maps.Keys(after))
		wantFiles(t, p.Old, before)
		wantList(t, p.OldFiles, oldNames...)
		wantList(t, p.NewFiles, newNames...)
		wantList(t, func() ([]string, error) { return sortedSet(filesBelow(t, p.Old, ".")), nil }, oldNames...)
		wantList(t, p.Changed, slices.DeleteFunc(sortedSet(slices.Concat(oldNames, newNames)), func(name string) bool {
			was, inOld := before[name]
			is, inNew := after[name]
			return inOld == inNew && was == is
		})...)
	}
}
