package layout

import (
	"path"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/source"
	"github.com/tfshift/tfshift/refactor/internal/treepath"
)

// IsSample reports whether a file or folder below top seems to be there to be copied or to be tested with.
func (ix *Index) IsSample(top, name string) bool { return ix.isSample(top, name, namesSample) }

// IsPlainSample is [Index.IsSample] for a name that leaves no doubt. That of eu-dist.tfvars leaves some.
func (ix *Index) IsPlainSample(top, name string) bool { return ix.isSample(top, name, namesOnlySample) }

func (ix *Index) isSample(top, name string, namesSample func(string) bool) bool {
	for above := range treepath.UpFrom(name) {
		if above == top {
			break
		}
		base := path.Base(above)
		if namesSample(base) || fixtureFolders[base] && !ix.isTestStage(above, name) {
			return true
		}
	}
	return false
}

// namesSample is true of example.tfvars and prod-sample.tfvars, and false of example-corp.tfvars.
func namesSample(base string) bool {
	return slices.ContainsFunc(strings.Split(base, "."), func(part string) bool {
		all := Words(part)
		return len(all) > 0 && sampleWords[all[len(all)-1]]
	})
}

// namesOnlySample is true of example.tfvars, prod-sample.tfvars and
// prod.tfvars.dist, and false of aws-sample.tfvars, prod-dist.tfvars and dist.tfvars.
func namesOnlySample(base string) bool {
	for i, part := range strings.Split(base, ".") {
		words := Words(part)
		mayBeName := slices.Contains(words, "dist") && (i == 0 || len(words) > 1) // it marks a sample only as an extension
		isVague := func(word string) bool { return Containers[word] || Stages[word] || sampleWords[word] }
		if namesSample(part) && !mayBeName && len(slices.DeleteFunc(words, isVague)) == 0 {
			return true
		}
	}
	return false
}

// isTestStage reports whether the folder dir, which holds name, is the environment
// called test: it lies in envs, or beside prod, or beside a folder with the same var file.
func (ix *Index) isTestStage(dir, name string) bool {
	if path.Base(dir) != "test" {
		return false
	}
	parent := path.Dir(dir)
	entries, _ := ix.Tree.ReadDir(parent) // it holds dir
	return Containers[path.Base(parent)] || slices.ContainsFunc(entries, func(sibling source.Entry) bool {
		if !sibling.IsDir || fixtureFolders[sibling.Name] || namesSample(sibling.Name) {
			return false
		}
		_, err := ix.Tree.Resolve(path.Join(parent, sibling.Name, treepath.Below(dir, name)))
		return Stages[sibling.Name] || IsVarFile(name) && err == nil
	})
}
