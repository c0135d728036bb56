package infer

import (
	"cmp"
	"iter"
	"math/big"
	"slices"

	"github.com/samber/lo"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/migrate/sink"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// part is a variable, or an attribute, element or key within one.
type part struct {
	// id is shared by the parts that have one path in both modules.
	id       int
	path     string
	name     string // of a variable or attribute
	variable *config.Variable
	parent   *part
	term.Constraint

	attributes   []*part
	element, key *part
	// optional says that it may be left out, and fallback is its value then.
	optional bool
	fallback cty.Value
	nonNull  bool
	// shaped says that it is an attribute by the module's use and not by a type, so nothing fills it in where it is absent.
	shaped bool
	usage  *usage

	// What the module does with it:
	sinks []*sink.Sink
	// choices are the constants that it is compared with, and closed says that a validation allows no other.
	choices    []cty.Value
	closed     bool
	testedNull bool
	// sought are the words that a list or set is tested for.
	sought []string
	// readKeys are the constants by which a map is read.
	readKeys []string
	// beside is set for a collection that runs beside another.
	beside *companion
	// formed, unless nil, makes a sample of the form that the new module now builds itself.
	formed func(n int) *term.Term
	// factors are what it is multiplied by, and unit is what its samples are a multiple of.
	factors []*big.Rat
	unit    int64
}

// side is one version of the module with its variables taken apart.
type side struct {
	Module
	version   sink.Version
	shapes    shapes
	variables map[string]*part
	byID      map[int]*part
	// computed is all that the module computes in the opaque view, and iterated what it gives to for_each.
	computed *term.Term
	iterated []*term.Term
}

// marked returns the part that a term stands for, or nil.
func (s *side) marked(t *term.Term) *part { return s.byID[sink.IDOf(t)] }

func (s *side) takeApart(ids map[string]int) {
	s.variables, s.byID = map[string]*part{}, map[int]*part{}
	for _, name := range sortedKeys(s.Config.Variables) {
		v := s.Config.Variables[name]
		p := &part{
			path: name, name: name, variable: v, Constraint: term.Constraint{Type: v.Type, Defaults: v.Defaults},
			optional: !v.Required, fallback: v.Default, nonNull: !v.Nullable,
		}
		if v.Type == cty.DynamicPseudoType && !v.Required && !v.Default.IsNull() {
			p.Type = typeLike(v.Default.Type())
		}
		if s.shapes.has(name) {
			p.Constraint = s.shapes.refine(name, p.Constraint, v.Default)
		}
		s.variables[name] = s.add(p, ids)
	}
}

// typeLike returns the type that the default of an untyped variable suggests.
func typeLike(ty cty.Type) cty.Type {
	switch {
	case ty.IsTupleType() && ty.Length() > 0:
		return cty.List(typeLike(ty.TupleElementType(0)))
	case ty.IsTupleType(), ty.IsObjectType() && len(ty.AttributeTypes()) == 0:
		return cty.DynamicPseudoType
	}
	return ty
}

func (s *side) add(p *part, ids map[string]int) *part {
	if ids[p.path] == 0 {
		ids[p.path] = len(ids) + 1
	}
	p.id, p.unit = ids[p.path], 1
	s.byID[p.id] = p
	child := func(step, key string, ty cty.Type) *part {
		c := &part{path: p.path + step, name: key, variable: p.variable, parent: p, Constraint: term.Constraint{Type: ty}}
		c.usage = cmp.Or(s.shapes[p.path], p.usage).within(key)
		c.shaped = c.usage != nil
		if p.Defaults != nil {
			c.Defaults = p.Defaults.Children[key]
		}
		return c
	}
	switch {
	case p.Type.IsObjectType():
		for _, name := range sortedKeys(p.Type.AttributeTypes()) {
			c := child("."+name, name, p.Type.AttributeType(name))
			c.optional = p.Type.AttributeOptional(name)
			if c.optional {
				c.fallback = cty.NullVal(cty.DynamicPseudoType)
			}
			if p.Defaults != nil && !p.Defaults.DefaultValues[name].IsNull() {
				c.fallback, c.nonNull = p.Defaults.DefaultValues[name], true
			}
			p.attributes = append(p.attributes, s.add(c, ids))
		}
	case p.Type.IsCollectionType():
		p.element = s.add(child("[*]", "", p.Type.ElementType()), ids)
		if p.Type.IsMapType() {
			key := child("[key]", "", cty.String)
			key.nonNull = true
			p.key = s.add(key, ids)
		}
	}
	return p
}

func (p *part) isLeaf() bool { return p.element == nil && !p.Type.IsObjectType() }
func (p *part) isKey() bool  { return p.parent != nil && p.parent.key == p }

func (p *part) isCollection() bool { return p.element != nil }

// isScaled reports whether the module multiplies it by a constant.
func (p *part) isScaled() bool {
	return slices.ContainsFunc(p.factors, func(f *big.Rat) bool { return f.RatString() != "1" })
}

func (p *part) isSensitive() bool { return p.variable.Sensitive }

// hasDefault reports whether it has a value other than null where it is left out.
func (p *part) hasDefault() bool { return p.optional && !p.fallback.IsNull() }

// nullDefault reports whether it is null where it is left out.
func (p *part) nullDefault() bool { return p.optional && p.fallback.IsNull() }

// mayBeNull reports whether the module is written to take null for it.
func (p *part) mayBeNull() bool { return !p.nonNull && (p.nullDefault() || p.testedNull) }

// all yields p and the parts within it, outermost first.
func (p *part) all() iter.Seq[*part] {
	var walk func(*part, func(*part) bool) bool
	walk = func(p *part, yield func(*part) bool) bool {
		if !yield(p) {
			return false
		}
		for _, child := range append([]*part{p.key, p.element}, p.attributes...) {
			if child != nil && !walk(child, yield) {
				return false
			}
		}
		return true
	}
	return func(yield func(*part) bool) { walk(p, yield) }
}

// holds reports whether other is p or lies within it.
func (p *part) holds(other *part) bool {
	for ; other != nil; other = other.parent {
		if other == p {
			return true
		}
	}
	return false
}

// overlaps reports whether either of two parts holds the other.
func (p *part) overlaps(other *part) bool { return p.holds(other) || other.holds(p) }

// attribute returns the attribute with a name, or nil.
func (p *part) attribute(name string) *part {
	if i := slices.IndexFunc(p.attributes, func(each *part) bool { return each.name == name }); i >= 0 {
		return p.attributes[i]
	}
	return nil
}

// memberAt returns the part that a member of p's value belongs to, or nil.
func (p *part) memberAt(value *term.Term, i int) *part {
	if p.element == nil && value.IsMapping() {
		return p.attribute(value.Keys()[i])
	}
	return p.element
}

// collections returns the collections around p, outermost first.
func (p *part) collections() []*part {
	var around []*part
	for up := p.parent; up != nil; up = up.parent {
		if up.element != nil {
			around = append(around, up)
		}
	}
	slices.Reverse(around)
	return around
}

// reach returns the sinks of p and of the parts within it.
func (p *part) reach() []*sink.Sink {
	var sinks []*sink.Sink
	for inner := range p.all() {
		sinks = append(sinks, inner.sinks...)
	}
	return lo.Uniq(sinks)
}

func sameConstraint(a, b term.Constraint) bool {
	return term.Same(term.Converted(term.Null, a), term.Converted(term.Null, b))
}

// valuesIn returns what a value of p's variable is seen to have at p.
func (p *part) valuesIn(whole *term.Term) []*term.Term {
	if p.parent == nil {
		return []*term.Term{whole}
	}
	var found []*term.Term
	for _, outer := range p.parent.valuesIn(whole) {
		switch members := outer.Bare().Members(); {
		case members == nil, p.isKey():
		case p.name == "":
			found = append(found, members.Args()...)
		case members.IsMapping() && members.Get(p.name) != nil:
			found = append(found, members.Get(p.name))
		}
	}
	return found
}
