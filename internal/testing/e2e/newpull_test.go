package e2e

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
)

func TestTheBackportGetsThePeopleAndLabelsOfTheOriginal(t *testing.T) {
	w := newWorld(t)
	w.repo.SetRole("extra", fakegithub.RoleWrite)
	pull := mergedBy(fakegithub.Squash, w.repo.Open(fakegithub.PullSpec{
		Changes: []fakegithub.Change{fix()}, Reviewers: []string{"rev2"}, Teams: []string{"core"},
		Labels: []string{"bug", "Backport " + newer, "backport=" + newer, "backport-failed", "backport-pending", "docs"},
		Reviews: []fakegithub.Review{
			{Login: "rev1", State: "CHANGES_REQUESTED"}, {Login: "rev1"}, {Login: "left"}, {Login: "lint[bot]"}, {Login: ""}, {Login: fakegithub.Author, State: "COMMENTED"},
		},
	}))
	w.repo.SetRole("left", fakegithub.RoleStranger)

	run := w.dispatch(pull, release, with{
		"reviewers": "@extra acme/release", "assignees": "{author}, rev1, outsider", "labels": "to review, backport", "copy_labels": "(?i)^b",
	}).ended(0, statuses{release: "created"})

	b := w.backport().Snapshot()
	assert.DeepEqual(t, sorted(b.Reviewers), []string{"extra", "rev1", "rev2"})
	assert.DeepEqual(t, sorted(b.Teams), []string{"core", "release"})
	assert.DeepEqual(t, sorted(b.Assignees), []string{fakegithub.Author, "rev1"})
	assert.DeepEqual(t, sorted(b.Labels), []string{"backport", "bug", "to review"})
	assertContains(t, strings.Join(run.annotations("warning"), "\n"), "`outsider`", "`left`", "collaborators")
}

func TestATeamThatCannotBeAskedStopsNobodyElse(t *testing.T) {
	w := newWorld(t)
	w.repo.Configure(fakegithub.Settings{NoTeamReviews: true})

	run := w.dispatch(w.merged(fix()), release, with{"reviewers": "acme/core rev1"}).ended(0, statuses{release: "created"})

	assert.DeepEqual(t, w.backport().Snapshot().Reviewers, []string{"rev1"})
	assertContains(t, only(t, run.annotations("warning")), "acme/core")
}

func TestExtrasCanBeSwitchedOff(t *testing.T) {
	w := newWorld(t)
	pull := mergedBy(fakegithub.Squash, w.repo.Open(fakegithub.PullSpec{Changes: []fakegithub.Change{fix()}, Reviewers: []string{"rev1"}}))

	w.dispatch(pull, release, with{"copy_reviewers": "off", "assignees": "none", "labels": "None", "draft": "1"}).ended(0, statuses{release: "created"})

	b := w.backport().Snapshot()
	assert.Assert(t, b.Draft && b.Reviewers == nil && b.Assignees == nil && b.Labels == nil, "%+v", b)
}

func TestWithoutCherryPickADraftHoldsOneEmptyCommit(t *testing.T) {
	w := newWorld(t)

	w.dispatch(w.conflicting(), release, with{"cherry_pick": "false", "reviewers": "rev1"}).ended(0, statuses{release: "created"})

	commit, b := only(t, commitsOf(w.backport())), w.backport().Snapshot()
	assert.Equal(t, commit.Tree, w.repo.Tree(release))
	assertContains(t, commit.Message, "\nBackport-of: #1\n")
	assert.Assert(t, b.Draft && b.Reviewers == nil, "%+v", b)
	assert.Equal(t, len(w.hub.FetchedBlobs()), 0)
}

func TestTemplatesAreFilledEverywhereInOnePass(t *testing.T) {
	w := newWorld(t)
	pull := w.repo.Open(fakegithub.PullSpec{Title: "Fix {target}", Body: "{url} $1", Changes: []fakegithub.Change{fix()}}).
		Merge(fakegithub.MergeOptions{Message: "fix: a ~bug (#1)\n\nMore."})

	w.dispatch(pull, release, with{
		"branch_name": "{author}/{subject}/{number}-{target}", "pull_title": "{title} {title} (#{backport_number})",
		"pull_body": "{number} {body} {author} {url} {subject} {base} {target} {backport_number}",
	}).ended(0, statuses{release: "created"})

	b := w.backport().Snapshot()
	assert.Equal(t, b.Head, "author/fix-a-bug-1/1-release/1.0")
	assert.Equal(t, b.Title, "Fix {target} Fix {target} (#2)")
	assert.Equal(t, b.Body, "1 {url} $1 author "+pull.Snapshot().URL+" fix: a ~bug (#1) main release/1.0 2")
}

func TestABackportOfABackportLosesTheOldPrefix(t *testing.T) {
	w := newWorld(t)
	w.dispatch(w.merged(fix()), newer)

	w.dispatch(mergedBy(fakegithub.Rebase, w.backport()), release).ended(0, statuses{release: "created"})

	second := w.repo.OpenedByAPI()[1]
	assert.Equal(t, second.Snapshot().Title, "[release/1.0] Fix the thing")
	assertContains(t, only(t, commitsOf(second)).Message, "Backport-of: #1\nBackported-from: release/1.1\nBackported-to: release/1.0\nBackport-of: #2\n")
}

func TestOneEditSetsTheExtrasOfANewBackport(t *testing.T) {
	w := newWorld(t, release)
	pull := w.mergedWithReview()

	w.dispatch(pull, release).ended(0, statuses{release: "created"})

	assertOneWholeBackport(w, pull)
	assert.DeepEqual(t, w.requests(func(r fakegithub.Request) bool { return r.Write && !r.Git }), []string{
		"POST /repos/acme/widget/pulls", "PATCH /repos/acme/widget/issues/2",
		"POST /repos/acme/widget/pulls/2/requested_reviewers", "POST /repos/acme/widget/issues/1/comments",
	})
}
