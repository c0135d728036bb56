package graph

import (
	"cmp"
	"maps"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/eval"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Provisioners returns a tuple of what the instance's provisioners would do, or
// nil if it has none. They change no plan, but are all that tells one
// null_resource from another.
func (i *Instance) Provisioners() *term.Term {
	var provisioners []*term.Term
	for _, block := range config.BlocksOf(i.Block().Body, "provisioner") {
		provisioners = append(provisioners, i.Module.provisioner(block, i.bindings).Value)
	}
	if provisioners == nil {
		return nil
	}
	return term.Tuple(provisioners...)
}

// checkProvisioners doubts a provisioner that is in error. The engine reports
// some such errors in every plan, and the others only when it runs the provisioner.
func (m *Module) checkProvisioners(resource *config.Resource, in member) {
	for _, block := range config.BlocksOf(resource.Block.Body, "provisioner") {
		if failure := m.provisioner(block, in.bindings).Failure; failure != nil {
			m.builder.problems[Problem{Message: "a provisioner fails: " + failure.Message, Range: cmp.Or(failure.Range, block.DefRange())}] = true
		}
	}
}

func (m *Module) provisioner(block *hclsyntax.Block, bindings []eval.Binding) ops.Outcome {
	body := &hclsyntax.Body{Attributes: maps.Clone(block.Body.Attributes)}
	delete(body.Attributes, "when")
	delete(body.Attributes, "on_failure")
	return m.evaluator.EvaluateBody(body, withSelf(bindings)...)
}
