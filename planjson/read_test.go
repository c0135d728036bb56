package planjson_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	tfjson "github.com/hashicorp/terraform-json"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/tfshift/tfshift/planjson"
)

const (
	samplePlan = `{"format_version":"1.2","terraform_version":"1.15.5","variables":{"n":{"value":18446744073709551617}},
"planned_values":{},"resource_changes":[{"address":"t.a[\"é\"]","previous_address":"t.b[0]","mode":"managed","type":"t","name":"a","index":"é",
"change":{"actions":["update"],"importing":{"id":"i-1","identity":{"n":1}},"before":{"n":9007199254740993},"after":{"n":[0.1,null,true]},"after_unknown":{},"replace_paths":[["n"]]}}],
"output_changes":{"o":{"actions":["create"],"after":"x"}},"deferred_changes":[{}],"action_invocations":[{"address":"action.t.x"}],
"prior_state":{"format_version":"1.0","values":{"root_module":{"child_modules":[{"resources":[{"address":"module.m.t.a","values":{"n":9007199254740993}}]}]}}},
"configuration":{"root_module":{"resources":[{"address":"t.a","count_expression":{},"expressions":{"n":{"constant_value":9007199254740993},"rule":[{"to":{"references":["t.c.id","t.c"]}}]}}]}},
"complete":false,"errored":true}`
	sampleStateFile = `{"version":4,"lineage":"l","resources":[{"module":"module.m[0]","mode":"managed","type":"t","name":"a",
"provider":"module.m.provider[\"registry.terraform.io/x/t\"].west","instances":[{"index_key":"${a}\"","status":"tainted","deposed":"00",
"attributes":{"input":{"value":[1],"type":["list","number"]},"tags":{"value":"v","type":"web"}},"sensitive_attributes":[[{"type":"get_attr","value":"input"},{"type":"index","value":{"value":0,"type":"number"}}]]}]}]}`
)

// everything is all that can be read from a plan.
type everything struct {
	Plan    *planjson.Plan
	Changes []*tfjson.ResourceChange
	Prior   []*tfjson.StateResource
}

func collect(resources *[]*tfjson.StateResource) planjson.StateVisitor {
	return planjson.StateVisitor{
		Values:   func(*tfjson.StateResource) bool { return true },
		Resource: func(r *tfjson.StateResource) error { *resources = append(*resources, r); return nil },
	}
}

func readAll(r io.Reader) (all everything, err error) {
	all.Plan, err = planjson.ReadPlan(r, planjson.PlanVisitor{
		Values: func(*tfjson.ResourceChange) bool { return true },
		Change: func(c *tfjson.ResourceChange) error { all.Changes = append(all.Changes, c); return nil },
		Prior:  collect(&all.Prior), Variables: true, OutputValues: true, Config: planjson.Expressions,
	})
	return all, err
}

func TestReadPlanInEveryEncoding(t *testing.T) {
	const big = json.Number("9007199254740993")
	unknown := tfjson.UnknownConstantValue
	expression := func(data tfjson.ExpressionData) *tfjson.Expression { return &tfjson.Expression{ExpressionData: &data} }
	want := everything{
		Plan: &planjson.Plan{
			TerraformVersion: "1.15.5", Errored: true, Complete: new(false), Deferred: 1, Invocations: []string{"action.t.x"},
			Outputs:   map[string]*tfjson.Change{"o": {Actions: tfjson.Actions{"create"}, After: "x"}},
			Variables: map[string]any{"n": json.Number("18446744073709551617")},
			Config: &tfjson.Config{RootModule: &tfjson.ConfigModule{Resources: []*tfjson.ConfigResource{{
				Address: "t.a", CountExpression: expression(tfjson.ExpressionData{ConstantValue: unknown}),
				Expressions: map[string]*tfjson.Expression{
					"n": expression(tfjson.ExpressionData{ConstantValue: big}),
					"rule": expression(tfjson.ExpressionData{ConstantValue: unknown, NestedBlocks: []map[string]*tfjson.Expression{{
						"to": expression(tfjson.ExpressionData{ConstantValue: unknown, References: []string{"t.c.id", "t.c"}}),
					}}}),
				},
			}}}},
		},
		Changes: []*tfjson.ResourceChange{{
			Address: `t.a["é"]`, PreviousAddress: "t.b[0]", Mode: "managed", Type: "t", Name: "a", Index: "é",
			Change: &tfjson.Change{
				Actions: tfjson.Actions{"update"}, Importing: &tfjson.Importing{ID: "i-1", Identity: map[string]any{"n": json.Number("1")}},
				Before: map[string]any{"n": big}, After: map[string]any{"n": []any{json.Number("0.1"), nil, true}},
				AfterUnknown: map[string]any{}, ReplacePaths: []any{[]any{"n"}},
			},
		}},
		Prior: []*tfjson.StateResource{{Address: "module.m.t.a", AttributeValues: map[string]any{"n": big}}},
	}
	for _, enc := range []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		text, err := enc.NewEncoder().String(samplePlan + "\r\n")
		if err != nil {
			t.Fatal(err)
		}
		got, err := readAll(strings.NewReader(text))
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%v: error %v\n%s", enc, err, diff)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, test := range []struct {
		name, text string
		want       error
	}{
		{"nothing", " \n", planjson.ErrEmpty},
		{"shown state", `{"format_version":"1.0","values":{"root_module":{}}}`, planjson.ErrState},
		{"empty shown state", `{"format_version":"1.0"}`, planjson.ErrState},
		{"state file", sampleStateFile, planjson.ErrState},
		{"old state file", `{"version":3,"lineage":"l"}`, planjson.ErrFormatVersion},
		{"log", `{"@level":"info","type":"version"}` + "\n{}", planjson.ErrStream},
		{"two plans", samplePlan + samplePlan, planjson.ErrTrailingData},
		{"wrapper's output", samplePlan + "\n::debug::hunter2", planjson.ErrTrailingData},
		{"next format", `{"format_version":"2.0","planned_values":{}}`, planjson.ErrFormatVersion},
		{"encrypted", `{"serial":1,"lineage":"l","meta":{},"encrypted_data":"hunter2"}`, planjson.ErrEncrypted},
		{"binary", "PK\x03\x04hunter2", planjson.ErrBinary},
		{"text", "No changes.", planjson.ErrMalformed},
		{"null", "null", planjson.ErrMalformed},
		{"array", "[]", planjson.ErrMalformed},
		{"no version", `{"resource_changes":[]}`, planjson.ErrMalformed},
		{"validation", `{"format_version":"1.0","valid":true}`, planjson.ErrMalformed},
		{"no actions", `{"format_version":"1.2","resource_changes":[{"address":"t.a"}]}`, planjson.ErrMalformed},
		{"section twice", `{"format_version":"1.2","resource_changes":[],"resource_changes":[]}`, planjson.ErrMalformed},
		{"wrong type", `{"format_version":"1.2","planned_values":{},"errored":"hunter2"}`, planjson.ErrMalformed},
		{"bad syntax", `{"format_version":"1.2","planned_values":{"hunter2":?}}`, planjson.ErrMalformed},
	} {
		_, err := readAll(strings.NewReader(test.text))
		if !errors.Is(err, test.want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %v", test.name, err, test.want)
		}
	}
}

