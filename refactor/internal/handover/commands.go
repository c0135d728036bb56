package handover

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/shell"
)

// commands returns the shell commands that make the patch with the states of some roots.
func (p *planner) commands(roots []*root) string {
	var text, flags strings.Builder
	text.WriteString("states=$(mktemp -d)\n")
	for i, r := range roots {
		file := fmt.Sprintf(`"$states/%d.json"`, i+1)
		fmt.Fprintf(&text, "%s state pull > %s", r.program(quote(p.Path(r.oldHome()))), file)
		switch {
		case r.After == nil:
			text.WriteString(" # in a checkout of the old tree")
		case r.Environment != "":
			text.WriteString(" # initialised for that environment")
		}
		text.WriteString("\n")
		fmt.Fprintf(&flags, " --state %s=%s", quote(r.Name), file)
	}
	return text.String() + "tfshift patch" + flags.String() + "\nrm -r \"$states\"\n"
}

// program returns the start of a command on the root's old state.
func (r *root) program(dir string) string {
	old := r.Before.Root
	switch {
	case len(cmp.Or(r.Old, r.New).UnitFiles) > 0:
		return "terragrunt --working-dir " + dir
	case old.Workspace != "" && old.Workspace != "default":
		return fmt.Sprintf("TF_WORKSPACE=%s %s -chdir=%s", quote(old.Workspace), old.Target.Kind, dir)
	}
	return fmt.Sprintf("%s -chdir=%s", old.Target.Kind, dir)
}

var plainWord = regexp.MustCompile(`^[\w./:-]+$`)

func quote(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return shell.Quote(word)
}
