package match

import (
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/differ"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// jury holds what is known of the pairs of one run, and rules on them.
type jury struct {
	*matcher
	reader
	rulings map[*node]ruling

	// consumers holds the objects that refer to each one, and outputs the values of the outputs that do.
	consumers map[*node][]*node
	outputs   map[*node][]*term.Term
	// exported holds the objects behind an output that only one side has.
	exported map[*node]bool
	// supporters holds the paired consumers that refer to both ends of a pair, where nil
	// stands for the outputs. witnesses holds those that do so by name, and not within a list.
	supporters, witnesses map[*node][]*node

	// firmMoves holds the ways between modules that firmly named objects have gone,
	// and newKeys the changes of key that leave the owner as it is.
	firmMoves map[moduleMove]bool
	newKeys   map[keyMove]bool
	// named holds the arguments of the old twins of which one trades a name for the same key.
	named map[term.Digest]bool
	// owned holds the old blocks of which an instance keeps its owner.
	owned map[addr.Instance]bool

	// abandoned remembers [jury.isAbandoned].
	abandoned map[addr.Module]bool
	// variants counts the outlines among the instances of each old block, once that is needed.
	variants map[addr.Instance]map[term.Digest]int
	outline  func(*node) term.Digest
}

func (m *matcher) newJury() *jury {
	m.readVotes()
	m.rehash()
	j := &jury{
		matcher: m, reader: newReader(), rulings: map[*node]ruling{}, abandoned: map[addr.Module]bool{},
		consumers: map[*node][]*node{}, outputs: map[*node][]*term.Term{}, exported: map[*node]bool{},
	}
	j.readUses(m.old, m.new)
	j.readUses(m.new, m.old)
	j.readModuleMoves()
	j.readKeyMoves()
	j.readKeys()
	j.readSupport() // which rests on all of those
	return j
}

func (j *jury) readModuleMoves() {
	j.firmMoves = map[moduleMove]bool{}
	for _, old := range j.old.nodes {
		if old.partner != nil && old.Addr.Module != old.partner.Addr.Module && (old.evidence == Directed || j.firm(old)) {
			j.firmMoves[moduleMove{old.Addr.Module, old.partner.Addr.Module}] = true
		}
	}
}

func (j *jury) readUses(s, other *side) {
	for _, n := range s.nodes {
		for _, used := range s.referredTo(n.Args) {
			j.consumers[used] = append(j.consumers[used], n)
		}
	}
	for name, value := range s.Outputs {
		for _, used := range s.referredTo(value) {
			j.outputs[used] = append(j.outputs[used], value)
			j.exported[used] = j.exported[used] || other.Outputs[name] == nil
		}
	}
}

func (j *jury) readSupport() {
	j.supporters, j.witnesses = map[*node][]*node{}, map[*node][]*node{}
	for consumer, links := range j.links {
		usesSuspect := slices.ContainsFunc(links, func(l link) bool { return j.suspect(l.old) })
		if consumer != nil && usesSuspect && j.renamed(consumer) {
			continue
		}
		for _, l := range links {
			if l.old.partner != l.new || j.succeeded(l) {
				continue
			}
			j.supporters[l.old] = append(j.supporters[l.old], consumer)
			if !l.listed && !l.member {
				j.witnesses[l.old] = append(j.witnesses[l.old], consumer)
			}
		}
	}
}

// renamed reports whether a paired object takes another name. It may then be a
// joiner's at a leaver's address, and cannot vouch for what it uses.
func (j *jury) renamed(old *node) bool {
	return slices.ContainsFunc(j.differences(old.Args, old.partner.Args), func(part differ.Part) bool {
		isName := naming.MatchString(part.Path.Name()) || j.traitsOf(old).identity[part.Path.String()] != nil
		return isName && !part.Old.Has(term.Refers) && j.patient().contradict(part.Old, part.New)
	})
}
