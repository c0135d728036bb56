package terragrunt

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/eval"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Argument is a var file, or else the text of a variable's value.
type Argument struct {
	// File is the name in the tree. The engine counts a relative path from the
	// working folder, which also holds the module's files: that is Relative, or "".
	File, Relative string
	Name, Text     string
}

// extraArguments is an extra_arguments block.
type extraArguments struct {
	label string
	block *term.Term
}

// harmlessFlags change how the engine works or reports, and not what it plans.
var harmlessFlags = strings.Fields(`auto-approve compact-warnings concise detailed-exitcode input json lock lock-timeout lockfile
	no-color out parallelism plugin-dir reconfigure refresh`)

// addExtraArguments lets a block take the place, in the order too, of an included one with its label.
func (m *merger) addExtraArguments(label string, block *term.Term) {
	i := slices.IndexFunc(m.extras, func(extra extraArguments) bool { return extra.label == label })
	if i < 0 {
		m.extras = append(m.extras, extraArguments{label, block})
	} else {
		m.extras[i].block = block
	}
}

// takeExtraArguments keeps what a plan is given. What only init or apply is given is unmodelled.
func (m *merger) takeExtraArguments() {
	var unmodelled []*term.Term
	for _, extra := range m.extras {
		commands := member(extra.block, "commands")
		if !mayHoldAny(commands, "plan", "init", "apply") {
			continue
		}
		given := commandLine{merger: m}
		given.addFlags(items(member(extra.block, "arguments")))
		for _, name := range items(member(extra.block, "required_var_files")) {
			given.addVarFile(name, true)
		}
		for _, name := range items(member(extra.block, "optional_var_files")) {
			given.addVarFile(name, false)
		}
		// An unknown flag also wins over var files, which no input does.
		unmodelled = slices.Concat(unmodelled, given.other, given.unknown)
		environment := cmp.Or(member(extra.block, "env_vars"), term.EmptyObject)
		if !mayHoldAny(commands, "plan") {
			unmodelled = append(unmodelled, given.asTerms()...)
			if !term.Same(environment, term.EmptyObject) {
				unmodelled = append(unmodelled, environment)
			}
			continue
		}
		m.Arguments = append(m.Arguments, given.arguments...)
		if len(given.unknown) > 0 {
			m.inputs = append(m.inputs, term.Symbol("(arguments)", term.Result{}, given.unknown...))
		}
		m.takeEnvironment("extra_arguments "+extra.label, environment)
	}
	if len(unmodelled) > 0 {
		m.unmodelled["extra_arguments"] = term.Tuple(unmodelled...)
	}
}

func (m *merger) takeEnvironment(label string, environment *term.Term) {
	if !environment.IsMapping() {
		m.inputs, m.unmodelled[label] = append(m.inputs, environment), environment
		return
	}
	for _, name := range environment.Keys() {
		value := environment.Get(name)
		if variable, ok := strings.CutPrefix(name, "TF_VAR_"); ok {
			m.inputs = append(m.inputs, term.Object(map[string]*term.Term{variable: value}))
			continue
		}
		m.unmodelled[label+" "+name] = value
		if name == "TF_WORKSPACE" {
			m.Workspace = text(value)
		}
	}
}

// commandLine sorts the flags of one extra_arguments block.
type commandLine struct {
	merger    *merger
	arguments []Argument
	// unknown may set variables, and other may bear on the plan in some other way.
	unknown, other []*term.Term
}

func (c *commandLine) addFlags(words []*term.Term) {
	for len(words) > 0 {
		word, parts := words[0], partsOf(words[0])
		words = words[1:]
		if parts[0].Op() != term.OpString {
			c.unknown = append(c.unknown, word)
			continue
		}
		flag, start, joined := strings.Cut(strings.TrimLeft(parts[0].Text(), "-"), "=")
		value := c.merger.session.machine.Template(append([]*term.Term{term.String(start)}, parts[1:]...))
		if !joined && len(words) > 0 && isValueOf(flag, words[0]) {
			value, words = words[0], words[1:]
		}
		c.addFlag(flag, value)
	}
}

// isValueOf reports whether the word after a flag is its value, and not another flag.
func isValueOf(flag string, word *term.Term) bool {
	start := text(partsOf(word)[0])
	return flag == "var" || flag == "var-file" || start != "" && !strings.HasPrefix(start, "-")
}

func (c *commandLine) addFlag(flag string, value *term.Term) {
	switch name, assigned, _ := strings.Cut(text(value), "="); {
	case flag == "var-file":
		c.addVarFile(value, true)
	case flag == "var" && name != "":
		c.arguments = append(c.arguments, Argument{Name: name, Text: assigned})
	case flag == "var":
		c.unknown = append(c.unknown, value)
	case !slices.Contains(harmlessFlags, flag):
		c.other = append(c.other, term.String(flag), value, c.merger.session.contentsAt(c.merger.Dir, value))
	}
}

// addVarFile takes a path that is not known for any changed file with its extension.
func (c *commandLine) addVarFile(location *term.Term, required bool) {
	s := c.merger.session
	name, known := eval.TreeName(s.Dir, location)
	switch {
	case !known:
		c.unknown = append(c.unknown, location, s.files(s.Dir).Fingerprint(".", extensionOf(location)))
	case required || s.exists(name):
		c.arguments = append(c.arguments, Argument{File: name, Relative: text(location)})
	}
}

// asTerms stands for the arguments, with the content of each var file.
func (c *commandLine) asTerms() []*term.Term {
	var terms []*term.Term
	for _, argument := range c.arguments {
		if argument.File == "" {
			terms = append(terms, term.String(argument.Name+"="+argument.Text))
		} else {
			terms = append(terms, cmp.Or(c.merger.session.contentOf(argument.File), term.Null))
		}
	}
	return terms
}
