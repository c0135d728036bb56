package restate

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/hclwrite"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/migrate/infer"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Given is what a caller sets an old variable to.
type Given struct {
	Entry *Entry
	// Values are those that it has in the caller's instances, or nil if they are not known.
	Values []*term.Term
}

// Request says what to write at a site.
type Request struct {
	Migration *infer.Migration
	// Formulas are the migration's, or others that suit this caller.
	Formulas map[string]*infer.Formula
	// Write names the new variables to set, and Remove the entries that they replace.
	Write, Remove []string
	// Given holds the old variables that are set, here or in a site that this one overrides.
	Given map[string]Given
	// Pins names the new variables that get the old defaults which they would not have by themselves.
	Pins []string
}

// Change is one argument that is written or deleted.
type Change struct {
	// From names the site's entries that it replaces, and To is "" if they are only deleted.
	From []string
	To   string
	// Pin says that it does nothing but keep old defaults.
	Pin bool
}

// Result is what a request comes to.
type Result struct {
	Edits   []hclwrite.Edit
	Changes []Change
	// Pinnable names the new variables for which a place in Request.Pins makes a difference.
	Pinnable []string
}

// Refusal says why a new variable cannot be written.
type Refusal struct {
	Variable string
	// Missing says that an old variable which it needs has no value here.
	Missing bool
	Reason  string
}

func (r *Refusal) Error() string { return r.Reason }

// argument is a new entry of a site.
type argument struct {
	name    string
	value   *node
	laidOut bool
	// pinned says that it differs from what the caller wrote only by old defaults.
	pinned bool
}

// Restate returns the edits for a request. Its error is a *[Refusal].
func (s *Site) Restate(request Request) (*Result, error) {
	w := &writer{Site: s, Request: request, origins: map[*Entry]*origin{}, containers: map[hclsyntax.Expression]*container{}}
	result := &Result{}
	var arguments []argument
	for _, name := range request.Write {
		each, pinnable, err := w.argument(name)
		if err != nil {
			return nil, err
		}
		if pinnable {
			result.Pinnable = append(result.Pinnable, name)
		}
		if each.value != nil && !w.isInherited(each) {
			arguments = append(arguments, each)
		}
	}
	slices.SortStableFunc(arguments, func(a, b argument) int { return cmp.Compare(a.value.from.position(), b.value.from.position()) })
	result.Changes = w.changes(arguments)
	if len(result.Changes) > 0 {
		result.Edits = w.edits(arguments)
	}
	return result, nil
}

// writer carries out one request.
type writer struct {
	*Site
	Request
	origins    map[*Entry]*origin
	containers map[hclsyntax.Expression]*container
}

func slotOf(variable *config.Variable) slot {
	return slot{
		Constraint:   term.Constraint{Type: variable.Type, Defaults: variable.Defaults},
		absent:       variable.Default,
		replacesNull: !variable.Nullable && !variable.Required,
		secret:       variable.Sensitive && !variable.Required && holdsText(variable.Default),
	}
}

func (w *writer) argument(name string) (result argument, pinnable bool, err error) {
	formula, variable := w.Formulas[name], w.Migration.New.Variables[name]
	if formula == nil {
		return argument{}, false, nil
	}
	old := map[string]*node{}
	for _, source := range formula.Reads {
		if old[source], err = w.old(source); err != nil {
			return argument{}, false, &Refusal{name, w.Given[source].Entry == nil, err.Error()}
		}
	}
	sensitive := slices.IndexFunc(formula.Reads, func(source string) bool { return w.Migration.Old.Variables[source].Sensitive })
	r := reducer{
		formula: []byte(formula.Text), undoes: formula.Undoes, readsSecret: sensitive >= 0, variable: func(name string) *node { return old[name] },
		effects: &effects{containers: w.containers, pin: slices.Contains(w.Pins, name)},
	}
	to := slotOf(variable)
	if shape, ok := w.Migration.Shapes[name]; ok {
		to.Constraint = shape
	}
	value := r.place(r.reduce(formula.Expr, to.Constraint), to)
	isOwn := w.Given[name].Entry != nil && slices.Equal(formula.Reads, []string{name})
	asksForDefault := isOwn && old[name].isNull() && old[name].fallback != cty.NilVal && to.replacesNull
	r.pinned = r.pinned || asksForDefault
	onlyPins := r.pinned && (w.keepsType(name) || asksForDefault)
	if onlyPins && isOwn && !r.pin {
		value = old[name] // the formula only spells the value out, to have a place for the old defaults
	}
	if value == nil {
		return argument{}, r.pinned, nil
	}
	if value.failed {
		return argument{}, false, &Refusal{Variable: name, Reason: "its value has no counterpart in var." + name}
	}
	if value.secret {
		return argument{}, false, &Refusal{Variable: name, Reason: "the default of var." + formula.Reads[sensitive] + " is sensitive, and is not copied"}
	}
	return argument{name, value, r.laidOut, onlyPins && r.pin}, r.pinned, nil
}

