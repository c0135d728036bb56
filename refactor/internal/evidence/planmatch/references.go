package planmatch

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/evidence"
)

// source is an attribute of a new object that only an apply could tell.
type source struct {
	// Keys are addr.AnyKey where the configuration does not say which instance is meant.
	address addr.Instance
	// attribute is "" where it does not say which attribute.
	attribute string
}

// references follows the expressions of a plan's own configuration, for objects
// that no tree declares. That has no operators, locals or dynamic blocks, so it
// says what a value comes from, but not how.
type references struct {
	plan      *evidence.Plan
	instances map[addr.Instance][]*evidence.Change // by static address
	followed  map[mention][]source
}

// mention is a reference in a module instance.
type mention struct {
	module addr.Module
	text   string
}

func newReferences(plan *evidence.Plan) *references {
	r := &references{plan: plan, instances: map[addr.Instance][]*evidence.Change{}, followed: map[mention][]source{}}
	for _, c := range plan.Changes {
		if c.Declared() {
			r.instances[c.Addr.Static()] = append(r.instances[c.Addr.Static()], c)
		}
	}
	return r
}

// origin returns what the configuration says of an argument, or nil if it does not set it.
func (r *references) origin(module addr.Module, expression, forEach *tfjson.Expression) origin {
	if expression == nil || expression.ExpressionData == nil || expression.ConstantValue != tfjson.UnknownConstantValue {
		return nil
	}
	return listedOrigin{r, module, expression, forEach}
}

// listedOrigin is an expression of a plan's configuration.
type listedOrigin struct {
	*references
	module              addr.Module
	expression, forEach *tfjson.Expression
}

func (o listedOrigin) member(name string) origin {
	if len(o.expression.NestedBlocks) == 0 {
		return o
	}
	// The blocks of a set are in another order in the plan, so they count as one.
	merged := &tfjson.ExpressionData{ConstantValue: tfjson.UnknownConstantValue}
	for _, block := range o.expression.NestedBlocks {
		if argument := block[name]; argument != nil && argument.ExpressionData != nil {
			merged.References = append(merged.References, argument.References...)
			merged.NestedBlocks = append(merged.NestedBlocks, argument.NestedBlocks...)
		}
	}
	if len(merged.References)+len(merged.NestedBlocks) == 0 {
		return nil
	}
	return listedOrigin{o.references, o.module, &tfjson.Expression{ExpressionData: merged}, o.forEach}
}

func (o listedOrigin) element(any) origin { return o }

func (o listedOrigin) value() any {
	if len(o.expression.References)+len(o.expression.NestedBlocks) == 0 {
		return computed{} // such as timestamp()
	}
	return vague(o.sources(o.module, o.expression, o.forEach))
}

func (r *references) sources(module addr.Module, expression, forEach *tfjson.Expression) (found []source) {
	if expression == nil || expression.ExpressionData == nil {
		return nil
	}
	for i, text := range expression.References {
		switch {
		case i > 0 && isPrefix(text, expression.References[i-1]): // each reference is followed by its prefixes
		case strings.HasPrefix(text, "each.value"):
			found = append(found, r.sources(module, forEach, nil)...)
		default:
			found = append(found, r.follow(mention{module, text})...)
		}
	}
	for _, block := range expression.NestedBlocks {
		for _, name := range slices.Sorted(maps.Keys(block)) {
			found = append(found, r.sources(module, block[name], forEach)...)
		}
	}
	slices.SortFunc(found, compareSources)
	return slices.Compact(found)
}

func compareSources(a, b source) int {
	return cmp.Or(a.address.Compare(b.address), strings.Compare(a.attribute, b.attribute))
}

func isPrefix(short, long string) bool {
	rest, ok := strings.CutPrefix(long, short)
	return ok && rest != "" && (rest[0] == '.' || rest[0] == '[')
}

func (r *references) follow(m mention) []source {
	found, done := r.followed[m]
	if !done {
		r.followed[m] = nil // what a cycle sees
		if traversal, diags := hclsyntax.ParseTraversalAbs([]byte(m.text), "", hcl.InitialPos); !diags.HasErrors() {
			found = r.resolve(m.module, traversal)
		}
		r.followed[m] = found
	}
	return found
}

func (r *references) resolve(module addr.Module, traversal hcl.Traversal) []source {
	names, key := split(traversal)
	switch call := r.plan.Calls[module.Static()]; {
	case call == nil, len(traversal) < 2:
		return nil
	case names[0] == "var" && !module.IsRoot():
		return r.sources(module.Parent(), call.Expressions[names[1]], call.ForEachExpression)
	case names[0] == "module":
		return r.outputs(module.Child(names[1], key), names[2])
	case names[0] == "data":
		return r.question(addr.Instance{Module: module, Resource: addr.Resource{Mode: addr.Data, Type: names[1], Name: names[2]}})
	}
	return r.pending(addr.Instance{Module: module, Resource: addr.Resource{Type: names[0], Name: names[1]}, Key: key}, names[2])
}

// split returns the first three names of a reference, and the key after the second.
func split(traversal hcl.Traversal) (names [3]string, key addr.Key) {
	names[0] = traversal.RootName()
	count := 1
	for _, step := range traversal[1:] {
		switch step := step.(type) {
		case hcl.TraverseAttr:
			if count < len(names) {
				names[count] = step.Name
			}
			count++
		case hcl.TraverseIndex:
			if count == 2 {
				key, _ = addr.KeyOf(step.Key)
			}
		}
	}
	return names, key
}

// outputs follows one output of a module, or all if name is "".
func (r *references) outputs(module addr.Module, name string) (found []source) {
	call := r.plan.Calls[module.Static()]
	if call == nil {
		return nil
	}
	if module.Last().Key == addr.NoKey && (call.CountExpression != nil || call.ForEachExpression != nil) {
		module = module.WithKey(addr.AnyKey)
	}
	for outputName, output := range call.Module.Outputs {
		if output != nil && (name == "" || name == outputName) {
			found = append(found, r.sources(module, output.Expression, nil)...)
		}
	}
	return found
}

// question follows the arguments of a data source, whose answer may hold them.
func (r *references) question(address addr.Instance) []source {
	resource := r.plan.Resources[address.Static()]
	if resource == nil {
		return nil
	}
	arguments := &tfjson.ExpressionData{NestedBlocks: []map[string]*tfjson.Expression{resource.Expressions}}
	return r.sources(address.Module, &tfjson.Expression{ExpressionData: arguments}, resource.ForEachExpression)
}

// pending returns an attribute as a source, unless the plan knows its value.
func (r *references) pending(address addr.Instance, attribute string) []source {
	instances := r.instances[address.Static()]
	if c := r.plan.At(address); c != nil && c.Declared() {
		instances = []*evidence.Change{c}
	} else if len(instances) == 1 {
		address = instances[0].Addr
	} else {
		address = address.Static().WithKey(addr.AnyKey)
	}
	isUnknown := func(c *evidence.Change) bool {
		if attribute == "" {
			return evidence.Masks(c.Unknown)
		}
		return evidence.Masks(evidence.Member(c.Unknown, attribute))
	}
	if !slices.ContainsFunc(instances, isUnknown) {
		return nil
	}
	return []source{{address, attribute}}
}
