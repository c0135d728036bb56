package eval

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// EvaluateBody returns a block's content as an object. Nested blocks of one
// type, static and dynamic alike, become a tuple of objects. A null argument
// and an empty tuple of blocks are left out, since the engine reads them as absent.
func (e *Evaluator) EvaluateBody(body *hclsyntax.Body, bindings ...Binding) ops.Outcome {
	return e.enter(bindings, func() *term.Term { return e.body(body, nil) })
}

func (e *Evaluator) body(body *hclsyntax.Body, labels []*term.Term) *term.Term {
	names := slices.AppendSeq(make([]string, 0, len(body.Attributes)), maps.Keys(body.Attributes))
	slices.Sort(names)
	keys, values := names[:0], make([]*term.Term, 0, len(names))
	for _, name := range names {
		if value := e.value(body.Attributes[name].Expr); value.Has(term.Sensitive) || ops.IsNull(value) != term.True {
			keys, values = append(keys, name), append(values, value)
		}
	}
	arguments := term.SortedObject(keys, values)
	if len(body.Blocks) == 0 && len(labels) == 0 {
		return arguments
	}
	fields := arguments.Fields()
	if len(labels) > 0 {
		fields["(labels)"] = term.Tuple(labels...)
	}
	e.addBlocks(fields, body.Blocks)
	return term.Object(fields)
}

func (e *Evaluator) addBlocks(fields map[string]*term.Term, blocks hclsyntax.Blocks) {
	runs := map[string][]*term.Term{}
	for _, block := range blocks {
		if block.Type == "dynamic" && len(block.Labels) == 1 {
			runs[block.Labels[0]] = append(runs[block.Labels[0]], e.dynamic(block))
			continue
		}
		own := make([]*term.Term, len(block.Labels))
		for i, label := range block.Labels {
			own[i] = term.String(label)
		}
		runs[block.Type] = append(runs[block.Type], term.Tuple(e.body(block.Body, own)))
	}
	for _, name := range slices.Sorted(maps.Keys(runs)) {
		switch run := slices.DeleteFunc(runs[name], isEmptyTuple); len(run) {
		case 0:
		case 1:
			fields[name] = run[0]
		default:
			fields[name] = e.Machine.Call("concat", run)
		}
	}
}

func isEmptyTuple(t *term.Term) bool { return term.Same(t, term.EmptyTuple) }

func (e *Evaluator) dynamic(block *hclsyntax.Block) *term.Term {
	forEach := block.Body.Attributes["for_each"]
	if forEach == nil || len(block.Body.Blocks) != 1 {
		defer e.Machine.Locate(block)
		return e.Machine.Fail("a dynamic block needs for_each and one content block")
	}
	defer e.Machine.Locate(forEach)
	content := func() *term.Term {
		var labels []*term.Term
		if attribute := block.Body.Attributes["labels"]; attribute != nil {
			value := e.value(attribute.Expr)
			labels = []*term.Term{value}
			if value.IsSequence() {
				labels = value.Args()
			}
		}
		return e.body(block.Body.Blocks[0].Body, labels)
	}
	return e.Machine.For(e.value(forEach.Expr), ops.Loop{
		Form: ops.Sequence, Depth: e.depth, UsesKey: true,
		Body: func(key, value *term.Term, unknown bool) ops.Entry {
			entry := ops.Entry{Guard: term.True}
			iterator := Binding{Name: refs.Iterator(block), Value: term.Object(map[string]*term.Term{"key": key, "value": value})}
			e.with(unknown, func() { entry.Value = content() }, iterator)
			return entry
		},
	})
}
