package planmatch

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/evidence"
	"github.com/tfshift/tfshift/refactor/internal/match"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// side is a side as the matcher takes it. The address of an old object is the
// one that it has after the plan's own moves.
type side struct {
	match.Side
	changes []*evidence.Change // of Objects
	// vague holds the objects that have parts of which only the sources are known.
	vague map[*evidence.Change]bool
}

// form is a shape that new objects of one type have.
type form struct {
	*shape
	// objects counts the unpaired ones.
	objects int
	// outlines holds their blocks by the digests of their views, with all references to one type alike.
	outlines map[term.Digest]blocks
}

// builder makes the two sides for one round.
type builder struct {
	*matching
	predictor   *predictor
	old, new    *viewer
	predictions map[*evidence.Change]map[string]any
	forms       map[*evidence.Change]*form
	// open holds the forms of the unpaired new objects, by type.
	open map[string][]*form
	// providers holds the provider of each type that is created or changed.
	providers map[string]string
	outline   *term.Hasher
}

func (m *matching) sides() (old, current *side) {
	b := &builder{
		matching: m, predictor: m.newPredictor(), old: m.newViewer(false), new: m.newViewer(true),
		predictions: map[*evidence.Change]map[string]any{}, forms: map[*evidence.Change]*form{}, open: map[string][]*form{},
		providers: map[string]string{},
		outline:   term.NewTypeHasher(),
	}
	shapes := b.predictAll()
	before, after := b.predictOutputs()
	outputs := shapeOf(after)
	b.indexHolders(append(shapes, outputs))
	current, old = b.newSide(), b.oldSide()
	old.Outputs, current.Outputs = b.old.arguments(nil, before, outputs).Fields(), b.new.arguments(nil, after, outputs).Fields()
	return old, current
}

// predictAll predicts each new object that may matter, and returns the distinct shapes.
func (b *builder) predictAll() (shapes []*shape) {
	byText := map[string]*form{}
	for _, c := range b.matching.new {
		if isSettled(c) {
			continue
		}
		b.predictions[c] = b.predictor.object(c)
		s, resourceType := shapeOf(b.predictions[c]), c.Addr.Resource.Type
		b.providers[resourceType] = c.Provider
		text := resourceType + s.String()
		f := byText[text]
		if f == nil {
			f = &form{shape: s, outlines: map[term.Digest]blocks{}}
			byText[text] = f
			shapes = append(shapes, s)
		}
		b.forms[c] = f
		if b.oldOf[c] == nil && c.Action == evidence.Create {
			if f.objects == 0 {
				b.open[resourceType] = append(b.open[resourceType], f)
			}
			f.objects++
		}
	}
	return shapes
}

// predictOutputs returns the old and the predicted value of each output that becomes unknown.
func (b *builder) predictOutputs() (before, after map[string]any) {
	before, after = map[string]any{}, map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(b.Plan.Outputs)) {
		output := b.Plan.Outputs[name]
		if output.Before == nil || !evidence.Masks(output.AfterUnknown) {
			continue
		}
		var from origin
		if root := b.Plan.Calls[addr.Root]; root != nil && root.Module.Outputs[name] != nil {
			from = b.references.origin(addr.Root, root.Module.Outputs[name].Expression, nil)
		}
		if b.Tree != nil {
			from = b.predictor.prefer(b.Tree.Outputs[name], from)
		}
		before[name], after[name] = output.Before, predict(output.After, output.AfterUnknown, from)
	}
	return before, after
}

func (b *builder) newSide() *side {
	s := &side{vague: map[*evidence.Change]bool{}}
	for _, c := range b.matching.new {
		if b.oldOf[c] == nil && (c.Action != evidence.Create || c.Import != nil) {
			continue
		}
		args := term.EmptyObject
		if f := b.forms[c]; f != nil {
			args, s.vague[c] = b.new.arguments(c, b.predictions[c], f.shape), b.isVague(f.shape)
			if b.oldOf[c] == nil {
				outline := b.outline.Digest(args)
				f.outlines[outline] = f.outlines[outline].with(c.Addr)
			}
		}
		object := s.add(c, c.Addr.Resource.Type, c.Provider, args)
		if instance := instanceAt(b.Tree, c.Addr); instance != nil {
			for _, traversal := range instance.Resource.IgnoreChanges {
				if step, ok := traversal[0].(hcl.TraverseAttr); ok && len(traversal) == 1 {
					object.Ignored = append(object.Ignored, step.Name)
				}
			}
		}
	}
	return s
}

// isVague reports whether an old object may differ in a part of this shape without that showing whom it uses.
func (b *builder) isVague(s *shape) bool {
	hidden := false
	s.eachTarget(func(t target) { hidden = hidden || b.predictor.functions[t].term != nil })
	return hidden || s.count(vaguePart) > 0
}

func (b *builder) oldSide() *side {
	s := &side{}
	for _, c := range b.matching.old {
		g := b.guiseOf(c)
		switch current := b.newOf[c]; {
		case current != nil:
			args := term.EmptyObject
			if f := b.forms[current]; f != nil {
				args = b.old.arguments(c, g.attributes, f.shape)
			}
			object := s.add(c, g.resourceType, g.provider, args)
			object.At, object.Directed = current.Addr, true
		case c.Action == evidence.Delete:
			s.add(c, g.resourceType, g.provider, b.candidate(c, g))
		}
	}
	b.doubtDefaults(s)
	return s
}

func (s *side) add(c *evidence.Change, resourceType, provider string, args *term.Term) *match.Object {
	s.changes = append(s.changes, c)
	s.Objects = append(s.Objects, match.Object{Addr: c.Addr, At: c.Addr, Type: resourceType, Args: args, Place: term.String(provider)})
	return &s.Objects[len(s.Objects)-1]
}
