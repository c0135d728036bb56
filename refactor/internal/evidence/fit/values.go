package fit

import (
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/evidence"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/report"
)

// ignores reports whether any part of an argument is under ignore_changes.
func ignores(resource *config.Resource, argument string) bool {
	return resource.IgnoreAll || slices.ContainsFunc(resource.IgnoreChanges, func(path hcl.Traversal) bool {
		return refs.StepName(path, 0) == argument
	})
}

// valueCheck finds what the plan's configuration cannot show, such as an edit of
// a local, an operator or a file: an argument that has another value in the plan.
type valueCheck struct {
	Check
	// old is the old tree. It is evaluated when first needed, and is nil if that fails.
	old func() *plannedTree
	// referenced holds the attributes of the objects that others refer to.
	referenced map[*evidence.Change]map[string]any
}

// editedValues reports each object, so that one can be waived and the rest still count.
func (c Check) editedValues() (findings []report.Finding) {
	v := &valueCheck{Check: c, referenced: map[*evidence.Change]map[string]any{}}
	v.old = sync.OnceValue(v.oldTree)
	for current := range v.resolving(c.Tree, c.Plan.At).objects {
		if message, help := v.judge(current); message != "" {
			findings = append(findings, report.Finding{
				Rule: report.PlanMismatch, Address: current.addr.String(), Position: evidence.Position(c.Tree, current.addr), Message: message, Help: help,
			})
		}
	}
	return findings
}

func (v *valueCheck) oldTree() *plannedTree {
	before := v.Plan.Evaluate(v.Env, v.Before)
	if before == nil {
		return nil
	}
	byOldAddress := sync.OnceValue(func() map[addr.Instance]*evidence.Change {
		changes := map[addr.Instance]*evidence.Change{}
		for _, change := range v.Plan.Changes {
			if change.InState() {
				changes[change.Was] = change
			}
		}
		return changes
	})
	return v.resolving(before, func(address addr.Instance) *evidence.Change { return byOldAddress()[address] })
}

// resolving gives a graph the plan's values. changeAt takes addresses of the graph.
func (v *valueCheck) resolving(g *graph.Graph, changeAt func(addr.Instance) *evidence.Change) *plannedTree {
	return newPlannedTree(g, func(t *term.Term) *term.Term { return v.attribute(t, changeAt) })
}

// attribute returns the plan's value for a term that is an attribute of an object, or
// nil. It takes only primitives, since the plan does not tell a set from a list.
func (v *valueCheck) attribute(t *term.Term, changeAt func(addr.Instance) *evidence.Change) *term.Term {
	if t.Op() != term.OpIndex || t.Args()[1].Op() != term.OpString {
		return nil
	}
	var attributes map[string]any
	switch holder := t.Args()[0]; holder.Op() {
	case term.OpData:
		if data := v.Plan.Data[holder.Target().Addr]; data != nil {
			attributes = data.Attributes
		}
	case term.OpRef:
		change := changeAt(holder.Target().Addr)
		if change != nil && v.referenced[change] == nil {
			v.referenced[change] = change.Planned()
		}
		attributes = v.referenced[change]
	}
	value := attributes[t.Args()[1].Text()]
	if _, isPrimitive := textOf(value); !isPrimitive {
		return nil
	}
	return evidence.Term(value)
}

// planned is an object as the plan leaves it.
type planned struct {
	was        addr.Instance
	attributes func() map[string]any
	unknown    any
}

// plannedAt returns nil for an object that is created or replaced, which is churn whatever its values are.
func (v *valueCheck) plannedAt(address addr.Instance) *planned {
	switch change, data := v.Plan.At(address), v.Plan.Data[address]; {
	case data != nil:
		return &planned{was: address, attributes: func() map[string]any { return data.Attributes }}
	case change != nil && change.Action == evidence.NoOp:
		return &planned{was: change.Was, attributes: sync.OnceValue(change.Planned)}
	case change != nil && change.Action == evidence.Update:
		return &planned{change.Was, change.Planned, change.Unknown}
	}
	return nil
}

