package refactor

import (
	"context"

	"github.com/tfshift/tfshift/refactor/internal/deploy"
	"github.com/tfshift/tfshift/refactor/internal/remote"
	"github.com/tfshift/tfshift/refactor/internal/remote/fetch"
)

// locateModules tells discovery how to get remote modules.
func (c *comparison) locateModules(options *deploy.Options) (err error) {
	sources := remote.Options{
		Options:  fetch.Options{Offline: c.options.Offline, Loader: c.env.Loader, Repository: c.pair.Repository, Progress: c.progress},
		DiskPath: c.pair.DiskPath,
	}
	for _, override := range c.options.Modules {
		sources.Overrides = append(sources.Overrides, remote.Override(override))
	}
	if c.modules, err = remote.NewOpener(sources); err != nil {
		return err
	}
	// A stand-in changes deployments none of whose files change.
	options.Locate, options.All = c.modules.Locate, options.All || len(sources.Overrides) > 0
	return nil
}

// buildGraphs evaluates the scenarios, with those remote modules open that they need.
func (c *comparison) buildGraphs(ctx context.Context) error {
	if err := c.modules.Build(ctx, c.set); err != nil {
		return err
	}
	findings, assumptions := c.modules.Account(c.set)
	c.result.Findings = append(c.result.Findings, findings...)
	c.result.Assumptions = append(c.result.Assumptions, assumptions...)
	return nil
}
