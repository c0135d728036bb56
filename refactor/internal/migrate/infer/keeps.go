package infer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/migrate/sink"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Values are what one instance of a caller gives a module. A variable that it leaves out is absent.
type Values struct {
	// Old and New hold the variables of the groups in question, before and after an edit.
	Old, New map[string]*term.Term
	// Others returns all that it sets. It is called only if the answer rests on the variables that have not changed.
	Others func() map[string]*term.Term
	// TakesDefaults says that a null may give way to a default of the new module.
	TakesDefaults bool
}

// assignment is [Values] with the other variables completed, or with none to stand for any.
type assignment struct{ old, current, others map[string]*term.Term }

// Loss is what an edit would not keep.
type Loss struct {
	// Variables are the old variables whose values it is about, if any.
	Variables []string
	// Reason is a clause.
	Reason string
	Cause  Cause
	// certain says that it is about constants, so that no formula can vouch for the edit.
	certain bool
}

// Cause marks the losses that a person can overcome without choosing values.
type Cause uint8

// The causes.
const (
	OtherValue  Cause = iota // an argument would change
	NewDefault               // only because a default is new, and cannot be pinned
	UnknownKeys              // instances get other keys, which are not known
)

// Keeps evaluates the old module with a caller's old values and the new one with
// its new values, and returns nil if they agree wherever the groups reach.
// Where that rests on values that are not known, exact formulas must give the new values,
// and the new types must not lose their order or replace their nulls.
func (m *Migration) Keeps(groups []*Group, given Values) *Loss {
	for _, group := range groups {
		if loss := cmp.Or(m.lostKey(group, given), lostUnseen(group, given)); loss != nil {
			return loss
		}
	}
	if given.TakesDefaults {
		given.Old = m.takingDefaults(groups, given.Old)
	}
	if m.compare(groups, assignment{old: given.Old, current: given.New}) != nil { // or they agree whatever the other variables are
		values := assignment{given.Old, given.New, m.withDefaults(given.Others())}
		if loss := m.compare(groups, values); loss != nil && (loss.certain || !m.follows(groups, values)) {
			return loss
		}
	}
	return m.lostInConversion(groups, given)
}

// IsConverted reports whether a caller's values for a group of one old and one new variable now keep
// what its old values gave, instance by instance. A flag that is inverted too may just as well have been switched.
func (m *Migration) IsConverted(group *Group, old, current []*term.Term) bool {
	from, to := group.Old[0], group.New[0]
	if m.Old.Variables[from].Type == cty.Bool && m.New.Variables[to].Type == cty.Bool {
		return false
	}
	return slices.EqualFunc(old, current, func(was, is *term.Term) bool {
		return m.compare([]*Group{group}, assignment{old: map[string]*term.Term{from: was}, current: map[string]*term.Term{to: is}}) == nil
	})
}

// SuitsOnlyNew reports whether the old module fails on a caller's values for a group, and the new one
// does not. No type shows that of an untyped value which the author has migrated upstream.
func (m *Migration) SuitsOnlyNew(group *Group, given Values) bool {
	if !slices.ContainsFunc(group.Old, func(name string) bool { return m.Old.Variables[name].Type.HasDynamicTypes() }) {
		return false
	}
	run, loss := m.evaluateBoth([]*Group{group}, assignment{old: given.Old, current: given.New})
	failsIn := func(v sink.Version) bool {
		return loss == nil && slices.ContainsFunc(group.sinks, func(at *sink.Sink) bool { return run.readings[v].Failed[at] })
	}
	return failsIn(before) && !failsIn(after)
}

// withDefaults completes the values of the variables that are in no group.
func (m *Migration) withDefaults(given map[string]*term.Term) map[string]*term.Term {
	others := map[string]*term.Term{}
	for name, variable := range m.Old.Variables {
		switch grouped := slices.ContainsFunc(m.Groups, func(g *Group) bool { return slices.Contains(g.Old, name) }); {
		case grouped:
		case given[name] != nil:
			others[name] = given[name]
		case !variable.Required:
			others[name] = term.FromValue(variable.Default)
		}
	}
	return others
}

