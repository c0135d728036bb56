package report

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

func TestDocsExplainEveryRule(t *testing.T) {
	page := read(t, "../../docs/findings.md")
	for _, rule := range rules {
		if row := fmt.Sprintf("| `%s` | %s | ", rule.Name, rule.Severity); !strings.Contains(page, row) {
			t.Errorf("docs/findings.md needs a row that starts %q", row)
		}
	}
	if rows := regexp.MustCompile("(?m)^\\| `[a-z-]+` \\| [a-z]+ \\| .+ \\| .+ \\|$").FindAllString(page, -1); len(rows) != len(rules) {
		t.Errorf("docs/findings.md explains %d rules, and there are %d", len(rows), len(rules))
	}
}

func TestDocsExplainEveryJSONField(t *testing.T) {
	page := read(t, "../../docs/json.md")
	for _, field := range regexp.MustCompile(`json:"(\w+)`).FindAllStringSubmatch(read(t, "json.go"), -1) {
		if !strings.Contains(page, "`"+field[1]+"`") {
			t.Errorf("docs/json.md does not explain %s", field[1])
		}
	}
}
