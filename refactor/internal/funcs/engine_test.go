package funcs

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tfshift/tfshift/planjson/enginetest"
)

var (
	fileFunctions = strings.Fields("file filebase64 filemd5 filesha1 filesha256 filesha512 filebase64sha256 filebase64sha512")
	contents      = map[string]string{"text": "\ufeffe\u0301\r\n", "binary": "\xff\x00"}
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func evaluate(t *testing.T, call string) (cty.Value, hcl.Diagnostics) {
	t.Helper()
	ctx := &hcl.EvalContext{Functions: map[string]function.Function{}}
	for _, name := range Names() {
		ctx.Functions[name], _ = Lookup(name)
	}
	for _, name := range fileFunctions {
		of, _ := OfContent(name)
		ctx.Functions[name] = fixed(cty.String, func(args []cty.Value) (cty.Value, error) {
			return of([]byte(contents[args[0].AsString()]))
		}, cty.String)
	}
	expr, diags := hclsyntax.ParseExpression([]byte(call), "call", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	return expr.Value(ctx)
}

func allCalls() []string {
	text := strings.TrimSpace(strings.ReplaceAll(string(must(os.ReadFile("testdata/calls.txt"))), "\r", ""))
	calls := strings.Split(strings.ReplaceAll(text, "\n", " ; "), " ; ")
	for _, name := range fileFunctions {
		calls = append(calls, name+`("text")`, name+`("binary")`)
	}
	key := must(rsa.GenerateKey(rand.Reader, 1024))
	secret := must(rsa.EncryptPKCS1v15(rand.Reader, &key.PublicKey, []byte("hé"))) //nolint:staticcheck // As rsadecrypt.
	for label, der := range map[string][]byte{
		"RSA PRIVATE KEY": x509.MarshalPKCS1PrivateKey(key), "PRIVATE KEY": must(x509.MarshalPKCS8PrivateKey(key)),
	} {
		calls = append(calls, fmt.Sprintf("rsadecrypt(%q, %q)",
			base64.StdEncoding.EncodeToString(secret), pem.EncodeToMemory(&pem.Block{Type: label, Bytes: der})))
	}
	return calls
}

func callsOf(name string) func(string) bool {
	return func(call string) bool { return strings.HasPrefix(call, name+"(") }
}

func TestEveryFunctionHasACall(t *testing.T) {
	calls := allCalls()
	for _, name := range Names() {
		if !slices.ContainsFunc(calls, callsOf(name)) {
			t.Errorf("testdata/calls.txt does not call %s", name)
		}
	}
}

func TestCallsAgreeWithTheEngine(t *testing.T) {
	all := allCalls()
	enginetest.Each(t, func(t *testing.T, engine enginetest.Engine) {
		dir := t.TempDir()
		var metadata struct {
			Signatures map[string]json.RawMessage `json:"function_signatures"`
		}
		if err := json.Unmarshal(engine.Run(t, dir, "metadata", "functions", "-json"), &metadata); err != nil {
			t.Fatal(err)
		}
		var calls []string
		for name := range metadata.Signatures {
			if !strings.Contains(name, "::") && !IsBuiltin(name) {
				t.Errorf("%s is neither in the table nor left to the evaluator", name)
			}
			for _, call := range all {
				if callsOf(name)(call) {
					calls = append(calls, call)
				}
			}
		}
		for i, want := range engineResults(t, engine, dir, calls) {
			value, diags := evaluate(t, "["+calls[i]+"]")
			if diags.HasErrors() {
				value = cty.StringVal("fails")
			}
			if got := describe(value); got != want {
				t.Errorf("%s\n   got %s\nengine %s", calls[i], got, want)
			}
		}
		t.Logf("compared %d calls", len(calls))
	})
}

func describe(value cty.Value) string {
	if !value.IsWhollyKnown() {
		return "unknown"
	}
	return string(must(ctyjson.Marshal(value, cty.DynamicPseudoType)))
}

// engineResults reads the results from the state, which alone keeps their types.
func engineResults(t *testing.T, engine enginetest.Engine, dir string, calls []string) []string {
	t.Helper()
	config := "output \"all\" {\n  value = [\n"
	for _, call := range calls {
		config += fmt.Sprintf("try([%s], \"fails\"),\n", call)
	}
	enginetest.WriteFiles(t, dir, contents)
	enginetest.WriteFiles(t, dir, map[string]string{"main.tf": config + "]\n}\n"})
	engine.Run(t, dir, "apply", "-auto-approve")
	var state struct{ Outputs map[string]json.RawMessage }
	if err := json.Unmarshal(must(os.ReadFile(filepath.Join(dir, "terraform.tfstate"))), &state); err != nil {
		t.Fatal(err)
	}
	var results []string
	for _, value := range must(ctyjson.Unmarshal(state.Outputs["all"], cty.DynamicPseudoType)).Elements() {
		results = append(results, describe(value))
	}
	if len(results) != len(calls) {
		t.Fatalf("%d results for %d calls", len(results), len(calls))
	}
	return results
}

func TestCallsThatDependOnTheReleaseAreUnknown(t *testing.T) {
	for _, call := range []string{
		`signum(0.5)`,
		`merge(true ? null : {a = 1})`,
		`contains(["a"], null)`,
		`contains(["a"], tostring(null))`,
		`yamldecode("a: &x {k: 1}\nc: &z {m: 1}\nb:\n  <<: [*x, *z]")`,
	} {
		if value, diags := evaluate(t, call); diags.HasErrors() || value.IsKnown() {
			t.Errorf("%s = %#v, %v", call, value, diags)
		}
	}
}
