//go:build providers

// These tests hold the table to the real providers. docs/providers.md says how
// to run them.

package provider

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/hcl/v2/hclwrite"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tfshift/tfshift/planjson/enginetest"
)

func TestRoundTripUtility(t *testing.T) {
	roundTrip(t, initialise(t, "utility"))
}

func TestRoundTripAWS(t *testing.T) {
	r := initialise(t, "aws")
	startMoto(t)
	roundTrip(t, r)
}

// root is an initialised copy of a folder of testdata.
type root struct {
	engine enginetest.Engine
	dir    string
}

func initialise(t *testing.T, name string) root {
	t.Helper()
	r := root{enginetest.Any(t), t.TempDir()}
	if err := os.CopyFS(r.dir, os.DirFS(filepath.Join("testdata", name))); err != nil {
		t.Fatal(err)
	}
	r.engine.Run(t, r.dir, "init")
	return r
}

func (r root) decode(t *testing.T, into any, args ...string) {
	t.Helper()
	if err := json.Unmarshal(r.engine.Run(t, r.dir, args...), into); err != nil {
		t.Fatal(err)
	}
}

// startMoto runs moto on loopback, and leaves the provider no credentials,
// profile or route by which it could reach a real account.
func startMoto(t *testing.T) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := listener.Addr().String()
	if err := listener.Close(); err != nil {
		t.Fatal(err)
	}
	for _, setting := range os.Environ() {
		name, _, _ := strings.Cut(setting, "=")
		if strings.HasPrefix(name, "AWS_") || strings.HasSuffix(strings.ToUpper(name), "_PROXY") {
			t.Setenv(name, "") // so that it is restored
			if err := os.Unsetenv(name); err != nil {
				t.Fatal(err)
			}
		}
	}
	for name, value := range map[string]string{
		"AWS_ENDPOINT_URL": "http://" + address, "HTTP_PROXY": "http://" + address, "HTTPS_PROXY": "http://" + address,
		"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test", "AWS_EC2_METADATA_DISABLED": "true",
		"AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull,
	} {
		t.Setenv(name, value)
	}
	host, port, _ := strings.Cut(address, ":")
	server := exec.CommandContext(t.Context(), os.Getenv("MOTO_SERVER"), "-H", host, "-p", port)
	if err := server.Start(); err != nil {
		t.Fatalf("MOTO_SERVER must name moto_server: %v", err)
	}
	t.Cleanup(func() { _ = server.Wait() }) // killed with the test's context
	for range 300 {
		if conn, err := net.Dial("tcp", address); err == nil {
			_ = conn.Close()
			return
		}
		time.Sleep(100 * time.Millisecond)
	}
	t.Fatal("moto did not start")
}

// roundTrip applies a root, imports every object into an empty state by the
// table's ID, and requires the plan to differ exactly as the table says.
func roundTrip(t *testing.T, r root) {
	t.Helper()
	const wide = "-parallelism=40" // most of the time goes in the provider's fixed waits
	r.engine.Run(t, r.dir, "apply", "-auto-approve", wide)
	var state tfjson.State
	r.decode(t, &state, "show", "-json")

	set := fixture(t)
	var imports strings.Builder
	configured := map[string]object{}
	for _, resource := range state.Values.RootModule.Resources {
		attributes := valueOf(t, resource.AttributeValues).AsValueMap()
		arguments := object{}
		for _, name := range set[resource.Type][resource.Name] {
			arguments[name] = attributes[name]
		}
		configured[resource.Address] = arguments
		id := cty.StringVal(importID(t, resource, arguments, attributes))
		fmt.Fprintf(&imports, "import {\n  to = %s\n  id = %s\n}\n", resource.Address, hclwrite.TokensForValue(id).Bytes())
	}
	if err := os.Remove(filepath.Join(r.dir, "terraform.tfstate")); err != nil {
		t.Fatal(err)
	}
	enginetest.WriteFiles(t, r.dir, map[string]string{"imports.tf": imports.String()})
	r.engine.Run(t, r.dir, "plan", "-out=plan", wide)
	var plan tfjson.Plan
	r.decode(t, &plan, "show", "-json", "plan")

	types := map[string]bool{}
	for _, change := range plan.ResourceChanges {
		types[change.Type] = true
		checkChange(t, change, configured[change.Address])
	}
	t.Logf("imported %d objects of %d types", len(plan.ResourceChanges), len(types))
}

// importID returns the ID from the state, having checked that all which the
// table derives from the configuration alone agrees with the state.
func importID(t *testing.T, resource *tfjson.StateResource, arguments, attributes object) string {
	t.Helper()
	ty := Builtin().Type(resource.Type)
	if ty == nil || ty.Import == nil {
		t.Fatalf("%s has no import in the table", resource.Type)
	}
	id := text(ty.Import.StateID, attributes, nil)
	if id == "" {
		t.Errorf("%s: the state gives no ID", resource.Address)
	}
	if early := text(ty.Import.ID, arguments, nil); early != "" && early != id {
		t.Errorf("%s: the ID is %q by the configuration, and %q by the state", resource.Address, early, id)
	}
	for name, expr := range ty.Derived {
		if got := text(expr, arguments, nil); got != "" && got != resource.AttributeValues[name] {
			t.Errorf("%s: %s is derived as %q, but is %q", resource.Address, name, got, resource.AttributeValues[name])
		}
	}
	return id + text(ty.Import.Suffix, arguments, nil)
}

func checkChange(t *testing.T, change *tfjson.ResourceChange, arguments object) {
	t.Helper()
	how := Builtin().Type(change.Type).Import
	want := tfjson.Actions{tfjson.ActionNoop}
	for _, lost := range how.Lost {
		value, set := arguments[lost.Argument]
		if !set {
			value = lost.Default
		}
		switch {
		case value.IsNull() && lost.Imported.IsNull(), value.RawEquals(lost.Imported):
		case lost.Replaces:
			want = tfjson.Actions{tfjson.ActionDelete, tfjson.ActionCreate}
		case want.NoOp():
			want = tfjson.Actions{tfjson.ActionUpdate}
		}
	}
	before, _ := change.Change.Before.(map[string]any)
	after, _ := change.Change.After.(map[string]any)
	var differences []string
	unexplained := false
	for name, value := range after {
		if !change.Change.Actions.NoOp() && !reflect.DeepEqual(before[name], value) {
			differences = append(differences, fmt.Sprintf("%s: %v -> %v", name, before[name], value))
			unexplained = unexplained || !how.loses(name) && !want.Replace()
		}
	}
	if change.Change.Importing == nil || unexplained || !slices.Equal(change.Change.Actions, want) {
		t.Errorf("%s: plans %v, the table expects an import and %v; differences: %q", change.Address, change.Change.Actions, want, differences)
	}
}

func valueOf(t *testing.T, attributes map[string]any) cty.Value {
	t.Helper()
	encoded, err := json.Marshal(attributes)
	if err != nil {
		t.Fatal(err)
	}
	var value ctyjson.SimpleJSONValue
	if err := json.Unmarshal(encoded, &value); err != nil {
		t.Fatal(err)
	}
	return value.Value
}
