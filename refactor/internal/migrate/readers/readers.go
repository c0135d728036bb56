// Package readers points the references to a module's outputs at where their values now are.
//
// It changes only the steps that name an output. A reference that the new
// module can answer too is changed only if its argument, and the set of outputs
// that are read, are as they were in the old tree. Otherwise its author, or an
// earlier run, has seen to it.
package readers

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/migrate/naming"
	"github.com/tfshift/tfshift/refactor/internal/migrate/outputs"
	"github.com/tfshift/tfshift/refactor/internal/refs"
)

// Edit replaces the steps of a reference.
type Edit struct {
	Range hcl.Range
	// Old and New are what the steps lead to, before and after.
	Old, New outputs.Path
	// Text is what to write.
	Text string
	// Obstacle, unless "", says why a person has to make the edit.
	Obstacle string
}

const readsOthers = "the same step also reads from other values"

// selector returns the steps that select an attribute of what a path into a module's outputs leads to.
type selector func(path ...string) []selection

// selection is such a step.
type selection struct {
	refs.Step
	// shared says that it selects from other values too, and mixed that not all of those are calls of the same module.
	shared, mixed bool
}

// OfCall returns the edits for what reads the outputs of a call: directly, by
// key, splat or lookup, or through a local, a loop or for_each.
// was is the call in the old tree, or nil, and module the new version of what it calls.
func (x *Index) OfCall(holder *config.Module, call, was *config.Call, moves []outputs.Move, module *config.Module) []Edit {
	selections := selectorOf(x.named, holder, call)
	untouched := was != nil && slices.Equal(outputsRead(x.named, call), outputsRead(x.oldNamed, was))
	return x.edits(selections, untouched, moves, module)
}

func selectionsOf(uses refs.UsesByName, call *config.Call, path []string) []refs.Selection {
	return refs.SelectionsAt(uses, refs.Name{Kind: refs.Call, Name: call.Name}, call.Count != nil || call.ForEach != nil, path)
}

func selectorOf(uses refs.UsesByName, holder *config.Module, call *config.Call) selector {
	isForeign := func(expr hclsyntax.Expression) bool { return !peers{holder, call, map[string]bool{}}.suits(expr) }
	refersToOthers := func(expr hclsyntax.Expression) bool { return len(expr.Variables()) > 0 }
	return func(path ...string) (selections []selection) {
		for _, each := range selectionsOf(uses, call, path) {
			selections = append(selections, selection{each.Step, slices.ContainsFunc(each.Beside, refersToOthers), slices.ContainsFunc(each.Beside, isForeign)})
		}
		return selections
	}
}

func outputsRead(uses refs.UsesByName, call *config.Call) []string {
	selections := selectionsOf(uses, call, nil)
	names := make([]string, len(selections))
	for i, selection := range selections {
		names[i] = selection.Name
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// edits takes untouched to say that the same outputs are read as in the old tree.
func (x *Index) edits(selections selector, untouched bool, moves []outputs.Move, module *config.Module) []Edit {
	var edits []Edit
	done, outermost := map[place]bool{}, selections()
	for _, output := range moves {
		isStillThere := module.Outputs[output.Old.Output()] != nil
		kept, changed := sharedStart(output)
		candidates := outermost
		if kept != nil {
			candidates = selections(kept...)
		}
		for _, selection := range candidates {
			at := placeOf(selection.Step)
			found := x.steps[at]
			if done[at] || isStillThere && (!untouched || !found.unchanged) {
				continue
			}
			redirected := x.redirect(found, changed)
			switch {
			case redirected == nil:
			case selection.mixed:
				redirected = []Edit{{Range: selection.Range, Obstacle: readsOthers}}
			case output.Unordered && !found.dependency && !x.orderless[found.whole]:
				redirected = []Edit{{Range: selection.Range, Obstacle: "it was a list and is a set, which has no positions and another order"}}
			}
			for _, edit := range redirected {
				edit.Old, edit.New = output.Old, output.New
				edits, done[at] = append(edits, edit), true
			}
		}
	}
	return edits
}

// sharedStart splits an output's paths into the steps that both start with, and the rest.
// A reader may take the former anywhere, as in a local, and only the latter are edited.
func sharedStart(output outputs.Move) (kept []string, rest outputs.Move) {
	old, current := string(output.Old), string(output.New)
	end := 0
	for i := 0; i < min(len(old), len(current)) && old[i] == current[i]; i++ {
		if old[i] == '.' {
			end = i + 1
		}
	}
	if end == 0 {
		return nil, output
	}
	rest = output
	rest.Old, rest.New = output.Old[end:], output.New[end:]
	return output.Old[:end-1].Steps(), rest
}

// redirect returns the edits that lead a chain from the old path to the new, or nil if it does not take the old one.
func (x *Index) redirect(found step, output outputs.Move) []Edit {
	oldCollection, oldMember, _ := output.Old.Around()
	collection, member, loops := output.New.Around()
	names := oldCollection.Steps()
	if !startsWith(found.rest, names) {
		return nil
	}
	last, further := found.rest[len(names)-1], found.rest[len(names):]
	if found.dependency { // it can name an output, and nothing within
		return []Edit{{Range: hcl.RangeBetween(found.rest[0].Range, last.Range), Text: "." + output.New.Output()}}
	}
	isIndirect := loops || oldMember != "" || output.New.HasIndex() || output.Through != outputs.Directly
	if isIndirect && (found.legacySplat || x.lookups[placeOf(last)]) {
		return nil
	}
	edit := Edit{Range: hcl.RangeBetween(found.rest[0].Range, last.Range), Text: x.spell(collection, last)}
	switch {
	case output.Through != outputs.Directly && (loops || oldMember != "" || found.inSplat):
		return nil
	case output.Through != outputs.Directly:
		opening, closing := output.Through.Call()
		return found.wrapped(opening, edit, closing)
	case !loops && oldMember == "":
		return []Edit{edit}
	case len(further) > 0:
		return x.redirectMember(edit, further, oldMember, member)
	case oldMember != "", output.Keyed && found.inSplat:
		return nil
	case output.Keyed:
		element := naming.Element(collection.Steps()[len(collection.Steps())-1])
		return found.wrapped("{ for key, "+element+" in ", edit, " : key => "+element+string(member)+" }")
	}
	edit.Text += outputs.EachMember + string(member)
	return []Edit{edit}
}

// wrapped adds to an edit of a step what goes around the chain up to there.
func (s step) wrapped(before string, edit Edit, after string) []Edit {
	opening := edit
	opening.Range, opening.Text = hcl.Range{Filename: s.whole.Filename, Start: s.whole.Start, End: s.whole.Start}, before
	edit.Text += after
	return []Edit{opening, edit}
}

// redirectMember adds to the edit for a collection the one for the steps after its key.
func (x *Index) redirectMember(collection Edit, further []refs.Step, old, current outputs.Path) []Edit {
	names := old.Steps()[1:]
	if !startsWith(further[1:], names) || slices.ContainsFunc(further[:len(names)+1], func(s refs.Step) bool { return x.lookups[placeOf(s)] }) {
		return nil
	}
	at := further[len(names)].Range
	at.Start = further[0].Range.End
	return []Edit{collection, {Range: at, Text: string(current)}}
}

func startsWith(steps []refs.Step, names []string) bool {
	return len(steps) >= len(names) && slices.EqualFunc(steps[:len(names)], names, func(s refs.Step, name string) bool { return s.Name == name })
}
