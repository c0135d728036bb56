package terragrunt

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Settings that need nothing from this file: they are modelled elsewhere, or have
// no bearing on a plan. A change to any setting that is not listed is
// unmodelled, so that one which Terragrunt adds later cannot pass unseen.
var (
	accountedFor = strings.Fields(`
		locals include inputs terraform remote_state generate dependency feature terraform_binary terraform_version_constraint
		catalog dependencies download_dir errors exclude prevent_destroy skip terragrunt_version_constraint
		retryable_errors retry_max_attempts retry_sleep_interval_sec
		iam_assume_role_duration iam_assume_role_session_name iam_web_identity_token`)
	accountedForInTerraform = strings.Fields(`
		source version include_in_copy extra_arguments before_hook after_hook
		error_hook copy_terraform_lock_file mutable update_source_with_cas`)
)

// beforePlan are the steps whose after_hook can still change what is planned.
var beforePlan = []string{"terragrunt-read-config", "init-from-module", "init"}

// merger builds a unit from its files, lowest precedence first.
type merger struct {
	*Unit
	session    *session
	unmodelled map[string]*term.Term
	extras     []extraArguments
	generates  map[string]generated // by label
	// copyListsSettled says that the terraform block of a shallow include has been
	// taken. Terragrunt drops the lists of files to copy from every later one.
	copyListsSettled bool
}

func (m *merger) takeSettings(f *file) {
	if terraform := f.block("terraform"); terraform != nil {
		m.takeTerraform(f, terraform.Body)
	}
	maps.Copy(m.unmodelled, f.settings(f.body, accountedFor))
	m.Binary = cmp.Or(text(f.argument(f.body, "terraform_binary")), m.Binary)
	m.VersionConstraint = cmp.Or(text(f.argument(f.body, "terraform_version_constraint")), m.VersionConstraint)
}

func (m *merger) takeTerraform(f *file, body *hclsyntax.Body) {
	if attr := body.Attributes["source"]; attr != nil {
		m.Source, m.SourceAt = f.value(attr.Expr), attr.Expr.Range()
	}
	if version := f.argument(body, "version"); version != nil {
		m.version = text(version)
		if !version.Known() {
			m.unmodelled["version"] = version
		}
	}
	if !m.copyListsSettled {
		m.exclude = append(m.exclude, texts(f.argument(body, "exclude_from_copy"))...)
		m.include = append(m.include, texts(f.argument(body, "include_in_copy"))...)
		m.copyListsSettled = f.strategy != "deep"
	}
	maps.Copy(m.unmodelled, f.settings(body, accountedForInTerraform))
	for _, block := range body.Blocks {
		switch block.Type {
		case "extra_arguments":
			m.addExtraArguments(labelOf(block), f.object(block.Body))
		case "before_hook", "after_hook":
			m.takeHook(f, block)
		}
	}
}

// skips reports whether skip, or an exclude block that covers the plan, is on
// in so many words. A condition may hold in some runs only.
func (f *file) skips() bool {
	isOn := func(attr *hclsyntax.Attribute) bool {
		if attr == nil {
			return false
		}
		literal, isLiteral := attr.Expr.(*hclsyntax.LiteralValueExpr)
		return isLiteral && literal.Val.RawEquals(cty.True)
	}
	if exclude := f.block("exclude"); exclude != nil && isOn(exclude.Body.Attributes["if"]) {
		actions := texts(f.argument(exclude.Body, "actions"))
		return slices.ContainsFunc(actions, func(action string) bool { return action == "plan" || strings.HasPrefix(action, "all") })
	}
	return isOn(f.body.Attributes["skip"])
}

// takeHook notes a hook that runs before the plan, with the files that its command names.
func (m *merger) takeHook(f *file, block *hclsyntax.Block) {
	name := block.Type + " " + labelOf(block)
	if block.Type == "after_hook" && !mayHoldAny(f.argument(block.Body, "commands"), beforePlan...) {
		delete(m.unmodelled, name) // it may take the place of one that does
		return
	}
	command := items(f.argument(block.Body, "execute"))
	m.unmodelled[name] = term.Tuple(term.Object(f.settings(block.Body, []string{"execute", "suppress_stdout"})), term.Tuple(f.withContents(command)...))
	if slices.Contains(texts(term.Tuple(command...)), "workspace") {
		m.Workspace = ""
	}
}

// settings evaluates the arguments and blocks of a body, but for some names.
func (f *file) settings(body *hclsyntax.Body, except []string) map[string]*term.Term {
	values := map[string]*term.Term{}
	for _, name := range slices.Sorted(maps.Keys(body.Attributes)) {
		if slices.Contains(except, name) {
			continue
		}
		if value := f.argument(body, name); value != nil {
			values[name] = value
		}
	}
	for _, block := range body.Blocks {
		if !slices.Contains(except, block.Type) {
			values[strings.TrimSpace(block.Type+" "+labelOf(block))] = term.Object(f.settings(block.Body, nil))
		}
	}
	return values
}