func (m *Migration) compare(groups []*Group, values assignment) *Loss {
	return m.once(groupNames(groups), values, func() *Loss { return m.firstLoss(groups, values) })
}

// once answers a question about some values only the first time that it is asked.
func (m *Migration) once(question string, values assignment, answer func() *Loss) *Loss {
	key := term.DigestOf(question, term.Object(values.old).Digest(), term.Object(values.current).Digest(), term.Object(values.others).Digest())
	return m.losses.Get(key, answer)
}

func groupNames(groups []*Group) (names string) {
	for _, group := range groups {
		names += slices.Concat(group.Old, group.New)[0] + " "
	}
	return names
}

// trialRun is both modules, evaluated with one assignment.
type trialRun struct {
	graphs   [2]*graph.Graph
	readings [2]sink.Reading
}

func (m *Migration) evaluateBoth(groups []*Group, values assignment) (trialRun, *Loss) {
	old := m.graph(before, m.background(), groups, values.others, values.old)
	if old == nil {
		return trialRun{}, &Loss{Reason: "the old module cannot be evaluated with these values"}
	}
	inputs := m.background()
	for _, group := range m.Groups {
		for _, name := range slices.Concat(group.Old, group.New) {
			delete(inputs, name)
		}
	}
	maps.Copy(inputs, m.Translate(old.Top.Variable))
	current := m.graph(after, inputs, groups, values.others, values.current)
	if current == nil {
		return trialRun{}, &Loss{Reason: "the new module cannot be evaluated with these values"}
	}
	aligned := m.pair.aligned.Align(old, current).WithInputs(term.Tuple(term.Object(values.old), term.Object(values.current), term.Object(values.others)))
	return trialRun{[2]*graph.Graph{old, current}, [2]sink.Reading{aligned.Read(before, old), aligned.Read(after, current)}}, nil
}

func (m *Migration) firstLoss(groups []*Group, values assignment) *Loss {
	run, loss := m.evaluateBoth(groups, values)
	if loss != nil {
		return loss
	}
	differing := sink.Differences(run.readings[before], run.readings[after])
	for _, group := range groups {
		wasRefused := slices.ContainsFunc(group.Old, func(name string) bool {
			return values.old[name] != nil && refusalOf(m.Old.Variables[name], run.graphs[before]) != ""
		})
		if loss := m.rejection(group, run.graphs[after]); loss != nil && !wasRefused { // as in a test that expects it
			return loss
		}
		if changed := slices.DeleteFunc(slices.Clone(group.sinks), func(at *sink.Sink) bool { return differing[at] == 0 }); len(changed) > 0 {
			at := changed[max(0, slices.IndexFunc(changed, run.isSettled))]
			return &Loss{Variables: m.reaching(group, at), Reason: at.String() + " would change", certain: run.isSettled(at)}
		}
	}
	return nil
}

// isSettled reports whether nothing that is unknown has a say at a sink.
func (r trialRun) isSettled(at *sink.Sink) bool {
	return r.readings[before].IsConstant(at) && r.readings[after].IsConstant(at)
}

// background returns values for the variables that are not in question: typical
// ones for those that have changed, and any for the rest.
func (m *Migration) background() map[string]*term.Term {
	inputs := map[string]*term.Term{}
	for name, variable := range m.pair.sides[before].variables {
		inputs[name] = variable.symbol(0)
	}
	for _, group := range m.Groups {
		for _, name := range group.Old {
			inputs[name] = m.typical[name]
		}
	}
	return inputs
}

func (m *Migration) graph(v sink.Version, inputs map[string]*term.Term, groups []*Group, others, own map[string]*term.Term) *graph.Graph {
	for _, group := range groups {
		for _, name := range slices.Concat(group.Old, group.New) {
			delete(inputs, name)
		}
	}
	maps.Copy(inputs, others)
	maps.Copy(inputs, own)
	return m.pair.build(v, inputs)
}

