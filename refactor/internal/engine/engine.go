// Package engine says which program a tree is written for, and what that
// program accepts. Where the engine or its release is not known, it claims a
// feature only if every candidate has it.
package engine

import "github.com/hashicorp/go-version"

// Kind is Terraform or OpenTofu.
type Kind uint8

// The engines. Either means that nothing in the tree tells them apart, so that
// whatever is written or proved must hold on both.
const (
	Either Kind = iota
	Terraform
	OpenTofu
)

// Target is the engine that will plan a deployment.
type Target struct {
	Kind Kind
	// Newest is the latest release that the deployment may run, or nil if
	// nothing holds it back.
	Newest *version.Version
}

// Feature is a part of the language that older releases reject.
type Feature uint8

// The features whose absence changes what tfshift writes.
const (
	Moved Feature = iota
	MovedIntoPackage
	MovedAcrossTypes
	NullToTerraformData
	ImplicitModuleMove
	Import
	ImportIDExpression
	ImportForEach
	ImportIdentity
	Removed
	RemovedLifecycle
)

// since holds the first release of Terraform and of OpenTofu that has each
// feature; "" means that none has.
var since = map[Feature][2]string{
	Moved:               {"1.1", "1.6"},
	MovedIntoPackage:    {"1.3", "1.6"},
	MovedAcrossTypes:    {"1.8", "1.10"},
	NullToTerraformData: {"1.9", "1.10"},
	ImplicitModuleMove:  {"", "1.11"},
	Import:              {"1.5", "1.6"},
	ImportIDExpression:  {"1.6", "1.6"},
	ImportForEach:       {"1.7", "1.7"},
	ImportIdentity:      {"1.12", "1.12"},
	Removed:             {"1.7", "1.7"},
	RemovedLifecycle:    {"1.7", "1.10"},
}

// Supports reports whether every engine that t may be has the feature.
func (t Target) Supports(feature Feature) bool {
	has := func(first string) bool {
		return first != "" && (t.Newest == nil || t.Newest.GreaterThanOrEqual(version.Must(version.NewVersion(first))))
	}
	terraform, tofu := since[feature][0], since[feature][1]
	switch {
	case t.Kind == OpenTofu:
		return has(tofu)
	case t.Kind == Terraform, t.Newest != nil && !has("1.6"): // OpenTofu starts at 1.6
		return has(terraform)
	default:
		return has(terraform) && has(tofu)
	}
}

// String returns the name of the engine's binary.
func (k Kind) String() string {
	if k == OpenTofu {
		return "tofu"
	}
	return "terraform"
}
