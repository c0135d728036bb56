package config

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
)

// terragruntSchema is that of terragrunt.hcl.json, whose include may or may not have a label.
func terragruntSchema(namedIncludes bool) *jsonSchema {
	named, include := &jsonSchema{labels: 1}, plainSchema
	if namedIncludes {
		include = named
	}
	return &jsonSchema{blocks: schemas{
		"include": include, "locals": plainSchema, "remote_state": plainSchema, "dependency": named, "feature": named, "generate": named,
		"terraform": {blocks: schemas{"extra_arguments": named, "before_hook": named}},
	}}
}

func (l *lowering) hasNamedIncludes(root hcl.Expression) bool {
	return slices.ContainsFunc(l.members(root), func(p property) bool {
		return p.name == "include" && slices.ContainsFunc(l.members(p.value), func(member property) bool { return l.isContainer(member.value) })
	})
}
