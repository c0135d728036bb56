package infer

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/samber/lo"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/migrate/naming"
)

// scope is what holds at one place in a formula.
type scope struct {
	// names holds the loop variables by the old parts that they stand for.
	names map[*part]string
	// present holds the old parts that are known not to be null.
	present []*part
	// keepsAbsence says that null will be left out, so that nothing need stand in for an absent attribute.
	keepsAbsence bool
}

// reference spells an old part. Outside a loop, a list stands for its only element.
func (sc scope) reference(p *part) (text string, mayFail bool) {
	switch {
	case sc.names[p] != "":
		return sc.names[p], false
	case p.parent == nil:
		return "var." + p.name, false
	}
	outer, mayFail := sc.reference(p.parent)
	mayFail = mayFail || p.parent.mayBeNull() && !slices.Contains(sc.present, p.parent)
	switch beside := p.parent.beside; {
	case beside != nil && p.name == "" && !p.isKey() && !sc.isOutside(beside.leader):
		return sc.member(p.parent, outer), mayFail
	case p.isKey():
		return "one(keys(" + outer + "))", mayFail
	case p.name == "" && p.parent.key != nil:
		return "one(values(" + outer + "))", mayFail
	case p.name == "":
		return "one(" + outer + ")", mayFail
	case !hclsyntax.ValidIdentifier(p.name):
		return outer + "[" + constant(cty.StringVal(p.name)).text + "]", mayFail
	}
	return outer + "." + p.name, mayFail
}

func (sc scope) spell(g *guess) string {
	text := g.text
	for _, read := range g.reads {
		reference, mayFail := sc.reference(read)
		switch {
		case read.mayBeAbsent() && !sc.keepsAbsence && read.usage.otherwise != "":
			reference = "try(" + reference + ", " + read.usage.otherwise + ")"
		case read.shaped && read.optional:
			reference = "try(" + reference + ", " + constant(read.fallback).text + ")"
		case mayFail:
			reference = "try(" + reference + ", null)"
		}
		text = strings.ReplaceAll(text, copyOf(read).text, reference)
	}
	return text
}

// assemble returns the expression for a new part, or "" to leave it out.
func (s *search) assemble(p *part, sc scope) string {
	if g := s.values[p].guess; g != nil {
		sc.keepsAbsence = p.mayBeAbsent()
		return sc.spell(g)
	}
	if p.isLeaf() {
		return ""
	}
	condition := s.condition(p)
	if whole := s.copiedWhole(p); whole != nil && condition == nil {
		return sc.spell(copyOf(whole))
	}
	absent, over := absence(p), s.loopOver(p, sc)
	if condition == nil && (p.mayBeNull() || over == nil && p.element != nil) {
		if guard := s.guardOf(p, over, sc); guard != nil {
			condition, sc.present = compose("%s != null", copyOf(guard)), append(slices.Clip(sc.present), guard)
		}
	}
	var body string
	if p.element != nil {
		body = s.collection(p, over, sc)
	} else {
		body = s.object(p, sc, condition != nil)
	}
	switch {
	case condition != nil && condition.text == "false":
		return absent
	case condition == nil, condition.text == "true", body == "":
		return body
	}
	return sc.spell(condition) + " ? " + body + " : " + absent
}

// condition returns the guess at when an object or collection is there, or nil.
func (s *search) condition(p *part) *guess {
	if presence := s.presences[p]; presence != nil {
		return presence.guess
	}
	return nil
}

// absence returns the value of an object or collection that is not there.
func absence(p *part) string {
	switch {
	case p.element == nil, p.nullDefault():
		return "null"
	case p.key != nil:
		return "{}"
	}
	return "[]"
}

// readsWithin returns the old parts that the guesses within a new part read.
func (s *search) readsWithin(p *part) []*part {
	var reads []*part
	for inner := range p.all() {
		if sl := s.values[inner]; sl.guess != nil && !s.isInert(sl) {
			reads = append(reads, sl.guess.reads...)
		}
	}
	return lo.Uniq(reads)
}

// guardOf returns the old part that holds all that a new one is made of, if that may be null.
func (s *search) guardOf(p, over *part, sc scope) *part {
	reads, guard := s.readsWithin(p), over
	if len(reads) == 0 {
		return nil
	}
	if guard == nil {
		guard = reads[0]
		for guard != nil && (!guard.mayBeNull() || slices.ContainsFunc(reads, func(read *part) bool { return !guard.holds(read) })) {
			guard = guard.parent
		}
	}
	if guard == nil || !guard.mayBeNull() || slices.Contains(sc.present, guard) || slices.ContainsFunc(guard.collections(), sc.isOutside) {
		return nil
	}
	if same := s.sides[before].byID[p.id]; same != nil && same.Type.IsObjectType() && guard != same && same.holds(guard) {
		return nil
	}
	return guard
}

func (sc scope) isOutside(collection *part) bool { return sc.names[collection.leading().element] == "" }

