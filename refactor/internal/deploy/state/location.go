// Package state tells where a state lives, and whether that changes.
//
// Only the arguments that locate a state count. Of a backend that it does not
// know all of them do, and none is printed.
package state

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/deploy/static"
	"github.com/tfshift/tfshift/refactor/internal/eval"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/report"
)

// backend says which arguments locate a state. Credentials, regions and
// locking can change without moving it.
type backend struct {
	required []string
	optional map[string]string // with their defaults
}

var backends = map[string]backend{
	"s3":         {[]string{"bucket", "key"}, map[string]string{"workspace_key_prefix": "env:", "endpoint": ""}},
	"gcs":        {[]string{"bucket"}, map[string]string{"prefix": ""}},
	"azurerm":    {[]string{"storage_account_name", "container_name", "key"}, nil},
	"oss":        {[]string{"bucket"}, map[string]string{"prefix": "env:", "key": "terraform.tfstate"}},
	"cos":        {[]string{"bucket"}, map[string]string{"prefix": "", "key": "terraform.tfstate"}},
	"oci":        {[]string{"bucket", "namespace"}, map[string]string{"key": "terraform.tfstate", "workspace_key_prefix": "tf-state-env"}},
	"consul":     {[]string{"path"}, map[string]string{"address": "", "datacenter": ""}},
	"http":       {[]string{"address"}, nil},
	"pg":         {[]string{"conn_str"}, map[string]string{"schema_name": "terraform_remote_state", "table_name": "states"}},
	"kubernetes": {[]string{"secret_suffix"}, map[string]string{"namespace": "default", "host": "", "config_context": ""}},
	"cloud":      {[]string{"organization", "workspaces"}, map[string]string{"hostname": "app.terraform.io"}},
	"local":      {[]string{"path"}, map[string]string{"workspace_dir": "terraform.tfstate.d"}},
}

// secretArguments locate a state, and may hold a password too.
var secretArguments = []string{"address", "conn_str", "endpoint"}

// telltaleArguments are those by which a file of backend arguments is known.
var telltaleArguments = []string{"bucket", "key", "prefix", "storage_account_name", "container_name", "conn_str"}

// IsLocatedBy reports whether values are those of a backend, and not of variables.
func IsLocatedBy(values map[string]*term.Term) bool {
	return slices.ContainsFunc(telltaleArguments, func(name string) bool { return values[name] != nil })
}

// Location is where a state lives.
type Location struct {
	Backend string
	Args    map[string]*term.Term
	// Partial says that something outside the tree supplies the rest.
	Partial bool
	// Private keeps the arguments out of reports.
	Private bool
	At      hcl.Range
}

// OfBlock evaluates a backend or cloud block, which may be nil.
func OfBlock(block *hclsyntax.Block, scope *static.Scope) Location {
	if block == nil {
		return Location{Backend: "local", Args: map[string]*term.Term{}}
	}
	l := Location{Backend: "cloud", Args: bodyValues(block.Body, scope), At: block.DefRange()}
	if len(block.Labels) > 0 {
		l.Backend = block.Labels[0]
	}
	return l
}

func bodyValues(body *hclsyntax.Body, scope *static.Scope) map[string]*term.Term {
	values := map[string]*term.Term{}
	for name, attr := range body.Attributes {
		values[name] = scope.Value(attr.Expr)
	}
	for _, block := range body.Blocks {
		values[block.Type] = term.Object(bodyValues(block.Body, scope))
	}
	return values
}

// Settled keeps the arguments that locate the state of a root in dir, with
// those of -backend-config laid over them.
func (l Location) Settled(dir string, given ...map[string]*term.Term) Location {
	all := maps.Clone(l.Args)
	for _, values := range given {
		maps.Copy(all, values)
	}
	maps.DeleteFunc(all, func(_ string, value *term.Term) bool {
		return value.Op() == term.OpNull || value.Op() == term.OpString && value.Text() == ""
	})
	switch endpoints := all["endpoints"]; {
	case l.Backend == "remote":
		l.Backend = "cloud"
	case l.Backend == "s3" && endpoints != nil && endpoints.IsMapping() && endpoints.Get("s3") != nil:
		all["endpoint"] = endpoints.Get("s3")
	case l.Backend == "gcs" && all["prefix"] != nil && all["prefix"].Op() == term.OpString:
		all["prefix"] = term.String(strings.Trim(all["prefix"].Text(), "/"))
	case l.Backend == "local":
		if name, known := eval.TreeName(dir, cmp.Or(all["path"], term.String("terraform.tfstate"))); known {
			all["path"] = term.String(name)
		}
	}
	if selector := all["workspaces"]; selector != nil && selector.IsMapping() && selector.Get("name") != nil {
		all["workspaces"] = selector.Get("name") // a project only groups workspaces
	}
	known, isKnown := backends[l.Backend]
	if !isKnown {
		l.Args, l.Private = all, true
		return l
	}
	l.Args = map[string]*term.Term{}
	for _, name := range known.required {
		if all[name] != nil {
			l.Args[name] = all[name]
		}
	}
	l.Partial = len(l.Args) < len(known.required)
	for name, fallback := range known.optional {
		l.Args[name] = cmp.Or(all[name], term.String(fallback))
	}
	return l
}

// Keeps reports whether a settled location has all that a backend or cloud block
// says about the state of a root in dir. That is true of any, if the block says nothing.
func (l Location) Keeps(block Location, dir string) bool {
	own := block.Settled(dir)
	for name, value := range own.Args {
		if block.Args[name] != nil && (l.Backend != own.Backend || l.Args[name] == nil || !term.Same(l.Args[name], value)) {
			return false
		}
	}
	return true
}

// Key is equal for two locations that say the same.
func (l Location) Key() string {
	return fmt.Sprintf("%s %x", l.Backend, term.Object(l.Args).Digest())
}

// Relocation returns a finding unless both locations say the same.
func Relocation(before, after Location) *report.Finding {
	if before.Key() == after.Key() {
		return nil
	}
	finding := &report.Finding{
		Rule: report.StateRelocated, Position: report.PositionOf(after.At), Was: report.PositionOf(before.At),
		Message: "is looked for in another place, so a plan would create everything again",
		Help:    "Keep the old location, or copy the state with init -migrate-state and waive this finding.",
	}
	if before.Backend != after.Backend {
		finding.Differences = []report.Difference{{Argument: "backend", Old: before.Backend, New: after.Backend}}
		return finding
	}
	names := maps.Clone(before.Args)
	maps.Copy(names, after.Args)
	certain := false
	for _, name := range slices.Sorted(maps.Keys(names)) {
		was, is := cmp.Or(before.Args[name], term.Null), cmp.Or(after.Args[name], term.Null)
		if term.Same(was, is) {
			continue
		}
		certain = certain || was != term.Null && is != term.Null
		difference := report.Difference{Argument: name}
		if !before.Private && !after.Private && !slices.Contains(secretArguments, name) {
			difference.Old, difference.New = was.String(), is.String()
		}
		finding.Differences = append(finding.Differences, difference)
	}
	if !certain {
		finding.Message = "may be looked for in another place: part of its location comes from outside the tree on one side only"
	}
	return finding
}
