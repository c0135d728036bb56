package handover

import (
	"cmp"
	"path"
	"regexp"
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/differ"
	"github.com/tfshift/tfshift/refactor/internal/match"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/internal/words"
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
	if old.Key.Kind() != addr.Count || w.twins[w.classOf(pair.Old)] < 2 || w.from.After == nil {
		return false
	}
	first := old.WithKey(addr.IntKey(0))
	firstStays := !w.from.pending(first) && w.from.leaving[first] == nil
	return firstStays && pair.Evidence != match.TieByElement && pair.Evidence != match.SameConsumers
}

// telling matches the arguments whose text says whose an object is.
var telling = regexp.MustCompile(`(?i)name$|prefix$|^seed$|^description$|^comment$|cidr|^keepers$|^triggers|^input$`)

// speaksForItself reports whether a pair has grounds that no other pair lends it.
func (w *weigher) speaksForItself(pair match.Pair) bool {
	object := w.after.objects[pair.New]
	grounded := object.Identity() != nil || pair.Evidence == tieByFolder || !pair.Edited && w.likeness(pair) != unlike
	differ.Leaves(object.Args, func(at differ.Path, value *term.Term) {
		says := value.Op() == term.OpString && (telling.MatchString(at.Name()) || telling.MatchString(at.Argument()))
		grounded = grounded || !pair.Edited && says
	})
	return grounded
}

// A likeness says how much two addresses have in common.
type likeness int

const (
	unlike likeness = iota
	sharedWord
	sameLabel // and key
	sameAddress
	// ownState is a change of type within one state, which goes before any name.
	ownState
)

// fillers are the labels that say nothing of an object.
var fillers = []string{"this", "main", "default"}

func (w *weigher) likeness(pair match.Pair) likeness {
	old, current := w.before.instances[pair.Old].Addr, w.after.instances[pair.New].Addr
	newWords := words.Of(current, fillers)
	switch {
	case old == current:
		return sameAddress
	case old.Resource.Name == current.Resource.Name && old.Key == current.Key && !slices.Contains(fillers, old.Resource.Name):
		return sameLabel
	case slices.ContainsFunc(words.Of(old, fillers), func(word string) bool { return slices.Contains(newWords, word) }):
		return sharedWord
	}
	return unlike
}

const tieByFolder match.Evidence = "same arguments, and named after the folder"

// namedAfterFolder returns the pairs among twins in which one address names the
// folder of the other, as when the roots blue and green merge into x["blue"] and x["green"].
func (w *weigher) namedAfterFolder(doubt match.Doubt) (pairs []match.Pair) {
	if doubt.Reason != match.Twins || w.from == w.to {
		return nil
	}
	names := func(address addr.Instance, home string) bool {
		folder := words.Split(path.Base(home))
		return len(folder) > 0 && hasAll(words.Of(address, fillers), folder)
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

func hasAll(words, wanted []string) bool {
	return !slices.ContainsFunc(wanted, func(word string) bool { return !slices.Contains(words, word) })
}

// rank orders the rival claims to one object.
type rank struct {
	likeness likeness
	affinity int // of the two deployments' names
}

func (r rank) beats(other rank) bool {
	return cmp.Or(cmp.Compare(r.likeness, other.likeness), cmp.Compare(r.affinity, other.affinity)) > 0
}

func (w *weigher) rank(pair match.Pair) rank {
	if w.from == w.to {
		return rank{likeness: ownState}
	}
	return rank{w.likeness(pair), w.from.site.Affinity(w.to.site)}
}
