package terragrunt

import (
	"encoding/json"
	"path"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/provider"
	"github.com/tfshift/tfshift/refactor/internal/source"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

type files = map[string]string

func environment() *graph.Environment {
	return &graph.Environment{Loader: config.NewLoader(), Providers: provider.Builtin()}
}

func load(t *testing.T, tree source.Tree, dir string) *Unit {
	t.Helper()
	unit, diags := Load(environment(), Place{Tree: tree, Dir: dir, Repository: "."})
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	return unit
}

func TestInputsAreThoseOfTerragrunt(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/inputs.txtar")
	if err != nil {
		t.Fatal(err)
	}
	all := files{}
	for _, file := range archive.Files {
		all[file.Name] = string(file.Data)
	}
	machine := ops.NewMachine(provider.Builtin())
	checkout := machine.NewRewriter(term.Symbolic, func(t *term.Term) *term.Term {
		if term.Same(t, ops.Top) {
			return term.String("/checkout")
		}
		return nil
	})
	for _, file := range archive.Files {
		if path.Base(file.Name) != "want.json" {
			continue
		}
		t.Run(path.Dir(file.Name), func(t *testing.T) {
			inputs := checkout.Rewrite(term.Object(load(t, source.Memory(all), path.Dir(file.Name)).Given()))
			var got, want any
			if err := json.Unmarshal([]byte(machine.Call("jsonencode", []*term.Term{inputs}).Text()), &got); err != nil {
				t.Fatalf("%s: %v", inputs, err)
			}
			if err := json.Unmarshal(file.Data, &want); err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

// TestUnknowns changes one thing that an input may or may not depend on.
func TestUnknowns(t *testing.T) {
	const dependency = "dependency \"net\" {\n  config_path  = \"../net\"\n  mock_outputs = { id = \"mock\" }\n}\ninputs = { v = dependency.net.outputs.id }"
	for _, test := range []struct {
		name, unit, from, to string
		same                 bool
	}{
		{"mock", dependency, `"mock"`, `"other"`, true},
		{"mock that is deployed", strings.Replace(dependency, "{", "{\nskip_outputs = true", 1), `"mock"`, `"other"`, false},
		{"dependency label", dependency, `"net"|y.net`, `"vpc"|y.vpc`, true},
		{"dependency path", dependency, "../net", "../vpc", false},
		{"output", dependency, "outputs.id", "outputs.arn", false},
		{"default of get_env", `inputs = { v = get_env("A", "x") }`, `"x"`, `"y"`, false},
		{"quiet command", `inputs = { v = run_cmd("./script") }`, `run_cmd(`, `run_cmd("--terragrunt-quiet", `, true},
		{"script", `inputs = { v = run_cmd("./script") }`, "content", "other", false},
		{"script in a line for a shell", `inputs = { v = run_cmd("sh", "-c", "cat ${get_terragrunt_dir()}/script | wc") }`, "content", "other", false},
		{"encrypted file", `inputs = yamldecode(sops_decrypt_file("script"))`, "content", "other", false},
		{"input beside an unknown map", `inputs = merge(yamldecode(sops_decrypt_file("script")), { v = get_platform() })`, "content", "other", true},
		{"input under an unknown map", `inputs = merge({ v = 1 }, yamldecode(sops_decrypt_file("script")))`, "v = 1", "v = 2", false},
		{"feature default", "feature \"f\" { default = true }\ninputs = { v = feature.f.value }", "true", "false", false},
	} {
		t.Run(test.name, func(t *testing.T) {
			input := func(edit func(string) string) *term.Term {
				tree := source.Memory(files{"app/" + UnitFile: edit(test.unit), "app/script": edit("content")})
				return load(t, tree, "app").Input(&config.Variable{Name: "v", Required: true})
			}
			before := input(func(text string) string { return text })
			after := input(func(text string) string {
				for i, from := range strings.Split(test.from, "|") {
					text = strings.ReplaceAll(text, from, strings.Split(test.to, "|")[i])
				}
				return text
			})
			if before.Known() || term.Same(before, after) != test.same {
				t.Errorf("got %s and %s; want symbols, and that they are the same is %t", before, after, test.same)
			}
		})
	}
}

func TestWorkingTree(t *testing.T) {
	tree := source.Memory(files{
		"m/main.tf": "module's", "m/moved.tf": "module's", "m/kept.tf": "module's", "m/backend.tf": "module's",
		"u/moved.tf": "unit's", "u/sub/data": "unit's", "u/.hidden": "unit's", "u/left.out": "unit's",
		"root.hcl": `
remote_state {
  backend  = "s3"
  generate = { path = "backend.tf", if_exists = "overwrite" }
}
generate "kept" {
  path      = "kept.tf"
  if_exists = "skip"
  contents  = "generated"
}
generate "provider" {
  path     = "provider.tf"
  contents = "a = \"x-${get_platform()}\"\nb = ${get_platform()}\n"
}
generate "wild" {
  path     = "wild.tf"
  contents = "${get_platform()}\n"
}`,
		"u/" + UnitFile: "include { path = \"../root.hcl\" }\nterraform {\n  source = \"../m\"\n  exclude_from_copy = [\"*.out\"]\n}",
	})
	unit := load(t, tree, "u")
	working := unit.Over(tree, "m")
	variable := "terragrunt_" + digestText(term.Symbol("get_platform(...)", aString).Digest())[:16]
	want := files{
		"main.tf": "m/main.tf: module's", "kept.tf": "m/kept.tf: module's", "moved.tf": "u/moved.tf: unit's", "sub/data": "u/sub/data: unit's",
		"backend.tf":  "root.hcl: ",
		"provider.tf": "root.hcl: a = \"x-${var." + variable + "}\"\nb = var." + variable + "\n",
		symbolsFile:   "u/terragrunt.hcl: variable \"" + variable + "\" {}\n",
	}
	readable, _ := graph.Files(environment(), working, ".")
	names, err := readable.Glob("m", "**")
	if err != nil {
		t.Fatal(err)
	}
	got := files{}
	for _, name := range names {
		if data, _ := working.ReadFile("m/" + name); name != UnitFile {
			got[name] = Origin(working, "m/"+name) + ": " + strings.TrimPrefix(string(data), signature)
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if got := unit.Unmodelled.Keys(); !cmp.Equal(got, []string{"exclude_from_copy", "generate wild"}) {
		t.Errorf("unmodelled: got %q, want only what may hide or be any file", got)
	}
}

func TestSources(t *testing.T) {
	for written, want := range map[string]string{
		`../../modules//app`:                     "modules/app",
		`${get_repo_root()}//modules/app`:        "modules/app",
		`./.`:                                    "live/app",
		`git::file:///modules.git//app?ref=v1`:   "remote git::file:///modules.git//app?ref=v1 ",
		`git@example.com:acme/app.git//.?ref=v1`: "remote git@example.com:acme/app.git?ref=v1 ",
		`example.com/acme/app`:                   "live/app/example.com/acme/app",
		`https://github.com/acme/app//a?ref=v1`:  "remote git::https://github.com/acme/app.git//a?ref=v1 ",
		`gitlab.com/acme/app.git?ref=v1`:         "remote git::https://gitlab.com/acme/app.git?ref=v1 ",
		`modules.s3.amazonaws.com/app.zip`:       "remote modules.s3.amazonaws.com/app.zip ",
		`tfr:///acme/app/aws//sub?version=1.2.0`: "remote acme/app/aws//sub 1.2.0",
		`${get_env("BASE")}//app`:                "unknown",
	} {
		unit := load(t, source.Memory(files{"live/app/" + UnitFile: `terraform { source = "` + written + `" }`}), "live/app")
		got, isLocal := unit.LocalSource()
		if remote, isKnown := unit.RemoteSource(); !isLocal && isKnown {
			got = "remote " + remote.Source + " " + remote.Version
		} else if !isLocal {
			got = "unknown"
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", written, got, want)
		}
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		"locals { a = local.a }\ninputs = local.a":                                                 ":1,14-21: Invalid Terragrunt configuration; For the unit in ., local.a refers to itself.",
		`inputs = read_terragrunt_config("terragrunt.hcl").inputs`:                                 "terragrunt.hcl reads itself.",
		`include { path = "absent.hcl" }`:                                                          `:1,18-30: Included file not found; "absent.hcl" does not exist.`,
		`inputs = dependency.a.outputs`:                                                            `there is no dependency block named "a" with config_path.`,
		"dependency \"a\" { config_path = dependency.a.outputs.p }\ninputs = dependency.a.outputs": "dependency.a refers to itself.",
		"include \"a\" { path = \"terragrunt.hcl\" }\ninputs = include.a.inputs":                   "there is no such include.",
	} {
		_, diags := Load(environment(), Place{Tree: source.Memory(files{UnitFile: text}), Dir: "."})
		if !diags.HasErrors() || !strings.HasSuffix(diags[0].Error(), want) {
			t.Errorf("%s\n got %v\nwant %s", text, diags, want)
		}
	}
}

func TestInputItem(t *testing.T) {
	const text = "locals { own = { a = 1, b = 2 } }\ninputs = merge(local.own, other(), { \"b\" = 3, (local.key) = 4 })"
	file, diags := config.NewLoader().Parse(source.Memory(files{UnitFile: text}), UnitFile)
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	for name, want := range map[string]string{"a": "1", "b": "3", "key": ""} {
		got := ""
		if item := InputItem(file, name); item != nil {
			got = string(item.ValueExpr.Range().SliceBytes(file.Bytes))
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
