package restate_test

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/unicode/norm"
)

// FuzzJSONEdits wraps a value of a .tf.json call in a list. The file must stay
// JSON, with the value and its neighbours as they were.
func FuzzJSONEdits(f *testing.F) {
	f.Add("k", "v", "")
	f.Add("a.b", "\"\\\n<é😀>", "\r\n\t")
	f.Add("for", "", " ")
	f.Fuzz(func(t *testing.T, key, value, space string) {
		text := key + "|" + value
		if !utf8.ValidString(text) || !norm.NFC.IsNormalString(text) || strings.ContainsAny(text, "$%") || strings.Trim(space, " \t\r\n") != "" {
			t.Skip("a template, or text that the engine would normalise")
		}
		given := map[string]any{key: value}
		encoded, err := json.Marshal(given)
		if err != nil {
			t.Fatal(err)
		}
		file := strings.ReplaceAll(`{"module":_{"m":_{_"source":_"./m",_"a":_`, "_", space) + string(encoded) + "," + space + `"other": 1}}}`
		var got struct{ Module struct{ M map[string]any } }
		patched := rewrite(t, "main.tf.json", file, "any", "[var.a]")
		if err := json.Unmarshal([]byte(patched), &got); err != nil {
			t.Fatalf("%v in %s", err, patched)
		}
		if diff := cmp.Diff(map[string]any{"source": "./m", "n": []any{given}, "other": 1.0}, got.Module.M); diff != "" {
			t.Error(diff)
		}
	})
}
