package report

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
)

var update = flag.Bool("update", false, "rewrite the expected output")

func sample() *Result {
	return &Result{
		Command:     Patch,
		Compared:    "main (1a2b3c4)",
		Deployments: []Deployment{{Name: "envs/prod", Instances: 12, Moved: 2, Planned: true}, {Name: "modules/app", Library: true, Instances: 1}},
		Unaffected:  1,
		Blocks: []Block{
			{Moved, "aws_instance.web", "module.app.aws_instance.web", "envs/prod/moved.tf", "same arguments"},
			{Moved, "aws_subnet.private[0]", `module.network.aws_subnet.private_with_a_long_name["zone a"]`, "envs/prod/moved.tf", "same cidr_block"},
			{Removed, "aws_s3_bucket.logs", "", "envs/prod/removed.tf", ""},
		},
		Edits: []Edit{
			{Position{"envs/prod/main.tf", 9, 3}, "set retention = 7", true},
			{Position{"envs/prod/main.tf", 8, 3}, "rename size to instance_type", false},
		},
		Diff: "--- /dev/null\n+++ b/envs/prod/moved.tf\n@@ -0,0 +1 @@\n+# ```\n",
		Findings: []Finding{
			{Rule: Create, Address: "aws_sqs_queue.jobs", Message: "would be created", Waived: "new in this release"},
			{
				Rule: UnwritableMove, Address: "aws_ebs_volume.a", Message: "has swapped names with aws_ebs_volume.b", Deployments: []string{"envs/prod"},
				Help: "run these commands, which `tfshift patch --format commands` prints as a script", Snippet: "terraform state mv 'a' 'b'\n",
			},
			{
				Rule: Replace, Address: "aws_db_instance.main", Message: "would be replaced", Deployments: []string{"envs/prod"},
				Position: Position{"envs/prod/my db.tf", 3, 1}, Was: Position{"envs/prod/main.tf", 20, 1},
				Differences: []Difference{{"engine", `"mysql"`, `"postgres"`, Position{"envs/prod/my db.tf", 4, 3}}, {Argument: "password"}},
			},
			{Rule: Destroy, Address: "aws_eip.a", Message: "would be destroyed", Was: Position{"envs/prod/main.tf", 30, 1}},
			{Rule: Destroy, Address: "aws_eip.b", Message: "would be destroyed", Was: Position{"envs/prod/main.tf", 32, 1}},
		},
		Assumptions: []string{"var.region has the value in envs/prod/terraform.tfvars"},
	}
}

