package lint

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/refs"
)

var (
	variableArguments = []string{"const", "default", "deprecated", "description", "ephemeral", "nullable", "sensitive", "type"}
	outputArguments   = []string{"depends_on", "deprecated", "description", "ephemeral", "sensitive", "type", "value"}
)

// declarations checks the variable and output blocks of a module.
func (l *linter) declarations(module *config.Module) {
	for _, variable := range module.Variables {
		l.onlyArguments(variable.Block, variableArguments)
		l.validations(variable)
	}
	for _, output := range module.Outputs {
		l.onlyArguments(output.Block, outputArguments)
	}
}

func (l *linter) onlyArguments(block *hclsyntax.Block, known []string) {
	for name, argument := range block.Body.Attributes {
		if !slices.Contains(known, name) {
			l.doubt(argument.NameRange, "%q is not known as an argument of %s blocks", name, block.Type)
		}
	}
}

func (l *linter) validations(variable *config.Variable) {
	own := refs.Name{Kind: refs.Variable, Name: variable.Name}
	for _, condition := range variable.Validations {
		if !slices.ContainsFunc(condition.Variables(), func(traversal hcl.Traversal) bool { return parse(traversal).name == own }) {
			l.reject(condition.Range(), "a validation of %s must refer to that variable", own)
		}
	}
}
