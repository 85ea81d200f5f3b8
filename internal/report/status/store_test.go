package status

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/githubx"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/report/render"
	"github.com/org/backport-action/internal/testing/fakegithub"
)

var (
	widget = backport.Repo{Owner: "acme", Name: "widget"}
	opened = backport.Result{Target: to("a"), Status: backport.StatusCreated, Number: 2}
	failed = backport.Result{Target: to("b"), Status: backport.StatusFailed, Cause: backport.CauseBranchRule}
)

// An original is a pull request on a fake GitHub.
type original struct {
	*fakegithub.Pull
	t        *testing.T
	hub      *fakegithub.Server
	token    string
	warnings []string
}

func newOriginal(t *testing.T) *original {
	t.Helper()
	t.Parallel()
	hub := fakegithub.New()
	t.Cleanup(hub.Close)
	repo := hub.NewRepo(widget.String(), "main")
	repo.Commit("main", fakegithub.Write("a", "old"))
	pull := repo.Open(fakegithub.PullSpec{Changes: []fakegithub.Change{fakegithub.Write("a", "new")}})
	return &original{Pull: pull, t: t, hub: hub, token: fakegithub.Token}
}

// thread begins a new run.
func (o *original) thread() (Thread, backport.Pull) {
	sleep := func(context.Context, time.Duration) error { return nil }
	client, err := githubx.New(githubx.Options{APIURL: o.hub.APIURL, Token: o.token, Timeout: time.Minute, Sleep: sleep})
	assert.NilError(o.t, err)
	pull, err := client.Pull(o.t.Context(), widget, o.Number)
	assert.NilError(o.t, err)
	store := &Store{
		GitHub: client, Links: render.Links{ServerURL: o.hub.URL, Repo: widget}, Started: o.hub.Now(), Key: "1", Sleep: sleep,
		Warn: func(message string) { o.warnings = append(o.warnings, message) },
	}
	return store.Thread(o.t.Context(), o.Number), pull
}

func (o *original) load() (backport.Record, error) {
	thread, _ := o.thread()
	return thread.Record()
}

// publish returns what the next run reads.
func (o *original) publish(results ...backport.Result) backport.Record {
	o.t.Helper()
	thread, pull := o.thread()
	recorded, err := thread.Publish(o.t.Context(), backport.Batch{Pull: pull, Via: backport.ViaDispatch}, results)
	assert.Assert(o.t, recorded && err == nil, "%v", err)
	record, err := o.load()
	assert.NilError(o.t, err)
	return record
}

func (o *original) onlyComment() fakegithub.Comment {
	o.t.Helper()
	assert.Equal(o.t, len(o.Comments()), 1)
	return o.Comments()[0]
}

// Comments like this one are on people's pull requests. Never regenerate it: if this fails, the reader is wrong.
func TestACommentOfVersion1IsReadWhole(t *testing.T) {
	o := newOriginal(t)
	frozen, err := os.ReadFile("testdata/v1.md")
	assert.NilError(t, err)
	o.By(fakegithub.ActionsBot).Comment(string(frozen))

	record, err := o.load()

	assert.NilError(t, err)
	assert.DeepEqual(t, record, frozenRecord)
	assert.Assert(t, record[0].Stuck() && record[2].Pending() && record[3].Disabled() && record[4].AtWork() && record[5].Preview())
	read, err := decodeMarker(t, string(frozen))
	assert.NilError(t, err)
	assert.Equal(t, read.Rows[0].At, int64(1798000000000))
	assert.DeepEqual(t, o.publish(opened)[:len(frozenRecord)], frozenRecord)
}