func render(t *testing.T, r *Result, format Format, style Style) string {
	t.Helper()
	var out bytes.Buffer
	if err := r.Render(&out, format, style); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func golden(t *testing.T, name, got string) {
	t.Helper()
	path := filepath.Join("testdata", name)
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(read(t, path), got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", path, diff)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestFormats(t *testing.T) {
	for _, format := range Formats() {
		golden(t, "sample."+string(format), render(t, sample(), format, Style{}))
	}
}

func TestColorChangesNoText(t *testing.T) {
	colored := render(t, sample(), Text, Style{Color: true})
	plain := regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(colored, "")
	if plain == colored || plain != render(t, sample(), Text, Style{}) {
		t.Errorf("coloured text:\n%q", colored)
	}
}

func large() *Result {
	r := &Result{Command: Patch, Compared: "main", Deployments: []Deployment{{Name: ".", Instances: 4000, Moved: 2000}}}
	for i := range 1000 {
		r.Blocks = append(r.Blocks,
			Block{Moved, fmt.Sprintf("t.a[%d]", i), fmt.Sprintf(`t.a["k]%d"]`, i), "moved.tf", "same arguments"},
			Block{Moved, fmt.Sprintf("t.old%d", i), fmt.Sprintf("t.new%d", i), "moved.tf", ""})
		r.Findings = append(r.Findings,
			Finding{Rule: Destroy, Address: fmt.Sprintf("t.b[%d]", i), Message: "would be destroyed"},
			Finding{Rule: Create, Address: fmt.Sprintf("t.c%d", i), Message: "would be created"},
			Finding{Rule: Update, Address: fmt.Sprintf("t.d%d", i), Message: "would be updated", Differences: []Difference{{Argument: "tags"}}})
		r.Diff += strings.Repeat("+", 100) + "\n"
	}
	return r
}

func TestLargeResultIsGrouped(t *testing.T) {
	golden(t, "large.text", render(t, large(), Text, Style{}))
	verbose := render(t, large(), Text, Style{Verbose: true})
	if findings, blocks := strings.Count(verbose, "error["), strings.Count(verbose, "  moved "); findings != 3000 || blocks != 2000 {
		t.Errorf("--verbose lists %d findings and %d blocks", findings, blocks)
	}
}

func TestOneCauseIsToldOnce(t *testing.T) {
	r := &Result{Command: Patch, Compared: "main", Deployments: []Deployment{{Name: ".", Instances: 6}}}
	for i := range 6 {
		call, at := fmt.Sprintf("module.m%d", i), Position{"main.tf", i + 1, 1}
		r.Edits = append(r.Edits, Edit{Position: at, Summary: call + ": size becomes sku"})
		r.Assumptions = append(r.Assumptions, call+" was not opened")
		r.Findings = append(r.Findings,
			Finding{Rule: InvalidConfiguration, Message: "t.old is not declared.", Position: at},
			Finding{Rule: InvalidConfiguration, Message: call + ` has no variable named "size".`, Position: at},
			Finding{Rule: Update, Address: call + ".t.a", Message: "would be updated", Position: Position{"m/main.tf", 1, 1}, Differences: []Difference{{Argument: "tags"}}})
	}
	golden(t, "repeats.text", render(t, r, Text, Style{})+"\n"+render(t, r, Markdown, Style{}))
}

func TestCommentFitsAndHoldsNoPartOfAPatch(t *testing.T) {
	long, crlf := sample(), sample()
	long.Findings[2].Message = strings.Repeat("long ", 20000)
	long.Diff, crlf.Diff = large().Diff, "+x\r\n"
	for _, r := range []*Result{large(), long, crlf} {
		for _, style := range []Style{{}, {Verbose: true}} {
			comment := render(t, r, Markdown, style)
			if len(comment) > 65536 || strings.Contains(comment, "```diff") || !strings.HasSuffix(comment, "Run `tfshift patch` to get it.\n") {
				t.Errorf("a comment of %d bytes ends with %q", len(comment), comment[len(comment)-100:])
			}
		}
	}
}

func TestLastLine(t *testing.T) {
	var lines strings.Builder
	for _, r := range []Result{{Command: Check}, {Command: Patch}, {Command: Patch, Diff: "d"}, {Command: Patch, Diff: "d", Written: true}} {
		for _, rules := range [][]*Rule{{}, {Create}, {Create, Destroy}, {Update}, {MoveToNowhere}, {MayChange}, {MayCreate, MayDestroy}, {InvalidMove}, {AmbiguousMove, Destroy}, {ApplyOrder}} {
			r.Findings = each(rules, func(rule *Rule) Finding { return Finding{Rule: rule} })
			verdict, next := r.conclusion()
			if line := verdict + " " + next; !strings.HasSuffix(render(t, &r, Text, Style{}), "\n"+line+"\n") {
				t.Errorf("not the whole last line: %s", line)
			}
			names := each(rules, func(rule *Rule) string { return rule.Name })
			fmt.Fprintf(&lines, "%s diff=%t written=%t %v\n  %s %s\n", r.Command, r.Diff != "", r.Written, names, verdict, next)
		}
	}
	golden(t, "conclusions.text", lines.String())
}

const awkward = "a\x1b[2J\r\n::error::x \u009b\u202e\x7f ##[error]y 100%, <img> @team [l](u) `` $(exit 7)"

func awkwardResult() *Result {
	at := Position{awkward, 1, 1}
	return &Result{
		Command: Patch, Compared: awkward, Diff: awkward,
		Deployments: []Deployment{{Name: awkward}},
		Blocks:      []Block{{Moved, awkward, awkward, awkward, awkward}},
		Edits:       []Edit{{Position: at, Summary: awkward}},
		Assumptions: []string{awkward, strings.Repeat("x", 75) + " ::error::wrapped"},
		Findings: []Finding{
			{UnwritableMove, []string{awkward}, awkward, awkward, at, at, []Difference{{awkward, awkward, awkward, at}}, awkward, "", false, ""},
			{Rule: PossibleMove, Snippet: awkward, Waived: awkward},
		},
	}
}

func TestUsersTextIsHarmless(t *testing.T) {
	outputs := map[Format]string{}
	for _, format := range Formats() {
		outputs[format] = render(t, awkwardResult(), format, Style{Verbose: true})
	}
	var diff, failure bytes.Buffer
	if err := awkwardResult().ShowDiff(&diff, Style{}); err != nil {
		t.Fatal(err)
	}
	Errors(&failure, fmt.Errorf("%s", awkward), Style{})
	outputs["diff"], outputs["error"] = diff.String(), failure.String()
	for format, out := range outputs {
		for line := range strings.SplitSeq(out, "\n") {
			control := strings.ContainsFunc(line, func(r rune) bool { return !unicode.IsPrint(r) })
			ours := format == GitHub && regexp.MustCompile(`^::\w+ title=tfshift [a-z-]+(,file=[^:,]+,line=1)?::`).MatchString(line)
			if control || strings.Contains(line, "##[") || strings.HasPrefix(strings.TrimSpace(line), "::") && !ours {
				t.Errorf("%s: %q", format, line)
			}
		}
	}
}

func TestMarkdownKeepsMarkupInCode(t *testing.T) {
	for text, want := range map[string]string{
		"set size = 7, then run `tfshift patch`.": "set size = 7, then run `tfshift patch`.",
		"ask @team about #12: <img src=x>":        "ask `@team` about `#12`: `<img` `src=x>`",
		"see https://h/p, www.h.org or [l](u)":    "see `https://h/p`, `www.h.org` or `[l](u)`",
		"1. a`b and *c*":                          "`1`. `` a`b `` and `*c*`",
		"/approve t.a[\"x | y\"] with --write":    "`/approve` `t.a[\"x | y\"]` with `--write`",
	} {
		if got := prose(text); got != want {
			t.Errorf("prose(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestScriptRunsSharedCommandsOnceAndNoComment(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("sh is not on PATH")
	}
	r := awkwardResult()
	swap := Finding{Rule: UnwritableMove, Snippet: "echo swap"}
	r.Findings = append(r.Findings, swap, swap, Finding{Rule: UnwritableMove, Snippet: "echo waived", Waived: "done"})
	out, err := exec.CommandContext(t.Context(), "sh", "-c", render(t, r, Commands, Style{})).CombinedOutput()
	if err != nil || string(out) != "swap\n" {
		t.Errorf("%q, %v", out, err)
	}
}

func TestJSONCarriesTheExactPatch(t *testing.T) {
	for _, diff := range []string{awkward, "+# caf\xe9\n"} {
		var got jsonDocument
		out := render(t, &Result{Diff: diff}, JSON, Style{})
		if err := json.Unmarshal([]byte(out), &got); err != nil || !utf8.ValidString(out) || got.Patch+string(got.PatchBase64) != diff {
			t.Errorf("%v in %s", err, out)
		}
	}
}
