package main

import (
	"context"
	"io"
	"os"
	"time"

	"golang.org/x/term"

	"github.com/tfshift/tfshift/refactor"
	"github.com/tfshift/tfshift/refactor/report"
)

// A console is what every command shares: the streams, the global flags, and
// the exit code of a run that ends without an error.
type console struct {
	stdin            io.Reader
	stdout, stderr   io.Writer
	noColor, verbose bool
	exitCode         int
}

func (c *console) style(w io.Writer) report.Style {
	color := canDraw(w) && !c.noColor && os.Getenv("NO_COLOR") == ""
	return report.Style{Color: color, Verbose: c.verbose}
}

// analyse runs the slow part of a command, showing its progress on a terminal.
func analyse[T any](ctx context.Context, c *console, options refactor.Options, work func(context.Context, refactor.Options) (T, error)) (T, error) {
	options.Stdin = c.stdin
	options.Progress = func(string) {}
	if canDraw(c.stderr) && options.Choose == nil {
		status := newStatus(c.stderr, func() int { return columns(c.stderr) })
		stop := status.show(time.Second)
		defer stop()
		options.Progress = status.set
	}
	return work(ctx, options)
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// canDraw reports whether w understands escape sequences.
func canDraw(w io.Writer) bool { return isTerminal(w) && os.Getenv("TERM") != "dumb" }

func columns(terminal io.Writer) int {
	if file, ok := terminal.(*os.File); ok {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
			return width
		}
	}
	return 80
}
