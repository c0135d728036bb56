package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/source"
)

var errOffline = errors.New("it is not in the cache, and the network is not to be used")

// Options say where releases may come from.
type Options struct {
	Offline bool
	Loader  *config.Loader
	// Repository is the git work tree that holds the new tree, or "".
	Repository string
	Progress   func(format string, args ...any)
}

// Store gets releases from wherever they are to be had. It is safe for concurrent use.
type Store struct {
	Options
	cache cache
	// ready prepares the cache, which most runs never need.
	ready func() error
	// trees holds one tree for each folder, so that its files are read once.
	trees sync.Map
	// silent holds the hosts that have been waited for once, and are not again.
	silent sync.Map
}

// NewStore returns a store that keeps its copies in the user's cache folder.
func NewStore(options Options) *Store {
	s := &Store{Options: options}
	s.ready = sync.OnceValue(func() (err error) {
		s.cache, err = userCache()
		return err
	})
	return s
}

// Result is the outcome of an attempt to get a release.
type Result struct {
	graph.Package
	// Version is what the source was resolved to, or "".
	Version string
	// Floating says that the source has been seen to move, as a branch does, and
	// Unconfirmed that it could not be asked, so that this is an earlier copy.
	Floating, Unconfirmed bool
	Err                   error
}

// key names an immutable release in the cache. A clone serves all of its folders.
func (r Request) key() []string {
	if r.kind == gitRepository && !r.sshKey {
		return []string{r.pkg, r.version}
	}
	return []string{r.pkg, r.version, r.subdir}
}

// Fetch gets a release. roots are the folders on disk in which init may have installed it.
func (s *Store) Fetch(ctx context.Context, r Request, kind engine.Kind, roots []string) Result {
	if !r.IsKnown() {
		_, err := Parse(r.source, "")
		return Result{Err: cmp.Or(err, errUnknownForm)}
	}
	if err := s.ready(); err != nil {
		return Result{Err: fmt.Errorf("there is no cache to put it in: %w", err)}
	}
	pkg, err := s.find(ctx, r, kind, roots)
	if err != nil {
		return Result{Err: fmt.Errorf("%s is not to be had: %s", r, strings.TrimSuffix(r.scrub(err.Error()), "."))}
	}
	tree := source.Dir(pkg.top)
	if r.onDisk() {
		tree = private{tree}
	}
	shared, _ := s.trees.LoadOrStore(pkg.top, tree)
	found := Result{Version: pkg.Version, Floating: pkg.floating, Unconfirmed: pkg.unconfirmed}
	found.Package = graph.Package{Tree: shared.(source.Tree), Dir: cmp.Or(pkg.Dir, r.subdir), Name: r.Folder(pkg.Version)}
	if err := s.loads(source.Under(found.Name, found.Tree), path.Join(found.Name, found.Dir), kind, map[string]bool{}); err != nil {
		found.Err = fmt.Errorf("%s does not load: %w", r, err)
	}
	return found
}

// find asks the source of any release that can change. An earlier copy serves
// only where that cannot be done.
func (s *Store) find(ctx context.Context, r Request, kind engine.Kind, roots []string) (copyOnDisk, error) {
	if r.onDisk() {
		return s.fromGit(ctx, r, r.url, true)
	}
	if pkg, found := s.cache.get(r.key()...); found && r.isImmutable() {
		if r.kind == gitRepository {
			pkg.Version = r.version
		}
		return pkg, nil
	}
	// This also caches an installed clone's commit, which the repository then need not send.
	earlier, isInstalled := s.installedIn(ctx, r, roots)
	if isInstalled && (r.isImmutable() || r.kind == registry) { // init keeps what meets a range
		return earlier, nil
	}
	pkg, err := s.download(ctx, r, kind)
	if err == nil || r.kind == gitRepository && !r.sshKey && !isUnreachable(err) {
		return pkg, err
	}
	if cached, found := s.cache.lastAtTag(r.pkg, r.version); found && r.kind == gitRepository {
		earlier = cached
		earlier.Version = r.version
	} else if !isInstalled {
		return pkg, err
	}
	earlier.unconfirmed = true
	return earlier, nil
}

func isUnreachable(err error) bool {
	return errors.Is(err, errOffline) || errors.Is(err, errStalled) || errors.As(err, new(unreachableError))
}

func (s *Store) installedIn(ctx context.Context, r Request, roots []string) (copyOnDisk, bool) {
	for _, root := range roots {
		if pkg, found := s.installed(ctx, r, root); found {
			return pkg, true
		}
	}
	return copyOnDisk{}, false
}

func (s *Store) download(ctx context.Context, r Request, kind engine.Kind) (pkg copyOnDisk, err error) {
	if s.Offline {
		return copyOnDisk{}, errOffline
	}
	host, _, _ := strings.Cut(r.pkg, "/")
	if r.kind == registry && strings.Count(r.pkg, "/") == 2 {
		host = "" // the engine's own
	}
	if _, silent := s.silent.Load(host); silent {
		return copyOnDisk{}, errStalled
	}
	s.Progress("downloading %s", r)
	if r.kind == gitRepository && !r.sshKey {
		pkg, err = s.fromGit(ctx, r, r.url, false)
	} else {
		pkg, err = s.fromEngine(ctx, r, kind)
	}
	if errors.Is(err, errStalled) {
		s.silent.Store(host, true)
	}
	return pkg, err
}

// loads checks a module and those that it calls within its package. One that is
// broken stays closed, where building a graph from it would end the run.
func (s *Store) loads(tree source.Tree, dir string, kind engine.Kind, seen map[string]bool) error {
	if seen[dir] || len(seen) > maxFolders {
		return nil
	}
	seen[dir] = true
	module, diags := s.Loader.Load(tree, dir, kind)
	if config.IsMissing(diags) {
		return fmt.Errorf("there is no module in %s", dir)
	}
	if diags.HasErrors() {
		return fmt.Errorf("%s (in %s)", diags[0].Summary, dir)
	}
	for _, name := range slices.Sorted(maps.Keys(module.Calls)) {
		if callee, _ := module.Calls[name].LiteralSource(); config.IsLocalSource(callee) {
			if err := s.loads(tree, path.Join(dir, strings.ReplaceAll(callee, `\`, "/")), kind, seen); err != nil {
				return err
			}
		}
	}
	return nil
}

// maxFolders ends the walk through a package whose symlinks make it endless. The graph has its own limits.
const maxFolders = 1000

// private keeps a package's files out of reports. A source can name any
// repository on this machine, and need not have been written by its owner.
type private struct{ source.Tree }

func (private) Private(string) bool { return true }
