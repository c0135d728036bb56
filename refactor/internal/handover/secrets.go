package handover

import (
	"slices"
	"strings"

	"github.com/tfshift/tfshift/hclwrite"
	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// minSecret is the length below which a value turns up inside an ID by chance.
const minSecret = 6

// hideSecrets marks an ID that has a sensitive value within it, and drops such an
// identity. A state marks the name that a secret went into, but not the ARN that
// the provider made of that name, nor the ID of a child that repeats the ARN.
func (h *handover) hideSecrets() {
	if h.id == nil {
		return
	}
	secrets := h.from.secretsNear(h.old)
	if len(secrets) == 0 {
		return
	}
	reveals := func(value *term.Term) bool {
		text := strings.ToLower(spell(h.to.After, value))
		return slices.ContainsFunc(secrets, func(secret string) bool { return strings.Contains(text, secret) })
	}
	h.id = term.Mark(h.id, reveals(h.id))
	if h.identity != nil && slices.ContainsFunc(h.identity.Args(), reveals) {
		h.identity = nil
	}
}

// secretsNear returns the sensitive texts that are recorded for an old object and
// for those that it refers to, in lower case and as a string literal holds them.
// Those of other objects do not count, since IDs are often stored in secrets.
func (r *root) secretsNear(old *graph.Instance) (secrets []string) {
	note := func(address addr.Instance) {
		attributes := r.records(address).Attributes
		if attributes == nil {
			return
		}
		for _, attribute := range attributes.Args() {
			if value, marked := attribute.Unmarked(); marked && value.Op() == term.OpString && len(value.Text()) >= minSecret {
				literal := hclwrite.Quote(value.Text())
				secrets = append(secrets, strings.ToLower(literal[1:len(literal)-1]))
			}
		}
	}
	note(old.Addr)
	term.Walk(old.Args, term.Refers, func(t *term.Term) bool {
		if t.Op() == term.OpRef {
			note(t.Target().Addr)
		}
		return true
	})
	return secrets
}
