package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/gitenv"
)

// git runs git with no hooks, and returns the line that says why it failed.
func (p process) git(ctx context.Context, args ...string) (string, error) {
	out, err := p.run(ctx, "git", gitenv.Args(args...)...)
	if said, ok := errors.AsType[*failure](err); ok {
		for line := range strings.Lines(said.stderr) {
			if !strings.HasPrefix(strings.ToLower(line), "warning") {
				return "", fmt.Errorf("git says: %s", strings.TrimSpace(strings.TrimPrefix(line, "fatal: ")))
			}
		}
	}
	return out, err
}

// unreachableError says that a repository could not be asked for its refs.
type unreachableError struct{ error }

func (e unreachableError) Unwrap() error { return e.error }

// fromGit gets a release from a repository, which is its own or a clone of that.
// Its name is looked up each time, since a tag such as v1 moves as a branch does.
func (s *Store) fromGit(ctx context.Context, r Request, url string, local bool) (copyOnDisk, error) {
	return s.cache.stage(func(dir string) (copyOnDisk, error) {
		p := process{dir: dir, protocols: networkProtocols + ":file"}
		if local {
			p.protocols = "file"
		}
		ref, object, err := p.lookUp(ctx, url, r.version)
		if err != nil {
			return copyOnDisk{}, err
		}
		isTag := strings.HasPrefix(ref, "refs/tags/")
		floating := ref != "" && !isTag
		if floating && local && !r.onDisk() {
			return copyOnDisk{}, errors.New("a clone's branch may be behind")
		}
		pkg, cached := s.cache.get(r.pkg, object)
		if !cached {
			pkg = copyOnDisk{top: filepath.Join(dir, "clone")}
			if err := s.checkOut(ctx, p, pkg.top, url, ref, object); err != nil {
				return pkg, err
			}
			if pkg, err = s.cache.put(dir, pkg, r.pkg, object); err != nil {
				return pkg, err
			}
		}
		// What one folder calls a tag must not become the tag for every other run.
		if isTag && !local {
			err = s.cache.noteTag(dir, r.pkg, r.version, object)
		}
		pkg.Version, pkg.floating = cmp.Or(r.version, "HEAD"), floating
		return pkg, err
	})
}

// lookUp returns the full name of a ref and the object that it names. For a
// commit's ID the name is "".
func (p process) lookUp(ctx context.Context, url, name string) (ref, object string, err error) {
	refs := []string{"refs/heads/" + name, "refs/tags/" + name, "refs/" + strings.TrimPrefix(name, "refs/")}
	if name == "" || name == "HEAD" {
		refs = []string{"HEAD"}
	}
	listing, err := p.git(ctx, append([]string{"ls-remote", "--", url}, refs...)...)
	if err != nil {
		return "", "", unreachableError{err}
	}
	if strings.Contains(listing, "\trefs/heads/"+name+"\n") && strings.Contains(listing, "\trefs/tags/"+name+"\n") {
		return "", "", fmt.Errorf("%q is both a tag and a branch", name)
	}
	for _, ref := range refs {
		for line := range strings.Lines(listing) {
			if object, found := strings.CutSuffix(strings.TrimSpace(line), "\t"+ref); found && commitID.MatchString(object) {
				return ref, object, nil
			}
		}
	}
	if commitID.MatchString(name) {
		return "", name, nil
	}
	return "", "", fmt.Errorf("the repository has no tag or branch %q", name)
}

// checkOut fetches one commit into a new repository, so that no configuration
// but the user's own has a say in the checkout.
func (s *Store) checkOut(ctx context.Context, p process, dir, url, ref, object string) error {
	if _, err := p.git(ctx, "init", "-q", "--template=", dir); err != nil {
		return err
	}
	p.dir = dir
	fetch := func(args ...string) error {
		_, err := p.git(ctx, append([]string{"fetch", "-q", "--no-tags", "--no-recurse-submodules"}, args...)...)
		return err
	}
	// A server need not hand out a commit by its ID, and cannot by a short one.
	err := fetch("--depth=1", "--", url, cmp.Or(ref, object))
	if err != nil && ref == "" {
		err = fetch("--", url, "refs/heads/*:refs/remotes/origin/*", "refs/tags/*:refs/tags/*")
	}
	if err != nil {
		return err
	}
	if _, err := p.git(ctx, "checkout", "-q", "--no-recurse-submodules", "--detach", object+"^{commit}", "--"); err != nil {
		return err
	}
	if _, err := os.Lstat(filepath.Join(dir, ".gitmodules")); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	p.protocols = networkProtocols
	if s.Offline {
		p.protocols = "none"
	}
	_, err = p.git(ctx, "-c", "remote.origin.url="+url, "submodule", "-q", "update", "--init", "--recursive", "--checkout")
	return err
}
