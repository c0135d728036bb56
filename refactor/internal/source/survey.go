package source

import (
	"slices"
	"strings"
)

// maxPathspecBytes keeps a command line well within what Windows allows.
const maxPathspecBytes = 8000

// survey is how a work tree, with its submodules, differs from a commit.
type survey struct {
	disk *disk
	// old holds the commit's version of each name that differs, and unseen the
	// new version of what is not on disk: sparse files and empty submodules.
	old, unseen map[string]version
	// files holds the new tree's tracked and untracked files, links those of
	// them that are symlinks, and ignored the single files that git ignores.
	files, links, ignored []string
}

// checkout is one repository within a survey. Its names count from its own top.
type checkout struct {
	*survey
	blobs
	prefix string
	// suspects holds the commit's object for each name that may differ.
	suspects   map[string]object
	submodules map[string]object
}

// add surveys the repository at a folder. With no commit, all of it is new.
func (s *survey) add(g git, prefix, commit string) error {
	var toWorkTree, toIndex []string
	if commit != "" {
		compare := []string{"diff-index", "--raw", "-z", "--no-abbrev", "--no-renames", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty"}
		toWorkTree = slices.Concat(compare, []string{commit, "--"})
		// Only this one names a file that was added and has since left the work tree.
		toIndex = slices.Concat(compare, []string{"--cached", "--diff-filter=A", commit, "--"})
	}
	out, err := g.runAll(toWorkTree, toIndex, []string{"ls-files", "-z", "-v", "--stage"}, []string{"ls-files", "-z", "--others", "--directory"})
	if err != nil {
		return err
	}
	diff, index, others := out[0]+out[1], out[2], out[3]
	c := &checkout{s, blobs{g, map[string]*batch{}}, prefix, map[string]object{}, map[string]object{}}
	for record := range slices.Chunk(records(diff), 2) {
		fields := strings.Fields(record[0]) // :oldmode newmode oldid newid status
		c.suspect(record[1], objectOf(fields[0][1:], fields[2]))
	}
	for _, record := range records(index) {
		c.addTracked(record, commit == "")
	}
	if err := c.addOthers(records(others)); err != nil {
		return err
	}
	if err := c.addDifferences(); err != nil {
		return err
	}
	return c.addSubmodules()
}

// addOthers adds the untracked and the ignored files within some places. Each
// list takes git a walk, which the places keep short.
func (c *checkout) addOthers(places []string) error {
	for name := range c.suspects {
		// Git does not name a new folder that has taken a tracked file's place.
		if _, isSubmodule := c.submodules[name]; !isSubmodule && c.onDisk(name) == folder {
			places = append(places, name)
		}
	}
	places = slices.DeleteFunc(places, inCache)
	if len(places) == 0 {
		return nil
	}
	if len(strings.Join(places, " ")) > maxPathspecBytes {
		places = nil
	}
	list := []string{"ls-files", "-z", "--others", "--exclude-standard"}
	out, err := c.git.runAll(slices.Concat(list, []string{"--"}, places), slices.Concat(list, []string{"--ignored", "--directory", "--"}, places))
	if err != nil {
		return err
	}
	// A name that ends in a slash is an ignored folder or a foreign repository.
	// Like untracked caches, these are no part of the change.
	for _, name := range records(out[0]) {
		if !strings.HasSuffix(name, "/") && !inCache(name) {
			c.suspect(name, object{})
			c.addFile(name, c.onDisk(name))
		}
	}
	for _, name := range records(out[1]) {
		if !strings.HasSuffix(name, "/") {
			c.ignored = append(c.ignored, c.prefix+name)
		}
	}
	return nil
}

func (c *checkout) onDisk(name string) kind {
	k, err := kindAt(c.disk, c.prefix+name)
	if err != nil {
		return special // so that it is listed, and a read reports the failure
	}
	return k
}

// hasFile reports whether the new tree has anything but a folder under a name.
func (c *checkout) hasFile(name string) bool {
	k := c.onDisk(name)
	return k != absent && k != folder || c.unseen[c.prefix+name].kind != absent
}

func (c *checkout) suspect(name string, was object) {
	if _, known := c.suspects[name]; !known {
		c.suspects[name] = was
	}
}

func (c *checkout) addFile(name string, k kind) {
	c.files = append(c.files, c.prefix+name)
	if k == symlink {
		c.links = append(c.links, c.prefix+name)
	}
}

// addTracked takes a record of the index: "tag mode id stage\tname".
func (c *checkout) addTracked(record string, isNew bool) {
	head, name, _ := strings.Cut(record, "\t")
	tag, staged := head[0], objectOf(head[2:8], head[9:len(head)-2])
	if isNew {
		c.suspect(name, object{})
	}
	if staged.kind == folder {
		c.submodules[name] = staged
		return
	}
	_, suspected := c.suspects[name]
	if tag == 'H' && !suspected {
		c.addFile(name, staged.kind)
		return
	}
	// Git does not look at files marked assume-unchanged or skip-worktree, but the engine does.
	switch k := c.onDisk(name); {
	case k == absent && (tag == 'S' || tag == 's'):
		c.unseen[c.prefix+name] = c.version(name, staged)
		c.addFile(name, staged.kind)
		return
	case k != absent && k != folder:
		c.addFile(name, k)
	}
	c.suspect(name, staged)
}

func (c *checkout) version(name string, o object) version {
	if o.kind == absent {
		return version{}
	}
	return version{kind: o.kind, read: c.blobs.add(name, o)}
}

// addDifferences keeps the suspects that really differ. Git names every file
// whose timestamp has changed, since it may not refresh the index.
func (c *checkout) addDifferences() error {
	var files []string
	for name, was := range c.suspects {
		_, isSubmodule := c.submodules[name]
		switch {
		case isSubmodule && (was.kind == folder || was.kind == absent):
		case was.kind == folder:
			c.addFormerSubmodule(name, was.id)
		case was.kind == absent && !c.hasFile(name):
		case was.kind != absent && c.onDisk(name) == regular:
			files = append(files, name)
		default:
			c.setOld(name, was)
		}
	}
	ids, err := c.git.hash(files)
	for i, id := range ids {
		if was := c.suspects[files[i]]; was.id != id {
			c.setOld(files[i], was)
		}
	}
	return err
}

// setOld defers to what an outer repository held where a submodule now is.
func (c *checkout) setOld(name string, was object) {
	if _, known := c.old[c.prefix+name]; !known {
		c.old[c.prefix+name] = c.version(name, was)
	}
}
