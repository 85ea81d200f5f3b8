package githubx

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/testing/fakegithub"
)

var widget = backport.Repo{Owner: "acme", Name: "widget"}

// A rig is a client, and a fake GitHub with one open pull request.
type rig struct {
	*Client
	hub    *fakegithub.Server
	stored *fakegithub.Pull
	pull   backport.Pull
	pauses []time.Duration
}

func newRig(t *testing.T) *rig {
	t.Helper()
	r := &rig{hub: fakegithub.New(), pull: backport.Pull{Repo: widget, Number: 1}}
	t.Cleanup(r.hub.Close)
	repo := r.hub.NewRepo(widget.String(), "main")
	repo.Commit("main", fakegithub.Write("a", "old"))
	r.stored = repo.Open(fakegithub.PullSpec{Changes: []fakegithub.Change{fakegithub.Write("a", "new")}})
	r.connect(t, r.hub.APIURL)
	return r
}

func (r *rig) connect(t *testing.T, apiURL string) {
	t.Helper()
	var err error
	r.Client, err = New(Options{APIURL: apiURL, GraphQLURL: r.hub.GraphQLURL, Token: fakegithub.Token, Timeout: time.Minute,
		Sleep: func(_ context.Context, d time.Duration) error {
			r.pauses = append(r.pauses, d)
			return nil
		}})
	assert.NilError(t, err)
}

// failNext forgets earlier requests and pauses.
func (r *rig) failNext(faults ...fakegithub.Fault) {
	r.hub.ResetRequests()
	r.pauses = nil
	r.hub.SetFaultHook(func(request fakegithub.Request) fakegithub.Fault {
		if request.Ordinal > len(faults) {
			return fakegithub.NoFault
		}
		return faults[request.Ordinal-1]
	})
}

func TestOptionsThatAreLeftOutHaveDefaults(t *testing.T) {
	r := newRig(t)
	client, err := New(Options{APIURL: r.hub.APIURL, Token: fakegithub.Token})
	assert.NilError(t, err)
	stopped, stop := context.WithCancel(t.Context())
	stop()

	pull, err := client.Pull(t.Context(), widget, 1)

	assert.NilError(t, err)
	assert.Equal(t, pull.Number, 1)
	assert.Equal(t, client.options.Timeout, 25*time.Second)
	assert.ErrorIs(t, client.options.Sleep(stopped, time.Hour), context.Canceled)
}

func TestOnlyATokenIsMaskedInAnError(t *testing.T) {
	r := newRig(t)
	for token, want := range map[string]string{"s3cret": "Bad credentials: ***", "": "Bad credentials: s3cret"} {
		client, err := New(Options{APIURL: r.hub.APIURL, Token: token})
		assert.NilError(t, err)
		r.failNext(fakegithub.Respond(401, nil, `{"message":"Bad credentials: s3cret"}`))

		_, err = client.Pull(t.Context(), widget, 1)

		assert.DeepEqual(t, err, &backport.Fault{Cause: backport.CauseBadToken, Detail: want})
	}
}

func TestRemovingALabelRemovesThatOneAlone(t *testing.T) {
	r := newRig(t)
	for _, label := range []string{"a#b", "a?b", "100%", "%61", "../../x", "backport release/1.0", ".", "..", "é +"} {
		r.stored.By(fakegithub.Maintainer).Label("a", label)

		assert.NilError(t, r.RemoveLabel(t.Context(), r.pull, label))

		assert.DeepEqual(t, r.stored.Snapshot().Labels, []string{"a"})
	}
	assert.NilError(t, r.RemoveLabel(t.Context(), r.pull, "absent"))
}

func TestAddingNoLabelsSendsNothing(t *testing.T) {
	r := newRig(t)
	assert.NilError(t, r.AddLabels(t.Context(), r.pull, nil))
	assert.Equal(t, len(r.hub.Requests()), 0)
}

