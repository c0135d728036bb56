package terragrunt

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/eval"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

const valuesFile = "terragrunt.values.hcl"

// session is the evaluation of one unit or stack, with all the files that it reads.
type session struct {
	Place
	env     *graph.Environment
	machine *ops.Machine
	// configs holds the results of read_terragrunt_config, and nil for one in progress.
	configs map[string]*term.Term
	opened  []string
	private []func() bool
	outputs []Output
	diags   hcl.Diagnostics
}

func newSession(env *graph.Environment, place Place) *session {
	return &session{Place: place, env: env, machine: ops.NewMachine(env.Providers), configs: map[string]*term.Term{}}
}

func (s *session) errorf(at hcl.Range, summary, detail string, args ...any) {
	s.diags = append(s.diags, &hcl.Diagnostic{Severity: hcl.DiagError, Summary: summary, Detail: fmt.Sprintf(detail, args...), Subject: &at})
}

func (s *session) pastLimit(limit *ops.LimitError, base string) hcl.Diagnostics {
	start := hcl.Range{Filename: path.Join(s.Dir, base), Start: hcl.InitialPos, End: hcl.InitialPos}
	s.errorf(cmp.Or(limit.Range, start), "Input is past a limit", "%s.", limit.Message)
	return s.diags
}

func (s *session) exists(name string) bool {
	_, err := s.Tree.Resolve(name)
	return err == nil
}

// unitFile names the configuration in a folder. Terragrunt prefers the one in JSON.
func (s *session) unitFile(dir string) string {
	if name := path.Join(dir, UnitFileJSON); s.exists(name) {
		return name
	}
	return path.Join(dir, UnitFile)
}

func (s *session) files(dir string) eval.Files {
	files, private := graph.Files(s.env, s.Tree, dir)
	s.private = append(s.private, private)
	return files
}

func (s *session) isPrivate() bool {
	return slices.ContainsFunc(s.opened, s.Tree.Private) || slices.ContainsFunc(s.private, func(private func() bool) bool { return private() })
}

// open parses a file that is evaluated on behalf of the folder dir. child is
// the file that includes it, or nil.
func (s *session) open(name, dir string, child *file) *file {
	s.opened = append(s.opened, name)
	parsed, diags := s.env.Loader.Parse(s.Tree, name)
	s.diags = append(s.diags, diags...)
	if parsed == nil {
		return nil
	}
	f := s.newFile(name, dir, parsed.Body)
	f.child = child
	if child == nil {
		f.openIncludes()
	}
	return f
}

func (s *session) newFile(name, dir string, body *hclsyntax.Body) *file {
	f := &file{session: s, name: name, dir: dir, body: body, locals: map[string]*term.Term{}}
	f.evaluator = &eval.Evaluator{Machine: s.machine, Scope: f, Files: s.files(path.Dir(name)), Functions: f.functions()}
	return f
}

// contentOf stands for a file's bytes. It is nil if there is no such file.
func (s *session) contentOf(name string) *term.Term {
	data, err := s.Tree.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) || err != nil && !s.exists(name) {
		return nil
	}
	return term.Symbol("(content)", aString, term.String(digestText(term.DigestOf(string(data)))))
}

// contentsAt stands for the files that a word of a command may name from dir. It
// may be a line for a shell, with paths among other words.
func (s *session) contentsAt(dir string, word *term.Term) *term.Term {
	locations, parts := []*term.Term{word}, partsOf(word)
	for i, part := range parts {
		for j, field := range strings.Fields(text(part)) {
			location := term.String(field)
			if i > 0 && j == 0 {
				location = s.machine.Template([]*term.Term{parts[i-1], location})
			}
			locations = append(locations, location)
		}
	}
	var contents []*term.Term
	for _, location := range locations {
		if name, known := eval.TreeName(dir, location); known {
			contents = append(contents, cmp.Or(s.contentOf(name), term.Null))
		}
	}
	return term.Tuple(contents...)
}

// values returns what a stack gives the unit, or has left in its folder.
func (s *session) values() *term.Term {
	if s.Handed.values != nil {
		return s.Handed.values
	}
	s.Handed.values = term.Symbol("values", term.Result{})
	if name := path.Join(s.Dir, valuesFile); s.exists(name) {
		if f := s.open(name, s.Dir, nil); f != nil {
			s.Handed.values = f.object(f.body)
		}
	}
	return s.Handed.values
}

// readConfig is read_terragrunt_config of a file that exists.
func (s *session) readConfig(name string) *term.Term {
	if value, seen := s.configs[name]; seen {
		if value == nil {
			return s.machine.Fail("%s reads itself", name)
		}
		return value
	}
	s.configs[name] = nil
	if len(s.configs) > maxConfigs {
		ops.Exceed("a unit reads more than %d Terragrunt files", maxConfigs)
	}
	fields := map[string]*term.Term{}
	switch f := s.open(name, path.Dir(name), nil); {
	case f == nil:
	case path.Base(name) == valuesFile:
		fields = f.object(f.body).Fields()
	default:
		for _, section := range sections {
			if value := f.section(section); value != nil {
				fields[section] = value
			}
		}
	}
	s.configs[name] = term.Object(fields)
	return s.configs[name]
}

// maxConfigs bounds read_terragrunt_config, which a symlink loop could feed for ever.
const maxConfigs = 1000

// isConfig reports whether a file in a unit's folder is loaded by the engine.
func isConfig(name string) bool { return path.Dir(name) == "." && config.IsConfigFile(name) }
