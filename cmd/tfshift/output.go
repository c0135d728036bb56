package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tfshift/tfshift/refactor"
	"github.com/tfshift/tfshift/refactor/report"
)

// An output delivers a command's result as its flags ask, and sets the exit code.
type output struct {
	console *console
	format  report.Format // "" unless --format is given
	summary string
	write   bool
}

func (o *output) addFlags(cmd *cobra.Command) {
	addChoice(cmd, &o.format, "format", "`NAME`: text, json, markdown, sarif, github, commands", report.Formats())
	cmd.Flags().StringVar(&o.summary, "summary", "", "also append the report to `FILE`, as Markdown")
}

func (o *output) addWriteFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVarP(&o.write, "write", "w", false, "apply the patch instead of printing it")
}

// report prints a result on standard output.
func (o *output) report(result *report.Result) error {
	return o.summarised(result, func() error { return o.render(o.console.stdout, result) })
}

// propose applies a patch, or else prints it. Unless a format is asked for,
// standard output holds nothing but the diff, so that git apply can read it.
func (o *output) propose(ctx context.Context, proposal *refactor.Proposal) error {
	result := proposal.Result
	return o.summarised(result, func() error {
		if o.write {
			if err := proposal.Write(ctx); err != nil {
				return err
			}
			// With no diff to apply, a warning about git apply is noise.
			result.Findings = slices.DeleteFunc(result.Findings, func(f report.Finding) bool { return f.Rule == report.AppliesElsewhere })
		}
		if o.format != "" {
			return o.render(o.console.stdout, result)
		}
		if !o.write {
			if err := unlessClosed(o.diff(result)); err != nil {
				return fmt.Errorf("cannot print the patch: %w", err)
			}
		}
		return o.render(o.console.stderr, result)
	})
}

func (o *output) diff(result *report.Result) error {
	stdout := o.console.stdout
	if isTerminal(stdout) {
		return result.ShowDiff(stdout, o.console.style(stdout))
	}
	_, err := io.WriteString(stdout, result.Diff)
	return err
}

func (o *output) render(w io.Writer, result *report.Result) error {
	o.console.exitCode = result.ExitCode()
	return unlessClosed(result.Render(w, cmp.Or(o.format, report.Text), o.console.style(w)))
}

// summarised opens the summary before deliver runs, so that a wrong path fails
// while nothing has been written.
func (o *output) summarised(result *report.Result, deliver func() error) error {
	if o.summary == "" {
		return deliver()
	}
	file, err := os.OpenFile(o.summary, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return fmt.Errorf("cannot write the summary: %w", err)
	}
	if err = deliver(); err == nil {
		err = result.Render(file, report.Markdown, o.console.style(file))
	}
	return errors.Join(err, file.Close())
}
