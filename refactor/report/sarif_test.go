package report

import (
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

// sarifSchema reads the OASIS schema from go-sarif's source. That package's own
// Validate sees only what survives its structs, and not the bytes that we print.
func sarifSchema(t *testing.T) *jsonschema.Schema {
	dir, err := exec.CommandContext(t.Context(), "go", "list", "-f", "{{.Dir}}", reflect.TypeFor[sarif.Report]().PkgPath()).Output()
	if err != nil {
		t.Fatal(err)
	}
	source := read(t, filepath.Join(strings.TrimSpace(string(dir)), "schema.go"))
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	if err := compiler.AddResource("sarif.json", decode(t, source[strings.Index(source, "`")+1:strings.LastIndex(source, "`")])); err != nil {
		t.Fatal(err)
	}
	return compiler.MustCompile("sarif.json")
}

func decode(t *testing.T, text string) any {
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func TestSARIFMeetsItsSchema(t *testing.T) {
	schema := sarifSchema(t)
	for _, r := range []*Result{{}, sample(), awkwardResult()} {
		if err := schema.Validate(decode(t, render(t, r, SARIF, Style{}))); err != nil {
			t.Error(err)
		}
	}
	misspelt := strings.Replace(render(t, sample(), SARIF, Style{}), "ruleId", "ruleID", 1)
	if schema.Validate(decode(t, misspelt)) == nil {
		t.Error("the schema accepts an unknown field")
	}
}

func TestSARIFMeetsWhatItsSchemaCannotSay(t *testing.T) {
	r := &Result{Findings: []Finding{{Rule: PlanErrored, Message: "tags = {0} and [a](1)"}}}
	result := r.sarif().Runs[0].Results[0]
	if want := `tags = {{0}} and [a\](1)`; result.Message.Text != want {
		t.Errorf("the message is %q, want %q", result.Message.Text, want)
	}
	if len(result.Locations) != 1 || result.Locations[0].Physical.Artifact.URI != "." {
		t.Errorf("a finding with no position is at %v", result.Locations)
	}
}
