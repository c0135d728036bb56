package remote

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// Limits on one attempt: to be answered at all, and to get a whole package.
const (
	answerTimeout   = 15 * time.Second
	downloadTimeout = 2 * time.Minute
)

// networkProtocols are the transports that a source may name. The others run commands.
const networkProtocols = "https:http:ssh:git"

// redirecting are the variables that would send git or the engine to the user's own repository or folder.
var redirecting = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX", "GIT_NAMESPACE",
	"TF_DATA_DIR", "TF_CLI_ARGS", "TF_CLI_ARGS_get", "TF_WORKSPACE", "TF_LOG",
}

// process says how to run git or the engine.
type process struct {
	dir string
	// protocols are the transports that git may use, joined by colons.
	protocols string
	timeout   time.Duration
}

// failure is what a program said when it failed.
type failure struct{ stderr string }

func (f *failure) Error() string { return f.stderr }

// run returns the standard output of a program, which can ask the user nothing.
func (p process) run(ctx context.Context, program string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, p.timeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.WaitDelay = p.dir, time.Second
	cmd.Env = append(slices.DeleteFunc(cmd.Environ(), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return slices.Contains(redirecting, name)
	}), "GIT_ALLOW_PROTOCOL="+p.protocols, "GIT_TERMINAL_PROMPT=0", "GCM_INTERACTIVE=never", "SSH_ASKPASS_REQUIRE=never",
		"GIT_LFS_SKIP_SMUDGE=1", "CHECKPOINT_DISABLE=1", "LC_ALL=C")
	detach(cmd)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	switch {
	case err == nil, errors.Is(err, exec.ErrWaitDelay): // as when ssh leaves a master connection open
		return string(out), nil
	case errors.Is(err, exec.ErrNotFound):
		return "", fmt.Errorf("%s is not on PATH", program)
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return "", fmt.Errorf("there was no answer in %s", p.timeout)
	case stderr.Len() > 0:
		return "", &failure{stderr.String()}
	}
	return "", err
}
