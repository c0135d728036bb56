package differential

import (
	"fmt"
	"path"
	"strings"
)

// tree is a design written out.
type tree struct {
	files map[string]string
	// objects names the object of the design at each address.
	objects map[string]object
	root    *module
	modules []*module
}

// object is one member of one group.
type object struct {
	group, position      int
	member, resourceType string
	// named says that its address tells which member it is.
	named bool
}

// module is a module that is called once, while it is being written.
type module struct {
	tree        *tree
	parent      *module
	name        string
	dir, prefix string
	arguments   []string
	children    map[string]*module
	names       int
}

func newTree() *tree {
	t := &tree{files: map[string]string{varFile: ""}, objects: map[string]object{}}
	t.root = &module{tree: t, dir: ".", children: map[string]*module{}}
	t.root.printf("variable \"env\" {\n  type = string\n}\nvariable \"on\" {\n  type = bool\n}\n")
	return t
}

const varFile = "terraform.tfvars"

func (t *tree) module(home []string) *module {
	m := t.root
	for _, name := range home {
		if m.children[name] == nil {
			m.children[name] = &module{
				tree: t, parent: m, name: name, dir: path.Join(m.dir, name), prefix: m.prefix + "module." + name + ".",
				children: map[string]*module{},
			}
			t.modules = append(t.modules, m.children[name])
		}
		m = m.children[name]
	}
	return m
}

// writeCalls ends the tree, once every module's arguments are known.
func (t *tree) writeCalls() {
	for _, m := range t.modules {
		m.parent.printf("module %q {\n  source = \"./%s\"\n%s}\n", m.name, m.name, lines(m.arguments))
		m.printf("")
	}
}

func lines(items []string) (text string) {
	for _, item := range items {
		text += "  " + item + "\n"
	}
	return text
}

func (m *module) printf(format string, args ...any) {
	m.tree.files[path.Join(m.dir, "main.tf")] += fmt.Sprintf(format, args...)
}

func (m *module) newName() string {
	m.names++
	return fmt.Sprintf("v%d", m.names)
}

func (m *module) local(expr string) string {
	name := m.newName()
	m.printf("locals {\n  %s = %s\n}\n", name, expr)
	return "local." + name
}

// variable declares a variable, and gives it a value unless that is "".
func (m *module) variable(value string, settings ...string) string {
	name := m.newName()
	m.printf("variable %q {\n%s}\n", name, lines(settings))
	switch {
	case value == "":
	case m.parent == nil:
		m.tree.files[varFile] += name + " = " + value + "\n"
	default:
		m.arguments = append(m.arguments, name+" = "+value)
	}
	return "var." + name
}

// file writes a file in the module's folder, and returns an expression for its path.
func (m *module) file(content string) string {
	name := m.newName() + ".txt"
	m.tree.files[path.Join(m.dir, name)] = content
	return `"${path.module}/` + name + `"`
}

// reach returns an expression for one of another module, passed through outputs and variables.
func (m *module) reach(from *module, expr string) string {
	switch {
	case from == m:
		return expr
	case strings.HasPrefix(m.prefix, from.prefix):
		return m.variable(m.parent.reach(from, expr))
	}
	name := from.newName()
	from.printf("output %q {\n  value = %s\n}\n", name, expr)
	return m.reach(from.parent, "module."+from.name+"."+name)
}
