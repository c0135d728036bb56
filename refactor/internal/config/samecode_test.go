package config

import "testing"

func TestSameCode(t *testing.T) {
	for _, test := range []struct {
		a, b string
		same bool
	}{
		{"a = 1\nbb = 2", "# why\n\na  = 1 // one\r\n/*\n * two\n */\nbb = 2\n", true},
		{`a = "x y"`, `a = "xy"`, false},
		{`a = "x#1"`, `a = "x#2"`, false},
		{"a = <<E\nx\nE\n", "a = <<E\nx\n# y\nE\n", false},
		{"a = <<E\nx\nE\n", "a = <<E\r\nx\r\nE\r\n", false},
		{"a = 1\nb = 2", "a = 1 b = 2", false},
		{"a = 1\nb = 2\n", "a = 1\n/*\nb = 2\n/**/", false},
		{"a = 1\n", "a = 1\n/* open", false},
		{"a = b - c", "a = b-c", false},
	} {
		if got := SameCode([]byte(test.a), []byte(test.b)); got != test.same {
			t.Errorf("SameCode(%q, %q) = %t", test.a, test.b, got)
		}
	}
}
