// Package shapes generates large refactors for the benchmarks.
//
// They use terraform_data alone, so an engine can apply them with no provider,
// and the same size always gives the same files.
package shapes

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// Tree holds files by their slash-separated names.
type Tree = map[string]string

// Shape is a kind of refactor.
type Shape struct {
	Name string
	// Make returns the two trees, with about n resource instances each.
	Make func(n int) (before, after Tree)
}

// The everyday shapes. All are free of churn once patched.
var (
	Rename   = Shape{"rename", rename}
	Rekey    = Shape{"rekey", rekey}
	Extract  = Shape{"extract", extract}
	Monorepo = Shape{"monorepo", monorepo}
)

// resource returns a block of an ordinary size. name and parent are expressions.
func resource(label, repetition, name, parent string) string {
	if repetition != "" {
		repetition = "  " + repetition + "\n\n"
	}
	return fmt.Sprintf(`resource "terraform_data" %q {
%s  input = {
    name     = %s
    size     = 20
    tier     = "standard"
    versions = ["1.0", "1.1", "2.0"]
    tags     = { team = "platform", managed_by = "terraform" }
  }
  triggers_replace = %s
}

`, label, repetition, name, parent)
}

func id(label string) string { return "terraform_data." + label + ".id" }

// chain returns resources that each refer to the one before. Only the first has a name of its own.
func chain(name string, labels ...string) string {
	var text strings.Builder
	text.WriteString(resource(labels[0], "", name, `"root"`))
	for i, label := range labels[1:] {
		text.WriteString(resource(label, "", fmt.Sprintf(`"step-%d"`, i%3), id(labels[i])))
	}
	return text.String()
}

func each(n int, text func(i int) string) []string {
	texts := make([]string, n)
	for i := range texts {
		texts[i] = text(i)
	}
	return texts
}

func inFiles(blocks []string) Tree {
	tree := Tree{}
	for part := range slices.Chunk(blocks, 25) {
		tree[fmt.Sprintf("part%d.tf", len(tree))] = strings.Join(part, "")
	}
	return tree
}

func stack(i int) string { return fmt.Sprintf(`"stack-%d"`, i) }

// scrambled returns n labels that say nothing of their order.
func scrambled(n int) []string {
	numbers := rand.New(rand.NewPCG(1, 2)).Perm(n)
	return each(n, func(i int) string { return fmt.Sprint("r", numbers[i]) })
}

func numbered(n int) []string { return each(n, func(i int) string { return fmt.Sprint("old_", i) }) }

// rename gives every resource an unrelated name and another place.
func rename(n int) (before, after Tree) {
	chains := func(labels []string) []string {
		return each(n/4, func(i int) string { return chain(stack(i), labels[4*i:4*i+4]...) })
	}
	moved := chains(scrambled(n))
	rand.New(rand.NewPCG(3, 4)).Shuffle(len(moved), func(i, j int) { moved[i], moved[j] = moved[j], moved[i] })
	return inFiles(chains(numbered(n))), inFiles(moved)
}

func names(n int) string {
	return "locals {\n  names = [\n" + strings.Join(each(n, func(i int) string { return fmt.Sprintf("    \"user-%d\",\n", i) }), "") + "  ]\n}\n"
}

const (
	counted = "count = length(local.names)"
	keyed   = "for_each = toset(local.names)"
)

// rekey takes one block from count to for_each.
func rekey(n int) (before, after Tree) {
	return Tree{"names.tf": names(n), "main.tf": resource("user", counted, "local.names[count.index]", `"root"`)},
		Tree{"names.tf": names(n), "main.tf": resource("user", keyed, "each.key", `"root"`)}
}

const nameVariable = "variable \"name\" {\n  type = string\n}\n\n"

// extract turns pasted stacks into calls of one module.
func extract(n int) (before, after Tree) {
	labels := numbered(n)
	after = inFiles(each(n/4, func(i int) string {
		return fmt.Sprintf("module \"s%d\" {\n  source = \"./stack\"\n  name   = %s\n}\n\n", i, stack(i))
	}))
	after["stack/main.tf"] = nameVariable + chain("var.name", "a", "b", "c", "d")
	return inFiles(each(n/4, func(i int) string { return chain(stack(i), labels[4*i:4*i+4]...) })), after
}

// monorepo has roots of 50 instances. The module that they share renames a
// resource and turns a bool into an object.
func monorepo(n int) (before, after Tree) {
	side := func(variable, ty, enabled, last string) Tree {
		tree := Tree{"modules/service/main.tf": nameVariable + fmt.Sprintf("variable %q {\n  type = %s\n}\n\n", variable, ty) +
			chain("var.name", "a", "b", "c", last) + resource("backup", "count = "+enabled+" ? 1 : 0", `"backup"`, id("a"))}
		for root := range max(n/50, 1) {
			tree[fmt.Sprintf("live/r%d/main.tf", root)] = strings.Join(each(10, func(i int) string {
				return fmt.Sprintf("module \"s%d\" {\n  source         = \"../../modules/service\"\n  name           = \"r%d-s%[1]d\"\n  enable_backups = true\n}\n\n", i, root)
			}), "")
		}
		return tree
	}
	return side("enable_backups", "bool", "var.enable_backups", "d"), side("backups", "object({ enabled = bool })", "var.backups.enabled", "gateway")
}
