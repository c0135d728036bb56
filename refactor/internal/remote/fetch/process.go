package fetch

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/tfshift/tfshift/refactor/internal/gitenv"
)

// Limits on one command: to go without writing anything, and to run at all.
const (
	stallTimeout   = 15 * time.Second
	commandTimeout = 5 * time.Minute
)

var (
	errStalled = errors.New("its host does not answer")
	errTooSlow = fmt.Errorf("its download takes over %s", commandTimeout)
)

// networkProtocols are the transports that a source may name. The others run commands.
const networkProtocols = "https:http:ssh:git"

// engineVariables would send the engine to the user's own folder, or change what its arguments mean.
var engineVariables = []string{"TF_DATA_DIR", "TF_CLI_ARGS", "TF_CLI_ARGS_get", "TF_WORKSPACE", "TF_LOG"}

// process says how to run git or the engine.
type process struct {
	// dir also takes its temporary files, so that all of its progress shows there.
	dir string
	// protocols are the transports that git may use, joined by colons.
	protocols string
}

// failure is what a program said when it failed.
type failure struct{ stderr string }

func (f *failure) Error() string { return f.stderr }

// run returns the standard output of a program, which can ask the user nothing.
func (p process) run(ctx context.Context, program string, args ...string) (string, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() { cancel(watch(ctx, p.dir)) }()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.WaitDelay = p.dir, time.Second
	cmd.Env = append(gitenv.Environ(cmd.Environ(), engineVariables...),
		"GIT_ALLOW_PROTOCOL="+p.protocols, "GCM_INTERACTIVE=never", "SSH_ASKPASS_REQUIRE=never",
		"GIT_LFS_SKIP_SMUDGE=1", "CHECKPOINT_DISABLE=1", "LC_ALL=C", "TMPDIR="+p.dir, "TMP="+p.dir)
	detach(cmd)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	switch {
	case err == nil, errors.Is(err, exec.ErrWaitDelay): // as when ssh leaves a master connection open
		return string(out), nil
	case errors.Is(err, exec.ErrNotFound):
		return "", fmt.Errorf("%s is not on PATH", program)
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case stderr.Len() > 0:
		return "", &failure{stderr.String()}
	}
	return "", err
}

// watch returns when ctx ends, or with the reason to give up on a command that works in dir.
func watch(ctx context.Context, dir string) error {
	const interval = stallTimeout / 5
	start, progressed, size := time.Now(), time.Now(), int64(0)
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(interval):
		}
		if now := sizeOf(dir); now != size {
			size, progressed = now, time.Now()
		}
		switch {
		case time.Since(progressed) >= stallTimeout:
			return errStalled
		case time.Since(start) >= commandTimeout:
			return errTooSlow
		}
	}
}

func sizeOf(dir string) (size int64) {
	entries, _ := os.ReadDir(dir) // files come and go while the command runs
	for _, entry := range entries {
		if entry.IsDir() {
			size += sizeOf(filepath.Join(dir, entry.Name()))
		} else if info, err := entry.Info(); err == nil {
			size += info.Size()
		}
	}
	return size
}
