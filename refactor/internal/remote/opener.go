package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/parallel"
	"github.com/tfshift/tfshift/refactor/internal/remote/fetch"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
)

// parallelDownloads bounds the packages that are fetched at once.
const parallelDownloads = 8

var errUntouched = errors.New("the change does not touch it")

// Options say where modules may come from.
type Options struct {
	fetch.Options
	Overrides []Override
	// DiskPath returns where a folder of the new tree lies.
	DiskPath func(name string) string
}

// Opener decides which remote modules the graphs of one comparison see into.
type Opener struct {
	store    *fetch.Store
	diskPath func(name string) string
	standIns []*standIn

	// Graphs note their calls while they are built, under mu. The other maps
	// change only between builds.
	mu    sync.Mutex
	calls map[side]map[call]fetch.Request

	fetched map[target]fetch.Result
	// withheld says why a root must not open a release that others may.
	withheld map[side]map[target]error
}

// side is the folder of a root or unit, in one of the trees.
type side struct {
	dir   string
	isNew bool
}

// target is what a call leads to.
type target struct {
	fetch.Release
	standIn *standIn // or nil
}

// call is a remote call that a graph has met.
type call struct {
	path addr.Module
	target
}

// NewOpener returns an opener under which every remote module is still closed.
func NewOpener(options Options) (*Opener, error) {
	o := &Opener{
		store: fetch.NewStore(options.Options), diskPath: options.DiskPath,
		calls: map[side]map[call]fetch.Request{}, fetched: map[target]fetch.Result{}, withheld: map[side]map[target]error{},
	}
	for _, override := range options.Overrides {
		s, err := newStandIn(override)
		if err != nil {
			return nil, err
		}
		o.standIns = append(o.standIns, s)
	}
	return o, nil
}

// Locate returns the [graph.Root.Locate] of a root. That never downloads: it
// gives what [Opener.Build] has opened.
func (o *Opener) Locate(dir string, isNew bool) func(graph.Remote) (graph.Package, error) {
	at := side{dir, isNew}
	return func(remote graph.Remote) (graph.Package, error) {
		r, err := fetch.Parse(remote.Source, remote.Version)
		c := call{remote.Call, target{Release: r.Release}}
		for _, s := range o.standIns {
			if _, serves := s.serve(r.Release); serves && isNew {
				c.standIn = s // the last one wins
			}
		}
		o.note(at, c, r)
		if err := cmp.Or(err, o.closed(at, c.target)); err != nil {
			return graph.Package{}, err
		}
		return o.fetched[c.target].Package, nil
	}
}

func (o *Opener) note(at side, c call, r fetch.Request) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.calls[at] == nil {
		o.calls[at] = map[call]fetch.Request{}
	}
	// Of several spellings the least is kept, whichever graph comes first.
	if known, noted := o.calls[at][c]; !noted || r.Precedes(known) {
		o.calls[at][c] = r
	}
}

// closed returns why a root does not open a target, or nil if it does.
func (o *Opener) closed(at side, t target) error {
	found, tried := o.fetched[t]
	if err := cmp.Or(o.withheld[at][t], found.Err); err != nil || tried {
		return err
	}
	return errUntouched
}

// Build evaluates the scenarios with every remote module closed, and then again
// for as long as that shows modules which the verdict depends on.
func (o *Opener) Build(ctx context.Context, set *scenario.Set) error {
	links := map[*scenario.Scenario]*linkage{}
	for range graph.MaxModuleDepth {
		if err := set.Build(ctx); err != nil {
			return err
		}
		var linkages []*linkage
		for _, s := range set.Scenarios {
			if links[s] == nil {
				links[s] = &linkage{Scenario: s, links: map[link]bool{}}
			}
			linkages = append(linkages, links[s])
		}
		if err := parallel.Each(ctx, linkages, func(_ int, l *linkage) error { o.examine(set.Env, l); return nil }); err != nil {
			return err
		}
		changed, err := o.open(ctx, linkages)
		if err != nil || !changed {
			return cmp.Or(err, o.unusedStandIn())
		}
	}
	return fmt.Errorf("remote modules are nested more than %d deep", graph.MaxModuleDepth)
}

// want is a target to fetch, with what is known of its callers.
type want struct {
	fetch.Request
	kind  engine.Kind
	roots []string
	isNew bool
}

// offer picks one of a release's spellings in a way that no order affects. The
// new side's comes first, since the old one's credentials may have been replaced.
func (w *want) offer(r fetch.Request, isNew bool) {
	if isNew && !w.isNew || isNew == w.isNew && r.Precedes(w.Request) {
		w.Request, w.isNew = r, isNew
	}
}

// open fetches what the scenarios need, and reports whether any graph would now differ.
func (o *Opener) open(ctx context.Context, linkages []*linkage) (changed bool, err error) {
	for {
		for o.withholdAll(linkages) {
			changed = true
		}
		wants := o.wants(linkages)
		if len(wants) == 0 {
			return changed, nil
		}
		if err := o.fetchAll(ctx, wants); err != nil {
			return false, err
		}
		changed = true
	}
}

// withholdAll reports whether it has closed anything, which may call for closing more.
func (o *Opener) withholdAll(linkages []*linkage) (changed bool) {
	for _, l := range linkages {
		changed = o.withhold(l) || changed
	}
	return changed
}

// wants returns the targets that are needed, or linked to one that is open, and have not been tried.
func (o *Opener) wants(linkages []*linkage) map[target]*want {
	wants := map[target]*want{}
	for _, l := range linkages {
		needed := maps.Clone(l.needed)
		for link := range l.links {
			if o.closed(l.side(false), link.old) == nil || o.closed(l.side(true), link.new) == nil {
				needed[link.old], needed[link.new] = true, true
			}
		}
		for _, isNew := range []bool{false, true} {
			for c, r := range o.calls[l.side(isNew)] {
				if !needed[c.target] || !errors.Is(o.closed(l.side(isNew), c.target), errUntouched) {
					continue
				}
				if wants[c.target] == nil {
					wants[c.target] = &want{Request: r, kind: cmp.Or(l.After, l.Before).Root.Target.Kind, isNew: isNew}
				}
				wants[c.target].offer(r, isNew)
				if w, root := wants[c.target], o.diskPath(l.side(l.New != nil).dir); !slices.Contains(w.roots, root) {
					w.roots = append(w.roots, root)
				}
			}
		}
	}
	return wants
}

func (o *Opener) fetchAll(ctx context.Context, wants map[target]*want) error {
	targets := slices.Collect(maps.Keys(wants))
	results := parallel.MapOn(parallelDownloads, targets, func(t target) fetch.Result { return o.get(ctx, t, wants[t]) })
	for i, t := range targets {
		o.fetched[t] = results[i]
	}
	return ctx.Err()
}

func (o *Opener) get(ctx context.Context, t target, w *want) fetch.Result {
	if t.standIn != nil {
		pkg, _ := t.standIn.serve(t.Release)
		return fetch.Result{Package: pkg}
	}
	return o.store.Fetch(ctx, w.Request, w.kind, w.roots)
}

// unusedStandIn keeps a misspelt source from passing a check that looked at nothing.
func (o *Opener) unusedStandIn() error {
	for _, s := range o.standIns {
		if !o.isUsed(s) {
			return fmt.Errorf("--module %s: no module call in the new tree has that source", config.PrintableSource(s.Source))
		}
	}
	return nil
}

func (o *Opener) isUsed(s *standIn) bool {
	for at, calls := range o.calls {
		for c := range calls {
			if _, serves := s.serve(c.Release); serves && at.isNew {
				return true
			}
		}
	}
	return false
}