func TestEveryPrefixIsTruncated(t *testing.T) {
	for end := 1; end < len(samplePlan); end++ {
		if _, err := readAll(strings.NewReader(samplePlan[:end])); !errors.Is(err, planjson.ErrTruncated) {
			t.Fatalf("first %d bytes: got %v", end, err)
		}
	}
}

func TestReadStateFile(t *testing.T) {
	var got []*tfjson.StateResource
	err := planjson.ReadState(strings.NewReader(sampleStateFile), collect(&got))
	want := []*tfjson.StateResource{{
		Address: `module.m[0].t.a["$${a}\""]`, Mode: "managed", Type: "t", Name: "a", Index: `${a}"`,
		ProviderName: "registry.terraform.io/x/t", Tainted: true, DeposedKey: "00",
		AttributeValues: map[string]any{"input": []any{json.Number("1")}, "tags": map[string]any{"value": "v", "type": "web"}},
		SensitiveValues: json.RawMessage(`{"input":true}`),
	}}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("error %v\n%s", err, diff)
	}
}

// largePlan has the given number of unchanged objects, of about 3 KB each.
func largePlan(objects int) []byte {
	var tags []string
	for i := range 30 {
		tags = append(tags, fmt.Sprintf(`"key%d":"some value of ordinary length %d"`, i, i))
	}
	value := `{"id":"i-0123456789","tags":{` + strings.Join(tags, ",") + `}}`
	text := []byte(`{"format_version":"1.2","resource_changes":[`)
	for i := range objects {
		text = fmt.Appendf(text, `{"address":"t.a[%d]","index":%[1]d,"change":{"actions":["no-op"],"before":%s,"after":%[2]s}},`, i, value)
	}
	return append(text[:len(text)-1], "]}"...)
}

func TestReadStateFileWithAProviderForEachInstance(t *testing.T) {
	const state = `{"version":4,"lineage":"l","resources":[{"mode":"managed","type":"t","name":"a",
"instances":[{"index_key":"eu","provider":"provider[\"registry.opentofu.org/x/t\"].region[\"eu\"]"}]}]}`
	var got []*tfjson.StateResource
	if err := planjson.ReadState(strings.NewReader(state), collect(&got)); err != nil {
		t.Fatal(err)
	}
	if len(got) != 1 || got[0].ProviderName != "registry.opentofu.org/x/t" {
		t.Errorf("got %+v", got)
	}
}

func TestMemoryDoesNotGrowWithThePlan(t *testing.T) {
	const objects = 3000
	text := largePlan(objects)
	live := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	before, growth, seen := live(), 0, 0
	_, err := planjson.ReadPlan(bytes.NewReader(text), planjson.PlanVisitor{Change: func(*tfjson.ResourceChange) error {
		seen++
		if seen == objects {
			growth = live() - before
		}
		return nil
	}})
	if err != nil || seen != objects || growth > len(text)/10 {
		t.Errorf("error %v, %d changes, and %d bytes held for a plan of %d", err, seen, growth, len(text))
	}
}

func BenchmarkReadPlan(b *testing.B) {
	text := largePlan(10_000)
	for _, values := range []bool{false, true} {
		b.Run(fmt.Sprint("values=", values), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				if _, err := planjson.ReadPlan(bytes.NewReader(text), planjson.PlanVisitor{
					Values: func(*tfjson.ResourceChange) bool { return values },
					Change: func(*tfjson.ResourceChange) error { return nil },
				}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// FuzzRead holds that nothing panics, and that both readers find the prior state.
func FuzzRead(f *testing.F) {
	f.Add(samplePlan)
	f.Add(sampleStateFile)
	f.Fuzz(func(t *testing.T, text string) {
		all, planErr := readAll(strings.NewReader(text))
		var state []*tfjson.StateResource
		stateErr := planjson.ReadState(strings.NewReader(text), collect(&state))
		if planErr == nil && stateErr == nil && len(state) < len(all.Prior) {
			t.Errorf("the prior state has %d objects as a plan, and %d as a state", len(all.Prior), len(state))
		}
	})
}
