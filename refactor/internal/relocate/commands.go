package relocate

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/compact"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/internal/shell"
)

// commands spells the steps for a POSIX shell, in a way that stops at the first
// failure and leaves the shell's folder as it was.
func (p *planner) commands(s *scenario.Scenario, environments []*scenario.Scenario, steps []compact.Pair) (snippet, help string) {
	program := s.After.Root.Target.Kind.String()
	if len(s.New.UnitFiles) > 0 || s.New.Home != s.New.Module {
		program = "terragrunt"
	}
	var lines []string
	if dir := filepath.ToSlash(p.Folder(s.New.Home)); dir != "." {
		if !filepath.IsAbs(dir) && !strings.HasPrefix(dir, "../") {
			dir = "./" + dir // neither an option nor a name to look up in CDPATH
		}
		lines = append(lines, "cd "+shell.Quote(dir))
	}
	workspace, byInit := s.After.Root.Workspace, selectedByInit(s, environments)
	if workspace != "" && (workspace != "default" || len(environments) > 1 && !byInit) {
		lines = append(lines, "export TF_WORKSPACE="+shell.Quote(workspace))
	}
	for _, step := range steps {
		lines = append(lines, fmt.Sprintf("%s state mv %s %s", program, shell.Quote(step.From.String()), shell.Quote(step.To.String())))
	}
	subshell := "(\n  " + strings.Join(lines, " &&\n  ") + "\n)"
	help = "Move the objects in the state instead, once, before the next apply."
	if !byInit {
		return subshell + "\n", help
	}
	const guarded = "if [ \"${DEPLOYMENT-}\" = %s ]; then %s else\n  printf '%%s\\n' %s >&2\nfi\n"
	skipped := fmt.Sprintf("Skipped %s: select its state, and set DEPLOYMENT=%[1]s.", s.Name)
	help += " The folder has several states: select this one first, and name it in DEPLOYMENT."
	return fmt.Sprintf(guarded, shell.Quote(s.Name), subshell, shell.Quote(skipped)), help
}

// selectedByInit reports whether no workspace tells an environment from the others of its
// folder, so that only the way in which init was run does.
func selectedByInit(s *scenario.Scenario, environments []*scenario.Scenario) bool {
	workspace := s.After.Root.Workspace
	if s.Environment != "" && (workspace == "" || workspace == "default" && s.Environment != workspace) {
		return true
	}
	return slices.ContainsFunc(environments, func(other *scenario.Scenario) bool { return other != s && other.After.Root.Workspace == workspace })
}
