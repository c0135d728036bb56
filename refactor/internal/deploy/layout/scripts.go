package layout

import (
	"path"
	"strings"
)

var (
	scriptNames = NewVocabulary("makefile gnumakefile justfile jenkinsfile earthfile")
	// pipelineWords are in the paths of the YAML files that run commands, unless those start with a dot.
	pipelineWords = NewVocabulary("ci cd cicd pipeline pipelines workflow workflows buildspec cloudbuild atlantis taskfile")
)

// isScript reports whether a file is named like a shell script, a Makefile or a CI pipeline.
func isScript(name, base string) bool {
	switch path.Ext(base) {
	case ".sh", ".bash", ".ps1", ".bat", ".cmd", ".mk", ".groovy":
		return true
	case ".yml", ".yaml":
		return name[0] == '.' || strings.Contains(name, "/.") || pipelineWords.In(name)
	case "":
		return scriptNames[strings.ToLower(base)]
	}
	return false
}