func TestRequestsGoToTheGivenURLWithTheAPIVersionThatHasMergeCommits(t *testing.T) {
	r := newRig(t)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		_, _ = fmt.Fprintf(w, `{"title": "%s %s"}`, request.URL.Path, request.Header.Get("X-GitHub-Api-Version"))
	}))
	defer server.Close()
	r.connect(t, server.URL)

	pull, err := r.Pull(t.Context(), widget, 1)

	assert.NilError(t, err)
	assert.Equal(t, pull.Title, "/repos/acme/widget/pulls/1 2022-11-28")
}

func TestARedirectIsNeverFollowed(t *testing.T) {
	r := newRig(t)
	var followed atomic.Int32
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { followed.Add(1) }))
	defer elsewhere.Close()
	for _, status := range []int{301, 302, 303, 307, 308} {
		redirect := fakegithub.Respond(status, http.Header{"Location": {elsewhere.URL}}, "")
		r.failNext(redirect, redirect)

		_, readErr := r.Pull(t.Context(), widget, 1)
		writeErr := r.PostComment(t.Context(), r.pull, "hello")

		assert.Equal(t, backport.CauseOf(readErr), backport.CauseMoved)
		assert.Equal(t, backport.CauseOf(writeErr), backport.CauseMoved)
	}
	assert.Equal(t, followed.Load(), int32(0))
}

// No time really passes, so a client that had locked itself until the reset would fail.
func TestEachFormOfRateLimitIsWaitedOut(t *testing.T) {
	r := newRig(t)
	noon := time.Date(2020, 1, 1, 12, 0, 0, 0, time.UTC)
	spent := http.Header{"Date": {noon.Format(http.TimeFormat)}, "X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset": {fmt.Sprint(noon.Unix() + 90)}}
	for name, c := range map[string]struct {
		fault fakegithub.Fault
		wait  time.Duration
	}{
		"primary, 403":               {fakegithub.PrimaryLimit(403, 30*time.Second), 30 * time.Second},
		"primary, 429":               {fakegithub.PrimaryLimit(429, 30*time.Second), 30 * time.Second},
		"primary, by GitHub's clock": {fakegithub.Respond(403, spent, "{}"), 91 * time.Second},
		"secondary, 403":             {fakegithub.SecondaryLimit(403, 7*time.Second), 7 * time.Second},
		"secondary, 429":             {fakegithub.SecondaryLimit(429, 7*time.Second), 7 * time.Second},
		"secondary, with no time":    {fakegithub.SecondaryLimit(403, 0), time.Minute},
		"403 with another URL":       {fakegithub.Respond(403, nil, `{"message":"You have exceeded a secondary rate limit"}`), time.Minute},
		"a bare 429":                 {fakegithub.Respond(429, nil, "slow down"), time.Minute},
		"a time that is no number":   {fakegithub.Respond(429, http.Header{"Retry-After": {"-1"}}, ""), time.Minute},
		"422":                        {fakegithub.Respond(422, nil, `{"errors":[{"message":"was submitted too quickly"}]}`), time.Minute},
	} {
		t.Run(name, func(t *testing.T) {
			r.failNext(c.fault)
			assert.NilError(t, r.AddLabels(t.Context(), r.pull, []string{name}))
			assert.DeepEqual(t, r.pauses, []time.Duration{c.wait})
		})
	}
}

func TestTheLastCallOfTheBudgetDoesNotLockTheClient(t *testing.T) {
	r := newRig(t)
	r.hub.SetRateLimit(1000, 1, time.Hour)
	_, err := r.Pull(t.Context(), widget, 1)
	assert.NilError(t, err)
	left, known := r.Remaining()
	assert.Assert(t, known && left == 0)

	r.hub.SetRateLimit(1000, 1000, time.Hour)
	_, err = r.Pull(t.Context(), widget, 1)

	assert.NilError(t, err)
}

