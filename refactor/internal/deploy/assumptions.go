package deploy

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/deploy/varfile"
	"github.com/tfshift/tfshift/refactor/internal/deploy/workspace"
)

// assumptionsOn says what has been guessed about the environments of a root.
func assumptionsOn(dir string, environments []environment, named *workspace.Usage) []string {
	assumptions := layeringsOf(dir, environments)
	var workspaces []string
	for _, e := range environments {
		if named.Used && e.workspace != "" {
			workspaces = append(workspaces, e.workspace)
		}
	}
	if len(workspaces) == len(environments) && !named.IsRestricted() {
		assumptions = append(assumptions, fmt.Sprintf("%s has no workspaces besides those that its code names: %s", folderInWords(dir), strings.Join(workspaces, ", ")))
	}
	return assumptions
}

// layeringsOf lists the var files that are combined, once for all environments whose files differ only by their name.
func layeringsOf(dir string, environments []environment) []string {
	const placeholder = "ENV"
	filesOf := func(e environment) string { return strings.Join(varfile.FilesOf(e.layers), ", ") }
	alike := map[string][]environment{}
	for _, e := range environments {
		pattern := filesOf(e)
		if e.name != "" && !strings.Contains(pattern, placeholder) {
			pattern = strings.ReplaceAll(pattern, e.name, placeholder)
		}
		if len(e.layers) > 1 {
			alike[pattern] = append(alike[pattern], e)
		}
	}
	const given = "%s is given %s together, in that order"
	var assumptions []string
	for _, pattern := range slices.Sorted(maps.Keys(alike)) {
		if len(alike[pattern]) == 1 {
			assumptions = append(assumptions, fmt.Sprintf(given, folderInWords(dir), filesOf(alike[pattern][0])))
			continue
		}
		var names []string
		for _, e := range alike[pattern] {
			names = append(names, e.name)
		}
		assumptions = append(assumptions, fmt.Sprintf(given+", for each %s of %s", folderInWords(dir), pattern, placeholder, strings.Join(names, ", ")))
	}
	return assumptions
}

// folderInWords names a folder within a sentence.
func folderInWords(dir string) string {
	if dir == "." {
		return "the top folder"
	}
	return dir
}
