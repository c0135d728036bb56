package main

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfshift/tfshift/refactor/report"
)

var twoCandidates = report.Account{Headline: "What has become of a.a?", Candidates: []report.Candidate{{Address: "a.x"}, {Address: "a.y"}}}

func TestPromptTakesOnlyAListedNumber(t *testing.T) {
	var out strings.Builder
	prompt := newPrompt(t.Context(), strings.NewReader("3\nyes\n 2 \n\nq\n1\n"), &out, report.Style{})
	var got []int
	for range 4 {
		choice, err := prompt.choose(twoCandidates)
		must(t, err)
		got = append(got, choice)
	}
	if diff := cmp.Diff([]int{1, -1, -1, -1}, got); diff != "" {
		t.Error(diff)
	}
	if asked := strings.Count(out.String(), "2) a.y"); asked != 3 {
		t.Errorf("asked %d times, want 3 and then no more:\n%s", asked, &out)
	}
}

func TestPromptGivesWayToAnInterrupt(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	silent, writer := io.Pipe()
	defer writer.Close()
	cancel()
	if _, err := newPrompt(ctx, silent, io.Discard, report.Style{}).choose(twoCandidates); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
