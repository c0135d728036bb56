package evidence

import (
	"encoding/json"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/deploy/static"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Term returns a decoded JSON value as a term. Lists and sets are tuples in it.
func Term(value any) *term.Term { return marked(value, nil) }

func marked(value, mask any) *term.Term {
	result := term.Null
	switch value := value.(type) {
	case bool:
		result = term.Bool(value)
	case string:
		result = term.String(value)
	case json.Number:
		if number, err := cty.ParseNumberVal(value.String()); err == nil {
			result = term.FromValue(number)
		}
	case []any:
		elements := make([]*term.Term, len(value))
		for i, element := range value {
			elements[i] = marked(element, Element(mask, i))
		}
		result = term.Tuple(elements...)
	case map[string]any:
		members := make(map[string]*term.Term, len(value))
		for name, member := range value {
			members[name] = marked(member, Member(mask, name))
		}
		result = term.Object(members)
	}
	return term.Mark(result, mask == true && value != nil)
}

// Evaluate returns a graph as it is with the variables of the plan, which may be tree itself.
// It returns nil if tree is nil or that fails. The terms of the result must not be printed.
func (p *Plan) Evaluate(env *graph.Environment, tree *graph.Graph) *graph.Graph {
	if tree != nil && p.hasVariablesOf(tree) && !assumesWorkspace(tree) {
		return tree // a second graph would take as much memory again
	}
	return p.build(env, tree, nil)
}

// hasVariablesOf reports whether a graph was built with the plan's value for every variable.
// Types do not count, since the plan has lost them.
func (p *Plan) hasVariablesOf(tree *graph.Graph) bool {
	loose := term.NewLooseHasher((*term.Term).Digest)
	for name, variable := range tree.Top.Source.Config.Variables {
		given := tree.Root.Inputs[name]
		if slices.Contains(tree.Defaults, name) {
			given = term.FromValue(variable.Default)
		}
		planned, listed := p.Variables[name]
		if !listed || given == nil || !given.Known() || loose.Digest(given) != loose.Digest(Term(planned)) {
			return false
		}
	}
	return true
}

// assumesWorkspace reports whether a graph may rest on being in the default workspace.
func assumesWorkspace(tree *graph.Graph) bool {
	reads := func(source *graph.Source) bool { return static.Mentions(source.Config, ".workspace") }
	return tree.Root.Workspace == "default" && slices.ContainsFunc(tree.Sources, reads)
}

// Observe is [Plan.Evaluate] for the new tree, with the attributes that a plan read
// for [Matching] knows too. It takes a set for a list, which can give wrong keys.
func (p *Plan) Observe(env *graph.Environment, tree *graph.Graph) *graph.Graph {
	return p.build(env, tree, p.observed)
}

func (p *Plan) build(env *graph.Environment, tree *graph.Graph, observed func(addr.Instance, string) *term.Term) *graph.Graph {
	if tree == nil {
		return nil
	}
	root := tree.Root
	root.Private, root.Observed = true, observed
	root.Open = func(string) bool { return true }
	if root.Workspace == "default" {
		root.Workspace = "" // that is only assumed, and a plan does not name its workspace
	}
	root.Inputs = make(map[string]*term.Term, len(p.Variables))
	for name, value := range p.Variables {
		root.Inputs[name] = Term(value)
	}
	g, _ := graph.Build(env, root)
	return g
}

func (p *Plan) observed(address addr.Instance, attribute string) *term.Term {
	c := p.At(address)
	if c == nil {
		return p.Data.Observed(address, attribute)
	}
	if value, has := c.Planned()[attribute]; has && !Masks(Member(c.Unknown, attribute)) {
		return Term(value)
	}
	return nil
}
