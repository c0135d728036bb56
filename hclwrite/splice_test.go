package hclwrite

import (
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

func TestSpliceHCL(t *testing.T) {
	for _, c := range []struct{ name, src, old, text, want string }{
		{"realigns a clean file", "a = 1\nb = 2\n", "b", "long", "a    = 1\nlong = 2\n"},
		{"leaves an unclean file", "a=1\nb = 2\n", "b", "long", "a=1\nlong = 2\n"},
		{"BOM and CRLF", bom + "a = 1\r\nb = 2 # c\r\n", "b", "c = 3\nlong", bom + "a    = 1\r\nc    = 3\r\nlong = 2 # c\r\n"},
		{"no final newline", "a = x[true]\nb = 2", "b", "cc", "a  = x[true]\ncc = 2"},
		{"tabs", "x {\n\ta = 1\n}\n", "1", "{\n    b = 2\n  }", "x {\n\ta = {\n\t\tb = 2\n\t}\n}\n"},
		{"LF heredoc in a CRLF file", "a = 1\r\n", "1", "<<E\n  x\nE", "a = <<E\r\n  x\nE\r\n"},
		{"CRLF heredoc in an LF file", "a = 1\n", "1", "<<E\r\nx\r\nE\r\nb = 2", "a = <<E\nx\r\nE\nb = 2\n"},
		{"heredoc of the file", "a = <<E\r\n x  = y\r\nE\r\nb = 1\r\n", "1", "2", "a = <<E\r\n x  = y\r\nE\r\nb = 2\r\n"},
	} {
		start := strings.Index(c.src, c.old)
		got, err := SpliceHCL([]byte(c.src), []Edit{{start, start + len(c.old), c.text}})
		if err != nil || string(got) != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.name, got, err, c.want)
		}
	}
}

func TestSpliceOrdersEditsAndRefusesBadOnes(t *testing.T) {
	got, err := Splice([]byte(bom+"abc"), []Edit{{4, 5, "B"}, {4, 4, "1"}, {4, 4, "2"}, {0, 0, "^"}})
	if want := bom + "^a12Bc"; err != nil || string(got) != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
	for _, edits := range [][]Edit{{{0, 2, ""}, {1, 3, ""}}, {{0, 2, ""}, {1, 1, "x"}}, {{2, 1, ""}}, {{-1, 1, ""}}, {{0, 4, ""}}} {
		if got, err := Splice([]byte("abc"), edits); err == nil {
			t.Errorf("%v gave %q", edits, got)
		}
	}
}

func TestAppend(t *testing.T) {
	const block = "m {\n  a = 1\n}\n"
	for src, want := range map[string]string{
		"":                          block,
		bom:                         bom + block,
		"x {}":                      "x {}\n\n" + block,
		"x {}\n":                    "x {}\n\n" + block,
		"x {}\n\n":                  "x {}\n\n" + block,
		"x {\r\n\ta = 1\r\n}":       "x {\r\n\ta = 1\r\n}\r\n\r\nm {\r\n\ta = 1\r\n}\r\n",
		"x {\n  a = <<E\n\tb\nE\n}": "x {\n  a = <<E\n\tb\nE\n}\n\n" + block,
	} {
		if got := Append([]byte(src), block); string(got) != want {
			t.Errorf("Append(%q) = %q, want %q", src, got, want)
		}
	}
}

// doomed finds the blocks and attributes that are named x or y.
func doomed(body *hclsyntax.Body) (ranges []hcl.Range) {
	for name, attribute := range body.Attributes {
		if name == "x" || name == "y" {
			ranges = append(ranges, attribute.SrcRange)
		} else if object, ok := attribute.Expr.(*hclsyntax.ObjectConsExpr); ok {
			ranges = append(ranges, hcl.RangeBetween(object.Items[0].KeyExpr.Range(), object.Items[0].ValueExpr.Range()))
		}
	}
	for _, block := range body.Blocks {
		if block.Type == "x" {
			ranges = append(ranges, block.Range())
		}
		ranges = append(ranges, doomed(block.Body)...)
	}
	return ranges
}

func TestRemove(t *testing.T) {
	for src, want := range map[string]string{
		"a {}\n\nx {}\n\nb {}\n":                          "a {}\n\nb {}\n",
		"a {}\n\nx {}\n\nx {\n  y = 1\n}":                 "a {}\n",
		bom + "x {}\r\n\r\na {}\r\n":                      bom + "a {}\r\n",
		"x {}\n":                                          "",
		"# why\nx {}\n\na {}\n":                           "# why\n\na {}\n",
		"a {\n  x = 1 # note\n  b = 2\n}\n":               "a {\n  # note\n  b = 2\n}\n",
		"a {\n  x = 1\n\n  b = 2\n\n  y = <<E\n}\nE\n}\n": "a {\n  b = 2\n}\n",
		"a {\n  b = 2\n\n  x = 1\n\n}\n":                  "a {\n  b = 2\n\n}\n",
		"a { x = 1 }\n":                                   "a { }\n",
		"o = { k = 1, l = 2 }\n":                          "o = { l = 2 }\n",
		"o = {\n  k = 1,\n  l = 2,\n}\n":                  "o = {\n  l = 2,\n}\n",
	} {
		file, diags := hclsyntax.ParseConfig([]byte(src), "", hcl.InitialPos)
		if diags.HasErrors() {
			t.Fatal(diags)
		}
		got, err := Splice([]byte(src), Remove([]byte(src), doomed(file.Body.(*hclsyntax.Body))...))
		if err != nil || string(got) != want {
			t.Errorf("%q became %q, %v; want %q", src, got, err, want)
		}
	}
}
