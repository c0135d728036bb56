package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// git runs git with no hooks, and returns the line that says why it failed.
func (p process) git(ctx context.Context, args ...string) (string, error) {
	settings := []string{"-c", "core.hooksPath=" + os.DevNull, "-c", "core.fsmonitor=", "-c", "gc.auto=0", "-c", "maintenance.auto=false"}
	out, err := p.run(ctx, "git", append(settings, args...)...)
	if said := new(failure); errors.As(err, &said) {
		for line := range strings.Lines(said.stderr) {
			if !strings.HasPrefix(strings.ToLower(line), "warning") {
				return "", fmt.Errorf("git says: %s", strings.TrimSpace(strings.TrimPrefix(line, "fatal: ")))
			}
		}
	}
	return out, err
}

// fromGit gets a release from a repository, which is its own or a clone of that.
//
// A tag of a repository on the network is looked up once, and taken never to
// move. Any other name is looked up in each run, and cached by its commit.
func (s *store) fromGit(ctx context.Context, r request, url string, local bool) (copyOnDisk, error) {
	return s.cache.stage(func(dir string) (copyOnDisk, error) {
		pkg := copyOnDisk{top: filepath.Join(dir, "clone"), Version: cmp.Or(r.version, "HEAD")}
		p := process{dir: dir, protocols: networkProtocols + ":file"}
		if local {
			p.protocols = "file"
		}
		ref, commit, err := p.lookUp(ctx, url, r.version)
		if err != nil {
			return pkg, err
		}
		key := []string{r.pkg, commit}
		switch pkg.floating = ref != "" && !strings.HasPrefix(ref, "refs/tags/"); {
		case pkg.floating && local && !r.onDisk():
			return pkg, errors.New("a clone's branch may be behind")
		case local: // what one folder calls a tag must not become the tag for every other run
			key = []string{"local", r.pkg, commit}
		case !pkg.floating:
			key = r.key()
		}
		if cached, found := s.cache.get(key...); found {
			cached.Version, cached.floating = pkg.Version, pkg.floating
			return cached, nil
		}
		if err := s.checkOut(ctx, p, pkg.top, url, ref, commit); err != nil {
			return pkg, err
		}
		return s.cache.put(dir, pkg, key...)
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
		return "", "", err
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
func (s *store) checkOut(ctx context.Context, p process, dir, url, ref, object string) error {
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
	if _, err := p.git(ctx, "checkout", "-q", "--detach", object+"^{commit}", "--"); err != nil {
		return err
	}
	if _, err := os.Lstat(filepath.Join(dir, ".gitmodules")); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if p.protocols = networkProtocols; s.Offline {
		p.protocols = "none"
	}
	_, err = p.git(ctx, "-c", "remote.origin.url="+url, "submodule", "-q", "update", "--init", "--recursive", "--checkout")
	return err
}
