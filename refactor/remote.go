package refactor

import (
	"context"

	"github.com/tfshift/tfshift/refactor/internal/deploy"
)

// locateModules tells discovery how to get remote modules.
func (c *comparison) locateModules(context.Context, *deploy.Options) error { return nil }
