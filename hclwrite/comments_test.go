package hclwrite

import (
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
)

func TestCommentsAround(t *testing.T) {
	const argument = "x = 1"
	for src, want := range map[string]string{
		"# far\n\n# near\n// nearer\nx = 1 # after\n# below\n": "# near\n// nearer\nx = 1 # after",
		"y = 2 # of y\nx = 1\n":                                "x = 1",
		"y = <<E\n# text\nE\nx = 1\n":                          "x = 1",
		"/* one\n\ntwo */\nx = 1\n":                            "/* one\n\ntwo */\nx = 1",
		"\ufeff# near\r\nx = 1 # after\r\n":                    "# near\r\nx = 1 # after",
	} {
		start := strings.Index(src, argument)
		at := hcl.Range{Start: hcl.Pos{Byte: start}, End: hcl.Pos{Byte: start + len(argument)}}
		if got := string(CommentsIn([]byte(src)).Around(at).SliceBytes([]byte(src))); got != want {
			t.Errorf("in %q: got %q, want %q", src, got, want)
		}
	}
}
