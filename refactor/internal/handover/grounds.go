package handover

import (
	"path"
	"regexp"
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/differ"
	"github.com/tfshift/tfshift/refactor/internal/match"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/internal/transfer"
)

// weigher asks more of a pair than a move within one state needs. One team's
// deletion and another's addition can be equal in every argument.
type weigher struct {
	*planner
	from, to      *root
	before, after end
	// company says that some object surely takes this route.
	company bool
	// twins counts the leavers of each block that have one outline.
	twins map[twinClass]int
	// stayers holds the types of what arrives in the source itself.
	stayers map[string]bool
}

type twinClass struct {
	block   addr.Instance
	outline term.Digest
}

func newWeigher(p *planner, from, to *root, before, after end, pairs []match.Pair) *weigher {
	w := &weigher{planner: p, from: from, to: to, before: before, after: after, twins: map[twinClass]int{}, stayers: map[string]bool{}}
	w.company = from == to || from.After == nil || slices.ContainsFunc(pairs, w.speaksForItself)
	for _, h := range from.leaving {
		w.company = w.company || h.to == to
	}
	for i := range before.instances {
		w.twins[w.classOf(i)]++
	}
	for _, arrival := range from.openArrivals() {
		w.stayers[arrival.Addr.Resource.Type] = from != to
	}
	return w
}

func (w *weigher) classOf(old int) twinClass {
	return twinClass{w.before.instances[old].Addr.Block(), outline(w.before.objects[old])}
}

// objection says in a clause why a pair is not good enough, or is "".
func (w *weigher) objection(pair match.Pair) string {
	old, current := w.before.instances[pair.Old], w.after.instances[pair.New]
	identified := w.after.objects[pair.New].Identity() != nil
	switch {
	case !term.Same(w.before.side.Objects[pair.Old].Place, w.after.side.Objects[pair.New].Place):
		return "their providers may lead to different regions or accounts"
	case w.from.treeless() && !identified && !w.Agree(w.from.Scenario, old.Addr, w.to.Scenario, current.Addr):
		return "without the old tree it takes a plan of each, with the same values"
	case pair.Edited && (pair.Evidence != match.SameIdentity || !identified):
		return "their arguments differ, and none says that they are one object"
	case w.from.site.OtherEnvironment(w.to.site) && (!identified || w.after.objects[pair.New].StateOnly()):
		return "they are in environments of different names"
	case identified:
		return ""
	case w.shifted(pair):
		return "it has twins, and their indexes have shifted"
	case w.stayers[old.Addr.Resource.Type] && old.Addr.Resource != current.Addr.Resource:
		return "its own deployment gains an object of that type too"
	case !w.company && !w.speaksForItself(pair):
		return "nothing but a few common arguments connects them"
	}
	return ""
}

// shifted reports whether the tail of a count leaves, so that equal indexes are a coincidence.
func (w *weigher) shifted(pair match.Pair) bool {
	old := w.before.instances[pair.Old].Addr
	return old.Key.Kind() == addr.Count && w.twins[w.classOf(pair.Old)] > 1 && w.from.After != nil && !w.from.pending(old.WithKey(addr.IntKey(0))) &&
		w.from.leaving[old.WithKey(addr.IntKey(0))] == nil && pair.Evidence != match.TieByElement && pair.Evidence != match.SameConsumers
}

// telling matches the arguments whose text says whose an object is.
var telling = regexp.MustCompile(`(?i)name$|prefix$|^seed$|^description$|^comment$|cidr|^keepers$|^triggers|^input$`)

// speaksForItself reports whether a pair has grounds that no other pair lends it.
func (w *weigher) speaksForItself(pair match.Pair) bool {
	object := w.after.objects[pair.New]
	grounded := object.Identity() != nil || pair.Evidence == tieByFolder || !pair.Edited && w.likeness(pair) > 0
	differ.Leaves(object.Args, func(at differ.Path, value *term.Term) {
		says := value.Op() == term.OpString && (telling.MatchString(at.Name()) || telling.MatchString(at.Argument()))
		grounded = grounded || !pair.Edited && says
	})
	return grounded
}

// likeness is 3 for one address, 2 for one label and key, 1 for a shared word, and else 0.
func (w *weigher) likeness(pair match.Pair) int {
	old, current := w.before.instances[pair.Old].Addr, w.after.instances[pair.New].Addr
	words := wordsOf(current)
	switch {
	case old == current:
		return 3
	case old.Resource.Name == current.Resource.Name && old.Key == current.Key && !commonLabel(old.Resource.Name):
		return 2
	case slices.ContainsFunc(wordsOf(old), func(word string) bool { return slices.Contains(words, word) }):
		return 1
	}
	return 0
}

const tieByFolder match.Evidence = "same arguments, and named after the folder"

// namedAfterFolder returns the pairs among twins in which one address names the
// folder of the other, as when the roots blue and green merge into x["blue"] and x["green"].
func (w *weigher) namedAfterFolder(doubt match.Doubt) (pairs []match.Pair) {
	if doubt.Reason != match.Twins || w.from == w.to {
		return nil
	}
	names := func(address addr.Instance, home string) bool {
		folder, words := transfer.Words(path.Base(home)), wordsOf(address)
		return len(folder) > 0 && !slices.ContainsFunc(folder, func(word string) bool { return !slices.Contains(words, word) })
	}
	old, source, destination := w.before.instances[doubt.Old].Addr, w.from.oldHome(), w.to.New.Home
	for _, i := range doubt.Candidates {
		current := w.after.instances[i].Addr
		merged := names(current, source) && !names(old, source)
		split := names(old, destination) && !names(current, destination)
		if old.Resource == current.Resource && (merged || split) {
			pairs = append(pairs, match.Pair{Old: doubt.Old, New: i, Evidence: tieByFolder})
		}
	}
	return pairs
}

func commonLabel(word string) bool { return word == "this" || word == "main" || word == "default" }

func wordsOf(address addr.Instance) []string {
	text := address.Resource.Name + " " + address.Key.Name()
	for _, step := range address.Module.Steps() {
		text += " " + step.Name + " " + step.Key.Name()
	}
	return slices.DeleteFunc(transfer.Words(text), commonLabel)
}

// rank puts a state's own new type first, and then goes by names.
func (w *weigher) rank(pair match.Pair) [2]int {
	const ownState = 4
	if w.from == w.to {
		return [2]int{ownState, 0}
	}
	return [2]int{w.likeness(pair), w.from.site.Affinity(w.to.site)}
}
