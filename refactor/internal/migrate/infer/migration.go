// Package infer works out how the variables and outputs of a module have
// changed, from how the old and the new module use them.
//
// It takes each variable apart, sees which arguments each part reaches, and
// tries formulas over the old parts until both modules evaluate alike for a
// range of inputs. Names only break ties. A formula is a proposal:
// [Migration.Keeps] decides whether it holds for one caller's values.
package infer

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/memo"
	"github.com/tfshift/tfshift/refactor/internal/migrate/outputs"
	"github.com/tfshift/tfshift/refactor/internal/migrate/sink"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Module is one version of a module, to be evaluated by itself.
type Module struct {
	Config *config.Module
	// Root says where it is. Its inputs are not used.
	Root graph.Root
}

// Group is some old and new variables that a caller must change together.
type Group struct {
	Old, New []string
	// Retired are the old variables that a caller should no longer set, and
	// Added the new ones that it could not have set.
	Retired, Added []string
	// Exact says that no input was found for which the formulas change what the module does.
	Exact bool
	// Compatible says that the new variable only adds optional attributes, so that every old value does as it is.
	Compatible bool

	sinks   []*sink.Sink
	hazards []hazard
	// rekeyed returns [Migration.rekeyedBy] for the group.
	rekeyed func() map[string]*sink.Sink
	// unseen are the old parts that the module used where no plan shows it, and that nothing takes over.
	unseen []*part
}

// Migration leads from one version of a module's interface to another.
type Migration struct {
	Old, New *config.Module
	// Groups holds the variables that have changed, and Formulas a formula for
	// each of their new variables that needs a value.
	Groups   []*Group
	Formulas map[string]*Formula
	Outputs  []outputs.Move
	// Shapes holds the types that the new module takes variables as, where its use of them says more than their declarations.
	Shapes map[string]term.Constraint

	pair *pair
	// typical holds a value for each old variable that was taken apart.
	typical  map[string]*term.Term
	defaults newDefaults
	losses   memo.Map[term.Digest, *Loss] // by what was compared
}

// Declared is what a person has said of a migration. It overrules inference.
type Declared struct {
	Formulas map[string]*Formula
	Outputs  []outputs.Move
}

// ErrTooLarge is the only error of [Infer].
var ErrTooLarge = errors.New("the module is too large, or has changed too much, for a migration to be inferred")

// Infer returns the migration between two versions of a module, or nil if a
// caller has nothing to change or either cannot be evaluated.
func Infer(ctx context.Context, env *graph.Environment, old, current Module, declared Declared) (migration *Migration, err error) {
	defer ops.CatchLimit(func(*ops.LimitError) { migration, err = nil, ErrTooLarge })
	modules := [2]Module{old, current}
	s, err := searched(ctx, newPair(env, modules, [2]shapes{}), declared)
	if s == nil {
		return nil, err
	}
	// Declared types come first, since a shape leaves out whatever the module only passes on.
	if len(s.shapes[before])+len(s.shapes[after]) > 0 && s.unexplained() > 0 {
		if shaped, _ := searched(ctx, newPair(env, modules, s.shapes), declared); shaped != nil && shaped.unexplained() < s.unexplained() {
			s = shaped
		}
	}
	m := &Migration{Old: old.Config, New: current.Config, Formulas: s.formulas(), pair: s.pair, typical: s.samples[0].inputs}
	m.Groups, m.defaults = s.groups(m.Formulas), s.newDefaults()
	for _, group := range m.Groups {
		group.rekeyed = sync.OnceValue(func() map[string]*sink.Sink { return m.rekeyedBy(group) })
	}
	m.Outputs, m.Shapes = s.movedOutputs(declared.Outputs), map[string]term.Constraint{}
	for name, variable := range s.sides[after].variables {
		if s.sides[after].shapes.has(name) {
			m.Shapes[name] = variable.Constraint
		}
	}
	if len(m.Groups)+len(m.Outputs) == 0 {
		return nil, nil
	}
	return m, nil
}

// searched returns the best guesses for a pair, or nil if a module cannot be evaluated.
func searched(ctx context.Context, p *pair, declared Declared) (s *search, err error) {
	defer ops.CatchLimit(func(*ops.LimitError) { s, err = nil, ErrTooLarge })
	if !p.survey(declared) {
		return nil, nil
	}
	s = newSearch(p, declared)
	s.shapes, s.contested = [2]shapes{p.shapesOf(before), p.shapesOf(after)}, p.contested()
	count := knownSamples + unknownSamples
	if !s.hasChoices() {
		count, s.slots = 1, nil // only the outputs are in question
		clear(p.open)
		clear(s.values)
		p.settle()
	}
	const surveys = 3 // the survey has evaluated both modules up to so many times
	if !p.canAfford(int64(count / surveys)) {
		return nil, ErrTooLarge
	}
	s.samples = p.sample(count)
	s.run(ctx)
	if !p.canAfford(1) && len(declared.Formulas) == 0 {
		return nil, ErrTooLarge
	}
	return s, nil
}

// Translate returns the values of the new variables that have a formula, given those of the old ones.
func (m *Migration) Translate(old func(name string) *term.Term) map[string]*term.Term {
	values := map[string]*term.Term{}
	for _, group := range m.Groups {
		for _, name := range group.New {
			if formula := m.Formulas[name]; formula != nil {
				values[name] = m.pair.apply(formula, old)
			}
		}
	}
	return values
}

func sortedKeys[V any](byName map[string]V) []string { return slices.Sorted(maps.Keys(byName)) }
