package shapes

import (
	"fmt"
	"maps"
	"strings"
)

// Awkward are the shapes that tempt an algorithm to take quadratic time.
var Awkward = []Shape{
	{"twins", twins}, {"near-matches", nearMatches}, {"strangers", strangers}, {"deep-chain", deepChain}, {"twin-chains", twinChains},
	{"nested", nested}, {"fan", fan}, {"module-rekey", moduleRekey}, {"heredoc", heredoc}, {"variables", variables},
}

func renamed(n int, block func(i int, label string, isNew bool) string) (before, after Tree) {
	side := func(labels []string, isNew bool) Tree {
		return inFiles(each(n, func(i int) string { return block(i, labels[i], isNew) }))
	}
	return side(numbered(n), false), side(scrambled(n), true)
}

// twins renames resources that nothing tells apart.
func twins(n int) (before, after Tree) {
	return renamed(n, func(_ int, label string, _ bool) string { return resource(label, "", `"twin"`, `"root"`) })
}

// nearMatches renames and edits every resource.
func nearMatches(n int) (before, after Tree) {
	return renamed(n, func(i int, label string, isNew bool) string {
		text := resource(label, "", stack(i), `"root"`)
		if isNew {
			return strings.Replace(text, "= 20", "= 40", 1)
		}
		return text
	})
}

// strangers deletes every resource and adds as many unrelated ones.
func strangers(n int) (before, after Tree) {
	return renamed(n, func(i int, label string, isNew bool) string {
		return resource(label, "", fmt.Sprintf(`"%t-%d"`, isNew, i), `"root"`)
	})
}

// deepChain renames every link of one chain.
func deepChain(n int) (before, after Tree) {
	return Tree{"main.tf": chain(`"head"`, numbered(n)...)}, Tree{"main.tf": chain(`"head"`, scrambled(n)...)}
}

// twinChains renames two chains that only their last links tell apart.
func twinChains(n int) (before, after Tree) {
	side := func(labels []string) Tree {
		a, b := labels[:n/2], labels[n/2:]
		return Tree{
			"a.tf": chain(`"head"`, a...) + resource("a", "", `"a"`, id(a[len(a)-1])),
			"b.tf": chain(`"head"`, b...) + resource("b", "", `"b"`, id(b[len(b)-1])),
		}
	}
	return side(numbered(n)), side(scrambled(n))
}

// nested renames a resource and a call at each of 20 levels of modules.
func nested(n int) (before, after Tree) {
	const depth = 20
	side := func(label string) Tree {
		tree, dir := Tree{}, ""
		for level := range depth {
			text := resource(label, fmt.Sprint("count = ", n/depth), fmt.Sprintf(`"level-%d-${count.index}"`, level), `"root"`)
			if level < depth-1 {
				text += fmt.Sprintf("module %q {\n  source = \"./m\"\n}\n", label)
			}
			tree[dir+"main.tf"], dir = text, dir+"m/"
		}
		return tree
	}
	return side("was"), side("is")
}

// fan re-keys two blocks, of which one reads the other through a splat.
func fan(n int) (before, after Tree) {
	before, after = rekey(n / 2)
	before["key.tf"] = resource("key", counted, `"key"`, "element(terraform_data.user[*].id, count.index)")
	after["key.tf"] = resource("key", keyed, `"key"`, "terraform_data.user[each.key].id")
	return before, after
}

// moduleRekey takes a module call from count to for_each.
func moduleRekey(n int) (before, after Tree) {
	side := func(repetition, name string) Tree {
		return Tree{
			"names.tf": names(n / 4), "stack/main.tf": nameVariable + chain("var.name", "a", "b", "c", "d"),
			"main.tf": fmt.Sprintf("module \"s\" {\n  source = \"./stack\"\n  %s\n  name = %s\n}\n", repetition, name),
		}
	}
	return side(counted, "local.names[count.index]"), side(keyed, "each.key")
}

// heredoc renames one resource that holds a script: 2,000 lines where n is 5,000.
func heredoc(n int) (before, after Tree) {
	script := "<<-EOT\n" + strings.Join(each(n*2/5, func(i int) string { return fmt.Sprintf("    echo \"step %d of the script\"\n", i) }), "") + "  EOT"
	return Tree{"main.tf": resource("was", "", `"boot"`, script)}, Tree{"main.tf": resource("is", "", `"boot"`, script)}
}

// variables renames 50 of the 300 variables of a module that has n/50 callers.
func variables(n int) (before, after Tree) {
	const declared, changed = 300, 50
	callers := inFiles(each(max(n/50, 1), func(call int) string {
		arguments := each(declared/3, func(i int) string { return fmt.Sprintf("  v%d = \"%d-%d\"\n", 3*i, call, i) })
		return fmt.Sprintf("module \"s%d\" {\n  source = \"./wide\"\n%s}\n\n", call, strings.Join(arguments, ""))
	}))
	side := func(prefix string) Tree {
		name := func(i int) string {
			if i < changed {
				return fmt.Sprint(prefix, i)
			}
			return fmt.Sprint("v", i)
		}
		tree := Tree{
			"wide/variables.tf": strings.Join(each(declared, func(i int) string {
				return fmt.Sprintf("variable %q {\n  type    = string\n  default = \"d%d\"\n}\n\n", name(i), i)
			}), ""),
			"wide/main.tf": strings.Join(each(declared/6, func(r int) string {
				fields := each(6, func(i int) string { return fmt.Sprintf("f%d = var.%s", i, name(6*r+i)) })
				return resource(fmt.Sprint("r", r), "", "{ "+strings.Join(fields, ", ")+" }", `"root"`)
			}), ""),
		}
		maps.Copy(tree, callers)
		return tree
	}
	return side("v"), side("renamed_")
}
