package planjson

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/terraform-exec/tfexec"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// Run describes a plan to make.
type Run struct {
	// Top is the folder to copy, which should hold the root and its local modules.
	Top string
	// Dir is the root module, slash-separated and relative to Top.
	Dir string
	// Files replace or add to those of the copy, and nil content deletes one.
	// Their names are slash-separated and relative to Top.
	Files map[string][]byte
	// Workspace defaults to TF_WORKSPACE, and then to the one selected in Dir.
	Workspace string
	// VarFiles are paths on disk. Values win over them, and reach the engine in a
	// private file, so that they do not show in the list of processes.
	VarFiles []string
	Values   map[string]cty.Value
	// Progress, if set, gets a line for each stage, and now and then during a long one.
	Progress func(line string)
}

// Plan initialises and plans a private copy of the configuration against the
// real state, and returns the JSON that [ReadPlan] takes. The engine inherits
// the environment. Cancelling ctx interrupts it, and removes the copy.
//
// Absolute paths, such as path.cwd, are those of the copy.
func (e Engine) Plan(ctx context.Context, run Run) (plan io.Reader, err error) {
	if err := checkEnvironment(); err != nil {
		return nil, err
	}
	if run.Progress == nil {
		run.Progress = func(string) {}
	}
	box, err := newSandbox(run.Top)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, box.remove()) }()
	if err := box.fill(ctx, run.Dir, run.Files); err != nil {
		return nil, fmt.Errorf("copying the configuration: %w", err)
	}
	dir, err := box.folder(run.Dir)
	if err != nil {
		return nil, err
	}
	tf, err := tfexec.NewTerraform(dir, string(e))
	if err != nil {
		return nil, err
	}
	run.Progress(e.Name() + " init")
	if err := e.initialise(ctx, tf, box, run); err != nil {
		return nil, err
	}
	run.Progress(e.Name() + " plan")
	planFile := filepath.Join(box.dir, "plan")
	if err := e.plan(ctx, tf, box, run, planFile); err != nil {
		return nil, err
	}
	return e.show(ctx, tf, planFile)
}

// checkEnvironment refuses settings with which init would write outside the copy.
func checkEnvironment() error {
	if !filepath.IsLocal(dataDir()) {
		return errors.New("TF_DATA_DIR lies outside the root module, where init would change it; unset it, or make the plan yourself")
	}
	for _, name := range []string{"TF_CLI_ARGS", "TF_CLI_ARGS_init"} {
		for _, flag := range []string{"-migrate-state", "-force-copy"} {
			if strings.Contains(os.Getenv(name), flag) {
				return fmt.Errorf("%s has %s, with which init could change the state; unset it", name, flag)
			}
		}
	}
	return nil
}

func (e Engine) plan(ctx context.Context, tf *tfexec.Terraform, box *sandbox, run Run, planFile string) error {
	// A plan that is never applied needs no lock, and so can never leave one behind.
	options := []tfexec.PlanOption{tfexec.Lock(false), tfexec.Out(planFile)}
	for _, file := range run.VarFiles {
		path, err := realPath(file)
		if err != nil {
			return err
		}
		options = append(options, tfexec.VarFile(box.counterpart(path)))
	}
	if len(run.Values) > 0 {
		values, path := cty.ObjectVal(run.Values), filepath.Join(box.dir, "values.tfvars.json")
		text, err := ctyjson.SimpleJSONValue{Value: values}.MarshalJSON()
		if err == nil {
			err = os.WriteFile(path, text, 0o600)
		}
		if err != nil {
			return fmt.Errorf("passing the variables: %w", err)
		}
		options = append(options, tfexec.VarFile(path))
	}
	log := &planLog{progress: run.Progress}
	_, err := tf.PlanJSON(ctx, log, options...)
	if err == nil {
		return nil
	}
	if len(log.errors) > 0 {
		err = &PlanError{log.errors}
	}
	return e.failure(ctx, "plan", err)
}
