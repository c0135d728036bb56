package eval_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

var (
	firstSeed = flag.Uint64("seed", 0, "the first seed of the property test")
	rounds    = flag.Uint64("rounds", 30, "how many seeds the property test tries")
	maxDepth  = flag.Int("depth", 3, "how deep the property test's expressions are")
)

const (
	valuationsPerRound  = 8
	expressionsPerRound = 100
	spellingsOfEach     = 4
)

// schemaTypes are types that a provider's schema may give an argument.
var schemaTypes = []cty.Type{
	cty.String, cty.Number, cty.Bool, cty.List(cty.String), cty.Set(cty.String), cty.List(cty.Number), cty.Map(cty.String),
	cty.List(cty.Object(map[string]cty.Type{"a": cty.String})), cty.Map(cty.List(cty.String)),
}

// TestEvaluatorAgreesWithHCL holds the guarantees on which every proof rests,
// for random expressions and random values of their symbols.
func TestEvaluatorAgreesWithHCL(t *testing.T) {
	found := &findings{checks: map[string]int{}, faults: map[string][]string{}}
	for seed := *firstSeed; seed < *firstSeed+*rounds; seed++ {
		r := rand.New(rand.NewPCG(seed, 1))
		round := newRound(r, found)
		for range expressionsPerRound {
			g, base, depth := generator{r, r.IntN(5) > 0}, r.Uint64(), 1+r.IntN(*maxDepth)
			for range spellingsOfEach {
				round.check(g.expression(base, 'a', depth, false))
			}
		}
	}
	for _, property := range slices.Sorted(maps.Keys(found.checks)) {
		faults := found.faults[property]
		t.Logf("%s: %d checks, %d faults", property, found.checks[property], len(faults))
		slices.SortStableFunc(faults, func(a, b string) int { return len(a) - len(b) })
		for _, fault := range faults[:min(len(faults), 12)] {
			t.Error(fault)
		}
	}
	if want := 7; len(found.checks) != want {
		t.Errorf("%d properties were exercised, want %d", len(found.checks), want)
	}
}

type findings struct {
	checks map[string]int
	faults map[string][]string
}

// sample is an expression, with hcl's answer under each valuation of a round.
type sample struct {
	source   string
	constant bool
	values   []cty.Value
	ok       []bool
}

// round checks expressions under one set of valuations.
type round struct {
	world
	*findings
	valuations    []valuation
	substitutions []*ops.Rewriter
	done          map[string]bool
	reported      bool
	byDigest      map[term.Digest]sample
}

func newRound(r *rand.Rand, found *findings) *round {
	c := &round{world: newWorld(), findings: found, done: map[string]bool{}, byDigest: map[term.Digest]sample{}}
	for range valuationsPerRound {
		v := newValuation(r)
		c.valuations, c.substitutions = append(c.valuations, v), append(c.substitutions, v.substitution(c.Machine))
	}
	return c
}

// expect records a fault of the expressions under a valuation, once for each expression.
func (c *round) expect(property string, holds bool, v valuation, explain func() string, sources ...string) {
	c.checks[property]++
	if !holds && !c.reported && !slices.ContainsFunc(sources, v.meetsQuirk) {
		c.faults[property], c.reported = append(c.faults[property], explain()), true
	}
}

