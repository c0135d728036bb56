package addr_test

import (
	"slices"
	"testing"
	"unicode/utf8"

	"github.com/tfshift/tfshift/refactor/addr"
)

func parse(t *testing.T, text string) addr.Instance {
	t.Helper()
	instance, err := addr.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return instance
}

func TestParseGivesTheEnginesSpelling(t *testing.T) {
	for text, want := range map[string]string{
		"a.b[00]":                   "a.b[0]",
		"resource.a.b":              "a.b",
		"data.a.é-1":                "data.a.é-1",
		`module.m["0"].module.n`:    `module.m["0"].module.n`,
		"module.module.a.data":      "module.module.a.data",
		"ephemeral.a.b":             "ephemeral.a.b",
		"a.b[\"e\u0301\u00a0\"]":    `a.b["é\u00a0"]`,
		`a.b["$${x} %%{y} \"\\\n"]`: `a.b["$${x} %%{y} \"\\\n"]`,
	} {
		if got := parse(t, text).String(); got != want {
			t.Errorf("%s is %s, want %s", text, got, want)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for _, text := range []string{
		"", "a", "a.b.c", "module", "data.a", "module.m.a", "a[0].b", "a.b[0][1]", "a.b[*]", "a.b[-1]", "a.b[1.5]",
		"a.b[1e30]", "a.b[x]", `a.b["${x}"]`, `"a.b"`, "module[0].m",
	} {
		if got, err := addr.Parse(text); err == nil {
			t.Errorf("%q parsed as %s", text, got)
		}
	}
}

func TestCompare(t *testing.T) {
	ordered := []string{"a.b", "a.b[2]", "a.b[10]", `a.b["10"]`, `a.b["2"]`, "data.a.a", "module.m", "module.m.a.b", "module.m.module.n", "module.m[0]"}
	for i, a := range ordered {
		for j, b := range ordered {
			if got := parse(t, a).Compare(parse(t, b)); (got < 0) != (i < j) || (got == 0) != (i == j) {
				t.Errorf("%s against %s is %d", a, b, got)
			}
		}
	}
}

func TestDerivedAddresses(t *testing.T) {
	full, outer := parse(t, `module.m[0].module.n["k"].a.b[1]`), parse(t, "module.m[0]")
	rel, inside := full.Within(outer.Module)
	if _, inSibling := full.Within(outer.Block().Module); !inside || inSibling || rel.In(outer.Module) != full {
		t.Errorf("%s within %s is %s", full, outer, rel)
	}
	family := outer.WithKey(addr.AnyKey)
	got := []string{rel.String(), full.Block().String(), full.Static().String(), outer.LastKey().String(), family.String()}
	want := []string{`module.n["k"].a.b[1]`, `module.m[0].module.n["k"].a.b`, "module.m.module.n.a.b", "[0]", "module.m[*]"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if !full.Known() || rel.In(family.Module).Known() {
		t.Error("only an address with AnyKey is not known")
	}
}

func FuzzKeysRoundTrip(f *testing.F) {
	for _, key := range []string{
		"", "0", `a.b["c"]`, `\`, "\n\r\t\x00", "${a}", "$${a}", "$$${a}", "%{a}", "%%{a}", "$", "$%{", "${~", "e\u0301", "\u00a0\ufeff\U000e0001😀",
	} {
		f.Add(key)
	}
	f.Fuzz(func(t *testing.T, name string) {
		if !utf8.ValidString(name) {
			t.Skip("a key is valid UTF-8")
		}
		key := addr.StringKey(name)
		want := addr.Instance{Module: addr.Root.Child("m", key), Resource: addr.Resource{Type: "a", Name: "b"}, Key: key}
		if got := parse(t, want.String()); got != want {
			t.Errorf("%s came back as %s", want, got)
		}
	})
}
