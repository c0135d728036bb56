package planjson

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/hashicorp/terraform-exec/tfexec"
)

// dataDir is where the engine keeps providers, modules and the selected workspace.
func dataDir() string { return cmp.Or(os.Getenv("TF_DATA_DIR"), ".terraform") }

// initialise runs init in the copy, and leaves the wanted workspace selected.
// terraform-exec drops TF_WORKSPACE, so the selection goes into the copy's data folder.
func (e Engine) initialise(ctx context.Context, tf *tfexec.Terraform, box *sandbox, run Run) error {
	workspace := cmp.Or(run.Workspace, os.Getenv("TF_WORKSPACE"))
	missing := fmt.Errorf("workspace %q does not exist", workspace)
	if workspace != "" {
		// Without a backend block, init would create it. With one that is not
		// initialised yet the list fails, and init makes the check.
		if existing, _, err := tf.WorkspaceList(ctx); err == nil && !slices.Contains(existing, workspace) {
			return missing
		}
		selection := path.Join(run.Dir, filepath.ToSlash(dataDir()), "environment")
		if err := box.write(selection, []byte(workspace)); err != nil {
			return err
		}
	}
	if err := tf.Init(ctx); err != nil {
		return e.failure(ctx, "init", err)
	}
	if workspace == "" {
		return nil
	}
	// Where the wanted workspace is missing and only one exists, init silently selects that one.
	selected, err := tf.WorkspaceShow(ctx)
	if err != nil {
		return e.failure(ctx, "workspace show", err)
	}
	if selected != workspace {
		return missing
	}
	return nil
}