func (c *round) check(source string) {
	if c.done[source] {
		return
	}
	c.done[source], c.reported = true, false
	defer func() {
		if fault := recover(); fault != nil {
			panic(fmt.Sprint(source, ": ", fault))
		}
	}()
	expr := parse(source)
	outcome, own := c.Evaluate(expr), sample{source: source, constant: len(expr.Variables()) == 0}
	for i, v := range c.valuations {
		if i > 0 && own.constant {
			own.values, own.ok = append(own.values, own.values[0]), append(own.ok, own.ok[0])
			continue
		}
		value, ok := v.run(expr)
		own.values, own.ok = append(own.values, value), append(own.ok, ok)
		if value != cty.NilVal {
			c.checkUnder(i, own, outcome)
		}
	}
	if outcome.Failure != nil || outcome.Value.Has(term.Failed) {
		return
	}
	c.compare("equal digests", outcome.Value, own, func(valuation) bool { return true }, []cty.Type{cty.DynamicPseudoType})
	c.compare("equal arguments", ops.AsArgument(outcome.Value), own, func(valuation) bool { return true }, schemaTypes)
	assumed := c.Machine.Assuming(c.names["bn"]).Rewrite(outcome.Value)
	c.compare("equal under a guard", assumed, own, func(v valuation) bool { return v["bn"].True() }, []cty.Type{cty.DynamicPseudoType})
}

// checkUnder compares an outcome with hcl's answer under one valuation.
func (c *round) checkUnder(i int, s sample, outcome ops.Outcome) {
	v, want, ok := c.valuations[i], s.values[i], s.ok[i]
	explain := func(got *term.Term) func() string {
		return func() string {
			return fmt.Sprintf("%s  with %s  hcl: %s %t, term: %s %s", s.source, v.describe(s.source), show(want), ok, got, show(got.Value()))
		}
	}
	success, _ := c.substitutions[i].Rewrite(outcome.Success()).Unmarked()
	if success.Known() {
		c.expect("success", success == term.Bool(ok), v, explain(success), s.source)
	}
	if !ok {
		return
	}
	if s.constant {
		c.expect("constants", describes(outcome.Value, want), v, explain(outcome.Value), s.source)
		return
	}
	c.expect("facts", describes(outcome.Value, want), v, explain(outcome.Value), s.source)
	substituted := c.substitutions[i].Rewrite(outcome.Value)
	c.expect("substitution", describes(substituted, want), v, explain(substituted), s.source)
}

// describes reports whether all that a term claims is true of a value.
func describes(t *term.Term, value cty.Value) bool {
	switch {
	case t.Op() == term.OpFailure: // claims nothing
		return true
	case t.Known():
		return show(t.Value()) == show(value)
	}
	t, marked := t.Unmarked()
	value, marks := value.Unmark()
	if marked { // marks below a mark change nothing
		value, _ = value.UnmarkDeep()
		return len(marks) > 0 && (t.Has(term.Sensitive) || describes(t, value))
	}
	switch members := t.Members(); {
	case t.NonNull() && value.IsNull():
		return false
	case t.Exact() && !t.Has(term.Failed) && !t.Type().Equals(value.Type()), value.Type().TestConformance(t.Type()) != nil:
		return false
	case members != nil:
		keyed := value.Type().IsMapType() || value.Type().IsObjectType()
		if !value.CanIterateElements() || value.LengthInt() != len(members.Args()) || keyed != members.IsMapping() {
			return false
		}
		i := 0
		for key, member := range value.Elements() {
			if keyed && key.AsString() != members.Keys()[i] || !describes(members.Args()[i], member) {
				return false
			}
			i++
		}
	}
	return true
}

// compare checks a sample against the last one that had the same form.
func (c *round) compare(property string, form *term.Term, own sample, applies func(valuation) bool, types []cty.Type) {
	key := term.DigestOf(property, form.Digest())
	other, seen := c.byDigest[key]
	c.byDigest[key] = own
	if !seen {
		return
	}
	for i, v := range c.valuations {
		if !own.ok[i] || !other.ok[i] || !applies(v) || show(own.values[i]) == show(other.values[i]) && len(types) > 1 {
			continue
		}
		for _, ty := range types {
			a, aErr := convert.Convert(own.values[i], ty)
			b, bErr := convert.Convert(other.values[i], ty)
			if aErr == nil && bErr == nil {
				c.expect(property, show(a) == show(b), v, func() string {
					return fmt.Sprintf("%s  and  %s  with %s: %s, %s", own.source, other.source, v.describe(own.source, other.source), show(a), show(b))
				}, own.source, other.source)
			}
		}
	}
}
