package migrate

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/hclwrite"
	"github.com/tfshift/tfshift/refactor/internal/migrate/infer"
	"github.com/tfshift/tfshift/refactor/internal/migrate/restate"
)

// solved is a caller with its edits.
type solved struct {
	*upgrade
	attempt
}

// editArguments edits the values of each caller whose module is ready.
func (r *round) editArguments(ctx context.Context, callers []*caller) error {
	var all []solved
	loose := newLooseScope(r.set.Env.Providers, nil)
	for _, c := range callers {
		migration, err := r.readyMigration(ctx, c.modules)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if r.tooLarge[c.current.Config] && c.setsAny(func(name string) bool { return c.current.Config.Variables[name] == nil }) {
			r.Findings = append(r.Findings, (&upgrade{caller: c}).notKept(&infer.Loss{Reason: infer.ErrTooLarge.Error()}))
		}
		name := c.address + " " + c.at.Filename
		if migration == nil || r.upgraded[name] && c.kind == moduleCall {
			continue
		}
		u := newUpgrade(c, migration, r.set.New, loose)
		if r.awaitsOutput(u) {
			r.deferred = true
			continue
		}
		s, ok := r.solve(u)
		if !ok {
			continue
		}
		all, r.upgraded[name] = append(all, s), true
		for i, l := range c.layers {
			if c.kind == moduleCall && len(s.attempt[i].Edits) > 0 {
				r.touched[path.Dir(l.now.File.Name)] = true
			}
		}
	}
	r.editUncontested(all)
	return nil
}

// editUncontested makes each site's edits once, and leaves alone the callers that need different edits to a site that they share.
func (r *round) editUncontested(all []solved) {
	wanted, contested := map[sitePlace][]hclwrite.Edit{}, map[sitePlace]bool{}
	for _, s := range all {
		for i, l := range s.layers {
			at := r.placeOf(l.now)
			if other, seen := wanted[at]; seen && !slices.Equal(other, s.attempt[i].Edits) {
				contested[at] = true
			}
			wanted[at] = s.attempt[i].Edits
		}
	}
	for _, s := range all {
		if i := slices.IndexFunc(s.layers, func(l *layer) bool { return contested[r.placeOf(l.now)] }); i >= 0 {
			r.Findings = append(r.Findings, s.notKept(&infer.Loss{Reason: "those that share " + path.Base(s.layers[i].now.File.Name) + " need different values in it"}))
			continue
		}
		for i, l := range s.layers {
			if edits := wanted[r.placeOf(l.now)]; len(edits) > 0 {
				delete(wanted, r.placeOf(l.now))
				r.edit(l.now.File, edits...)
				r.Edits = append(r.Edits, s.summaries(l.now, s.attempt[i])...)
			}
		}
	}
}

// solve reports whether a caller has edits that are proved and can be made.
func (r *round) solve(u *upgrade) (solved, bool) {
	if len(u.groups) == 0 {
		return solved{}, false
	}
	u.takesDefaults = !r.pins
	a, loss := u.solve()
	if loss == nil && a.changes() {
		loss = u.proveMovable()
	}
	if loss != nil {
		r.Findings = append(r.Findings, u.notKept(u.diagnosed(loss)))
		return solved{}, false
	}
	for i, result := range a {
		site := u.layers[i].now
		if finding := r.refusal(site.File, u.address, site.Range); finding != nil && len(result.Edits) > 0 {
			finding.Help = "Make this change there: " + strings.Join(describe(result), "; ") + "."
			r.Findings = append(r.Findings, *finding)
			if u.kind == moduleCall {
				return solved{}, false
			}
			a[i] = &restate.Result{} // a developer's own var file does not hold up those that everyone uses
		}
	}
	return solved{u, a}, a.changes()
}
