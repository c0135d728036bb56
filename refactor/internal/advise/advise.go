// Package advise says which input of a newly adopted module would remove a
// difference, or keep the module from creating something.
//
// Every value that it names has been tried: the tree was evaluated with it, the
// difference was gone, and nothing else got worse. It only adds help to
// findings, and never changes a verdict.
package advise

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/prove"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/report"
)

// budget bounds the trials of one deployment, in blocks and instances evaluated.
const budget = 40_000

// symptom is one thing to get rid of: an argument that differs, or, with no
// argument, the creation of a block's instances.
type symptom struct {
	block    addr.Instance // static
	argument string
}

type adviser struct {
	env      *graph.Environment
	outcome  *prove.Outcome
	symptoms map[symptom]bool
	spent    int
	tried    map[term.Digest]*prove.Outcome
	// help holds the advice for the findings about each block.
	help map[addr.Instance][]string
}

// OnAdoption adds help to the findings about modules that objects have moved into.
func OnAdoption(env *graph.Environment, outcome *prove.Outcome, findings []report.Finding) []report.Finding {
	adopted := adoptedCalls(outcome)
	if len(adopted) == 0 {
		return findings
	}
	a := &adviser{env: env, outcome: outcome, symptoms: symptomsOf(outcome), tried: map[term.Digest]*prove.Outcome{}, help: map[addr.Instance][]string{}}
	blocks := map[string]addr.Instance{}
	for _, group := range groupDifferences(outcome, adopted) {
		for _, member := range group.members {
			blocks[member.instance.Addr.String()] = group.block
		}
		a.adviseOn(group.symptom, group.members[0].instance, adopted[group.block.Module], group.remedies)
	}
	for _, created := range outcome.Created {
		block := created.Addr.Static()
		call, isAdopted := adopted[block.Module]
		if !isAdopted || created.Resource == nil {
			continue
		}
		blocks[created.Addr.String()] = block
		if _, advised := a.help[block]; !advised {
			a.help[block] = takeover(block.Resource.Type)
			a.adviseOn(symptom{block: block}, created, call, func(module *graph.Module) []remedy { return switches(created, module) })
		}
	}
	for i, finding := range findings {
		if help := a.help[blocks[finding.Address]]; len(help) > 0 && finding.Rule.Severity != report.Note {
			findings[i].Help = strings.Join(help, " ")
		}
	}
	return findings
}

// adoptedCalls returns, for each new module that an old object has moved into,
// the outermost new call above it: the one that the author wrote.
func adoptedCalls(outcome *prove.Outcome) map[addr.Module]addr.Module {
	adopted := map[addr.Module]addr.Module{}
	for _, kept := range outcome.Kept {
		if kept.Old.Addr == kept.New.Addr || kept.Old.Module.Source.Config == kept.New.Module.Source.Config {
			continue
		}
		var call addr.Module
		for source := kept.New.Module.Source; source.Parent != nil && outcome.Old.Source(source.Path) == nil; source = source.Parent {
			call = source.Path
		}
		if !call.IsRoot() {
			adopted[kept.New.Module.Source.Path] = call
		}
	}
	return adopted
}

// takeover warns of the types that create nothing, and instead overwrite what the cloud made.
func takeover(resourceType string) []string {
	if strings.HasPrefix(resourceType, "aws_default_") {
		return []string{"This takes over what AWS made by default, and replaces its rules."}
	}
	return nil
}

func symptomsOf(outcome *prove.Outcome) map[symptom]bool {
	symptoms := map[symptom]bool{}
	for _, created := range outcome.Created {
		symptoms[symptom{block: created.Addr.Static()}] = true
	}
	for _, destroyed := range outcome.Destroyed {
		symptoms[symptom{destroyed.Old.Addr.Static(), "(destroyed)"}] = true
	}
	for _, kept := range outcome.Kept {
		if kept.Change != nil {
			for _, part := range kept.Change.Parts {
				symptoms[symptom{kept.New.Addr.Static(), part.Path.String()}] = true
			}
		}
	}
	for _, problem := range outcome.Problems {
		symptoms[symptom{argument: problem.Message}] = true
	}
	return symptoms
}

// adviseOn tries remedies until one cures a symptom and brings no other.
func (a *adviser) adviseOn(s symptom, instance *graph.Instance, call addr.Module, remedies func(*graph.Module) []remedy) {
	module := instance.Module
	for module.Source.Path != call {
		module = module.Parent
	}
	for _, r := range remedies(module) {
		if !a.cures(s, a.try(graph.Override{Call: call, Variable: r.variable, Value: r.value})) {
			continue
		}
		setting := "`" + r.variable + "`"
		if text, shown := literal(r.value); shown && !r.secret && !a.outcome.Old.Private && !a.outcome.New.Private {
			setting = "`" + r.variable + " = " + text + "`"
		}
		purpose := "keep " + s.argument
		if s.argument == "" {
			purpose = "do without it"
		}
		if advice := fmt.Sprintf("To %s, set %s on %s.", purpose, setting, call); !slices.Contains(a.help[s.block], advice) {
			a.help[s.block] = append(a.help[s.block], advice)
		}
		return
	}
}

// cures reports whether a trial, which is nil if it failed, lacks a symptom and has no new one.
func (a *adviser) cures(s symptom, trial *prove.Outcome) bool {
	if trial == nil {
		return false
	}
	for left := range symptomsOf(trial) {
		if left == s || !a.symptoms[left] {
			return false
		}
	}
	return true
}

func (a *adviser) try(override graph.Override) *prove.Outcome {
	key := term.DigestOf(override.Call.String()+" "+override.Variable, override.Value.Digest())
	if outcome, done := a.tried[key]; done || a.spent > budget {
		return outcome
	}
	a.spent += len(a.outcome.New.Layout.Blocks) + len(a.outcome.New.Instances)
	root := a.outcome.New.Root
	root.Override, a.tried[key] = &override, nil
	if g, diags := graph.Build(a.env, root); !diags.HasErrors() && len(g.Problems) <= len(a.outcome.New.Problems) {
		a.tried[key] = prove.Compare(a.env, a.outcome.Old, g)
	}
	return a.tried[key]
}
