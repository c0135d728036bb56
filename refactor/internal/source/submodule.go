package source

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

var (
	errNotCheckedOut = errors.New("in a submodule that is not checked out; run: git submodule update --init --recursive")
	errSubmoduleGone = errors.New("in a submodule that has since been removed; check out the old tree and name it with --old DIR")
)

func (c *checkout) addSubmodules() error {
	for _, name := range slices.Sorted(maps.Keys(c.submodules)) {
		was, differs := c.suspects[name]
		if !differs {
			was = c.submodules[name]
		}
		if was.kind != folder {
			was = object{}
		}
		full := path.Join(c.prefix, name)
		g := git{ctx: c.git.ctx, dir: c.disk.path(full)}
		if c.onDisk(name) != folder || !isRepository(g.dir) {
			c.unseen[full] = version{kind: folder, err: errNotCheckedOut}
			if _, known := c.old[full]; differs && !known {
				c.old[full] = c.unseen[full]
			}
			continue
		}
		if was.kind == absent {
			c.old[full+"/.git"] = version{} // or it would keep the folder in the old tree
		}
		if err := c.survey.add(g, full+"/", was.id); err != nil {
			if _, lacking := g.commit(was.id); was.id != "" && lacking != nil {
				return fmt.Errorf("the submodule %q lacks its old commit; in its folder, run: git fetch origin %s", full, was.id)
			}
			return fmt.Errorf("submodule %q: %w", full, err)
		}
	}
	return nil
}

// addFormerSubmodule reads a submodule that is no longer at its old place. If
// it was moved, another submodule has its commit; if it was removed, git has
// usually kept its repository.
func (c *checkout) addFormerSubmodule(name, commit string) {
	var candidates []string
	for _, other := range slices.Sorted(maps.Keys(c.submodules)) {
		candidates = append(candidates, c.disk.path(c.prefix+other+"/.git"))
	}
	if modules, err := c.git.line("rev-parse", "--git-path", "modules"); err == nil {
		candidates = append(candidates, filepath.Join(modules, filepath.FromSlash(name)))
	}
	for _, gitDir := range candidates {
		g := git{ctx: c.git.ctx, dir: c.git.dir, gitDir: gitDir}
		listing, err := g.run("ls-tree", "-r", "-z", "--full-tree", commit)
		if err != nil {
			continue
		}
		former := blobs{g, map[string]*batch{}}
		for _, record := range records(listing) {
			head, file, _ := strings.Cut(record, "\t")
			fields := strings.Fields(head) // mode type id
			v := version{kind: folder, err: errSubmoduleGone}
			if o := objectOf(fields[0], fields[2]); o.kind != folder {
				v = version{kind: o.kind, read: former.add(file, o)}
			}
			c.old[path.Join(c.prefix, name, file)] = v
		}
		return
	}
	c.old[c.prefix+name] = version{kind: folder, err: errSubmoduleGone}
}
