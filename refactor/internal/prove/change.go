package prove

import (
	"cmp"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/differ"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/moves"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/internal/transfer"
)

// Change is why an object cannot be proved to be left alone.
type Change struct {
	Parts []Part
	// Doubts are the reasons that are not about an argument, each a clause.
	Doubts []string
}

// Part is an argument that differs.
type Part struct {
	differ.Part
	// Certain is false if the values may yet be equal, or the provider may take them to be.
	Certain bool
}

// change returns why an old object may not be left alone where it lands, or nil.
func (o *Outcome) change(before, after *graph.Instance, landing moves.Landing) *Change {
	var c Change
	doubt := func(holds bool, clause string) {
		if holds {
			c.Doubts = append(c.Doubts, clause)
		}
	}
	same := o.comparer.Same
	doubt(landing.Uncertain, "a moved block may pick from it")
	doubt(!same(before.Exists, after.Exists), "it exists under another condition")
	doubt(!same(before.Families, after.Families), "its count or for_each is another unknown value")
	doubt(before.Provider.Source != after.Provider.Source && before.Addr.Resource.Type == after.Addr.Resource.Type, "another provider manages it")

	args, carried := o.carriedOver(before, after)
	doubt(!carried, "its type changes in a way that the provider may refuse")
	doubt(carried && before.Provider.Source == after.Provider.Source && !same(before.Provider.Settings, after.Provider.Settings),
		"its provider's configuration differs")
	ignored := ignoredBy(after, before.Args)
	if carried {
		c.Parts = o.differences(after, args, ignored)
	}
	if before.Resource != nil && after.Resource != nil && before.Resource != after.Resource {
		doubt(!ignored.covers(ignoredBy(before, before.Args)), "ignore_changes covers less than it did")
		doubt(unmodelledLifecycle(before) != unmodelledLifecycle(after), "its lifecycle block changes in a way that is not modelled")
	}
	if after.Args.Has(term.Volatile) {
		o.volatile(&c, before, after, ignored)
	}
	if len(c.Parts)+len(c.Doubts) == 0 {
		return nil
	}
	return &c
}

// Differences returns the arguments that would differ if an old object were moved to a new instance.
func (o *Outcome) Differences(before, after *graph.Instance) []Part {
	return o.differences(after, before.Args, ignoredBy(after, before.Args))
}

func (o *Outcome) differences(after *graph.Instance, before *term.Term, ignored ignoreList) []Part {
	if o.comparer.Same(before, after.Args) {
		return nil
	}
	var parts []Part
	for _, name := range differ.Keys(before, after.Args) {
		old, current := before.Get(name), after.Args.Get(name)
		typed := o.env.Providers.SchemaTyped(after.Addr.Resource.Type, name)
		if typed && old != nil && current != nil && !o.comparer.Same(old, current) {
			old, current = ops.AsArgument(old), ops.AsArgument(current)
		}
		for _, part := range o.comparer.Parts(old, current) {
			part.Path = append(differ.Path{addr.StringKey(name)}, part.Path...)
			// The engine may record a new mark even on a value that it ignores.
			if !ignored.hides(part.Path) || marked(part.Old) != marked(part.New) {
				certain := !ignored.mayHide(part.Path) && o.certain(after, part, typed)
				part.Old, part.New = cmp.Or(differ.At(before, part.Path), part.Old), cmp.Or(differ.At(after.Args, part.Path), part.New)
				parts = append(parts, Part{part, certain})
			}
		}
	}
	if after.Resource != nil && !isBuiltin(after) {
		doubtReordering(parts, o.comparer)
	}
	return certainFirst(parts)
}

func certainFirst(parts []Part) []Part {
	var certain, doubtful []Part
	for _, part := range parts {
		if part.Certain {
			certain = append(certain, part)
		} else {
			doubtful = append(doubtful, part)
		}
	}
	return append(certain, doubtful...)
}

// onlyMarks reports whether the values would be the same but for sensitivity.
func (o *Outcome) onlyMarks(part Part) bool {
	if part.Old == nil || part.New == nil {
		return false
	}
	before, _ := part.Old.Unmarked()
	after, _ := part.New.Unmarked()
	return o.comparer.Same(before, after) && !before.Has(term.Volatile)
}

// isBuiltin reports whether an instance is a terraform_data. That is the one type whose
// behaviour is known without a provider, and its arguments keep the types that they are given.
func isBuiltin(instance *graph.Instance) bool { return instance.Addr.Resource.Type == "terraform_data" }

func marked(t *term.Term) bool { return t != nil && t.Has(term.Sensitive) }

// certain reports whether a plan would surely show a difference.
func (o *Outcome) certain(in *graph.Instance, part differ.Part, typed bool) bool {
	switch {
	case in.Resource == nil: // the module may not use the input
		return false
	case part.Old == nil || part.New == nil:
		// An absent argument may have a default; an absent key of a map has none.
		isMapKey := len(part.Path) > 1 && part.Path[len(part.Path)-2].Kind() == addr.ForEach
		return cmp.Or(part.Old, part.New).NonNull() && (isMapKey || isBuiltin(in))
	case part.Old.Known() && part.New.Known():
		return typed || isBuiltin(in) || !term.Same(ops.AsArgument(part.Old), ops.AsArgument(part.New))
	}
	before, oldMarked := part.Old.Unmarked()
	after, newMarked := part.New.Unmarked()
	return oldMarked != newMarked && o.comparer.Same(before, after) || isID(before) && isID(after)
}

// isID reports whether a term is the id of a resource, which no other object shares.
func isID(t *term.Term) bool {
	if t.Op() != term.OpIndex || t.Type() != cty.String {
		return false
	}
	object, attribute := t.Indexed()
	return object.Op() == term.OpRef && attribute.Text() == "id"
}

// doubtReordering withdraws certainty from arguments whose values only trade
// places, since the provider may hold them in a set.
func doubtReordering(parts []Part, comparer differ.Comparer) {
	balance := map[term.Digest]int{}
	for _, part := range parts {
		if part.Old == nil || part.New == nil || !slices.ContainsFunc(part.Path, func(key addr.Key) bool { return key.Kind() == addr.Count }) {
			return
		}
		balance[comparer.Old(part.Old)]++
		balance[comparer.New(part.New)]--
	}
	if !slices.ContainsFunc(slices.Collect(maps.Values(balance)), func(n int) bool { return n != 0 }) {
		for i := range parts {
			parts[i].Certain = false
		}
	}
}

// carriedOver returns an old object's arguments as its new type holds them, and
// false if a move between the two types is not known to work.
func (o *Outcome) carriedOver(before, after *graph.Instance) (*term.Term, bool) {
	from, to := before.Addr.Resource.Type, after.Addr.Resource.Type
	if from == to {
		return before.Args, true
	}
	args := transfer.Retyped(o.env.Providers, from, before.Args)[to]
	return args, args != nil && transfer.MovesTo(o.New.Root.Target, to)
}
