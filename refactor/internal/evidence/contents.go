package evidence

import (
	"encoding/json"
	"hash/maphash"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/moves"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// A fingerprint stands for an argument's name and the primitives in its value,
// in a few bytes. It disregards what a plan's JSON or a conversion would lose:
// order, types, nulls and line endings. It is 0 for a value with no primitives.
type fingerprint uint64

// fingerprints has one for each attribute of an object.
type fingerprints []fingerprint

// maxFingerprinted bounds the work on a term whose parts are shared many times over.
const maxFingerprinted = 100_000

var seed = maphash.MakeSeed()

func fingerprintsOf(attributes any) fingerprints {
	members, _ := attributes.(map[string]any)
	marks := make(fingerprints, 0, len(members))
	for name, value := range members {
		marks = append(marks, fingerprintOf(name, value))
	}
	return marks
}

// fingerprintOf takes a decoded value. name is that of the innermost member that holds it.
func fingerprintOf(name string, value any) (mark fingerprint) {
	switch value := value.(type) {
	case map[string]any:
		for inner, member := range value {
			mark += fingerprintOf(inner, member)
		}
	case []any:
		for _, element := range value {
			mark += fingerprintOf(name, element)
		}
	case bool:
		return textFingerprint(name, strconv.FormatBool(value))
	case json.Number:
		return textFingerprint(name, value.String())
	case string:
		return textFingerprint(name, value)
	}
	return mark
}

// termFingerprint is [fingerprintOf] for a known term.
func termFingerprint(name string, t *term.Term) (mark fingerprint) {
	if t = t.Bare(); t.IsPrimitive() {
		return textFingerprint(name, t.Text())
	}
	for i, part := range t.Args() {
		if t.IsMapping() {
			name = t.Keys()[i]
		}
		mark += termFingerprint(name, part)
	}
	return mark
}

func textFingerprint(name, text string) fingerprint {
	if text != "" && strings.IndexByte("-0123456789", text[0]) >= 0 {
		if number, err := strconv.ParseFloat(text, 64); err == nil {
			text = strconv.FormatFloat(number, 'g', -1, 64)
		}
	}
	return fingerprint(maphash.Comparable(seed, [2]string{name, strings.ReplaceAll(text, "\r", "")}))
}

// lacking returns the known arguments of an instance whose values the object does not have, in order of name.
func (marks fingerprints) lacking(instance *graph.Instance) (misfits []misfit) {
	if instance.Resource == nil || instance.Resource.IgnoreAll || !instance.Args.IsMapping() {
		return nil
	}
	for i, name := range instance.Args.Keys() {
		value := instance.Args.Args()[i]
		ignored := slices.ContainsFunc(instance.Resource.IgnoreChanges, func(path hcl.Traversal) bool {
			step, _ := path[0].(hcl.TraverseAttr)
			return step.Name == name
		})
		if ignored || !value.Known() || value.Size() > maxFingerprinted {
			continue
		}
		if mark := termFingerprint(name, value); mark != 0 && !slices.Contains(marks, mark) {
			misfits = append(misfits, misfit{instance.Addr, name, mark})
		}
	}
	return misfits
}

// A misfit is an object that only one of a graph and a plan or state has, or an
// argument with the value that only the graph gives it.
type misfit struct {
	address  addr.Instance
	argument string
	value    fingerprint
}

// Contents is the managed objects of a plan or state, as far as that tells environments apart.
type Contents map[addr.Instance]fingerprints

// Contents returns the objects that there are once the plan is applied.
func (p *Plan) Contents() Contents {
	contents := Contents{}
	for _, c := range p.Changes {
		if c.Declared() {
			contents[c.Addr] = c.marks
		}
	}
	return contents
}

// Contents returns the managed objects.
func (s State) Contents() Contents {
	contents := Contents{}
	for address, object := range s {
		if address.Resource.Mode == addr.Managed {
			contents[address] = fingerprintsOf(object.Attributes)
		}
	}
	return contents
}

// BestFit returns the index of the graph that is right wherever the graphs
// differ, if each of the others is wrong somewhere. What they all get wrong in
// the same way, such as a value that the provider normalises, does not count.
func (c Contents) BestFit(graphs []*graph.Graph) (best int, found bool) {
	misfits := make([]map[misfit]bool, len(graphs))
	for i, g := range graphs {
		if misfits[i] = c.misfits(g); len(misfits[i]) < len(misfits[best]) {
			best = i
		}
	}
	for i, rival := range misfits {
		if i != best && len(rival) == len(misfits[best]) {
			return 0, false
		}
		for m := range misfits[best] {
			if !rival[m] {
				return 0, false
			}
		}
	}
	return best, true
}

func (c Contents) misfits(g *graph.Graph) map[misfit]bool {
	misfits, declared := map[misfit]bool{}, moves.NewIndex(g.Layout)
	for address := range c {
		if declared.Declares(address, false) == moves.Absent {
			misfits[misfit{address: address}] = true
		}
	}
	for _, instance := range g.Instances {
		marks, held := c[instance.Addr]
		if !held && isCertain(instance) {
			misfits[misfit{address: instance.Addr}] = true
		}
		if held {
			for _, m := range marks.lacking(instance) {
				misfits[m] = true
			}
		}
	}
	return misfits
}

// isCertain reports whether the engine surely has a resource instance at the instance's address.
func isCertain(instance *graph.Instance) bool {
	return instance.Resource != nil && instance.Exists == term.True && instance.Addr.Known() && !instance.Module.Source.Remote
}