var frozenRecord = backport.Record{
	{
		Pull: 1, Target: to("release/1.0"), Status: backport.StatusConflict, Reason: "It conflicts.", Branch: "backport-1-to-release/1.0",
		Conflict: &backport.Conflict{
			Files: []backport.ConflictedFile{{Path: "src/é.txt", Kind: "both changed"}}, Omitted: 3, Picks: []backport.Hash{"aaaa", "bbbb"},
			Range: true, Mainline: true, NothingMissing: true, Suspects: []backport.Prerequisite{{Commit: "cccc", Title: "Direct"}},
		},
		Prerequisites: []backport.Prerequisite{{Number: 7, Commit: "dddd", Title: "Earlier"}}, Source: "hand",
		Ask: backport.Ask{Now: true, WithPrerequisites: true, Empty: true, Anew: true, By: "maintainer", BaseRevert: "eeee"},
	},
	{
		Pull: 1, Target: backport.Target{Repo: backport.Repo{Owner: "acme", Name: "other"}, Branch: "master"}, Status: backport.StatusExists,
		Number: 12, URL: "https://github.example.com/acme/other/pull/12", Source: "label", Undone: []string{"labels", "reviewers"},
		Conflict: &backport.Conflict{Drafted: true},
	},
	{Pull: 1, Target: to("soaking"), Status: backport.StatusWaiting, Cause: "soak", Source: "milestone"},
	{Pull: 1, Target: to("off"), Status: backport.StatusSkipped, Cause: "disabled"},
	{Pull: 1, Target: to("taken"), Status: backport.StatusWaiting, Cause: "branch-taken"},
	{Pull: 1, Target: to("early"), Status: backport.StatusWaiting, Cause: "unmerged"},
	{Pull: 1, Target: to("ruled"), Status: backport.StatusFailed, Cause: backport.CauseBranchRule},
	{Pull: 1, Target: to("done"), Status: backport.StatusPresent},
}

func TestACommentOfALaterVersionAsksForAnUpgrade(t *testing.T) {
	o := newOriginal(t)
	o.By(fakegithub.ActionsBot).Comment("<!-- backport-action:status v2\n{\"any\": \"form\"}\n-->")

	_, err := o.load()

	assert.ErrorContains(t, err, "Upgrade the action")
}

func TestADamagedCommentIsRewrittenInPlaceWithOneWarning(t *testing.T) {
	t.Parallel()
	for _, rest := range []string{" eJyrVg -->", " not base64 -->", " -->", ""} {
		t.Run(rest, func(t *testing.T) {
			o := newOriginal(t)
			damaged := o.By(fakegithub.ActionsBot).Comment("<!-- backport-action:status v1" + rest)

			assert.Equal(t, len(o.publish(opened)), 1)

			assert.Equal(t, o.onlyComment().ID, damaged.ID)
			assert.Equal(t, len(o.warnings), 1)
		})
	}
}

func TestAStateTooLargeForACommentKeepsWhatRunsActOn(t *testing.T) {
	t.Parallel()
	for name, results := range map[string][]backport.Result{
		"many files": conflictsWithLongPaths(50, 120, 30),
		"long paths": conflictsWithLongPaths(50, 1, 1000),
	} {
		t.Run(name, func(t *testing.T) {
			o := newOriginal(t)

			record := o.publish(results...)

			assert.Equal(t, len(record), len(results))
			for i, r := range record {
				assert.Assert(t, r.Target == results[i].Target && r.Stuck() && r.Ask.Now)
				assert.Equal(t, len(r.Conflict.Files)+r.Conflict.Omitted, len(results[i].Conflict.Files))
			}
			assert.Assert(t, len(o.onlyComment().Body) <= maxComment)
		})
	}
}

