package main

import "github.com/spf13/cobra"

// commands makes each subcommand, in the order of the help.
var commands = []func(*console) *cobra.Command{
	newPatch,
	newCheck,
	newExplain,
	newMv,
	newExtract,
	newForEach,
	newVersion,
}

func newRoot(console *console) *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "tfshift",
		Short: "Refactor Terraform and OpenTofu without churn",
		Long: `tfshift compares the old and new configuration, writes the moved, import and
removed blocks and the caller edits that a refactor needs, and checks that it
changes no resource. It needs no state, credentials or providers.`,
		Example: `  tfshift patch            # see what this branch needs
  tfshift patch --write    # add it
  tfshift check            # exit 0 only if no resource would change`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(console.stdin)
	root.SetOut(console.stdout)
	root.SetErr(console.stderr)
	root.SetVersionTemplate("tfshift {{.Version}}\n")
	root.SetFlagErrorFunc(usageError)
	root.PersistentFlags().BoolVar(&console.noColor, "no-color", false, "print no colour (or set NO_COLOR)")
	root.PersistentFlags().BoolVarP(&console.verbose, "verbose", "v", false, "list everything, ungrouped")
	for _, newCommand := range commands {
		command := newCommand(console)
		command.Flags().SortFlags = false
		root.AddCommand(command)
	}
	return root
}

// arguments is a check of positional arguments whose error points to the help.
func arguments(check cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if err := check(cmd, args); err != nil {
			return usageError(cmd, err)
		}
		return nil
	}
}

// completeFolder completes a DIR argument.
func completeFolder(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return nil, cobra.ShellCompDirectiveFilterDirs
}