// old returns what the old module saw for a variable.
func (w *writer) old(name string) (*node, error) {
	variable, given := w.Migration.Old.Variables[name], w.Given[name]
	if given.Entry == nil {
		if variable.Required {
			return nil, fmt.Errorf("var.%s gets its value from outside the tree", name)
		}
		return slotOf(variable).omitted(), nil
	}
	entry := given.Entry
	src, expr := entry.Site.File.Bytes, entry.Expr
	if entry.Site.File.JSON {
		text, err := fromJSON([]byte(entry.Text()), entry.Site.kind != varFile)
		if err != nil {
			return nil, fmt.Errorf("the value of %s cannot be rewritten: %w", name, err)
		}
		src = []byte(text)
		parsed, diags := config.ParseExpression(src, entry.Site.File.Name)
		expr = parsed
		if diags.HasErrors() {
			return nil, fmt.Errorf("the value of %s cannot be rewritten", name)
		}
	}
	n := slotOf(variable).holding(sourceNode(src, expr, w.origin(entry)))
	n.values = given.Values
	return n, nil
}

func (w *writer) origin(entry *Entry) *origin {
	if w.origins[entry] == nil {
		o := &origin{key: entry.Key, whole: entry.whole(), value: entry.Expr, span: entry.whole()}
		if entry.Site == w.Site && !w.File.JSON && w.removes(entry) {
			o = newOrigin(w.File.Bytes, entry.Key, entry.whole(), entry.Expr)
		}
		o.entry, w.origins[entry] = entry, o
	}
	return w.origins[entry]
}

func (w *writer) removes(entry *Entry) bool {
	return entry != nil && entry.Site == w.Site && slices.Contains(w.Remove, entry.Name)
}

// isAsItWas reports whether an argument is an entry of the site, with nothing changed but perhaps its name.
func (w *writer) isAsItWas(each argument) bool {
	from := each.value.from
	if from == nil || from.in != nil || from.entry.Site != w.Site {
		return false
	}
	was, err := w.old(from.entry.Name)
	return err == nil && was.text == each.value.text
}

// isInherited reports whether an argument would only repeat what reaches the site under its name.
func (w *writer) isInherited(each argument) bool {
	entry := w.inherited[each.name]
	return entry != nil && entry.Text() == each.value.text
}

func (w *writer) keepsType(name string) bool {
	old := w.Migration.Old.Variables[name]
	_, isShaped := w.Migration.Shapes[name]
	return old != nil && !isShaped && old.Type.Equals(w.Migration.New.Variables[name].Type)
}

func (w *writer) changes(arguments []argument) []Change {
	var changes []Change
	used := map[string]bool{}
	for _, each := range arguments {
		change := Change{To: each.name, Pin: !each.value.written || each.pinned}
		for _, name := range w.Formulas[each.name].Reads {
			if w.Entry(name) != nil {
				change.From, used[name] = append(change.From, name), true
			}
		}
		if !w.isAsItWas(each) || each.value.from.entry.Name != each.name {
			changes = append(changes, change)
		}
	}
	for _, name := range w.Remove {
		if !used[name] && w.byName[name] != nil {
			changes = append(changes, Change{From: []string{name}})
		}
	}
	return changes
}