func TestTheCommentIsEditedUntilItNewlyNeedsAPerson(t *testing.T) {
	o := newOriginal(t)
	o.publish(opened)
	first := o.onlyComment()

	o.publish(backport.Result{Target: to("c"), Status: backport.StatusPresent})
	assert.Equal(t, o.onlyComment().ID, first.ID)

	assert.Equal(t, len(o.publish(failed)), 3)
	anew := o.onlyComment()
	assert.Assert(t, anew.ID != first.ID && strings.Contains(anew.Body, "@author"), anew.Body)
	assert.DeepEqual(t, o.Snapshot().Labels, []string{backport.LabelFailed})

	o.publish(failed)
	assert.DeepEqual(t, o.onlyComment(), anew)

	o.publish(backport.Result{Target: failed.Target, Status: backport.StatusPresent})
	assert.Equal(t, o.onlyComment().ID, anew.ID)
	assert.Equal(t, len(o.Snapshot().Labels), 0)
}

func TestACopyBySomeoneWithoutWriteAccessIsNeitherTrustedNorEdited(t *testing.T) {
	o := newOriginal(t)
	o.Repo.SetRole("triager", fakegithub.RoleTriage)
	copied := o.By("triager").Comment(state{[]row{rowOf(failed, 0)}}.marker())
	o.By("stranger").Comment("<!-- backport-action:status v9 -->")

	assert.Equal(t, len(o.publish(opened)), 1)

	assert.Equal(t, len(o.Comments()), 3)
	assert.DeepEqual(t, o.Comments()[0], copied)
}

func TestAChangeOfTokenKeepsTheRows(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		settings fakegithub.Settings
		comments int
	}{"in the same comment": {comments: 1}, "in a new one if it must": {fakegithub.Settings{NoForeignEdits: true}, 2}} {
		t.Run(name, func(t *testing.T) {
			o := newOriginal(t)
			o.Repo.Configure(c.settings)
			o.token = o.hub.AddToken(fakegithub.Identity{Login: "person"})
			o.publish(opened)
			o.token = fakegithub.Token

			o.publish(backport.Result{Target: to("c"), Status: backport.StatusPresent})
			record := o.publish(backport.Result{Target: to("d"), Status: backport.StatusPresent})

			assert.Equal(t, len(record), 3)
			assert.Equal(t, len(o.Comments()), c.comments)
			assert.Equal(t, len(o.warnings), 0)
		})
	}
}

func TestARepeatedRunRepliesOnce(t *testing.T) {
	o := newOriginal(t)
	for range 2 {
		thread, _ := o.thread()
		assert.NilError(t, thread.Reply(t.Context(), "No."))
	}
	assert.Assert(t, forge.Marked(o.onlyComment().Body))
}

func TestATokenWithoutWriteAccessKeepsOneComment(t *testing.T) {
	o := newOriginal(t)
	o.token = o.hub.AddToken(fakegithub.Identity{Login: "reader"})
	o.Repo.SetRole("reader", fakegithub.RoleRead)

	o.publish(opened)
	first := o.onlyComment()

	assert.Equal(t, len(o.publish(backport.Result{Target: to("c"), Status: backport.StatusPresent})), 2)
	assert.Equal(t, o.onlyComment().ID, first.ID)
}

func TestAListThatLagsLeavesOneComment(t *testing.T) {
	t.Parallel()
	for _, lists := range []int{1, 3, 100} {
		t.Run(fmt.Sprint(lists), func(t *testing.T) {
			o := newOriginal(t)
			o.Repo.Configure(fakegithub.Settings{CommentsLag: lists})
			o.publish(opened)
			assert.Assert(t, forge.Marked(o.onlyComment().Body))
		})
	}
}

func TestRacingFirstCommentsBecomeOneThoughTheListLags(t *testing.T) {
	o := newOriginal(t)
	o.Repo.Configure(fakegithub.Settings{CommentsLag: 2})
	slow, pull := o.thread()
	_, err := slow.Record()
	assert.NilError(t, err)
	o.publish(opened)

	_, err = slow.Publish(t.Context(), backport.Batch{Pull: pull}, []backport.Result{{Target: to("c"), Status: backport.StatusPresent}})

	assert.NilError(t, err)
	read, err := decodeMarker(t, o.onlyComment().Body)
	assert.NilError(t, err)
	assert.Equal(t, len(read.Rows), 2)
}