func (s *search) object(p *part, sc scope, needed bool) string {
	var fields []string
	record := s.recordBehind(p, sc)
	isMerged := record != nil && p.isShapedObject()
	for _, attribute := range p.attributes {
		text := s.assemble(attribute, sc)
		needed = needed || text != ""
		switch {
		case isMerged && (text == "" || s.isPassedOn(attribute, record)):
			continue
		case record != nil && text == "" && len(attribute.reach()) == 0 && hclsyntax.ValidIdentifier(attribute.name):
			reference, _ := sc.reference(record) // a provisioner or a precondition may read it
			text = "try(" + reference + "." + attribute.name + ", null)"
		}
		if text == "" && !attribute.optional {
			text = standIn(attribute)
		}
		if name := attribute.name; text != "" {
			if !hclsyntax.ValidIdentifier(name) || name == "for" {
				name = constant(cty.StringVal(name)).text
			}
			fields = append(fields, name+" = "+text)
		}
	}
	switch {
	case !needed:
		return ""
	case isMerged && fields == nil:
		return sc.spell(copyOf(record))
	case isMerged:
		return "merge(" + sc.spell(copyOf(record)) + ", { " + strings.Join(fields, ", ") + " })"
	case fields == nil:
		return "{}"
	}
	return "{ " + strings.Join(fields, ", ") + " }"
}

// recordBehind returns the untyped old value that a new object takes its attributes from, which may have more than its shape shows; or nil.
func (s *search) recordBehind(p *part, sc scope) *part {
	var record *part
	for _, read := range s.readsWithin(p) {
		up := read
		for up.shaped && depth(up.parent) > depth(p) {
			up = up.parent
		}
		if up.shaped && up.name != "" && (record == nil || up.parent.id == p.id) && !slices.ContainsFunc(up.collections(), sc.isOutside) {
			record = up.parent
		}
	}
	return record
}

func depth(p *part) int {
	if p.parent == nil {
		return 0
	}
	return 1 + depth(p.parent)
}

// isPassedOn reports whether an attribute is that of an old record as it stands, with the same default.
func (s *search) isPassedOn(attribute, record *part) bool {
	old := record.attribute(attribute.name)
	if old == nil {
		return false
	}
	if keepsDefault := !old.optional || attribute.optional && SameDefault(old.fallback, attribute.fallback); !keepsDefault {
		return false
	}
	return s.values[attribute].guess.copied() == old || s.copiedWhole(attribute) == old
}

// standIn returns the value for a required attribute that nothing old decides: what the default around it has.
func standIn(attribute *part) string {
	if p := attribute.parent; p.hasDefault() && !p.isSensitive() && p.fallback.Type().IsObjectType() && p.fallback.Type().HasAttribute(attribute.name) {
		return constant(p.fallback.GetAttr(attribute.name)).text
	}
	return "null"
}

// loopOver returns the old collection that has an element for each of a new one's, or nil.
func (s *search) loopOver(p *part, sc scope) *part {
	if p.element == nil {
		return nil
	}
	for inner := range p.all() {
		sl := s.values[inner]
		if sl.guess == nil || s.isInert(sl) {
			continue
		}
		depth := len(inner.collections()) - len(p.collections())
		for _, read := range sl.guess.reads {
			if outside := slices.DeleteFunc(read.collections(), func(c *part) bool { return !sc.isOutside(c) }); len(outside) >= depth {
				return outside[0].leading()
			}
		}
	}
	return nil
}

func (s *search) collection(p, over *part, sc scope) string {
	header, inside := "", sc
	if over != nil {
		inside.names = map[*part]string{over.element: sc.unused(naming.Element(over.name))}
		header = inside.names[over.element]
		switch {
		case over.key != nil:
			inside.names[over.key] = sc.unused("key")
			header = inside.names[over.key] + ", " + header
		case slices.ContainsFunc(s.readsWithin(p), over.leadsByIndex):
			header = indexName + ", " + header
		}
		maps.Copy(inside.names, sc.names)
		header = fmt.Sprintf("for %s in %s : ", header, sc.spell(copyOf(over)))
	}
	element := s.assemble(p.element, inside)
	if p.key == nil {
		if element == "" {
			return ""
		}
		return "[" + header + element + "]"
	}
	key := s.assemble(p.key, inside)
	if key == "" && over != nil && over.key != nil { // the module does not show the keys, so they stay
		key = inside.spell(copyOf(over.key))
	}
	if element == "" && p.element.Type.IsObjectType() {
		element = s.object(p.element, inside, true)
	}
	switch {
	case key == "" || element == "":
		return ""
	case over == nil:
		return "{ (" + key + ") = " + element + " }"
	}
	return "{ " + header + key + " => " + element + " }"
}

// unused returns a name for a loop variable that hides no other.
func (sc scope) unused(name string) string {
	taken := slices.Collect(maps.Values(sc.names))
	candidate := name
	for n := 2; slices.Contains(taken, candidate); n++ {
		candidate = name + strconv.Itoa(n)
	}
	return candidate
}

// copiedWhole returns the old part of which a new one is a copy in every detail, or nil.
func (s *search) copiedWhole(p *part) *part {
	candidates := []*part{s.sides[before].byID[p.id]}
	if reads := s.readsWithin(p); len(reads) > 0 {
		candidates = nil
		for up := reads[0]; up != nil; up = up.parent {
			candidates = append(candidates, up)
		}
	}
	for _, old := range candidates {
		if old != nil && fits(old, p) && s.copies(p, old) {
			return old
		}
	}
	return nil
}

func (s *search) copies(p, old *part) bool {
	switch sl := s.values[p]; {
	case sl.guess != nil:
		return sl.guess.copied() == old
	case s.condition(p) != nil:
		return false
	case p.isLeaf():
		return len(sl.sinks) == 0 || old.isLeaf() && len(old.sinks) == 0
	case old.isLeaf():
		return len(s.readsWithin(p)) == 0
	case p.element != nil:
		return s.copies(p.element, old.element) && (p.key == nil || s.copies(p.key, old.key))
	}
	return !slices.ContainsFunc(p.attributes, func(attribute *part) bool { return !s.copies(attribute, old.attribute(attribute.name)) })
}
