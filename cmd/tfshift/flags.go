package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tfshift/tfshift/refactor"
)

// withDir sets the folder from an optional last argument.
func withDir(options refactor.Options, rest []string) refactor.Options {
	if len(rest) > 0 {
		options.Dir = rest[0]
	}
	return options
}

// addSourceFlags adds the flags that say where the old tree is.
func addSourceFlags(cmd *cobra.Command, options *refactor.Options) {
	either := func(target *string) func(string) error {
		return func(value string) error {
			*target = value
			if options.Base != "" && options.Old != "" {
				return errors.New("give --base or --old, not both")
			}
			return present(value)
		}
	}
	cmd.Flags().Func("base", "old tree at a git `REF` (default: merge base)", either(&options.Base))
	cmd.Flags().Func("old", "old tree in `DIR`, with no git", either(&options.Old))
	complete(cmd, "base", cobra.NoFileCompletions)
	complete(cmd, "old", completeFolder)
}

// addInputFlags adds the flags that say how a tree is evaluated.
func addInputFlags(cmd *cobra.Command, options *refactor.Options) {
	flags := cmd.Flags()
	// The library checks an assignment, since a flag's error would repeat a secret.
	flags.Func("var", "set a root variable, as `NAME=VALUE`", func(assignment string) error {
		options.Vars = append(options.Vars, refactor.Var{Assignment: assignment})
		return present(assignment)
	})
	flags.Func("var-file", "read root variables from `FILE`", func(file string) error {
		options.Vars = append(options.Vars, refactor.Var{File: file})
		return present(file)
	})
	flags.Func("module", "read a remote module from disk, as `SOURCE=DIR`", func(value string) error {
		at := strings.LastIndex(value, "=") // a source may hold ?ref=v1
		if at <= 0 || at == len(value)-1 {
			return errors.New("expected SOURCE=DIR")
		}
		options.Modules = append(options.Modules, refactor.ModuleOverride{Source: value[:at], Dir: value[at+1:]})
		return nil
	})
	addChoice(cmd, &options.Engine, "engine", "assume `NAME`, terraform or tofu (default: detected)", []string{"terraform", "tofu"})
	flags.BoolVar(&options.Offline, "offline", false, "fetch no modules (or set TFSHIFT_OFFLINE=1)")
	options.Offline = isOn(os.Getenv("TFSHIFT_OFFLINE"))
}

// isOn reads a switch from the environment. One that is set and does not say no is on, so that "yes" cannot leave a safeguard off.
func isOn(value string) bool {
	return !slices.Contains([]string{"", "0", "false", "no", "off"}, strings.ToLower(value))
}

// addEvidenceFlags adds the flags that bring plans and states.
func addEvidenceFlags(cmd *cobra.Command, options *refactor.Options) {
	flags := cmd.Flags()
	flags.Func("plan", "plan of the new tree, as `[ROOT=]FILE`; - is stdin", appendEvidence(&options.Plans))
	flags.Func("state", "state of the old tree, as `[ROOT=]FILE`", appendEvidence(&options.States))
	flags.BoolVar(&options.RunPlan, "run-plan", false, "plan with the real engine; never applies")
}

// addMatchFlags adds the flags that steer which objects are paired.
func addMatchFlags(cmd *cobra.Command, options *refactor.Options) {
	cmd.Flags().StringArrayVar(&options.Ignore, "ignore", nil, "leave `TYPE:ARG` out of matching, not the verdict")
	complete(cmd, "ignore", cobra.NoFileCompletions)
}

// addGateFlags adds the flags that loosen the verdict.
func addGateFlags(cmd *cobra.Command, options *refactor.Options) {
	cmd.Flags().StringSliceVar(&options.Allow, "allow", nil, "accept these `ACTIONS`, such as create,update")
	complete(cmd, "allow", cobra.FixedCompletions([]string{"create", "update", "replace", "destroy"}, cobra.ShellCompDirectiveNoFileComp))
}

// addChoice adds a flag that takes one of a few words.
func addChoice[T ~string](cmd *cobra.Command, target *T, name, usage string, choices []T) {
	var words []string
	for _, choice := range choices {
		words = append(words, string(choice))
	}
	cmd.Flags().Func(name, usage, func(value string) error {
		if !slices.Contains(words, value) {
			return fmt.Errorf("expected one of %s", strings.Join(words, ", "))
		}
		*target = T(value)
		return nil
	})
	complete(cmd, name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
}

func complete(cmd *cobra.Command, flag string, completion cobra.CompletionFunc) {
	if err := cmd.RegisterFlagCompletionFunc(flag, completion); err != nil {
		panic(err) // the flag was not added first
	}
}

func appendEvidence(list *[]refactor.Evidence) func(string) error {
	return func(value string) error {
		evidence := refactor.Evidence{File: value}
		// A file whose own name holds an equals sign is taken whole.
		if _, err := os.Stat(value); err != nil && strings.Contains(value, "=") {
			evidence.Root, evidence.File, _ = strings.Cut(value, "=")
		}
		*list = append(*list, evidence)
		return present(evidence.File)
	}
}

// present refuses what an unset shell variable leaves, as in --base "$BASE".
// Falling back to the default would have a gate judge something else.
func present(value string) error {
	if value == "" {
		return errors.New("expected a value")
	}
	return nil
}
