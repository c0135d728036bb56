package eval

import (
	"errors"
	"io/fs"
	"path"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/funcs"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Files is the part of a tree that expressions can read. Names are relative to
// the tree's top.
type Files interface {
	// Dir is the folder from which relative paths start.
	Dir() string
	ReadFile(name string) ([]byte, error)
	// Glob lists the files below dir that match a pattern of fileset, relative to dir.
	Glob(dir, pattern string) ([]string, error)
	// Fingerprint stands for the content of every file whose name has the
	// prefix and suffix. It differs between two trees if any of them does.
	Fingerprint(prefix, suffix string) *term.Term
}

// fileFunction returns the function of that name that looks at the disk, or nil.
func (e *Evaluator) fileFunction(name string) Function {
	digest, readsContent := funcs.OfContent(name)
	var known func(file string, args []*term.Term) (*term.Term, error)
	result, arity := term.Result{Type: cty.String, NonNull: true}, 1
	switch {
	case readsContent:
		known = func(file string, _ []*term.Term) (*term.Term, error) { return e.content(name, file, digest) }
	case name == "abspath":
		known = e.absolute
	case name == "fileexists":
		known, result = e.fileExists, term.Condition
	case name == "fileset":
		known, result.Type, arity = e.fileSet, cty.Set(cty.String), 2
	case name == "templatefile":
		known, result, arity = e.templateFile, term.Result{}, 2
	default:
		return nil
	}
	return func(args []*term.Term) *term.Term {
		if len(args) != arity || args[0].Known() && !args[0].IsPrimitive() {
			return e.Machine.Fail("the function %s rejects its arguments", name)
		}
		return e.onFile(name, args, result, known)
	}
}

// errUnknown says that a file function has arguments that are not known.
var errUnknown = errors.New("not known")

// onFile applies a function to the file that its first argument names. A file
// that is not to be had is outside data, named by its path: CI may build it.
func (e *Evaluator) onFile(name string, args []*term.Term, result term.Result, known func(string, []*term.Term) (*term.Term, error)) *term.Term {
	if e.Files == nil {
		return e.Machine.Call(name, args)
	}
	prefix, whole := knownPrefix(e.Files.Dir(), args[0])
	operands := slices.Clone(args)
	if whole {
		value, err := known(path.Clean(prefix), args)
		switch {
		case err == nil:
			return value
		case errors.Is(err, fs.ErrNotExist) && e.trying > 0:
			return e.Machine.Fail("the file does not exist")
		}
		operands[0] = AbsolutePath(e.Machine, path.Clean(prefix))
	}
	if name != "abspath" && (whole || !args[0].Known()) {
		suffix := ""
		if parts := args[0].Args(); !whole && args[0].Op() == term.OpTemplate && name != "fileset" && parts[len(parts)-1].Op() == term.OpString {
			suffix = path.Ext(parts[len(parts)-1].Text())
		}
		operands = append(operands, e.Files.Fingerprint(prefix, suffix))
	}
	value := term.Symbol(name+"(...)", result, operands...)
	e.Machine.Need(ops.Succeeds(value))
	return value
}

func (e *Evaluator) content(function, file string, digest func([]byte) (cty.Value, error)) (*term.Term, error) {
	data, err := e.Files.ReadFile(file)
	if err != nil {
		return nil, err
	}
	e.Machine.Step(len(data) >> 6)
	if value, err := digest(data); err == nil {
		return term.FromValue(value), nil
	}
	return e.Machine.Fail("the function %s needs a file of UTF-8 text", function), nil
}

func (e *Evaluator) absolute(file string, _ []*term.Term) (*term.Term, error) {
	return AbsolutePath(e.Machine, file), nil
}

func (e *Evaluator) fileExists(file string, _ []*term.Term) (*term.Term, error) {
	_, err := e.Files.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return term.False, nil
	}
	return term.True, err
}

func (e *Evaluator) fileSet(dir string, args []*term.Term) (*term.Term, error) {
	if args[1].Op() != term.OpString {
		return nil, errUnknown
	}
	names, err := e.Files.Glob(dir, args[1].Text())
	e.Machine.Step(len(names))
	elements := make([]*term.Term, len(names))
	for i, name := range names {
		elements[i] = term.String(name)
	}
	return term.StringSet(elements), err
}