func TestAnAnswerWithoutItsContentIsAskedForAgain(t *testing.T) {
	r := newRig(t)
	r.stored.By(fakegithub.Maintainer).Comment("hello")
	for name, fault := range map[string]fakegithub.Fault{
		"empty":       fakegithub.Respond(200, nil, ""),
		"cut short":   fakegithub.Respond(200, nil, `[{"id": 1`),
		"accepted":    fakegithub.Respond(202, nil, "[]"),
		"unavailable": fakegithub.Respond(503, nil, "<html>"),
	} {
		t.Run(name, func(t *testing.T) {
			r.failNext(fault)
			comments, err := r.Comments(t.Context(), r.pull)
			assert.NilError(t, err)
			assert.Equal(t, len(comments), 1)
		})
	}
}

func TestAnAnswerThatCannotBeDecodedIsNoOutage(t *testing.T) {
	r := newRig(t)
	for _, body := range []string{"<html>", `{"number": "one"}`, `{"merged_at": "yesterday"}`} {
		r.failNext(fakegithub.Respond(200, nil, body))

		_, err := r.Pull(t.Context(), widget, 1)

		assert.ErrorContains(t, err, "not in the form that the action knows", body)
		assert.Equal(t, len(r.hub.Requests()), 1)
	}
}

func TestAWriteWhoseAnswerCannotBeDecodedIsLookedFor(t *testing.T) {
	r := newRig(t)
	r.stored.By(fakegithub.ActionsBot).Comment("hello")
	r.failNext(fakegithub.Respond(201, nil, `{"id": "one"}`))

	comment, err := r.PostedComment(t.Context(), r.pull, "hello")

	assert.NilError(t, err)
	assert.Equal(t, comment.ID, r.stored.Comments()[0].ID)
}

func TestARefusalIsNotRepeated(t *testing.T) {
	r := newRig(t)
	for _, c := range []struct {
		status int
		body   string
		cause  backport.Cause
	}{
		{401, `{"message":"Bad credentials"}`, backport.CauseBadToken},
		{403, `{"message":"Resource not accessible by integration"}`, backport.CausePermission},
		{403, `{"message":"GitHub Actions is not permitted to create or approve pull requests"}`, backport.CausePullsForbidden},
		{404, `{"message":"Not Found"}`, backport.CauseNotFound},
		{422, `{"message":"Draft pull requests are not supported in this repository."}`, backport.CauseNoDrafts},
		{422, `{"message":"Validation Failed","errors":[{"field":"base","code":"invalid"}]}`, backport.CauseRefused},
	} {
		r.failNext(fakegithub.Respond(c.status, nil, c.body))
		_, err := r.CreatePull(t.Context(), widget, backport.NewPull{})
		assert.Equal(t, backport.CauseOf(err), c.cause, c.body)
		assert.Equal(t, len(r.hub.Requests()), 1)
	}
}

func TestAGraphQLErrorComesWithStatus200(t *testing.T) {
	r := newRig(t)
	r.failNext(fakegithub.Respond(200, nil, `{"errors":[{"message":"API rate limit exceeded"}]}`), fakegithub.NoFault,
		fakegithub.Respond(200, nil, `{"errors":[{"message":"Pull request is in clean status"}]}`))

	err := r.EnableAutoMerge(t.Context(), r.pull, backport.AutoMerge{Method: "squash"})

	assert.ErrorContains(t, err, "clean status")
	assert.DeepEqual(t, r.pauses, []time.Duration{time.Minute})
}

