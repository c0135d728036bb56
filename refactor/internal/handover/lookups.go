package handover

import (
	"path"
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/internal/transfer"
)

// read follows a data source to the other side of a split. What used to be a
// reference is usually a remote state's output there, or a lookup by name.
func (vs *views) read(reader *root, isNew bool, data *term.Term, attribute string) *term.Term {
	kind, question := data.Target().Addr.Resource.Type, transfer.Question(data)
	if kind == "terraform_remote_state" {
		return vs.outputs(reader, isNew, question, attribute)
	}
	if !isNew || len(question.Keys()) == 0 || !question.Known() {
		return nil
	}
	var found []origin
	for _, r := range vs.roots {
		if len(r.leavers) == 0 || r.site.Apart(reader.site) || r.site.OtherEnvironment(reader.site) {
			continue
		}
		for _, old := range r.Before.Instances {
			if old.Addr.Resource.Type == kind && term.Same(old.Provider.Settings, data.Args()[1]) && answers(vs.before(r).term(old.Args), question) {
				found = append(found, origin{r, old})
			}
		}
	}
	if len(found) != 1 || vs.open(found[0].root, found[0].old.Addr) {
		return nil
	}
	v := vs.before(found[0].root)
	return v.renamer.Rewrite(v.resolver.Attribute(found[0].old.Addr, attribute))
}

// answers reports whether a resource's arguments hold all that a data source asks for.
func answers(args, question *term.Term) bool {
	if !args.IsMapping() || !question.IsMapping() {
		return term.Same(ops.AsArgument(args), ops.AsArgument(question))
	}
	return !slices.ContainsFunc(question.Keys(), func(name string) bool {
		return args.Get(name) == nil || !answers(args.Get(name), question.Get(name))
	})
}

// outputs returns the outputs of the one deployment whose state a terraform_remote_state names.
func (vs *views) outputs(reader *root, isNew bool, question *term.Term, attribute string) *term.Term {
	settings := question.Get("config")
	if attribute != "outputs" || settings == nil || reader.After == nil {
		return nil
	}
	named := slices.DeleteFunc(slices.Clone(vs.roots), func(r *root) bool {
		return r == reader || r.After == nil || r.site.OtherEnvironment(reader.site) || !keepsStateAt(r, reader, settings)
	})
	if len(named) != 1 || !isNew && named[0].Before == nil {
		return nil
	}
	g, v := named[0].After, vs.after
	if !isNew {
		g, v = named[0].Before, vs.before
	}
	outputs := map[string]*term.Term{}
	for name, value := range g.Outputs {
		// A reference that kept its local address would name an object of the reader.
		if viewed := v(named[0]).term(value); !refersLocally(viewed, g) {
			outputs[name] = viewed
		}
	}
	return term.Object(outputs)
}

func refersLocally(value *term.Term, g *graph.Graph) (found bool) {
	term.Walk(value, term.Refers, func(t *term.Term) bool {
		found = found || t.Op() == term.OpRef && g.Instance(t.Target().Addr) != nil
		return !found
	})
	return found
}

// keepsStateAt reports whether the backend settings that reader gives lead to the state of r.
func keepsStateAt(r, reader *root, settings *term.Term) bool {
	if file := settings.Get("path"); file != nil && file.Op() == term.OpString && path.Dir(path.Join(reader.New.Home, file.Text())) == r.New.Home {
		return true
	}
	backend := r.After.Sources[0].Config.Backend
	if backend == nil {
		return false
	}
	located := false
	for _, name := range []string{"bucket", "storage_account_name", "container_name", "key", "prefix"} {
		own, given := backend.Body.Attributes[name], settings.Get(name)
		if own == nil || given == nil {
			continue
		}
		if !term.Same(r.After.Top.Evaluate(own.Expr).Value, given) {
			return false
		}
		located = located || name == "key" || name == "prefix"
	}
	return located
}
