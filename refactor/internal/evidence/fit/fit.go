// Package fit holds a plan or state against a tree. No engine says which commit,
// root or workspace a plan is of, and OpenTofu does not mark a targeted one.
//
// A plan does not fit if its objects, moves, imports or forgets are not those
// that the tree asks for, if its own copy of the configuration differs, or if it
// leaves a value as it is that the tree has edited. A provider may store a value
// in another form, so a mere difference of values is never taken as a misfit.
// No finding holds a value.
package fit

import (
	"fmt"

	"github.com/tfshift/tfshift/refactor/internal/evidence"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/report"
)

// Check is a plan and the deployment that it is said to be of.
type Check struct {
	Env  *graph.Environment
	Plan *evidence.Plan
	// Before and After are the two trees. Before may be nil.
	Before, After *graph.Graph
	// Tree is After as it was planned, from Plan.Evaluate.
	Tree *graph.Graph
	// Origin returns the real name of a file that Terragrunt copies or generates, and any other name as it is.
	Origin func(name string) string
}

// Omissions returns the signs that a plan which is surely of this tree is partial.
func (c Check) Omissions() []report.Finding {
	if finding := c.missingObject(); finding != nil {
		return []report.Finding{*finding}
	}
	return nil
}

// Findings returns the signs that the plan is partial or of another tree.
func (c Check) Findings() (findings []report.Finding) {
	defer ops.CatchLimit(func(*ops.LimitError) {}) // what cannot be evaluated shows nothing
	for _, find := range []func() *report.Finding{c.missingObject, c.extraObject, c.editedBlock, c.lostMove, c.lostHandover, c.editedInput} {
		if finding := find(); finding != nil {
			return []report.Finding{*finding}
		}
	}
	return c.editedValues()
}

const planAgain = "Plan this tree again, and all of it."

// mismatch returns the finding that the plan as a whole is of another tree. It
// has no address, or else the waiver of one object would let all of them pass.
func mismatch(at report.Position, format string, args ...any) *report.Finding {
	return &report.Finding{Rule: report.PlanMismatch, Position: at, Message: fmt.Sprintf(format, args...), Help: planAgain}
}
