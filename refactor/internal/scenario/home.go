package scenario

import (
	"path"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/draft"
	"github.com/tfshift/tfshift/refactor/internal/source"
)

// Home returns the folder that takes a scenario's own blocks, as it is in a patched tree.
func (s *Set) Home(scenario *Scenario, tree source.Tree) draft.Home {
	side, kind := scenario.New, scenario.After.Root.Target.Kind
	files := func(dir string) []*config.File {
		if module, diags := s.Env.Loader.Load(tree, dir, kind); !diags.HasErrors() {
			return module.Files
		}
		return nil
	}
	home := draft.Home{Dir: side.Home, Files: files(side.Home)}
	take := func(files []*config.File) {
		for _, file := range files {
			home.Taken = append(home.Taken, path.Base(file.Name))
		}
	}
	if side.Home == side.Module {
		for _, unit := range s.Scenarios {
			if unit.New != nil && unit.New.Module == side.Module && unit.New.Home != side.Home {
				take(files(unit.New.Home))
			}
		}
		return home
	}
	if side.Module != "" {
		take(files(side.Module))
	}
	if scenario.After.Top != nil {
		for _, file := range scenario.After.Top.Source.Config.Files {
			if path.Dir(side.Origin(file.Name)) != side.Home {
				take([]*config.File{file})
			}
		}
	}
	return home
}
