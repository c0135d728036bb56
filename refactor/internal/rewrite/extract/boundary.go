package extract

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/rewrite"
)

// pathModule has another value in the new module, so the caller passes its own.
var pathModule = refs.Name{Kind: refs.Builtin, Name: "path.module"}

// crosses reports whether a reference and what it names end up in different modules.
func (p *plan) crosses(use refs.Use) bool {
	return (p.Declarations[use.Name] != nil || use.Name == pathModule) && p.moved[rewrite.Owner(use)] != p.moved[use.Name]
}

// crossBoundary turns each reference that crosses, other than in depends_on, into one to a variable or an output.
func (b *builder) crossBoundary() error {
	uses := slices.DeleteFunc(slices.Clone(b.uses), func(use refs.Use) bool { return !b.crosses(use) || isDependency(use) })
	// Variables keep their names, and then locals do; the rest make way.
	slices.SortStableFunc(uses, func(a, b refs.Use) int { return int(a.Name.Kind) - int(b.Name.Kind) })
	for _, use := range uses {
		if err := b.mayCross(use); err != nil {
			return err
		}
		value, spelled, dropped := b.valueOf(use)
		if reference := b.reference(value); reference != b.Tree.Text(spelled) {
			b.edits.Replace(spelled, reference)
		}
		if dropped != nil {
			b.edits.Replace(dropped.Range, "")
		}
	}
	return nil
}

// reference returns how the other side of the boundary reads a value.
func (b *builder) reference(v value) string {
	if b.moved[v.name] {
		return b.call.String() + "." + b.outputs.label(v)
	}
	return "var." + b.inputs.label(v)
}

func (b *builder) mayCross(use refs.Use) error {
	argument, blocks := use.Argument()
	switch inner := blocks[len(blocks)-1].Type; {
	case inner == "lifecycle" && argument.Name == "replace_triggered_by":
		return rewrite.Refuse(use.Range(), fmt.Sprintf("replace_triggered_by cannot name %s from another module.", use.Name),
			fmt.Sprintf("Extract both %s and %s, or neither.", rewrite.Owner(use), use.Name))
	case inner == "run" && argument.Name == "expect_failures":
		return rewrite.Refuse(use.Range(), fmt.Sprintf("A test expects %s to fail, which it cannot say of a block in another module.", use.Name),
			"Take that run out first, and add it to the new module's tests.")
	case rewrite.RunsAtDestroy(use):
		return rewrite.Refuse(use.Range(), use.Name.String()+" would have to come from a variable, which a destroy-time provisioner cannot read.",
			"Leave this resource where it is, or have the provisioner read the path from self.")
	}
	return nil
}

// valueOf returns what has to cross for a reference, the text that stands for
// it, and a later step that it makes needless. An index stays where it is,
// since it may be valid only under a condition around it.
func (b *builder) valueOf(use refs.Use) (v value, spelled hcl.Range, dropped *refs.Step) {
	whole, tail := value{name: use.Name}, use.Tail
	repeat, isBlock := b.repetition(use.Name)
	at := 0
	if repeat != addr.Single {
		at = 1
	}
	if !isBlock || !readsAttribute(tail, repeat) || !b.allows(nicety{name: use.Name}) {
		return whole, use.Range(), nil
	}
	v = value{use.Name, tail[at].Name, repeat}
	if at == 0 || tail[0].Kind == refs.Splat && tail[0].Splat.SrcRange.End.Byte == tail[1].Range.End.Byte {
		return v, hcl.RangeBetween(use.Range(), tail[at].Range), nil
	}
	return v, use.Range(), &tail[1]
}

// readsAttribute reports whether steps select one attribute of a block's instance, or of each that count makes.
func readsAttribute(steps []refs.Step, repeat addr.KeyKind) bool {
	if repeat != addr.Single {
		if len(steps) == 0 || steps[0].Kind != refs.Index && (steps[0].Kind != refs.Splat || repeat != addr.Count) {
			return false
		}
		steps = steps[1:]
	}
	return len(steps) > 0 && steps[0].Kind == refs.Attribute
}

// repetition says how a resource or a call is repeated. It reports false for
// any other name, and for a block that is null when it is not enabled.
func (p *plan) repetition(name refs.Name) (addr.KeyKind, bool) {
	r, isBlock := p.Repetition(name)
	switch {
	case r.Count != nil:
		return addr.Count, true
	case r.ForEach != nil:
		return addr.ForEach, true
	}
	return addr.Single, isBlock && r == config.Repetition{}
}
