package evidence

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/differ"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// verbatim holds, by type, the arguments that are stored just as they are given.
// A provider may normalise any other, or take two values for the same.
var verbatim = map[string][]string{"terraform_data": {"input", "triggers_replace"}, "null_resource": {"triggers"}}

// editedValue returns an argument that the plan leaves as it is, although the tree gives it another value.
func (p *Plan) editedValue(tree *graph.Graph) (address addr.Instance, argument string) {
	for _, instance := range tree.Instances {
		c := p.At(instance.Addr)
		if c == nil || c.Action != NoOp || len(c.marks) == 0 || verbatim[c.Addr.Resource.Type] == nil || instance.Module.Source.Remote {
			continue
		}
		for _, m := range c.marks.lacking(instance) {
			if slices.Contains(verbatim[c.Addr.Resource.Type], m.argument) {
				return instance.Addr, m.argument
			}
		}
	}
	return address, ""
}

// editedExpression returns an argument that is another constant in the plan's
// configuration than in the tree, or reads other things. That gives away a plan of an earlier
// commit, even one that declares the same objects.
func (p *Plan) editedExpression(tree *graph.Graph) (address addr.Instance, argument string) {
	if p.Config == nil {
		return address, ""
	}
	planned := map[addr.Instance]map[string]*tfjson.Expression{}
	collectArguments(p.Config.RootModule, addr.Root, planned)
	defer ops.CatchLimit(func(*ops.LimitError) {})
	// differs looks at the first instance of each block.
	differs := func(block addr.Instance, file string, written hclsyntax.Attributes, given func(name string) *term.Term) bool {
		expressions := planned[block.Static()]
		delete(planned, block.Static())
		if strings.HasSuffix(file, ".json") {
			return false // the engine takes its templates for constants
		}
		for _, name := range slices.Sorted(maps.Keys(expressions)) {
			if e := expressions[name]; e != nil && (readsOthers(e, written[name]) || e.ConstantValue != tfjson.UnknownConstantValue && contradict(Term(e.ConstantValue), given(name))) {
				address, argument = block, name
				return true
			}
		}
		return false
	}
	for _, instance := range tree.Instances {
		if instance.Resource == nil || instance.Module.Source.Remote {
			continue
		}
		if len(instance.Resource.Overrides) == 0 && differs(instance.Addr, instance.Block().TypeRange.Filename, instance.Resource.Body.Attributes, instance.Args.Get) {
			return address, argument
		}
		for module := instance.Module; module.Parent != nil; module = module.Parent {
			call := module.Source.Call
			if differs(addr.Instance{Module: module.Addr}, call.Block.TypeRange.Filename, call.Arguments, func(name string) *term.Term {
				if call.Arguments[name] == nil {
					return nil
				}
				return module.EvaluateInCaller(call.Arguments[name].Expr).Value
			}) {
				return address, argument
			}
		}
	}
	return address, ""
}

// readsOthers reports whether the plan lists a reference that an argument, which may be nil, does not have.
// Only the first two steps count, since the engines list the later ones in different ways.
func readsOthers(planned *tfjson.Expression, written *hclsyntax.Attribute) bool {
	if written == nil {
		return false
	}
	var heads []string
	for _, traversal := range written.Expr.Variables() {
		if len(traversal) < 2 || traversal.RootName() == "resource" || traversal.RootName() == "tofu" {
			return false // the plan may spell it in another way
		}
		step, isName := traversal[1].(hcl.TraverseAttr)
		if !isName {
			return false
		}
		heads = append(heads, traversal.RootName()+"."+step.Name)
	}
	return slices.ContainsFunc(planned.References, func(reference string) bool {
		steps := strings.FieldsFunc(reference, func(r rune) bool { return r == '.' || r == '[' })
		return len(steps) >= 2 && !slices.Contains(heads, steps[0]+"."+steps[1])
	})
}

func collectArguments(module *tfjson.ConfigModule, path addr.Module, into map[addr.Instance]map[string]*tfjson.Expression) {
	if module == nil {
		return
	}
	for _, r := range module.Resources {
		if r != nil && r.Mode == tfjson.ManagedResourceMode {
			into[addr.Instance{Module: path, Resource: addr.Resource{Type: r.Type, Name: r.Name}}] = r.Expressions
		}
	}
	for name, call := range module.ModuleCalls {
		if child := path.Child(name, addr.NoKey); call != nil {
			into[addr.Instance{Module: child}] = call.Expressions
			collectArguments(call.Module, child, into)
		}
	}
}

// contradict reports whether two values have different primitives at one place.
// Line endings do not count, since they follow the checkout.
func contradict(planned, given *term.Term) bool {
	if given == nil {
		return false
	}
	text := func(t *term.Term) string { return strings.ReplaceAll(t.Bare().Text(), "\r", "") }
	digest := term.NewLooseHasher((*term.Term).Digest).Digest
	return slices.ContainsFunc(differ.Comparer{Old: digest, New: digest, Loose: true}.Parts(planned, given), func(part differ.Part) bool {
		return part.Old != nil && part.New != nil && part.Old.Bare().IsPrimitive() && part.Old.Bare().Op() == part.New.Bare().Op() && text(part.Old) != text(part.New)
	})
}
