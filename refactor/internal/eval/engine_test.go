package eval_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tfshift/tfshift/planjson/enginetest"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/source"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

var engineFiles = map[string]string{
	"a.txt": "héllo\r\n", "binary": "\xff\x00", "bom.txt": "\ufeffx", "empty": "",
	"d/b.txt": "b", "d/.hidden": "h", "d/e/c.json": "{}", "d/with space.txt": "s",
	"t/greet": "Hi ${name}!\n%{ for x in xs ~}\n- ${upper(x)}\n%{ endfor ~}\n", "t/whole": "${name}", "t/plain": "$${a} %%{b}",
	"t/outer": `${templatefile("t/whole", {name = name})}.`, "t/broken": "${", "t/lazy": `${true ? "a" : missing}`,
	"t/tries": `${try(missing, "b")}`, "t/reads": `${file("d/b.txt")}`,
}

// engineCases are evaluated inside try, so that failures are compared too.
// local.text is the template "Hi ${name}".
const engineCases = `
try([][0], {}.a, "c")
try([][0])
try(null, 1)
try(tonumber("x"), sensitive(1))
can([][0])
can(null)
can(sensitive(1))
can(false && tobool("x"))
can(null || false)
true ? 1 : "a${[][0]}"
true ? 1 : upper([][0])
sensitive({a = 1}).a
nonsensitive(sensitive("a"))
nonsensitive("a")
nonsensitive([sensitive("a")])
issensitive("a")
issensitive(sensitive("a"))
issensitive([sensitive("a")])
issensitive(true ? "a" : sensitive("b"))
length([sensitive("a")])
length(sensitive(["a"]))
lookup({a = 1}, "a", sensitive(2))
lookup({a = 1}, "b", sensitive(2))
lookup({a = 1, b = sensitive(2)}, "a")
lookup({a = 1}, sensitive("a"), 2)
{a = 1}[sensitive("a")]
tomap({a = 1})[sensitive("a")]
tolist([sensitive("a"), "b"])[1]
tomap({a = sensitive("a"), b = "b"}).b
toset([sensitive("a")])
tostring(sensitive(1))
merge({a = sensitive(1)}, {b = 2}).b
concat([sensitive(1)], [2])[1]
flatten([[sensitive(1)], [2]])[1]
element([sensitive(1), 2], 1)
keys({a = sensitive(1)})
values({a = sensitive(1), b = 2})[1]
one([{a = sensitive(1), b = 2}]).b
coalesce("a", sensitive("b"))
coalescelist(["a"], [sensitive("b")])[0]
join("", ["a", sensitive("b")])
[sensitive(1)] == null
file("a.txt")
file("./d/../a.txt")
file("bom.txt")
file("empty")
file("binary")
file("missing")
file(sensitive("a.txt"))
file(null)
file()
filebase64("binary")
filemd5("binary")
filesha1("a.txt")
filesha256("a.txt")
filesha512("a.txt")
filebase64sha256("a.txt")
filebase64sha512("a.txt")
fileexists("a.txt")
fileexists("missing")
fileexists("d/missing/deeper")
fileset(".", "*.txt")
fileset("d", "*")
fileset("d/", "**")
fileset("d", "**/*.{json,txt}")
fileset(".", "d/*/?.json")
fileset("d/e", "../*.txt")
fileset("d", "./b.txt")
fileset("d", "[a-c].txt")
fileset("missing", "*")
fileset("d", sensitive("b*"))
basename(abspath("d/b.txt"))
templatefile("t/greet", {name = "you", xs = ["a", "b"]})
templatefile("t/greet", {name = "you"})
templatefile("t/greet", {name = sensitive("you"), xs = []})
templatefile("t/whole", {name = [1]})
templatefile("t/whole", tomap({name = 1, other = "x"}))
templatefile("t/whole", {name = "a", other = sensitive("b")})
templatefile("t/whole", sensitive({name = "a"}))
templatefile("t/whole", {name = "a", "not a name" = 1})
templatefile("t/plain", {})
templatefile("t/plain", [])
templatefile("t/plain", null)
templatefile("t/broken", {})
templatefile("t/lazy", {})
templatefile("t/tries", {})
templatefile("t/reads", {})
templatefile("empty", {})
templatefile("bom.txt", {})
templatefile("binary", {})
templatefile("missing", {})
templatestring(local.text, {name = "you"})
templatestring(local.text, {name = sensitive("you")})
templatestring(local.text, {})
`

