package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/gitenv"
	"github.com/tfshift/tfshift/refactor/internal/parallel"
)

// git runs commands that only read the work tree whose top is dir.
type git struct {
	ctx context.Context
	dir string
	// gitDir, if set, is another repository from which to read objects.
	gitDir string
}

var errNoGit = errors.New("git is not on PATH; install it, or name the old tree with --old DIR")

func (g git) run(args ...string) (string, error) {
	out, err := g.feed("", args...)
	return string(out), err
}

// runAll runs commands side by side. A nil command has no output.
func (g git) runAll(commands ...[]string) ([]string, error) {
	type result struct {
		out string
		err error
	}
	results := parallel.MapOn(len(commands), commands, func(args []string) (r result) {
		if args != nil {
			r.out, r.err = g.run(args...)
		}
		return r
	})
	outs := make([]string, len(results))
	for i, r := range results {
		if r.err != nil {
			return nil, r.err
		}
		outs[i] = r.out
	}
	return outs, nil
}

func (g git) line(args ...string) (string, error) {
	out, err := g.run(args...)
	return strings.TrimSpace(out), err
}

// feed runs a command on some input. Output past MaxFileSize is ErrTooLarge.
func (g git) feed(input string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(g.ctx, "git", append(gitenv.Args("-c", "core.safecrlf=false"), args...)...)
	cmd.Dir = g.dir
	cmd.Env = append(gitenv.Environ(cmd.Environ()), "GIT_OPTIONAL_LOCKS=0", "GIT_LITERAL_PATHSPECS=1", "GIT_FLUSH=0")
	if g.gitDir != "" {
		cmd.Env = append(cmd.Env, "GIT_DIR="+g.gitDir, "GIT_WORK_TREE=.")
	}
	var stdout, stderr bytes.Buffer
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &stderr
	pipe, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if errors.Is(err, exec.ErrNotFound) {
		return nil, errNoGit
	}
	if err != nil {
		return nil, fmt.Errorf("running git: %w", err)
	}
	_, readErr := stdout.ReadFrom(io.LimitReader(pipe, MaxFileSize+1))
	pipe.Close() // ends a command that has more to say
	err = errors.Join(cmd.Wait(), readErr)
	switch {
	case stdout.Len() > MaxFileSize:
		return nil, ErrTooLarge
	case g.ctx.Err() != nil:
		return nil, g.ctx.Err()
	case err != nil:
		return nil, fmt.Errorf("git %s: %s (%w)", args[0], strings.TrimSpace(stderr.String()), err)
	}
	return stdout.Bytes(), nil
}

// records splits the output of a command that was given -z.
func records(out string) []string {
	all := strings.Split(out, "\x00")
	return all[:len(all)-1]
}