// judge words the first argument that gives the plan away. message is "" if there is none.
func (v *valueCheck) judge(current object) (message, help string) {
	plan := v.plannedAt(current.addr)
	if plan == nil {
		return "", ""
	}
	for _, name := range current.args.Keys() {
		switch {
		case ignores(current.resource, name), evidence.Masks(evidence.Member(plan.unknown, name)):
		case current.addr.Resource.Mode == addr.Managed && v.Env.Providers.Verbatim(current.addr.Resource.Type, name):
			if given := current.argument(name); !isEmpty(given) && plan.attributes() != nil && contradicts(given, plan.attributes()[name]) {
				return "had another value for " + name + " when it was planned, so the plan is of another tree", planAgain
			}
		case v.Before != nil && v.keepsOldValue(current, plan, name):
			return "keeps its old " + name + " in the plan, although the change edits it, so the plan seems to be of another tree",
				"Plan this tree again. If the provider takes the two values for one, waive this, or use --run-plan."
		}
	}
	return "", ""
}

// isEmpty tells the values that a provider may store as null.
func isEmpty(value *term.Term) bool {
	value = value.Bare()
	return value.Op() == term.OpString && value.Text() == "" || (value.IsSequence() || value.IsMapping()) && len(value.Args()) == 0
}

// keepsOldValue reports whether the plan fits the old tree at some place of an
// argument, and not the new one. That it fits the old tree there shows that the
// provider does not store this place in a form of its own.
func (v *valueCheck) keepsOldValue(current object, plan *planned, name string) bool {
	if plan.attributes() == nil || isInert(name, plan.attributes()) {
		return false
	}
	stored := storedLeaves(plan.attributes()[name])
	misfits := v.telling(current, name, stored)
	if len(misfits) == 0 {
		return false // and so most plans never need the old tree to be evaluated again
	}
	old, existed := v.old().at(plan.was)
	switch {
	case !existed || old.addr.Resource.Type != current.addr.Resource.Type:
		return false
	case ignores(old.resource, name):
		return true // the object has drifted, which a plan of the new tree would undo
	case isUnchanged(old, current, name) || v.showsEdit(old, current, name):
		return false
	}
	was, excused := givenLeaves(old.argument(name)), map[place]bool{}
	for _, misfit := range was.misfits(stored, respells) {
		excused[misfit.place] = true
	}
	return slices.ContainsFunc(misfits, func(misfit leaf) bool { return !excused[misfit.place] && !was.mayHold(misfit.place) })
}

// isInert tells the arguments whose edit plans no change: timeouts, what is
// write-only, and the ports of a rule for all protocols.
func isInert(name string, attributes map[string]any) bool {
	isPort := name == "from_port" || name == "to_port"
	return name == "timeouts" || strings.HasSuffix(name, "_wo") || isPort && attributes["protocol"] == protocolNumber("all")
}

// telling returns the misfits of an argument, less those that the provider is known to overlook.
func (v *valueCheck) telling(current object, name string, stored *leaves) []leaf {
	given, resource := givenLeaves(current.argument(name)), current.addr.Resource
	var overlooked map[string][]string
	if resource.Mode == addr.Data {
		clear(given.maps) // it is asked for some tags, and answers with all
	} else if entry := v.Env.Providers.Type(resource.Type); entry != nil {
		overlooked = entry.Overlooked
	}
	return slices.DeleteFunc(given.misfits(stored, respells), func(misfit leaf) bool {
		return slices.Contains(overlooked[name+strings.ReplaceAll(string(misfit.place), separator, ".")], misfit.text)
	})
}

func isUnchanged(old, current object, name string) bool {
	was := old.args.Get(name)
	return was != nil && (term.Same(was, current.args.Get(name)) || term.Same(old.argument(name), current.argument(name)))
}

// showsEdit reports whether the plan's configuration has an argument that the old
// tree lacks, or has it as a constant. It is then the provider that sees no change.
func (v *valueCheck) showsEdit(old, current object, name string) bool {
	block, written := v.Plan.Resources[current.addr.Static()], current.resource.Body.Attributes[name]
	if block == nil || block.Expressions[name] == nil || written == nil || !v.isPlain(current.resource.Block, current.resource.Overrides) {
		return false
	}
	return old.resource.Body.Attributes[name] == nil || block.Expressions[name].ConstantValue != tfjson.UnknownConstantValue
}
