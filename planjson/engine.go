package planjson

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/hashicorp/terraform-exec/tfexec"
)

// Engine is the path of a terraform or tofu binary.
type Engine string

// FindEngine returns the first of the programs that is installed.
func FindEngine(names ...string) (Engine, error) {
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			path, err = filepath.Abs(path)
			return Engine(path), err
		}
	}
	return "", fmt.Errorf("%s is not on PATH", strings.Join(names, " or "))
}

// Name returns the program's name, such as "tofu".
func (e Engine) Name() string { return strings.TrimSuffix(filepath.Base(string(e)), ".exe") }

// Show converts a binary plan to the JSON that [ReadPlan] takes. It needs the
// engine version that wrote the file, and dir must be initialised with the
// same providers. terraform-exec holds the whole document in memory.
func (e Engine) Show(ctx context.Context, dir, planFile string) (io.Reader, error) {
	planFile, err := filepath.Abs(planFile)
	if err != nil {
		return nil, err
	}
	tf, err := tfexec.NewTerraform(dir, string(e))
	if err != nil {
		return nil, err
	}
	return e.show(ctx, tf, planFile)
}

// show returns the text, since the plan that terraform-exec decodes lacks `errored`.
func (e Engine) show(ctx context.Context, tf *tfexec.Terraform, planFile string) (io.Reader, error) {
	// The version is asked for once, and its answer must not end up in the text.
	if _, _, err := tf.Version(ctx, false); err != nil {
		return nil, e.failure(ctx, "version", err)
	}
	var text bytes.Buffer
	tf.SetStdout(&text)
	if _, err := tf.ShowPlanFile(ctx, planFile, tfexec.JSONNumber(true)); err != nil {
		return nil, e.failure(ctx, "show", err)
	}
	return &text, nil
}

func (e Engine) failure(ctx context.Context, command string, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return fmt.Errorf("%s %s failed: %w", e.Name(), command, err)
}
