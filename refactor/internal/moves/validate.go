package moves

import "github.com/tfshift/tfshift/refactor/addr"

// ProblemKind names a reason for which the engine rejects moved blocks.
type ProblemKind uint8

// The kinds of problem.
const (
	StillDeclared ProblemKind = iota // the source is in the configuration
	Ambiguous                        // one source has two destinations, or the reverse
	Cyclic                           // the statements wait for each other
	Redundant                        // the source is the destination
	KindMismatch                     // one end is a module and the other a resource
)

// String returns a few words that describe the statements.
func (k ProblemKind) String() string {
	return [...]string{
		StillDeclared: "source still declared",
		Ambiguous:     "ambiguous",
		Cyclic:        "cyclic",
		Redundant:     "redundant",
		KindMismatch:  "between a module and a resource",
	}[k]
}

// Problem is an error that every plan would stop at, whatever the state holds.
type Problem struct {
	Kind       ProblemKind
	Statements []Statement
	// Address is absolute: the end that ambiguous statements share, or else the
	// source of the first statement.
	Address addr.Instance
	// Certain is false if the problem arises only for some inputs, or depends
	// on what an opaque module holds.
	Certain bool
}

// Validate returns what the engine would reject, in a stable order. A problem
// that recurs in many instances of a module is given once.
func (s *Set) Validate(layout *Layout) []Problem {
	v := validation{
		index:    NewIndex(layout),
		claims:   map[end]claim{},
		reported: map[finding]int{},
	}
	for _, m := range s.mismatched {
		v.problems = append(v.problems, Problem{KindMismatch, []Statement{m}, m.From.In(m.Scope), true})
	}
	scopes := map[addr.Module][]addr.Module{}
	for _, r := range s.rules {
		if _, ok := scopes[r.Scope]; !ok {
			scopes[r.Scope] = v.index.instances(r.Scope)
		}
		for _, module := range scopes[r.Scope] {
			v.check(r, module, s.shares[r])
		}
	}
	if v.inFamily {
		for _, e := range v.ends {
			v.checkAgainstFamilies(e)
		}
	}
	for _, cycle := range s.cycles {
		problem := Problem{Kind: Cyclic, Address: cycle[0].From.In(cycle[0].Scope), Certain: true}
		for _, r := range cycle {
			problem.Statements = append(problem.Statements, *r.Statement)
		}
		v.problems = append(v.problems, problem)
	}
	return v.problems
}

type validation struct {
	index    *Index
	claims   map[end]claim
	ends     []end // the keys of claims that lie in a module, in order
	inFamily bool  // some statement is held by a module with unknown keys
	reported map[finding]int
	problems []Problem
}

// end is an absolute source or destination.
type end struct {
	address       addr.Instance
	whole, source bool
}

// claim is the first statement to use an end.
type claim struct {
	rule    *rule
	other   addr.Instance
	certain bool
}

type finding struct {
	kind          ProblemKind
	first, second *rule
}

// check looks at a statement in one instance of the module that holds it.
// Only one that shares an end with another can be ambiguous.
func (v *validation) check(r *rule, module addr.Module, shares bool) {
	from := r.From.In(module)
	certain := v.index.locate(module).presence == Present
	v.inFamily = v.inFamily || !module.Known()
	if r.From == r.To {
		v.report(finding{Redundant, r, nil}, from, certain)
		return
	}
	if presence := v.index.Declares(from, r.Whole()); presence != Absent {
		v.report(finding{StillDeclared, r, nil}, from, presence == Present)
	}
	if shares {
		to := r.To.In(module)
		v.claim(end{from, r.Whole(), true}, claim{r, to, certain})
		v.claim(end{to, r.Whole(), false}, claim{r, from, certain})
	}
}

func (v *validation) claim(e end, c claim) {
	first, taken := v.claims[e]
	switch {
	case !taken:
		v.claims[e] = c
		if !e.address.Module.IsRoot() {
			v.ends = append(v.ends, e)
		}
	case first.other != c.other:
		v.report(finding{Ambiguous, first.rule, c.rule}, e.address, first.certain && c.certain)
	}
}

// checkAgainstFamilies finds a parent's statement that names one key of a
// family and collides with the child's own, should that key exist.
func (v *validation) checkAgainstFamilies(e end) {
	c := v.claims[e]
	for module := e.address.Container(); !module.IsRoot(); module = module.Parent() {
		family := v.index.locate(module).module
		if family == module {
			return
		}
		general := e
		rel, _ := e.address.Within(module)
		general.address = rel.In(family)
		child, taken := v.claims[general]
		other, inside := c.other.Within(module)
		if taken && (!inside || other.In(family) != child.other) {
			v.report(finding{Ambiguous, child.rule, c.rule}, e.address, false)
		}
	}
}

func (v *validation) report(f finding, address addr.Instance, certain bool) {
	if i, ok := v.reported[f]; ok {
		if certain && !v.problems[i].Certain {
			v.problems[i].Address, v.problems[i].Certain = address, true
		}
		return
	}
	problem := Problem{f.kind, []Statement{*f.first.Statement}, address, certain}
	if f.second != nil {
		problem.Statements = append(problem.Statements, *f.second.Statement)
	}
	v.reported[f] = len(v.problems)
	v.problems = append(v.problems, problem)
}
