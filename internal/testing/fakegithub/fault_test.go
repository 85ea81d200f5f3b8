package fakegithub

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/google/go-github/v62/github"
	"gotest.tools/v3/assert"
)

func postComment(ctx context.Context, api *github.Client) error {
	_, _, err := api.Issues.CreateComment(ctx, owner, name, 1, &github.IssueComment{Body: new("hello")})
	return err
}

func TestFaultsTakeEffectOrNot(t *testing.T) {
	for title, tc := range map[string]struct {
		fault    Fault
		message  string
		comments int
	}{
		"502":             {BadGateway, "502", 0},
		"502 after":       {BadGatewayAfter, "502", 1},
		"drop":            {Drop, "EOF", 0},
		"drop after":      {DropAfter, "EOF", 1},
		"primary limit":   {PrimaryLimit(http.StatusForbidden, 0), "rate reset", 0},
		"secondary limit": {SecondaryLimit(http.StatusTooManyRequests, time.Second), "secondary", 0},
		"given answer":    {Respond(http.StatusGone, nil, `{"message": "gone"}`), "410 gone", 0},
	} {
		t.Run(title, func(t *testing.T) {
			hub, repo := newWorld(t)
			issue := repo.OpenIssue("Issue")
			hub.SetFaultHook(func(Request) Fault { return tc.fault })
			assert.ErrorContains(t, postComment(t.Context(), apiClient(t, hub, Token)), tc.message)
			assert.Equal(t, len(issue.Comments()), tc.comments)
		})
	}
}

func TestHangLastsUntilTheClientGivesUp(t *testing.T) {
	hub, _ := newWorld(t)
	hub.SetFaultHook(func(Request) Fault { return Hang })
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	assert.ErrorIs(t, postComment(ctx, apiClient(t, hub, Token)), context.DeadlineExceeded)
}

func TestBlockedHooksLetWritesOverlap(t *testing.T) {
	hub, repo := newWorld(t)
	repo.OpenIssue("Issue")
	var arrived, done sync.WaitGroup
	arrived.Add(3)
	hub.SetFaultHook(func(Request) Fault {
		arrived.Done()
		arrived.Wait()
		return NoFault
	})
	api := apiClient(t, hub, Token)
	for range 3 {
		done.Go(func() { assert.Check(t, postComment(t.Context(), api)) })
	}
	done.Wait()
	assert.Equal(t, hub.PeakWrites(), 3)
	assert.Equal(t, hub.Requests()[2].Path, "/repos/acme/widget/issues/1/comments")
}

func TestBudgetRunsOut(t *testing.T) {
	hub, repo := newWorld(t)
	repo.OpenIssue("Issue")
	hub.SetRateLimit(1000, 1, time.Hour)
	assert.NilError(t, postComment(t.Context(), apiClient(t, hub, Token)))
	_, limited := errors.AsType[*github.RateLimitError](postComment(t.Context(), apiClient(t, hub, Token)))
	assert.Assert(t, limited)
	assert.Equal(t, len(hub.Requests()), 2)
}
