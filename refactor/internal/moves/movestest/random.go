package movestest

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/moves"
)

// Few names and keys, so that random addresses often collide.
var (
	resourceNames = []string{"a", "b", "c"}
	callNames     = []string{"M", "N"}
	repetitions   = [][]addr.Key{
		{addr.NoKey},
		{addr.NoKey},
		{addr.IntKey(0)},
		{addr.IntKey(0), addr.IntKey(1)},
		{addr.StringKey("x"), addr.StringKey("y")},
	}
)

// Pick returns a random element.
func Pick[T any](r *rand.Rand, choices []T) T { return choices[r.IntN(len(choices))] }

// Module is a small configuration.
type Module struct {
	Blocks []Declaration
	Moved  []moves.Statement // with no Scope
}

// Declaration is a resource or, if it has a Child, a module call.
type Declaration struct {
	Name  string
	Keys  []addr.Key
	Child *Module
}

// RandomModule returns a configuration with calls nested at most depth deep.
func RandomModule(r *rand.Rand, depth int) *Module {
	m := &Module{}
	for _, name := range resourceNames {
		if r.IntN(2) == 0 {
			m.Blocks = append(m.Blocks, Declaration{Name: name, Keys: Pick(r, repetitions)})
		}
	}
	for _, name := range callNames {
		if depth > 0 && r.IntN(2) == 0 {
			m.Blocks = append(m.Blocks, Declaration{name, Pick(r, repetitions), RandomModule(r, depth-1)})
		}
	}
	return m
}

// RandomAddress returns a relative address of a resource or of a module.
func RandomAddress(r *rand.Rand, isModule bool) addr.Instance {
	key := func() addr.Key { return Pick(r, Pick(r, repetitions)) }
	var address addr.Instance
	for isModule && address.Module.IsRoot() || r.IntN(4) == 0 {
		address.Module = address.Module.Child(Pick(r, callNames), key())
	}
	if !isModule {
		address.Resource, address.Key = addr.Resource{Type: defaultType, Name: Pick(r, resourceNames)}, key()
	}
	return address
}

// Layout returns what m declares.
func (m *Module) Layout() *moves.Layout {
	layout := &moves.Layout{Blocks: map[addr.Instance]moves.Block{}}
	m.declare(addr.Root, layout)
	return layout
}

func (m *Module) declare(at addr.Module, layout *moves.Layout) {
	for _, d := range m.Blocks {
		layout.Blocks[Address(d.Name).In(at)] = moves.Block{Repeat: d.Keys[0].Kind(), Keys: d.Keys}
		for _, key := range d.Keys {
			if d.Child != nil {
				d.Child.declare(at.Child(d.Name, key), layout)
			}
		}
	}
}

// Walk visits m, which is at scope, and all the modules below it.
func (m *Module) Walk(scope addr.Module, visit func(scope addr.Module, m *Module)) {
	visit(scope, m)
	for _, d := range m.Blocks {
		if d.Child != nil {
			d.Child.Walk(scope.Child(d.Name, addr.NoKey), visit)
		}
	}
}

// Statements returns the moved blocks of all modules.
func (m *Module) Statements() []moves.Statement {
	var statements []moves.Statement
	m.Walk(addr.Root, func(scope addr.Module, at *Module) {
		for _, s := range at.Moved {
			s.Scope = scope
			statements = append(statements, s)
		}
	})
	return statements
}

// Files returns the configuration as text, each call's source in a folder of its name.
func (m *Module) Files() map[string]string {
	files := map[string]string{}
	m.Walk(addr.Root, func(scope addr.Module, at *Module) {
		var text strings.Builder
		for _, d := range at.Blocks {
			repeat := [...]string{addr.Count: fmt.Sprint("count = ", len(d.Keys)), addr.ForEach: `for_each = toset(["x", "y"])`}[d.Keys[0].Kind()]
			if d.Child == nil {
				fmt.Fprintf(&text, "resource %q %q {\n%s\n}\n", defaultType, d.Name, repeat)
			} else {
				fmt.Fprintf(&text, "module %q {\nsource = \"./%[1]s\"\n%s\n}\n", d.Name, repeat)
			}
		}
		for _, s := range at.Moved {
			fmt.Fprintf(&text, "moved {\nfrom = %s\nto = %s\n}\n", s.From, s.To)
		}
		dir := ""
		for _, call := range scope.Steps() {
			dir += call.Name + "/"
		}
		files[dir+"main.tf"] = text.String()
	})
	return files
}

// StateFile returns a state in which the id of each object is its address.
func StateFile(state []addr.Instance) (string, error) {
	type object = map[string]any
	var resources []object
	instances := map[addr.Instance]*[]object{}
	for _, address := range state {
		mode, instance := "data", object{"attributes": object{"backend": "local"}}
		if address.Resource.Mode == addr.Managed {
			mode, instance = "managed", object{"attributes": object{"id": address.String()}}
		}
		if key := address.Key; key != addr.NoKey {
			instance["index_key"] = [...]any{addr.Count: key.Index(), addr.ForEach: key.Name()}[key.Kind()]
		}
		list := instances[address.Block()]
		if list == nil {
			list = new([]object)
			instances[address.Block()] = list
			resources = append(resources, object{
				"module": address.Module.String(), "mode": mode, "type": address.Resource.Type, "name": address.Resource.Name,
				"provider": `provider["terraform.io/builtin/terraform"]`, "instances": list,
			})
		}
		*list = append(*list, instance)
	}
	text, err := json.Marshal(object{"version": 4, "terraform_version": "1.6.0", "serial": 1, "lineage": "test", "resources": resources})
	return string(text), err
}
