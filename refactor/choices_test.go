package refactor_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfshift/tfshift/planjson/enginetest"
	"github.com/tfshift/tfshift/refactor"
	"github.com/tfshift/tfshift/refactor/report"
)

func TestOneChoiceSettlesItsTwinAndDependents(t *testing.T) {
	stack := func(id, user string) string {
		return `resource "random_id" "` + id + `" { byte_length = 4 }` + "\n" + `resource "terraform_data" "` + user + `" { input = random_id.` + id + ".hex }\n"
	}
	dir := t.TempDir()
	enginetest.WriteFiles(t, dir, map[string]string{"old/main.tf": stack("a", "c") + stack("b", "d"), "new/main.tf": stack("x", "p") + stack("y", "q")})
	var questions []string
	proposal, err := refactor.Patch(t.Context(), refactor.Options{
		Old: filepath.Join(dir, "old"), Dir: filepath.Join(dir, "new"),
		Choose: func(choice report.Account) (int, error) {
			questions = append(questions, choice.Headline)
			return slices.IndexFunc(choice.Candidates, func(c report.Candidate) bool { return c.Address == "random_id.y" }), nil
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	got := questions
	for _, block := range proposal.Result.Blocks {
		got = append(got, block.From+" > "+block.To)
	}
	want := []string{
		"What has become of random_id.a?", "random_id.a > random_id.y", "random_id.b > random_id.x",
		"terraform_data.c > terraform_data.q", "terraform_data.d > terraform_data.p", string(report.NoChurn),
	}
	if diff := cmp.Diff(want, append(got, string(proposal.Result.Verdict()))); diff != "" {
		t.Error(diff)
	}
}
