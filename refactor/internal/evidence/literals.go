package evidence

import (
	"maps"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/differ"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// editedLiteral returns an argument that is one constant in the plan's
// configuration and another in the tree. That gives away a plan of an earlier
// commit, even one that declares the same objects.
func (p *Plan) editedLiteral(tree *graph.Graph) (address addr.Instance, argument string) {
	if p.Config == nil {
		return address, ""
	}
	planned := map[addr.Instance]map[string]*tfjson.Expression{}
	collectArguments(p.Config.RootModule, addr.Root, planned)
	defer ops.CatchLimit(func(*ops.LimitError) {})
	// differs looks at the first instance of each block.
	differs := func(block addr.Instance, file string, given func(name string) *term.Term) bool {
		expressions := planned[block.Static()]
		delete(planned, block.Static())
		if strings.HasSuffix(file, ".json") {
			return false // the engine takes its templates for constants
		}
		for _, name := range slices.Sorted(maps.Keys(expressions)) {
			if e := expressions[name]; e != nil && e.ConstantValue != tfjson.UnknownConstantValue && contradict(Term(e.ConstantValue), given(name)) {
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
		if len(instance.Resource.Overrides) == 0 && differs(instance.Addr, instance.Block().TypeRange.Filename, instance.Args.Get) {
			return address, argument
		}
		for module := instance.Module; module.Parent != nil; module = module.Parent {
			call := module.Source.Call
			if differs(addr.Instance{Module: module.Addr}, call.Block.TypeRange.Filename, func(name string) *term.Term {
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
