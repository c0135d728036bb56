package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/tfshift/tfshift/refactor/report"
)

// chooser returns the function that puts each open choice to the person at the terminal.
func (c *console) chooser(ctx context.Context) (func(report.Account) (int, error), error) {
	if !isTerminal(c.stdin) {
		return nil, errors.New("--interactive needs a terminal; without one, paste the blocks that patch suggests")
	}
	return newPrompt(ctx, c.stdin, c.stderr, c.style(c.stderr)).choose, nil
}

// A prompt asks questions until it is told to stop.
type prompt struct {
	cancelled <-chan struct{}
	answers   *bufio.Scanner
	out       io.Writer
	style     report.Style
	stopped   bool
}

func newPrompt(ctx context.Context, in io.Reader, out io.Writer, style report.Style) *prompt {
	return &prompt{cancelled: ctx.Done(), answers: bufio.NewScanner(in), out: out, style: style}
}

// choose returns the position of the chosen candidate, or -1. Enter alone
// chooses none, so that no move is made by habit.
func (p *prompt) choose(choice report.Account) (int, error) {
	if p.stopped {
		return -1, nil
	}
	if err := choice.RenderChoice(p.out, p.style); err != nil {
		return -1, err
	}
	for {
		fmt.Fprint(p.out, "Its number, Enter for none of these, or q to stop asking: ")
		answer, err := p.read()
		if n, _ := strconv.Atoi(answer); n >= 1 && n <= len(choice.Candidates) {
			return n - 1, nil
		}
		p.stopped = answer == "q"
		if err != nil || answer == "" || p.stopped {
			return -1, err
		}
	}
}

// read waits for a line, or for Ctrl-C. The end of input reads as q.
func (p *prompt) read() (string, error) {
	scanned := make(chan bool, 1)
	go func() { scanned <- p.answers.Scan() }()
	select {
	case <-p.cancelled:
		return "", context.Canceled
	case more := <-scanned:
		if !more {
			return "q", p.answers.Err()
		}
		return strings.TrimSpace(p.answers.Text()), nil
	}
}
