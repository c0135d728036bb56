package extract

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/refs"
)

// value is what a variable or an output carries: all of a name, or one attribute of each of its instances.
type value struct {
	name      refs.Name
	attribute string
	repeat    addr.KeyKind
}

func (v value) expression() string {
	switch {
	case v.attribute == "":
		return v.name.String()
	case v.repeat == addr.Count:
		return fmt.Sprintf("%s[*].%s", v.name, v.attribute)
	case v.repeat == addr.ForEach:
		return fmt.Sprintf("{ for key, instance in %s : key => instance.%s }", v.name, v.attribute)
	}
	return v.name.String() + "." + v.attribute
}

// port is a variable or an output of the new module.
type port struct {
	value
	label string
}

// ports names the variables, or the outputs.
type ports struct {
	// module is a word that goes without saying, as in module.database.subnet_ids.
	module string
	labels map[value]string
	taken  map[string]bool
}

func newPorts(module string) *ports {
	return &ports{module: module, labels: map[value]string{}, taken: map[string]bool{}}
}

// label returns the name of the port that carries a value, and makes one if need be.
func (p *ports) label(v value) string {
	if label, known := p.labels[v]; known {
		return label
	}
	short, long := v.words(p.module), v.words("")
	if v.name.Kind == refs.Resource && long == short {
		long = joinWords(v.name.Resource.Type, v.name.Resource.Name, v.suffix())
	}
	label := short
	for n := 1; p.taken[label] || config.IsReservedVariable(label); n++ {
		label = long
		if n > 1 {
			label += "_" + strconv.Itoa(n)
		}
	}
	p.labels[v], p.taken[label] = label, true
	return label
}

func (p *ports) sorted() []port {
	var all []port
	for v, label := range p.labels {
		all = append(all, port{v, label})
	}
	slices.SortFunc(all, func(a, b port) int { return cmp.Compare(a.label, b.label) })
	return all
}

// words names a value as a person would: aws_subnet.private[*].id is private_subnet_ids.
func (v value) words(implied string) string {
	if v.name == pathModule {
		return "base_path"
	}
	if noun := v.noun(implied); v.name.Kind != refs.Call || !strings.HasPrefix(v.attribute, noun) {
		return joinWords(noun, v.suffix())
	}
	return v.suffix()
}

func (v value) suffix() string {
	if v.attribute == "" || v.repeat == addr.Single || strings.HasSuffix(v.attribute, "s") {
		return v.attribute
	}
	return v.attribute + "s"
}

var (
	// vagueNames say nothing of what a resource is for.
	vagueNames = []string{"this", "main", "default", "current", "self"}
	// vagueProviders have types that say nothing of it.
	vagueProviders = []string{"terraform", "null", "random", "time", "local"}
)

// noun says what a declaration is, in the words of its name and its type.
func (v value) noun(implied string) string {
	label := v.name.Label()
	if v.name.Kind != refs.Resource {
		return label
	}
	provider, kind, _ := strings.Cut(v.name.Resource.Type, "_")
	if rest, found := strings.CutPrefix(label, implied+"_"); found && implied != "" && hclsyntax.ValidIdentifier(rest) {
		label = rest
	}
	switch {
	case kind == "", slices.Contains(vagueProviders, provider) && !slices.Contains(vagueNames, label):
		return label
	case slices.Contains(vagueNames, label), label == implied:
		return kind
	case strings.HasSuffix("_"+label, kind[strings.LastIndexByte(kind, '_')+1:]):
		return label
	}
	return joinWords(label, kind)
}

func joinWords(words ...string) string {
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), "_")
}

// description words a value that has no description of its own, or is "".
func (v value) description() string {
	spaced := strings.NewReplacer("_", " ", "-", " ").Replace
	noun := spaced(v.noun(""))
	switch {
	case v.name == pathModule:
		return "The folder that paths count from"
	case v.name.Kind == refs.Call:
		noun += " module"
	case v.name.Kind != refs.Resource:
		return ""
	}
	attribute := cmp.Or(map[string]string{"id": "ID", "arn": "ARN"}[v.attribute], spaced(v.attribute))
	switch {
	case attribute == "":
		return "The " + noun
	case v.repeat == addr.Single:
		return "The " + attribute + " of the " + noun
	}
	return "The " + attribute + " of each " + noun
}
