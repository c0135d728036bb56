package refactor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/rewrite"
	"github.com/tfshift/tfshift/refactor/internal/rewrite/extract"
	"github.com/tfshift/tfshift/refactor/internal/rewrite/foreach"
	"github.com/tfshift/tfshift/refactor/internal/rewrite/rename"
	"github.com/tfshift/tfshift/refactor/internal/source"
)

// A Refactoring is an edit for [Rewrite] to make: [Move], [RenameMatching],
// [Extract] or [ForEach]. Addresses are those of the module's own blocks:
// TYPE.NAME, data.TYPE.NAME, module.NAME, local.NAME, var.NAME and output.NAME.
type Refactoring interface {
	// prepare checks the request against the module's syntax, before anything is evaluated.
	prepare(*rewrite.Module) (editor, error)
}

type editor func(context.Context, *rewrite.Workspace) (*rewrite.Rewrite, error)

// Rewrite makes a refactor in the module in Options.Dir, by default the current
// folder, and proves it against the tree as it stands. It takes no old tree,
// plan or state, and needs no git.
//
// If the result cannot be proved free of churn, the proposal changes nothing,
// its findings say why, and its exit code is 2. An address that is not
// declared and a name that is taken are errors.
func Rewrite(ctx context.Context, options Options, refactoring Refactoring) (*Proposal, error) {
	if options.Base != "" || options.Old != "" || len(options.Plans)+len(options.States) > 0 || options.RunPlan {
		return nil, errors.New("a refactor is compared with the tree as it stands, and takes no old tree, plan or state")
	}
	job, err := openRewriting(ctx, options)
	if err != nil {
		return nil, err
	}
	return job.run(ctx, refactoring)
}

// Move renames a declaration, with every reference to it. To is an address of
// the same kind or just a name. If it ends in .tf or .tofu, it is instead the
// file of the module that the declaration moves to.
type Move struct{ From, To string }

func (m Move) prepare(module *rewrite.Module) (editor, error) {
	if !rename.IsFile(m.To) {
		return renaming(rename.One(module, m.From, m.To))
	}
	name, err := module.Find(m.From)
	return func(_ context.Context, w *rewrite.Workspace) (*rewrite.Rewrite, error) {
		return rename.ToFile(w, name, m.To)
	}, err
}

// RenameMatching renames in bulk, as by regexp.Regexp.ReplaceAllString. Pattern
// is tried on each name, and where it finds nothing there, on the whole address.
type RenameMatching struct{ Pattern, Replacement string }

func (r RenameMatching) prepare(module *rewrite.Module) (editor, error) {
	return renaming(rename.Matching(module, r.Pattern, r.Replacement))
}

func renaming(names rename.Names, err error) (editor, error) {
	return func(_ context.Context, w *rewrite.Workspace) (*rewrite.Rewrite, error) {
		return rename.Apply(w, names)
	}, err
}

// Extract moves resources, data sources, module calls and locals into a new module.
type Extract struct {
	Addresses []string
	// To is the new call, as module.NAME or just NAME.
	To string
	// Dir is the new module's folder, from this one's. The default is modules/NAME.
	Dir string
}

func (e Extract) prepare(module *rewrite.Module) (editor, error) {
	call, err := rewrite.ParseName("module." + strings.TrimPrefix(e.To, "module."))
	if err != nil || call.Kind != refs.Call {
		return nil, fmt.Errorf("the new module is written module.NAME or NAME, not %q", e.To)
	}
	names, problems := make([]refs.Name, len(e.Addresses)), make([]error, len(e.Addresses))
	for i, address := range e.Addresses {
		names[i], problems[i] = module.Find(address)
	}
	return func(ctx context.Context, w *rewrite.Workspace) (*rewrite.Rewrite, error) {
		return extract.Apply(ctx, w, names, call, e.Dir)
	}, errors.Join(problems...)
}

// ForEach turns the count of a resource, data source or module call into for_each.
type ForEach struct {
	Address string
	// Key is an expression in which each.value is an element of the list that is
	// counted, and count.index its position. The default is the element, or
	// its name, key or id.
	Key string
}

func (f ForEach) prepare(module *rewrite.Module) (editor, error) {
	name, err := module.Find(f.Address)
	return func(ctx context.Context, w *rewrite.Workspace) (*rewrite.Rewrite, error) {
		return foreach.Apply(ctx, w, name, f.Key)
	}, err
}

// Declaration is something in a module that a [Refactoring] can name.
type Declaration struct {
	Address string
	// Counted says that it has a count.
	Counted bool
}

// Declarations lists what the module in a folder declares, by address.
func Declarations(ctx context.Context, dir string) ([]Declaration, error) {
	pair, name, err := source.OpenAround(ctx, dir)
	if err != nil {
		return nil, err
	}
	module, err := rewrite.NewFiles(config.NewLoader(), pair.New).Module(name)
	if err != nil {
		return nil, err
	}
	var declarations []Declaration
	for name, all := range module.Declarations {
		declarations = append(declarations, Declaration{name.String(), all[0].Has("count")})
	}
	slices.SortFunc(declarations, func(a, b Declaration) int { return strings.Compare(a.Address, b.Address) })
	return declarations, nil
}
