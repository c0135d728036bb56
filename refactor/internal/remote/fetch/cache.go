package fetch

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// copyOnDisk is a package that has been unpacked.
type copyOnDisk struct {
	top string
	// Dir is the folder within it that the source leads to, where only the engine can tell.
	Dir string `json:"dir,omitempty"`
	// Version is the ref or the registry version that it holds.
	Version string `json:"version,omitempty"`
	// floating says that the source may give other files at another time.
	floating bool
	// unconfirmed says that it is an earlier copy, and that its source was not asked whether it still gives that.
	unconfirmed bool
}

// The parts of a cache entry.
const (
	packageFolder = "package"
	entryFile     = "entry.json"
)

// abandonedAfter is the age at which a staging folder is taken to belong to a killed run.
const abandonedAfter = 24 * time.Hour

// cache holds packages by keys that fix their content: a commit, a digest, a
// checksum or a registry's version. An entry appears whole, by one rename, and
// never changes after that, so concurrent and killed runs need no lock.
type cache struct{ dir string }

// userCache is private to the user, since packages may be.
func userCache() (cache, error) {
	home, err := os.UserCacheDir()
	if err != nil {
		return cache{}, err
	}
	c := cache{filepath.Join(home, "tfshift", "modules")}
	return c, os.MkdirAll(c.staging(), 0o700)
}

func (c cache) staging() string { return filepath.Join(c.dir, "staging") }

func (c cache) entry(key []string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", key))
	return filepath.Join(c.dir, hex.EncodeToString(sum[:16]))
}

func (c cache) get(key ...string) (copyOnDisk, bool) {
	found := copyOnDisk{top: filepath.Join(c.entry(key), packageFolder)}
	data, err := os.ReadFile(filepath.Join(c.entry(key), entryFile))
	return found, err == nil && json.Unmarshal(data, &found) == nil
}

// noteTag records the object that a tag names now, for runs that cannot ask its repository.
func (c cache) noteTag(staged, pkg, tag, object string) error {
	note := filepath.Join(staged, "tag")
	if err := os.WriteFile(note, []byte(object), 0o600); err != nil {
		return err
	}
	return os.Rename(note, c.entry([]string{"tag", pkg, tag}))
}

// lastAtTag returns the package that a tag named when it was last looked up.
func (c cache) lastAtTag(pkg, tag string) (copyOnDisk, bool) {
	object, err := os.ReadFile(c.entry([]string{"tag", pkg, tag}))
	if err != nil {
		return copyOnDisk{}, false
	}
	return c.get(pkg, string(object))
}

// stage runs work in a folder that is removed afterwards.
func (c cache) stage(work func(dir string) (copyOnDisk, error)) (copyOnDisk, error) {
	leftovers, _ := os.ReadDir(c.staging())
	for _, leftover := range leftovers {
		if info, err := leftover.Info(); err == nil && time.Since(info.ModTime()) > abandonedAfter {
			_ = os.RemoveAll(filepath.Join(c.staging(), leftover.Name())) // the next run tries again
		}
	}
	dir, err := os.MkdirTemp(c.staging(), "")
	if err != nil {
		return copyOnDisk{}, err
	}
	defer os.RemoveAll(dir)
	return work(dir)
}

// put moves a package out of a staging folder into the cache. Its .git, which
// may hold the credentials that it was cloned with, is left behind.
func (c cache) put(staged string, pkg copyOnDisk, key ...string) (copyOnDisk, error) {
	entry := filepath.Join(staged, "entry")
	description, err := json.Marshal(pkg)
	err = errors.Join(err, os.RemoveAll(filepath.Join(pkg.top, ".git")), os.Mkdir(entry, 0o700),
		os.Rename(pkg.top, filepath.Join(entry, packageFolder)), os.WriteFile(filepath.Join(entry, entryFile), description, 0o600))
	if err != nil {
		return pkg, err
	}
	err = os.Rename(entry, c.entry(key))
	stored, found := c.get(key...) // if the rename failed, another run may have been quicker
	if !found {
		return pkg, fmt.Errorf("cannot write to the cache: %w", err)
	}
	stored.Version, stored.floating = pkg.Version, pkg.floating
	return stored, nil
}