// terraformCases use a function that tofu lacks.
const terraformCases = `
convert([1, "a"], list(string))
convert({a = 1, z = 2}, object({a = string, b = optional(number)}))
convert({}, object({b = optional(number, 1)}))
convert(["b", "a", "b"], set(any))
convert("x", number)
convert(null, list(string))
convert([sensitive(1), 2], list(string))[1]
`

// tofuCases fail on terraform. The evaluator gives them tofu's values.
const tofuCases = `
templatefile("t/whole", {name = null})
templatefile("t/outer", {name = "a"})
`

// TestOwnFunctionsAgreeWithTheEngines covers the functions that are not in the table of package funcs.
func TestOwnFunctionsAgreeWithTheEngines(t *testing.T) {
	enginetest.Each(t, func(t *testing.T, engine enginetest.Engine) {
		cases, dir := engineCases, t.TempDir()
		switch functions := engine.Run(t, dir, "metadata", "functions", "-json"); {
		case !bytes.Contains(functions, []byte(`"templatestring"`)):
			t.Skipf("%s is too old to have templatestring", engine)
		case engine == enginetest.Tofu:
			cases += tofuCases
		case bytes.Contains(functions, []byte(`"convert"`)):
			cases += terraformCases
		}
		sources := strings.FieldsFunc(cases, func(r rune) bool { return r == '\n' })
		enginetest.WriteFiles(t, dir, engineFiles)
		answers := engineAnswers(t, engine, dir, sources)

		pair, err := source.OpenWorking(t.Context(), dir)
		if err != nil {
			t.Fatal(err)
		}
		w := newWorld()
		w.Files, _ = graph.Files(&graph.Environment{}, pair.New, pair.Scope)
		w.names["local"] = term.Object(map[string]*term.Term{"text": term.String("Hi ${name}")})
		for i, expr := range sources {
			if got := w.value(t, report(expr)); !got.Known() || show(unmarked(got.Value())) != show(answers[i]) {
				t.Errorf("%s\n got %s\nwant %s", expr, show(got.Value()), show(answers[i]))
			}
		}
	})
}

// report returns an expression for the value of another and whether it is sensitive.
func report(expr string) string {
	return fmt.Sprintf(`try([%s, issensitive(%[1]s)], "fails")`, expr)
}

func unmarked(value cty.Value) cty.Value {
	value, _ = value.UnmarkDeep()
	return value
}

// engineAnswers has the engine evaluate the reports of all sources in one run.
func engineAnswers(t *testing.T, engine enginetest.Engine, dir string, sources []string) []cty.Value {
	t.Helper()
	text := "locals {\n text = \"Hi $${name}\"\n}\n"
	for i, expr := range sources {
		text += fmt.Sprintf("output \"o%d\" {\n sensitive = true\n value = %s\n}\n", i, report(expr))
	}
	enginetest.WriteFiles(t, dir, map[string]string{"main.tf": text})
	engine.Run(t, dir, "apply", "-auto-approve")
	data, err := os.ReadFile(filepath.Join(dir, "terraform.tfstate"))
	if err != nil {
		t.Fatal(err)
	}
	var state struct {
		Outputs map[string]struct {
			Value json.RawMessage
			Type  cty.Type
		}
	}
	if err := json.Unmarshal(data, &state); err != nil {
		t.Fatal(err)
	}
	answers := make([]cty.Value, len(sources))
	for i := range answers {
		output := state.Outputs[fmt.Sprint("o", i)]
		if answers[i], err = ctyjson.Unmarshal(output.Value, output.Type); err != nil {
			t.Fatalf("%s: %v", sources[i], err)
		}
	}
	return answers
}
