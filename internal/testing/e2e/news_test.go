package e2e

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
	"github.com/org/backport-action/internal/testing/fakerunner"
)

const (
	asksForRelease = "backport " + release

	// aMonth leaves a pull request far behind the two days in which the sweep looks for requests.
	aMonth = 30 * 24 * time.Hour
)

// A way is how the action learns that something has happened.
type way string

const (
	byPullEvent way = "pull_request"
	byPush      way = "push"
	bySweep     way = "sweep"
)

var (
	everyWay     = []way{byPullEvent, byPush, bySweep}
	eventOrSweep = []way{byPullEvent, bySweep}
	pushOrSweep  = []way{byPush, bySweep}
)

// inEachWay tells a story once for each way, in a world of its own.
func inEachWay(t *testing.T, ways []way, story func(t *testing.T, w *world, how way)) {
	t.Helper()
	t.Parallel()
	for _, how := range ways {
		t.Run(string(how), func(t *testing.T) { story(t, newWorld(t), how) })
	}
}

// news is something that has happened, as its events would tell it.
type news struct {
	pull     *fakegithub.Pull
	activity fakerunner.Activity
	push     fakerunner.PushSpec
}

func newsOf(pull *fakegithub.Pull, action string) news {
	return news{pull: pull, activity: fakerunner.Activity{Action: action}}
}

func (w *world) merges(pull *fakegithub.Pull, options fakegithub.MergeOptions) news {
	base := pull.Snapshot().Base
	n := newsOf(pull, "closed")
	n.push = fakerunner.PushSpec{Ref: base, Before: w.repo.SHA(base), Sender: options.By}
	n.activity.Sender = options.By
	pull.Merge(options)
	return n
}

func (w *world) squashes(pull *fakegithub.Pull) news {
	return w.merges(pull, fakegithub.MergeOptions{})
}

func (w *world) closes(pull *fakegithub.Pull) news {
	pull.Close(fakegithub.CloseOptions{})
	return newsOf(pull, "closed")
}

// pushes commits to release.
func (w *world) pushes(changes ...fakegithub.Change) news {
	before := w.repo.SHA(release)
	w.repo.Commit(release, changes...)
	return news{push: fakerunner.PushSpec{Ref: release, Before: before}}
}

// reverts pushes git's own revert of each commit, the last one first.
func (w *world) reverts(branch string, commits ...string) news {
	before := w.repo.SHA(branch)
	for _, commit := range slices.Backward(commits) {
		w.repo.Revert(branch, commit, "")
	}
	return news{push: fakerunner.PushSpec{Ref: branch, Before: before}}
}

// labels asks for release, and unlabels takes that back.
func (w *world) labels(login string, pull *fakegithub.Pull) news {
	pull.By(login).Label(asksForRelease)
	return news{pull: pull, activity: fakerunner.Activity{Action: "labeled", Label: asksForRelease, Sender: login}}
}

func (w *world) unlabels(pull *fakegithub.Pull) news {
	pull.By(fakegithub.Maintainer).Unlabel(asksForRelease)
	return news{pull: pull, activity: fakerunner.Activity{Action: "unlabeled", Label: asksForRelease}}
}

// hears runs the action on the news. The sweep comes an hour later, and is told nothing.
func (w *world) hears(how way, n news, inputs ...with) outcome {
	w.t.Helper()
	switch how {
	case byPullEvent:
		return w.run(fakerunner.PullRequest(n.pull, n.activity), inputs...)
	case byPush:
		return w.run(fakerunner.Push(w.repo, n.push), inputs...)
	default:
		w.hub.Advance(time.Hour)
		return w.sweep(inputs...)
	}
}

// openFor opens a pull request that rev1 has approved, and that asks for the targets.
func (w *world) openFor(targets []string, title string, changes ...fakegithub.Change) *fakegithub.Pull {
	spec := fakegithub.PullSpec{Title: title, Changes: changes, Reviews: []fakegithub.Review{{Login: "rev1"}}}
	for _, target := range targets {
		spec.Labels = append(spec.Labels, "backport "+target)
	}
	return w.repo.Open(spec)
}

// landed squashes a pull request that asks for release, and runs nothing.
func (w *world) landed(title string, changes ...fakegithub.Change) *fakegithub.Pull {
	return w.openFor([]string{release}, title, changes...).Merge(fakegithub.MergeOptions{})
}

