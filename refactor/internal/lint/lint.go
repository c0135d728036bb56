// Package lint finds the errors for which the engine refuses to plan a graph.
//
// A refactor can keep every value and still end there: a rename misses one
// reference, or an extraction closes a cycle. The rules go by syntax, as the
// engine's do, so they also hold in branches that are not taken and in blocks
// without instances. An error is called certain only if both engines report it.
// Nothing that needs a provider's schema is checked.
package lint

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/graph"
)

// Problems returns the errors of a graph in the order of the source, with those
// that its evaluation met. Each message is a sentence without its full stop.
func Problems(g *graph.Graph) []graph.Problem {
	l := &linter{graph: g, problems: map[graph.Problem]bool{}, uses: map[*config.Module]map[item][]use{}}
	for _, source := range g.Sources {
		if source.Call != nil {
			l.call(source)
			l.computedSource(source)
			l.passedProviders(source)
			l.repeatedProviders(source)
		}
		if l.uses[source.Config] != nil {
			continue
		}
		l.uses[source.Config] = map[item][]use{}
		l.references(source)
		if !source.Remote {
			l.metaArguments(source.Config)
			l.declarations(source.Config)
			l.expressions(source.Config)
		}
	}
	l.requiredVersions()
	l.cycles()
	l.addEvaluated()
	return slices.SortedFunc(maps.Keys(l.problems), graph.Problem.Compare)
}

type linter struct {
	graph    *graph.Graph
	problems map[graph.Problem]bool
	// uses holds what each item of each module refers to.
	uses map[*config.Module]map[item][]use
}

// reject records an error that the engine certainly reports.
func (l *linter) reject(at hcl.Range, format string, args ...any) {
	l.problems[graph.Problem{Message: fmt.Sprintf(format, args...), Range: at, Certain: true}] = true
}

// doubt records an error that some engines or some inputs may be spared.
func (l *linter) doubt(at hcl.Range, format string, args ...any) {
	l.problems[graph.Problem{Message: fmt.Sprintf(format, args...), Range: at}] = true
}

// addEvaluated adds the graph's own problems, except where a rule has named the cause.
func (l *linter) addEvaluated() {
	type place struct {
		file   string
		offset int
	}
	explained := map[place]bool{}
	for problem := range l.problems {
		if problem.Certain {
			explained[place{problem.Range.Filename, problem.Range.Start.Byte}] = true
		}
	}
	for _, problem := range l.graph.Problems {
		if explained[place{problem.Range.Filename, problem.Range.Start.Byte}] {
			continue
		}
		if !problem.Certain {
			problem.Message = "For some inputs, " + problem.Message
		}
		l.problems[problem] = true
	}
}

// child returns the module behind a call, or nil if it is not opened.
func (l *linter) child(caller *graph.Source, call string) *graph.Source {
	return l.graph.Source(caller.Path.Child(call, addr.NoKey))
}

// caller returns the module that calls a child. In a reloaded graph, Parent is its earlier version.
func (l *linter) caller(child *graph.Source) *graph.Source { return l.graph.Source(child.Parent.Path) }
