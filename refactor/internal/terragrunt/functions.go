package terragrunt

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/eval"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/source"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

var aString = term.Result{Type: cty.String, NonNull: true}

// outsideStrings are the functions whose result is a string from outside the tree.
var outsideStrings = []string{
	"get_env", "get_platform", "get_aws_account_id", "get_aws_account_alias", "get_aws_caller_identity_arn",
	"get_aws_caller_identity_user_id", "get_terraform_command", "get_terragrunt_source_cli_flag",
}

// commandLists are the functions that list the engine's commands. Only whether plan is among them matters.
var commandLists = []string{
	"get_terraform_commands_that_need_vars", "get_terraform_commands_that_need_input",
	"get_terraform_commands_that_need_locking", "get_terraform_commands_that_need_parallelism",
}

// functions returns Terragrunt's own functions. Any other that the engines
// lack too is left waiting on its arguments.
func (f *file) functions() map[string]eval.Function {
	absolute := func(name string) eval.Function {
		return func([]*term.Term) *term.Term { return eval.AbsolutePath(f.machine, name) }
	}
	functions := map[string]eval.Function{
		"get_terragrunt_dir":          absolute(f.dir),
		"get_original_terragrunt_dir": absolute(f.Dir),
		"get_repo_root":               absolute(f.Repository),
		"get_path_from_repo_root":     func([]*term.Term) *term.Term { return f.relative(f.Repository, f.dir) },
		"get_path_to_repo_root":       func([]*term.Term) *term.Term { return f.relative(f.dir, f.Repository) },
		"get_working_dir":             func([]*term.Term) *term.Term { return term.Symbol("get_working_dir()", aString, term.String(f.dir)) },
		"get_parent_terragrunt_dir":   f.withInclude(func(dir string) *term.Term { return eval.AbsolutePath(f.machine, dir) }),
		"path_relative_to_include":    f.withInclude(func(dir string) *term.Term { return f.relative(dir, f.dir) }),
		"path_relative_from_include":  f.withInclude(func(dir string) *term.Term { return f.relative(f.dir, dir) }),
		"find_in_parent_folders":      f.findInParentFolders,
		"read_terragrunt_config":      f.onFile("read_terragrunt_config", f.readTerragruntConfig),
		"read_tfvars_file":            f.onFile("read_tfvars_file", f.readVarFile),
		"sops_decrypt_file":           f.onFile("sops_decrypt_file", f.decrypted),
		"run_cmd":                     f.runCommand,
		"abspath":                     f.onPath("abspath", func(name string) *term.Term { return eval.AbsolutePath(f.machine, name) }),
		"dirname":                     f.onPath("dirname", func(name string) *term.Term { return eval.AbsolutePath(f.machine, path.Join(name, "..")) }),
		"basename":                    f.onPath("basename", baseName),
		"mark_as_read":                func(args []*term.Term) *term.Term { return f.machine.Template(args) },
	}
	for _, name := range outsideStrings {
		functions[name] = func(args []*term.Term) *term.Term { return term.Symbol(name+"(...)", aString, args...) }
	}
	for _, name := range commandLists {
		functions[name] = func([]*term.Term) *term.Term { return term.Tuple(term.String("apply"), term.String("plan")) }
	}
	return functions
}

// relative returns the path from one folder to another.
func (f *file) relative(from, to string) *term.Term {
	split := func(name string) []string {
		return slices.DeleteFunc(strings.Split(name, "/"), func(segment string) bool { return segment == "." })
	}
	up, down := split(from), split(to)
	for len(up) > 0 && len(down) > 0 && up[0] == down[0] {
		up, down = up[1:], down[1:]
	}
	if slices.Contains(up, "..") {
		// The way leads through folders above the top, whose names differ between two checkouts.
		top, rest := term.Symbol("(path to the top)", aString, term.Int(len(up))), strings.TrimSuffix("/"+path.Join(down...), "/")
		return f.machine.Template([]*term.Term{top, term.String(rest)})
	}
	return term.String(path.Join(append([]string{".", strings.Repeat("../", len(up))}, down...)...))
}

func baseName(name string) *term.Term {
	if base := path.Base(name); base != "." && base != ".." {
		return term.String(base)
	}
	return term.Symbol("(name of a folder)", aString, term.String(name))
}

// onPath makes a function of paths work on the absolute ones, whose start is not known.
func (f *file) onPath(function string, apply func(name string) *term.Term) eval.Function {
	return func(args []*term.Term) *term.Term {
		if len(args) == 1 && (function == "abspath" || term.Same(partsOf(args[0])[0], ops.Top)) {
			if name, known := eval.TreeName(f.Dir, args[0]); known {
				return apply(name)
			}
		}
		if function == "abspath" {
			return term.Symbol("abspath(...)", aString, append([]*term.Term{term.String(f.Dir)}, args...)...)
		}
		return f.machine.Call(function, args)
	}
}

