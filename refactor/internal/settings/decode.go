package settings

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

type decoder struct {
	*File
	dir   string // of the file being read
	diags hcl.Diagnostics
}

func (d *decoder) errorf(at hcl.Range, summary, detail string, args ...any) {
	d.diags = append(d.diags, &hcl.Diagnostic{Severity: hcl.DiagError, Summary: summary, Detail: fmt.Sprintf(detail, args...), Subject: &at})
}

// EngineNamed returns the engine that a user names, or [engine.Either] for any other word.
func EngineNamed(name string) engine.Kind {
	switch name {
	case "terraform":
		return engine.Terraform
	case "tofu", "opentofu":
		return engine.OpenTofu
	}
	return engine.Either
}

// globSyntax matches what a folder's name must not bring into a pattern.
var globSyntax = regexp.MustCompile(`[*?\[\]{}\\]`)

func (d *decoder) file(body *hclsyntax.Body) {
	d.only(body, []string{"engine", "ignore", "ignore_arguments"}, "deployment", "waiver", "migration", "resource_type", "data_source", "provider")
	if attr := body.Attributes["engine"]; attr != nil {
		name := d.text(attr)
		d.Engine = EngineNamed(name)
		if d.Engine == engine.Either && name != "" {
			d.errorf(attr.Expr.Range(), "Unknown engine", `The engine is "terraform" or "tofu".`)
		}
	}
	for _, pattern := range d.texts(body.Attributes["ignore"]) {
		if !doublestar.ValidatePattern(pattern) {
			d.errorf(body.Attributes["ignore"].Expr.Range(), "Invalid pattern", "%q is not a glob pattern.", pattern)
		}
		d.ignore = append(d.ignore, path.Join(globSyntax.ReplaceAllString(d.dir, `\$0`), pattern))
	}
	for _, text := range d.texts(body.Attributes["ignore_arguments"]) {
		resourceType, name, _ := strings.Cut(text, ":")
		if resourceType == "" || name == "" {
			d.errorf(body.Attributes["ignore_arguments"].Expr.Range(), "Invalid argument name", `%q is not TYPE:ARGUMENT, such as "aws_instance:tags".`, text)
		}
		d.IgnoreArguments = append(d.IgnoreArguments, Argument{resourceType, name})
	}
	for _, block := range body.Blocks {
		switch block.Type {
		case "deployment":
			d.deployment(block)
		case "waiver":
			d.waiver(block)
		case "migration":
			d.Migrations = append(d.Migrations, block)
		case "resource_type", "data_source", "provider":
			d.Table = append(d.Table, block)
		}
	}
}

func (d *decoder) deployment(block *hclsyntax.Block) {
	d.only(block.Body, []string{"root", "var_files", "vars", "workspace", "backend_config"})
	attrs := block.Body.Attributes
	declared := Deployment{Name: d.label(block, "name"), Workspace: d.text(attrs["workspace"]), Range: block.DefRange()}
	declared.Root = d.join(d.dir, d.text(attrs["root"]), attrs["root"])
	for _, name := range d.texts(attrs["var_files"]) {
		declared.VarFiles = append(declared.VarFiles, d.join(declared.Root, name, attrs["var_files"]))
	}
	for _, name := range d.texts(attrs["backend_config"]) {
		declared.BackendConfig = append(declared.BackendConfig, d.join(declared.Root, name, attrs["backend_config"]))
	}
	if vars := d.value(attrs["vars"]); vars != nil && vars.IsMapping() {
		declared.Vars = vars.Fields()
	} else if vars != nil {
		d.errorf(attrs["vars"].Expr.Range(), "Invalid value", "vars is an object of variables and their values.")
	}
	if i := slices.IndexFunc(d.Deployments, func(other Deployment) bool { return other.Name == declared.Name }); i >= 0 {
		d.errorf(declared.Range, "Duplicate deployment", "%q was already declared at %s.", declared.Name, d.Deployments[i].Range)
	}
	d.Deployments = append(d.Deployments, declared)
}

func (d *decoder) waiver(block *hclsyntax.Block) {
	d.only(block.Body, []string{"reason", "rule"})
	attrs := block.Body.Attributes
	if attrs["reason"] == nil {
		d.errorf(block.DefRange(), "Missing reason", `A waiver says why the finding is acceptable: reason = "...".`)
	}
	d.Waivers = append(d.Waivers, Waiver{Subject: d.label(block, "address"), Rule: d.text(attrs["rule"]), Reason: d.text(attrs["reason"]), Range: block.DefRange()})
}

// only reports every argument and block of a body that is not listed.
func (d *decoder) only(body *hclsyntax.Body, arguments []string, blocks ...string) {
	for _, name := range slices.Sorted(maps.Keys(body.Attributes)) {
		if !slices.Contains(arguments, name) {
			d.errorf(body.Attributes[name].NameRange, "Unknown setting", "%q is not one of: %s.", name, strings.Join(arguments, ", "))
		}
	}
	for _, block := range body.Blocks {
		if !slices.Contains(blocks, block.Type) {
			d.errorf(block.TypeRange, "Unknown block", "%q is not a block that is allowed here (%s).", block.Type, cmp.Or(strings.Join(blocks, ", "), "none is"))
		}
	}
}

func (d *decoder) label(block *hclsyntax.Block, meaning string) string {
	if len(block.Labels) != 1 || block.Labels[0] == "" {
		d.errorf(block.DefRange(), "Invalid label", "A %s block has one label, the %s.", block.Type, meaning)
		return ""
	}
	return block.Labels[0]
}

func (d *decoder) join(dir, name string, attr *hclsyntax.Attribute) string {
	name = strings.ReplaceAll(name, `\`, "/")
	if path.IsAbs(name) || strings.Index(name, ":/") == 1 {
		d.errorf(attr.Expr.Range(), "Absolute path", "%s takes relative paths, so that they hold in the old tree too.", attr.Name)
	}
	return path.Join(dir, name)
}

// value returns nil for an argument that is absent or in error.
func (d *decoder) value(attr *hclsyntax.Attribute) *term.Term {
	if attr == nil {
		return nil
	}
	value, diags := Constant(attr.Expr)
	d.diags = append(d.diags, diags...)
	return value
}

func (d *decoder) text(attr *hclsyntax.Attribute) string {
	value := d.value(attr)
	if value == nil {
		return ""
	}
	if !isText(value) {
		d.errorf(attr.Expr.Range(), "Invalid value", "%s is a string that is not empty.", attr.Name)
		return ""
	}
	return value.Text()
}

func (d *decoder) texts(attr *hclsyntax.Attribute) []string {
	value := d.value(attr)
	if value == nil {
		return nil
	}
	if !value.IsSequence() || slices.ContainsFunc(value.Args(), func(item *term.Term) bool { return !isText(item) }) {
		d.errorf(attr.Expr.Range(), "Invalid value", "%s is a list of strings that are not empty.", attr.Name)
		return nil
	}
	var texts []string
	for _, item := range value.Args() {
		texts = append(texts, item.Text())
	}
	return texts
}

func isText(value *term.Term) bool {
	return value.Op() == term.OpString && strings.TrimSpace(value.Text()) != ""
}