func TestALostAnswerIsFollowedByALookAndNoSecondWrite(t *testing.T) {
	r := newRig(t)
	r.stored.Repo.SetRole("rev1", fakegithub.RoleWrite)
	r.stored.Repo.CreateBranch("release", "main")
	for name, write := range map[string]func(context.Context) error{
		"a comment": func(ctx context.Context) error { return r.PostComment(ctx, r.pull, "hello") },
		"reviewers": func(ctx context.Context) error { return r.RequestReviews(ctx, r.pull, []string{"rev1"}) },
		"a pull request": func(ctx context.Context) error {
			_, err := r.CreatePull(ctx, widget, backport.NewPull{Head: r.stored.Snapshot().Head, Base: "release", Title: "Again"})
			return err
		},
	} {
		t.Run(name, func(t *testing.T) {
			r.failNext(fakegithub.DropAfter)
			assert.NilError(t, write(t.Context()))
			requests := r.hub.Requests()
			assert.Assert(t, len(requests) == 2 && !requests[1].Write, "%v", requests)
		})
	}
}

func TestARepeatedEditSparesWhatSomeoneWroteMeanwhile(t *testing.T) {
	r := newRig(t)
	assert.NilError(t, r.PostComment(t.Context(), r.pull, "theirs"))
	r.failNext(fakegithub.BadGateway)

	err := r.EditComment(t.Context(), r.pull, Comment{ID: r.stored.Comments()[0].ID, Body: "as we read it"}, "ours")

	assert.Equal(t, backport.CauseOf(err), backport.CauseStale)
	assert.Equal(t, r.stored.Comments()[0].Body, "theirs")
}

func TestEveryPageIsRead(t *testing.T) {
	r := newRig(t)
	for i := range 201 {
		r.stored.By(fakegithub.Maintainer).Comment(fmt.Sprint(i))
	}
	r.failNext(fakegithub.NoFault, fakegithub.BadGateway)

	comments, err := r.Comments(t.Context(), r.pull)

	assert.NilError(t, err)
	assert.Equal(t, len(comments), 201)
	assert.Equal(t, comments[200].Body, "200")
}

func TestConcurrentWritesGoOneAtATime(t *testing.T) {
	r := newRig(t)
	r.hub.SetLatency(5 * time.Millisecond)
	var writers sync.WaitGroup
	for label := range strings.FieldsSeq("a b c d e f") {
		writers.Go(func() { assert.Check(t, r.AddLabels(t.Context(), r.pull, []string{label})) })
	}
	writers.Wait()

	assert.Equal(t, len(r.stored.Snapshot().Labels), 6)
	assert.Equal(t, r.hub.PeakWrites(), 1)
}

func TestAMultiSelectCustomPropertyIsNoObstacle(t *testing.T) {
	r := newRig(t)
	r.stored.Repo.Configure(fakegithub.Settings{MultiSelectProperty: true})

	branch, err := r.DefaultBranch(t.Context(), widget)
	assert.NilError(t, err)
	assert.Equal(t, branch, "main")

	assert.NilError(t, r.EditPull(t.Context(), r.pull, "Edited", ""))
	pulls, err := r.OpenPulls(t.Context(), widget)
	assert.NilError(t, err)
	assert.Assert(t, pulls[0].Title == "Edited" && !pulls[0].Fork, pulls[0])
}

func TestAListByBaseHasEveryMemberOfAStack(t *testing.T) {
	r := newRig(t)
	repo := r.stored.Repo
	repo.CreateBranch("release", "main")
	spec := func(file string) fakegithub.PullSpec {
		return fakegithub.PullSpec{Base: "release", Changes: []fakegithub.Change{fakegithub.Write(file, "x")}}
	}
	stack := repo.OpenStack(spec("low"), spec("top"))

	open, err := r.OpenInto(t.Context(), widget, "release")
	assert.NilError(t, err)
	assert.Equal(t, len(open), 2)
	assert.Equal(t, open[0].Stack, forge.Stack{Number: 1, Position: 2, Parent: "topic-2"})

	onLowest, err := r.OpenInto(t.Context(), widget, "topic-2")
	assert.NilError(t, err)
	assert.Equal(t, len(onLowest), 1)

	stack.Merge(fakegithub.StackMerge{})
	closed, err := r.ClosedSince(t.Context(), widget, "release", time.Time{})
	assert.NilError(t, err)
	assert.Equal(t, len(closed), 2)
}
