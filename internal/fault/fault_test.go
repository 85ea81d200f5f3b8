package fault

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
)

func TestACauseSurvivesWrapping(t *testing.T) {
	for want, err := range map[Cause]error{
		RateLimit:   &Fault{Cause: RateLimit},
		NoBranch:    New(NoBranch, "there is none"),
		Mistyped:    Mistake("try another word"),
		Interrupted: context.Canceled,
		Other:       errors.New("the disk is full"),
	} {
		assert.Equal(t, CauseOf(err), want)
		assert.Equal(t, CauseOf(fmt.Errorf("cannot push: %w", err)), want)
	}
	assert.Equal(t, CauseOf(nil), Cause(""))
}

func TestOfJoinedErrorsTheFirstFaultGivesTheCause(t *testing.T) {
	err := errors.Join(New(NoBranch, "ours"), &Fault{Cause: Unavailable}, &Fault{Cause: Refused})

	assert.Equal(t, CauseOf(err), Unavailable)
}

func TestEachFaultQuotesItsDetailAndNamesItsFix(t *testing.T) {
	for cause, fix := range map[Cause]string{
		BadToken:       "`github_token`",
		Permission:     "`contents: write`",
		PullsForbidden: "Allow GitHub Actions to create and approve pull requests",
		WorkflowFiles:  "`workflows` permission",
		BranchRule:     "`branch_name`",
		Moved:          "its new name",
		RateLimit:      "Ask again later",
		Unavailable:    "Ask again later",
		Lagging:        "The next sweep",
		Undecodable:    "no proxy",
		NoGit:          "PATH",
		NotFound:       "Check the name",
		Stale:          "Ask again",
		Refused:        "GitHub refused",
	} {
		text := (&Fault{Cause: cause, Detail: "100%s @ann"}).Error()

		assert.Check(t, strings.Contains(text, "(`100%s @ann`)") && strings.Contains(text, fix), text)
		assert.Check(t, !strings.Contains(text, "%!"), text)
	}
}

func TestALongDetailBecomesOneShortLine(t *testing.T) {
	text := (&Fault{Cause: Refused, Detail: "first\nsecond" + strings.Repeat("x", 5000)}).Error()

	assert.Check(t, len(text) < 550 && !strings.Contains(text, "\n"), text)
}

func TestAnErrorIsExplainedInSentences(t *testing.T) {
	for want, err := range map[string]error{
		"There is none.":     New(NoBranch, "there is none"),
		"It ends once.":      New(NoBranch, "it ends once."),
		"Did you mean main?": Mistake("did you mean main?"),
		"`pr` is empty.":     Mistake("`pr` is empty"),

		"The run was stopped. Ask again to finish it.":               fmt.Errorf("cannot push: %w", context.Canceled),
		"No room. Ask again; if it keeps failing, backport by hand.": errors.New("no room"),
	} {
		assert.Equal(t, Explain(err), want)
	}
}

func TestAWarningSaysFirstWhatWasNotDone(t *testing.T) {
	got := Warning("cannot set the labels", &Fault{Cause: Refused, Detail: "too long"})

	assert.Equal(t, got, "Cannot set the labels: GitHub refused (`too long`).")
}