// withInclude passes on the folder of the included file: this one, or the one that the argument names.
func (f *file) withInclude(apply func(dir string) *term.Term) eval.Function {
	return func(args []*term.Term) *term.Term {
		switch {
		case f.child != nil:
			return apply(path.Dir(f.name))
		case f.incomplete != nil:
			return term.Symbol("(included folder)", aString, f.incomplete, term.String(f.dir))
		case len(f.includes) == 0:
			return apply(f.dir)
		}
		for _, parent := range f.includes {
			if len(f.includes) == 1 || len(args) == 1 && text(args[0]) == parent.label {
				return apply(path.Dir(parent.name))
			}
		}
		return f.machine.Fail("with several includes, the function needs the label of one")
	}
}

// maxParents is how far Terragrunt itself looks.
const maxParents = 100

func (f *file) findInParentFolders(args []*term.Term) *term.Term {
	return f.machine.Split(args, func(args []*term.Term) *term.Term {
		wanted := UnitFile
		if len(args) > 0 {
			wanted = text(args[0])
			if wanted == "" {
				return term.Symbol("find_in_parent_folders(...)", aString, append([]*term.Term{term.String(f.dir)}, args...)...)
			}
		}
		dir := f.dir
		for range maxParents {
			dir = path.Join(dir, "..")
			_, err := f.Tree.Resolve(path.Join(dir, wanted))
			if err == nil {
				return eval.AbsolutePath(f.machine, path.Join(dir, wanted))
			}
			if errors.Is(err, source.ErrOutside) {
				break
			}
		}
		if len(args) > 1 {
			return args[1]
		}
		return f.machine.Fail("no folder above %s holds %q", f.dir, wanted)
	})
}

// onFile applies a function to the file that its first argument names. If that
// is not known, the result changes with every changed file that it might be.
func (f *file) onFile(function string, apply func(name string, rest []*term.Term) *term.Term) eval.Function {
	return func(args []*term.Term) *term.Term {
		if len(args) == 0 {
			return f.machine.Fail("%s needs a path", function)
		}
		return f.machine.Split(args, func(args []*term.Term) *term.Term {
			if name, known := eval.TreeName(f.dir, args[0]); known {
				return apply(name, args[1:])
			}
			changed := f.evaluator.Files.Fingerprint(".", extensionOf(args[0]))
			return term.Symbol(function+"(...)", term.Result{}, append([]*term.Term{term.String(f.dir), changed}, args...)...)
		})
	}
}

func (f *file) readTerragruntConfig(name string, fallback []*term.Term) *term.Term {
	if _, err := f.Tree.ReadDir(name); err == nil {
		name = f.unitFile(name)
	}
	switch {
	case f.exists(name):
		return f.readConfig(name)
	case len(fallback) > 0:
		return fallback[0]
	}
	return f.machine.Fail("%s does not exist", name)
}

func (f *file) readVarFile(name string, _ []*term.Term) *term.Term {
	f.opened = append(f.opened, name)
	parsed, diags := f.env.Loader.Values(f.Tree, name)
	if diags.HasErrors() {
		return f.machine.Fail("%s cannot be read as a var file", name)
	}
	fields := map[string]*term.Term{}
	for _, key := range slices.Sorted(maps.Keys(parsed.Body.Attributes)) {
		fields[key] = f.value(parsed.Body.Attributes[key].Expr)
	}
	return f.machine.Call("jsonencode", []*term.Term{term.Object(fields)})
}

// decrypted is known by the encrypted bytes, or by the name of a file that is not in the tree.
func (f *file) decrypted(name string, _ []*term.Term) *term.Term {
	return term.Symbol("sops_decrypt_file(...)", aString, cmp.Or(f.contentOf(name), term.String(name)))
}

// runCommand is known by the command, where it runs, and the files that it names.
func (f *file) runCommand(args []*term.Term) *term.Term {
	command := slices.DeleteFunc(slices.Clone(args), func(arg *term.Term) bool { return strings.HasPrefix(text(arg), "--terragrunt-") })
	return term.Symbol("run_cmd(...)", aString, append([]*term.Term{term.String(f.dir)}, f.withContents(command)...)...)
}

// withContents follows each word of a command with the content of any file that it names.
func (f *file) withContents(command []*term.Term) []*term.Term {
	var words []*term.Term
	for _, word := range command {
		words = append(words, word, f.contentsAt(f.dir, word))
	}
	return words
}
