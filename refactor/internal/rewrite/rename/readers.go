package rename

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/rewrite"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
)

// stateReaders refuses to rename an output that another deployment may read
// from this one's state. Under either name that reader would fail, or silently
// take a fallback, until both have been applied.
func (r *renamer) stateReaders(labels map[string]string) error {
	deployments := r.deployments()
	if len(deployments) == 0 {
		return nil
	}
	names, err := r.AllFiles()
	if err != nil {
		return err
	}
	for _, name := range names {
		for _, use := range r.usesNearOutputs(name) {
			output := stateOutput(use)
			if labels[output] == "" || !slices.ContainsFunc(deployments, func(s *scenario.Scenario) bool { return r.mayRead(use, s) }) {
				continue
			}
			return rewrite.Refuse(use.Range(), fmt.Sprintf("This may read output.%s from the state, which has the new name only once it is applied.", output),
				"Add the new output beside the old one and apply it. Then switch this reader over, and delete the old output.")
		}
	}
	return nil
}

// usesNearOutputs returns the references in a file, if it loads and may read a state.
func (r *renamer) usesNearOutputs(name string) []refs.Use {
	if !config.IsConfigFile(name) && path.Ext(name) != ".hcl" {
		return nil
	}
	if text, _ := r.Tree.ReadFile(name); !bytes.Contains(text, []byte("outputs")) {
		return nil
	}
	file, err := r.Tree.Parse(name)
	if err != nil {
		return nil
	}
	return refs.Uses(file.Body)
}

// stateOutput returns the output that a reference reads from a state, or "".
func stateOutput(use refs.Use) string {
	if kind := use.Name.Resource.Type; kind != "terraform_remote_state" && kind != "dependency" {
		return ""
	}
	at := slices.IndexFunc(use.Tail, func(step refs.Step) bool { return step.Name == "outputs" })
	if at < 0 || at+1 == len(use.Tail) {
		return ""
	}
	return use.Tail[at+1].Name
}

// mayRead is false only where constants show that a reference reads another deployment's state.
func (r *renamer) mayRead(use refs.Use, s *scenario.Scenario) bool {
	file := r.Tree.Holding(use.Range())
	if use.Name.Resource.Type == "dependency" {
		for _, block := range config.BlocksOf(file.Body, "dependency") {
			if unit := constant(block, "config_path"); slices.Equal(block.Labels, []string{use.Name.Resource.Name}) && unit != "" && path.Base(file.Name) == "terragrunt.hcl" {
				return r.Tree.SameFolder(path.Join(path.Dir(file.Name), unit), s.Old.Home)
			}
		}
		return true
	}
	reader, err := r.Tree.Module(path.Dir(file.Name))
	if err != nil || reader.Declarations[use.Name] == nil || r.Config.Backend == nil {
		return true
	}
	settings := reader.Declarations[use.Name][0].Block.Body.Attributes["config"]
	return settings == nil || !contradicts(settings.Expr, r.Config.Backend)
}

// contradicts reports whether a reader's settings name another state than a backend block does.
func contradicts(settings hclsyntax.Expression, backend *hclsyntax.Block) bool {
	object, ok := settings.(*hclsyntax.ObjectConsExpr)
	return ok && slices.ContainsFunc(object.Items, func(item hclsyntax.ObjectConsItem) bool {
		setting := rewrite.Literal(item.KeyExpr)
		theirs, ours := rewrite.Literal(item.ValueExpr), constant(backend, setting)
		// A workspace adds to the front of a key.
		return slices.Contains([]string{"bucket", "key", "prefix"}, setting) && theirs != "" && ours != "" && !strings.HasSuffix(theirs, ours)
	})
}

func constant(block *hclsyntax.Block, argument string) string {
	if attribute := block.Body.Attributes[argument]; attribute != nil {
		return rewrite.Literal(attribute.Expr)
	}
	return ""
}
