// Command tfshift makes Terraform and OpenTofu safe to refactor.
//
// This package holds only flags, streams and exit codes; package refactor
// decides, and package report words it. Exit codes 2 and 3 are always verdicts:
// a mistake in usage, an interrupt and a panic are not allowed to look like one.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/tfshift/tfshift/refactor/report"
)

const exitError = 1

func main() {
	tuneRuntime()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	// A write to a closed pipe then fails, where it would have killed the process.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	console := &console{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	os.Exit(execute(ctx, console, newRoot(console), os.Args[1:]))
}

func setGCPercent(percent int) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(percent)
	}
}

func tuneRuntime() {
	// Most of what a run allocates lives until it exits, so collecting early is
	// wasted. The limit brings the collector back for the largest trees.
	setGCPercent(400)
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(1350 << 20)
	}
	// What execute cannot recover from, such as a panic in another goroutine,
	// then aborts the process. It would otherwise exit 2, which reads as a verdict.
	debug.SetTraceback("crash")
}

// execute runs a command line and returns its exit code.
func execute(ctx context.Context, console *console, root *cobra.Command, args []string) (code int) {
	defer func() {
		if cause := recover(); cause != nil {
			fmt.Fprintf(console.stderr, "error: this is a bug in tfshift; please report it.\n\npanic: %v\n\n%s", cause, debug.Stack())
			code = exitError
		}
	}()
	root.SetArgs(args)
	err := root.ExecuteContext(ctx)
	if err == nil {
		return console.exitCode
	}
	if ctx.Err() != nil {
		err = errors.New("interrupted")
	}
	report.Errors(console.stderr, err, console.style(console.stderr))
	return exitError
}

// usageError adds the way to a command's help to a mistake in its command line.
func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w\nRun `%s --help` for usage.", err, cmd.CommandPath()) //nolint:revive,staticcheck // the last line is a sentence for a person
}

// unlessClosed drops the error of a reader that has seen enough, such as head.
func unlessClosed(err error) error {
	if errors.Is(err, syscall.EPIPE) {
		return nil
	}
	return err
}
