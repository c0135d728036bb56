package disk

import (
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// mayDiffer lists the files with a prefix whose content may not be the same on
// the other side. In a remote package, which may be another release there, that
// is all of them.
func (v *View) mayDiffer(prefix string) []string {
	names, dir := v.changed, path.Dir(prefix+"_")
	if _, inner := v.find(dir); inner != dir {
		names, _ = v.Glob(dir, "**") // what cannot be listed cannot be read by the engine either
		names = slices.DeleteFunc(names, func(name string) bool { return strings.HasPrefix(name, ".git/") })
		for i, name := range names {
			names[i] = path.Join(dir, name)
		}
		slices.Sort(names)
	}
	first, _ := slices.BinarySearch(names, prefix)
	last := first
	for last < len(names) && strings.HasPrefix(names[last], prefix) {
		last++
	}
	return names[first:last]
}

// Fingerprint leaves configuration files out unless the suffix asks for them:
// a path that is wholly unknown would otherwise make every edit a change.
func (v *View) Fingerprint(prefix, suffix string) *term.Term {
	if prefix == "." {
		prefix = ""
	}
	return v.digestChanged(prefix, func(name string) bool {
		return strings.HasSuffix(name, suffix) && (suffix != "" || isContent(name))
	})
}

func isContent(name string) bool {
	return !config.IsConfigFile(path.Base(name)) && path.Ext(name) != ".md"
}

// AnyChange differs between the two trees if any file does.
func (v *View) AnyChange() *term.Term {
	return v.digestChanged("", func(string) bool { return true })
}

// Content names the symbols that stand for the content of files.
const Content = "(files)"

// digestChanged digests this side's content of the changed files that have a prefix and count.
func (v *View) digestChanged(prefix string, counts func(name string) bool) *term.Term {
	hash := sha256.New()
	for _, name := range v.mayDiffer(prefix) {
		if !counts(name) {
			continue
		}
		tree, name := v.find(name)
		if data, err := tree.ReadFile(name); err == nil {
			fmt.Fprintf(hash, "%q %x\n", name, sha256.Sum256(data))
		}
	}
	return term.Symbol(Content, term.Result{}, term.String(fmt.Sprintf("%x", hash.Sum(nil))))
}

func (v *View) isChanged(name string) bool {
	_, changed := slices.BinarySearch(v.changed, name)
	return changed
}
