// Package movestest builds layouts, statements and states for tests, from a
// short notation or at random.
//
// In the notation, items are separated by commas. A capital letter starts the
// name of a module call, and any other name is a terraform_data resource unless
// it is written TYPE:NAME or data:TYPE:NAME. Keys are [0], [x] for a string and
// [*] for a family. So M[0].a[x] is module.M[0].terraform_data.a["x"].
package movestest

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/moves"
)

const defaultType = "terraform_data"

// Items splits a list.
func Items(text string) []string {
	var items []string
	for item := range strings.SplitSeq(text, ",") {
		item = strings.TrimSpace(item)
		if item != "" {
			items = append(items, item)
		}
	}
	return items
}

// Address reads one address.
func Address(text string) addr.Instance {
	var address addr.Instance
	for part := range strings.SplitSeq(strings.TrimSpace(text), ".") {
		name, keyText, _ := strings.Cut(strings.TrimSuffix(part, "]"), "[")
		key := addr.StringKey(keyText)
		switch index, err := strconv.Atoi(keyText); {
		case keyText == "":
			key = addr.NoKey
		case keyText == "*":
			key = addr.AnyKey
		case err == nil:
			key = addr.IntKey(index)
		}
		if unicode.IsUpper(rune(name[0])) {
			address.Module = address.Module.Child(name, key)
			continue
		}
		address.Resource, address.Key = addr.Resource{Type: defaultType, Name: name}, key
		if rest, ok := strings.CutPrefix(name, "data:"); ok {
			address.Resource.Mode, name = addr.Data, rest
		}
		if kind, rest, ok := strings.Cut(name, ":"); ok {
			address.Resource.Type, address.Resource.Name = kind, rest
		}
	}
	return address
}

// Short is the inverse of [Address].
func Short(address addr.Instance) string {
	text := strings.NewReplacer("module.", "", defaultType+".", "", `"`, "", "data.", "data:").Replace(address.String())
	if kind := address.Resource.Type; kind != "" {
		text = strings.Replace(text, kind+".", kind+":", 1)
	}
	return text
}

// Addresses reads a list of addresses.
func Addresses(text string) []addr.Instance {
	var addresses []addr.Instance
	for _, item := range Items(text) {
		addresses = append(addresses, Address(item))
	}
	return addresses
}

// Statements reads a list of "FROM > TO", each after "SCOPE: " if a child holds it.
func Statements(text string) []moves.Statement {
	var statements []moves.Statement
	for _, item := range Items(text) {
		var s moves.Statement
		if scope, rest, ok := strings.Cut(item, ": "); ok {
			s.Scope, item = Address(scope).Module, rest
		}
		from, to, _ := strings.Cut(item, ">")
		s.From, s.To = Address(from), Address(to)
		statements = append(statements, s)
	}
	return statements
}

// Layout returns the configuration that declares exactly these instances. A
// module instance among them is opaque, and a family is one of for_each.
func Layout(instances []addr.Instance) *moves.Layout {
	layout := &moves.Layout{Blocks: map[addr.Instance]moves.Block{}}
	seen := map[addr.Instance]bool{}
	declare := func(address addr.Instance, opaque bool) {
		if seen[address] || address.Resource.Mode != addr.Managed {
			return
		}
		seen[address] = true
		block, key := layout.Blocks[address.Block()], address.LastKey()
		block.Repeat, block.Keys, block.Opaque = min(key.Kind(), addr.ForEach), append(block.Keys, key), opaque
		layout.Blocks[address.Block()] = block
	}
	for _, address := range instances {
		declare(address, address.IsModule())
		for module := address.Module; !module.IsRoot(); module = module.Parent() {
			declare(addr.Instance{Module: module}, false)
		}
	}
	return layout
}

// Resources lists the resource instances of a layout, sorted.
func Resources(layout *moves.Layout) []addr.Instance {
	var instances []addr.Instance
	for name, block := range layout.Blocks {
		for _, key := range block.Keys {
			if !name.IsModule() {
				instances = append(instances, name.WithKey(key))
			}
		}
	}
	slices.SortFunc(instances, addr.Instance.Compare)
	return instances
}