// rejection returns the loss for a new value that does not fit its type or fails its validation.
func (m *Migration) rejection(group *Group, g *graph.Graph) *Loss {
	for _, name := range group.New {
		if message := refusalOf(m.New.Variables[name], g); message != "" {
			return &Loss{Variables: group.Old, Reason: message}
		}
	}
	return nil
}

// refusalOf says why a variable does not take its value, or is "".
func refusalOf(variable *config.Variable, g *graph.Graph) string {
	for _, problem := range g.Problems {
		if problem.Certain && variable.Block.Range().Overlaps(problem.Range) {
			return problem.Message
		}
	}
	return ""
}

// reaching names the old variables of a group that reach a sink.
func (m *Migration) reaching(group *Group, at *sink.Sink) []string {
	var names []string
	for _, name := range group.Old {
		if slices.ContainsFunc(m.pair.sides[before].variables[name].reach(), at.Overlaps) {
			names = append(names, name)
		}
	}
	return names
}

// follows reports whether, group by group, the modules agree or else the new
// values are unknowns that exact formulas give.
func (m *Migration) follows(groups []*Group, values assignment) bool {
	machine := ops.NewMachine(m.pair.env.Providers)
	hasher := term.NewLooseHasher((*term.Term).Digest)
	old := m.asSeen(machine, values.old)
	for _, group := range groups {
		own := assignment{only(values.old, group.Old), only(values.current, group.New), values.others}
		loss := m.compare([]*Group{group}, own)
		if loss == nil || group.Exact && m.compare([]*Group{group}, withKnownKeys(machine, own)) == nil {
			continue
		}
		if loss.certain || !group.Exact || term.Object(own.old).Known() && term.Object(values.others).Known() {
			return false
		}
		for _, name := range group.New {
			variable, formula := m.New.Variables[name], m.Formulas[name]
			if formula == nil {
				continue
			}
			if own.current[name] == nil && variable.Required {
				return false
			}
			want, got := graph.Assign(machine, variable, m.pair.apply(formula, old)), graph.Assign(machine, variable, own.current[name])
			if got.Has(term.Failed) || hasher.Digest(want) != hasher.Digest(got) {
				return false
			}
		}
	}
	return true
}

// asSeen returns what the old module sees for each variable, given some values.
func (m *Migration) asSeen(machine *ops.Machine, given map[string]*term.Term) func(name string) *term.Term {
	return func(name string) *term.Term {
		if given[name] == nil && m.Old.Variables[name].Required {
			return graph.Unset(m.Old.Variables[name])
		}
		return graph.Assign(machine, m.Old.Variables[name], given[name])
	}
}

func only(values map[string]*term.Term, names []string) map[string]*term.Term {
	kept := maps.Clone(values)
	maps.DeleteFunc(kept, func(name string, _ *term.Term) bool { return !slices.Contains(names, name) })
	return kept
}

// withKnownKeys gives each unknown key of an object a name of its own, so that the members can be seen.
func withKnownKeys(machine *ops.Machine, values assignment) assignment {
	names := map[term.Digest]*term.Term{}
	term.Walk(term.Object(values.old), term.Symbolic, func(t *term.Term) bool {
		for i, arg := range t.Args() {
			if t.Op() == term.OpSparse && i%3 == 1 && !arg.Known() {
				names[arg.Digest()] = term.String(fmt.Sprintf("%x", arg.Digest()))
			}
		}
		return true
	})
	rewriter := machine.NewRewriter(term.Symbolic, func(t *term.Term) *term.Term { return names[t.Digest()] })
	rewrite := func(given map[string]*term.Term) map[string]*term.Term {
		return rewriter.Rewrite(term.Object(given)).Fields()
	}
	return assignment{rewrite(values.old), rewrite(values.current), values.others}
}
