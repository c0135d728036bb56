package compact

import (
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/moves"
)

// goal is the addresses from which existing blocks lead to where an object belongs.
type goal struct {
	// aims starts with that place itself, and has the nearest first.
	aims []addr.Instance
	// anyKey says that they hold for every instance of the resource, given its own key.
	anyKey bool
}

// destinations yields where a paired object belongs, and then the other aims of its goal.
func (o *object) destinations(yield func(addr.Instance) bool) {
	g := o.ownGoal()
	for _, aim := range g.aims {
		if g.anyKey {
			aim.Key = o.want.Key
		}
		if !yield(aim) {
			return
		}
	}
}

func (o *object) ownGoal() *goal {
	w := o.world
	if o.goal == nil && !o.want.IsModule() {
		o.goal = w.goals[o.want.Block()]
	}
	if o.goal != nil {
		return o.goal
	}
	o.goal = &goal{aims: w.aimsOf(o.want)}
	singled := slices.ContainsFunc(o.goal.aims, func(aim addr.Instance) bool { return w.singled[aim.Resource] })
	if o.want.Key != addr.NoKey && !singled {
		o.goal.anyKey, w.goals[o.want.Block()] = true, o.goal
	}
	return o.goal
}

// maxAims bounds the search through chains of existing blocks, whose
// combinations multiply with each level of modules.
const maxAims = 64

func (w *world) aimsOf(want addr.Instance) []addr.Instance {
	aims := []addr.Instance{want}
	if len(w.Existing) == 0 {
		return aims
	}
	// Each aim but the first is reached from an earlier one, by a statement.
	type step struct {
		from int
		by   *moves.Statement
	}
	steps := make([]step, 1, maxAims)
	leadsThrough := func(i int, statement *moves.Statement) bool {
		for i > 0 && steps[i].by != statement {
			i = steps[i].from
		}
		return i > 0
	}
	for i := 0; i < len(aims) && len(aims) < maxAims; i++ {
		for end := aims[i]; end != (addr.Instance{}); end = enclosing(end) {
			for _, source := range w.existing.Sources(end) {
				picksKey := end.LastKey() == addr.AnyKey && !source.Statement.Whole()
				if picksKey || leadsThrough(i, source.Statement) {
					continue
				}
				if earlier, _ := (hop{from: end, to: source.From}).carry(aims[i]); !slices.Contains(aims, earlier) {
					aims, steps = append(aims, earlier), append(steps, step{i, source.Statement})
				}
			}
		}
	}
	return aims
}

// homes returns the modules that enclose any of the aims. g may be nil.
func (g *goal) homes() []addr.Module {
	if g == nil {
		return nil
	}
	var homes []addr.Module
	seen := map[addr.Module]bool{}
	for _, aim := range g.aims {
		for module := aim.Module; !module.IsRoot() && !seen[module]; module = module.Parent() {
			homes, seen[module] = append(homes, module), true
		}
	}
	return homes
}
