package config

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
)

var times = strings.Repeat

func heredoc(lines int) string { return "a = <<-EOT\n" + times(times("x", 79)+"\n", lines) + "  EOT\n" }

func TestInputPastALimitIsRefused(t *testing.T) {
	const n = 3 * maxNesting
	for name, text := range map[string]string{
		"brackets":      "a = " + times("[", 300_000),
		"hidden":        "a = " + times(`["]", /* ] */ # ]`+"\n", n),
		"blocks":        times("b {\n", n),
		"unclosed":      times("b {\n a = }\n", n),
		"unary":         "a = " + times("!-", n) + "1",
		"conditional":   "a = " + times("a ? b : ", n) + "1",
		"binary":        "a = { for k in x : k => 1" + times("\n+ a::b()", n) + "}",
		"nested chains": "a = " + times("(", 100) + "1" + times(times("+1", 100)+")", 100),
		"indexes":       "a = b" + times("[c]", n),
		"splats":        "a = b" + times("[*]", n),
		"templates":     "a = " + times(`"${`, n),
		"directives":    `a = "` + times("%{if a}", n) + `"`,
		"deep.json":     times("[", 300_000),
		"string.json":   `{"locals": {"a": "${` + times("(", n) + `"}}`,
	} {
		if _, diags := parseFile([]byte(text), name, configuration); len(diags) != 1 || diags[0].Summary != "Nesting too deep" {
			t.Errorf("%s: %.200v", name, diags)
		}
	}
	_, long := parseFile([]byte(heredoc(50_000)), "a.tf", configuration)
	_, signs := ParseTemplate([]byte(times("$ ", 100_000)), "t")
	_, large := ParseExpression(make([]byte, maxFileSize+1), "e")
	equal(t, []string{long[0].Summary, signs[0].Summary, large[0].Summary}, []string{"Template too long", "Template too long", "File too large"})
}

func TestWideInputIsClearedWithoutTheLexer(t *testing.T) {
	const n = 2 * maxNesting
	for name, text := range map[string]string{
		"heredoc":    heredoc(2000),
		"blocks":     times("resource \"a\" \"b\" {\r\n  c = -d[0] # (\r\n}\r\n", n),
		"list":       "a = [" + times("-1, [a ? b : c], ", n) + "]",
		"object":     "a = {\n" + times("k: [-1]\n", n) + "}",
		"string":     `a = "` + times("[(-", n) + `"`,
		"directives": `a = "` + times("%{ if a }${b}%{ else }c%{~ endif ~}", n) + `"`,
	} {
		if m, sure := scan([]byte(text), false); !sure || !m.fits() {
			t.Errorf("%s: sure %v, height %d, work %d", name, sure, m.height, m.work)
		}
		if _, diags := parseFile([]byte(text), name, configuration); diags.HasErrors() {
			t.Errorf("%s: %v", name, diags)
		}
	}
}

func checkScan(t *testing.T, text string, template bool) {
	t.Helper()
	quick, sure := scan([]byte(text), template)
	if exact, _ := lex([]byte(text), "a", hcl.InitialPos, template); sure && quick.fits() && quick.height < exact.height {
		t.Fatalf("%q (template %v): the scan finds %d, the lexer %d", text, template, quick.height, exact.height)
	}
}

func TestScanMissesNoNesting(t *testing.T) {
	pieces := append(strings.Fields(`" " " ${ ${ %{ } } ~} { ( ) $ % $${ %%{ \ # // /* */ é E a <`), "\n", "\n", "\r\n", " ", "<<E\n", "\nE\n")
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 100_000 {
		var text strings.Builder
		for range random.IntN(10) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		checkScan(t, text.String()+times("(", 15), i%4 == 0)
	}
}

func BenchmarkGuardAndParse(b *testing.B) {
	src := []byte(times("resource \"x_y\" \"a\" {\n  name = \"${var.prefix}-a\"\n  tags = merge(local.tags, { a = b[0] })\n}\n", 1000))
	for name, run := range map[string]func(){
		"guard": func() { _ = guard(src, "a.tf", hcl.InitialPos, false) },
		"both":  func() { _, _ = parseNative(src, "a.tf") },
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(src)))
			for b.Loop() {
				run()
			}
		})
	}
}