// oldBackport returns the usual fix and its backport, which has been open for a month.
func (w *world) oldBackport(inputs ...with) (original, backport *fakegithub.Pull) {
	w.t.Helper()
	original = w.landed("Fix the thing", fix())
	backport = w.repo.Pull(w.closed(original, inputs...).gave("#1 created").result().Number)
	w.hub.Advance(aMonth)
	return original, backport
}

// backportsOf returns what the action has opened for an original and release, oldest first.
func (w *world) backportsOf(original *fakegithub.Pull) []*fakegithub.Pull {
	return slices.DeleteFunc(w.repo.OpenedByAPI(), func(pull *fakegithub.Pull) bool {
		return pull.Snapshot().Head != "backport-"+number(original)+"-to-"+release
	})
}

// gave asserts that the run is green, and has each of the results, such as "#1 created".
func (o outcome) gave(want ...string) outcome {
	o.t.Helper()
	assert.Equal(o.t, o.code, 0, o.log)
	for _, result := range want {
		assert.Assert(o.t, slices.Contains(o.inTurn(), result), "%q is not in %q\n%s", result, o.inTurn(), o.log)
	}
	return o
}

// resultOf returns an original's result for a target.
func (o outcome) resultOf(original *fakegithub.Pull, target string) fakerunner.Result {
	o.t.Helper()
	return only(o.t, slices.DeleteFunc(slices.Clone(o.results), func(r fakerunner.Result) bool {
		return r.PR != original.Number || r.Target != target
	}))
}

// statusText returns what a reader sees of the status comment, or "" if there is none.
func statusText(original *fakegithub.Pull) (text string) {
	for _, body := range said(original) {
		if strings.HasPrefix(body, "<!-- backport-action:status") {
			_, text, _ = strings.Cut(body, "-->")
		}
	}
	return text
}

// A tableRow is the cells for release in the status comment.
type tableRow struct{ status, details string }

func rowFor(original *fakegithub.Pull) tableRow {
	for line := range strings.Lines(statusText(original)) {
		if rest, ok := strings.CutPrefix(line, "| `"+release+"` | "); ok {
			status, details, _ := strings.Cut(rest, " | ")
			return tableRow{status, strings.TrimSuffix(strings.TrimSpace(details), " |")}
		}
	}
	return tableRow{}
}

// assertRow checks the row for release: the word of its status, and key words anywhere in it.
func assertRow(t *testing.T, original *fakegithub.Pull, status string, words ...string) {
	t.Helper()
	row := rowFor(original)
	assert.Assert(t, strings.Contains(row.status, status), "the row is not %q:\n%s", status, statusText(original))
	assertContains(t, strings.ToLower(row.status+" "+row.details), words...)
}

var mentionPattern = regexp.MustCompile(`(?:^|\s)@([\w-]+)`)

// assertMentions checks whom all of the action's comments on a pull request mention.
func assertMentions(t *testing.T, pull *fakegithub.Pull, want ...string) {
	t.Helper()
	text := strings.Join(said(pull), "\n")
	var got []string
	for _, match := range mentionPattern.FindAllStringSubmatch(text, -1) {
		got = append(got, match[1])
	}
	assert.Assert(t, slices.Equal(slices.Compact(sorted(got)), sorted(want)), "want %v mentioned in:\n%s", want, text)
}

func hasAutoMerge(pull *fakegithub.Pull) bool { return pull.Snapshot().AutoMerge.Method != "" }

func hasLabel(pull *fakegithub.Pull, label string) bool {
	return slices.Contains(pull.Snapshot().Labels, label)
}

func (w *world) hasBranchOf(pull *fakegithub.Pull) bool {
	return slices.Contains(w.repo.Branches(), pull.Snapshot().Head)
}

// assertHolds checks a.txt at the head of a pull request.
func assertHolds(t *testing.T, pull *fakegithub.Pull, want changed) {
	t.Helper()
	assert.Equal(t, pull.Repo.File(pull.Snapshot().HeadSHA, "a.txt"), lines("a.txt", want))
}

// assertSettled holds the next sweep to be green, and to write nothing.
func (w *world) assertSettled(inputs ...with) {
	w.t.Helper()
	w.sweep(inputs...).gave()
	assert.Equal(w.t, len(w.writes()), 0, "%v", w.writes())
}

// saying gives a change its message.
func saying(message string, change fakegithub.Change) fakegithub.Change {
	change.Message = message
	return change
}

// rowSays reports whether the status in the row for release has one of the words.
func rowSays(original *fakegithub.Pull, words ...string) bool {
	status := rowFor(original).status
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(status, word) })
}
