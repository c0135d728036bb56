package layout

import (
	"path"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/settings"
	"github.com/tfshift/tfshift/refactor/internal/terragrunt"
)

// The files that say how a folder is run.
const (
	LockFile     = ".terraform.lock.hcl"
	LocalState   = "terraform.tfstate"
	ToolVersions = ".tool-versions"
)

// VersionFiles are those of version managers, highest precedence first.
var VersionFiles = []string{".terraform-version", ".opentofu-version", ToolVersions}

// mayMatter passes over most files of a large repository by their extension.
func mayMatter(base string) bool {
	switch path.Ext(base) {
	case ".tf", ".tofu", ".json", ".hcl", ".tfvars", ".tfbackend", ".tfstate", ".conf", ".config", ".backend", ".vars", ".var", base:
		return true
	}
	return strings.Contains(base, "tfvar")
}

// otherFormats are the extensions of code, prose, archives, templates and backup copies.
var otherFormats = NewVocabulary(`bak backup old orig swp enc gpg age tpl tmpl tftpl j2 jinja erb in tfstate tfplan plan log
	md rst adoc html css csv xml yaml yml toml sql pem crt pub sh bash ps1 bat py rb js mjs ts go java rego sentinel mk
	zip gz tgz jar pdf png jpg gif svg`)

func isOtherFormat(name string) bool {
	return otherFormats[strings.ToLower(strings.TrimPrefix(path.Ext(name), "."))] || strings.Contains(path.Base(name), ".pkr")
}

// IsVarFile reports whether a file is named like an argument of -var-file, which
// may have any name: prod.tfvars, but also prod.vars or terraform.tfvars.prod.
func IsVarFile(name string) bool {
	extension := path.Ext(strings.TrimSuffix(name, ".json"))
	if extension == ".tfvars" || extension == ".vars" || extension == ".var" {
		return true
	}
	return strings.Contains(path.Base(name), "tfvar") && !config.IsConfigFile(name) && !isOtherFormat(name)
}

// MayBeVarFile reports whether the name of a file leaves it open that it is an argument of -var-file.
func MayBeVarFile(name string) bool { return !config.IsConfigFile(name) && !isOtherFormat(name) }

var backendFolders = NewVocabulary("backend backends backend-config backend-configs")

// IsBackendFile reports whether a file is named like an argument of -backend-config.
func IsBackendFile(name string) bool {
	switch path.Ext(name) {
	case ".tfbackend", ".backend":
		return true
	case ".hcl", ".conf", ".config", ".tfvars":
		return strings.Contains(path.Base(name), "backend") || backendFolders[path.Base(path.Dir(name))]
	}
	return false
}

// mayHoldValues accepts var files, backend files, and those such as env/prod.hcl
// or prod.json, of which only the content can tell.
func mayHoldValues(name string) bool {
	if IsVarFile(name) || IsBackendFile(name) {
		return true
	}
	folder := path.Base(path.Dir(name))
	switch path.Ext(name) {
	case ".hcl", ".conf", ".config":
		return IsData(name) && (Stages.In(path.Base(name)) || Containers[folder] || Stages[folder])
	case ".json":
		return Stages[strings.TrimSuffix(path.Base(name), ".json")]
	}
	return false
}

// IsSurrounding reports whether a file is named like a var, backend, lock or version file.
func IsSurrounding(name string) bool {
	base := path.Base(name)
	return base == LockFile || slices.Contains(VersionFiles, base) || mayHoldValues(name)
}

// notData are the files that tools and people read, and a configuration does not.
var notData = []string{LockFile, settings.Name, terragrunt.UnitFile, terragrunt.UnitFileJSON, terragrunt.StackFile, "README.md", "CHANGELOG.md"}

// IsData reports whether a configuration may read a file that it does not name.
func IsData(name string) bool {
	return !config.IsConfigFile(name) && !config.IsVarFile(name) && !slices.Contains(notData, path.Base(name))
}
