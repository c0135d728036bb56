package relocate

import (
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/compact"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/report"
)

// Move is a moved block for a root, with its evidence in a few words.
type Move struct {
	compact.Block
	Evidence string
}

// ForPairing returns the blocks for a deployment whose configuration is not at
// hand, and the findings about what it leaves to a person.
func ForPairing(s *scenario.Scenario, pairing *Pairing) ([]Move, []report.Finding) {
	blocks, refusals := compact.Blocks([]compact.Scenario{pairing.scenario(nil, engine.Target{})})
	found := make([]Move, len(blocks))
	for i, b := range withEvidence(blocks, pairing) {
		found[i] = Move{b.Block, b.evidence}
	}
	return found, slices.Concat(doubtFindings(s, pairing), refusedWithoutCommands(s, refusals))
}
