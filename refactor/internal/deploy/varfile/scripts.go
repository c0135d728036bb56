package varfile

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/deploy/layout"
	"github.com/tfshift/tfshift/refactor/internal/source"
	"github.com/tfshift/tfshift/refactor/internal/treepath"
)

// Mentions are the var files that scripts, Makefiles and pipelines name with
// -var-file. Nothing is run: a variable in a path may stand for any one name.
type Mentions struct {
	// byRoot holds under "" those that do not tell which root they are for.
	byRoot map[string][]mention
}

// mention is the argument of one -var-file, with * for each variable in it.
type mention struct{ script, pattern string }

var (
	varFileFlag = regexp.MustCompile(`-var-file["']?[=, ]+\\?["']?([^\s"'\\;,)\]]+)`)
	// substitution matches a variable of a shell, of make, or of a pipeline's templates.
	substitution = regexp.MustCompile(`\$?\{\{.*?\}\}|\$+(\{.*?\}|\(.*?\)|(env:)?\w+|[*@<])|%\w+%`)
	pathInText   = regexp.MustCompile(`[\pL\d_./-]+`)
)

// Add reads one script of a tree.
func (m *Mentions) Add(ix *layout.Index, script string) {
	text, _ := ix.Tree.ReadFile(script) // what cannot be read names nothing
	if !bytes.Contains(text, []byte("-var-file")) {
		return
	}
	if m.byRoot == nil {
		m.byRoot = map[string][]mention{}
	}
	lines := strings.Split(substitution.ReplaceAllString(string(text), "*"), "\n")
	for i, line := range lines {
		for _, match := range varFileFlag.FindAllStringSubmatch(line, -1) {
			if strings.Trim(withoutExtension(match[1]), "*./") == "" {
				continue // it could be any file
			}
			for _, root := range rootsAround(ix, script, lines, i) {
				if found := (mention{script, match[1]}); !slices.Contains(m.byRoot[root], found) {
					m.byRoot[root] = append(m.byRoot[root], found)
				}
			}
		}
	}
}

// stepLines is how far from a command its cd or working-directory is looked for.
const stepLines = 6

// rootsAround returns the modules that are named nearest to a line of a script,
// or else the one that holds the script, or else "".
func rootsAround(ix *layout.Index, script string, lines []string, at int) []string {
	var roots []string
	for distance := 0; distance <= stepLines && roots == nil; distance++ {
		for _, i := range []int{at - distance, at + distance} {
			if i >= 0 && i < len(lines) {
				roots = append(roots, modulesIn(ix, script, lines[i])...)
			}
		}
	}
	if roots != nil {
		return roots
	}
	if owner, _ := ix.OwnerOf(script); owner != "." {
		return []string{owner}
	}
	return []string{""}
}

func modulesIn(ix *layout.Index, script, line string) []string {
	var dirs []string
	for _, word := range pathInText.FindAllString(line, -1) {
		for _, dir := range []string{path.Join(path.Dir(script), word), path.Join(".", word)} {
			if dir != "." && ix.Configs[dir] != nil {
				dirs = append(dirs, dir)
			}
		}
	}
	return dirs
}

// pattern is what a mention may mean for one root, as a name in the tree.
type pattern struct {
	glob string
	// forRoot says that the script names that root, and not just any.
	forRoot bool
}

// patterns reads each mention from the root's folder, from the script's and from the top.
func (m *Mentions) patterns(dir string) []pattern {
	var patterns []pattern
	for _, root := range []string{dir, ""} {
		for _, found := range m.byRoot[root] {
			relative := strings.TrimPrefix(found.pattern, "*/") // as in $PWD/prod.tfvars
			for _, from := range []string{dir, path.Dir(found.script), "."} {
				for _, glob := range []string{path.Join(from, found.pattern), path.Join(from, relative)} {
					if p := (pattern{glob, root != ""}); !treepath.Outside(glob) && !slices.Contains(patterns, p) {
						patterns = append(patterns, p)
					}
				}
			}
		}
	}
	return patterns
}

func (p pattern) matches(name string) bool {
	matches, _ := path.Match(p.glob, name) // what is no pattern matches nothing
	return matches
}

// files lists the files of a tree that the pattern matches.
func (p pattern) files(tree source.Tree) []string {
	names, steps := []string{"."}, strings.Split(p.glob, "/")
	for i, step := range steps {
		var next []string
		for _, dir := range names {
			entries, _ := tree.ReadDir(dir) // what cannot be read holds nothing
			for _, entry := range entries {
				if (pattern{glob: step}).matches(entry.Name) && entry.IsDir == (i < len(steps)-1) {
					next = append(next, path.Join(dir, entry.Name))
				}
			}
		}
		names = next
	}
	return names
}

// substituted returns the steps of a matching name for which the pattern has a variable.
func (p pattern) substituted(name string) []string {
	steps := strings.Split(p.glob, "/")
	var parts []string
	for i, part := range strings.Split(name, "/") {
		if i < len(steps) && part != steps[i] {
			parts = append(parts, part)
		}
	}
	return parts
}
