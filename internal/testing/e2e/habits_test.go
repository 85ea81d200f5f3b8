package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
)

var (
	withAliases = with{"label_pattern": "^backport/(.+)$", "branch_aliases": "2.0: none\n{major}.{minor}: release/{major}.{minor}\nall: release/*"}
	withTitles  = with{"title_pattern": "^Fix", "maintained": newer}
)

func TestDisableTakesBackALabelThatIsAnAlias(t *testing.T) {
	w := newWorld(t)
	pull := w.open(fix())
	pull.By(fakegithub.Maintainer).Label("backport/1.0", "backport/2.0", "backport/all")

	w.say(pull, "/backport disable "+release, withAliases).ended(0, statuses{release: "skipped"})
	assertLabelledWith(t, pull, "backport/2.0", "backport/all")

	pull.Merge(fakegithub.MergeOptions{Method: fakegithub.Squash})
	w.closed(pull, withAliases).ended(0, statuses{release: "skipped", newer: "created"})
	assertContains(t, w.say(pull, "/backport 2.0", withAliases).ended(0, statuses{}).log, "`2.0` is no target")
}

func TestABranchOutOfMaintenanceNeedsForce(t *testing.T) {
	w, maintained := newWorld(t), with{"maintained": newer, "command": "/pick, @bot backport"}
	pull := w.open(fix())

	assertContains(t, w.say(pull, "@bot backport "+release, maintained).ended(0, statuses{release: "skipped"}).result().Reason,
		"out of maintenance", "`/pick --force "+release+"`")
	w.say(pull, "/pick --force "+release, maintained).ended(0, statuses{release: "waiting"})
	pull.Merge(fakegithub.MergeOptions{Method: fakegithub.Squash})
	w.closed(pull, maintained).ended(0, statuses{release: "created"})

	w.backport().Merge(fakegithub.MergeOptions{Method: fakegithub.Squash})
	w.sweep(maintained).ended(0, statuses{release: "present"})
}

func TestARenameAfterTheMergeChangesNoRequest(t *testing.T) {
	w := newWorld(t)
	w.merged(fix()).By(fakegithub.Author).EditTitle("Tidy up")
	other := w.repo.Open(fakegithub.PullSpec{Title: "Add more", Changes: []fakegithub.Change{edit("b.txt", changed{3: "more"})}})
	other.Merge(fakegithub.MergeOptions{Method: fakegithub.Squash}).By(fakegithub.Author).EditTitle("Fix more")

	assert.Equal(t, w.sweep(withTitles).ended(0, statuses{newer: "created"}).result().PR, 1)
	w.closed(other, withTitles).ended(0, statuses{})
}

func TestARenameTakesNothingBackThoughNoMessageHoldsTheTitle(t *testing.T) {
	w := newWorld(t)
	renamed := func(file string) *fakegithub.Pull {
		change := edit(file, changed{3: "fixed"})
		change.Message = "Edit " + file
		pull := w.open(change).Merge(fakegithub.MergeOptions{Method: fakegithub.Rebase})
		pull.By(fakegithub.Author).EditTitle("Tidy up")
		return pull
	}

	renamed("a.txt")
	w.sweep(withTitles).ended(0, statuses{newer: "created"})
	w.pushOf(renamed("b.txt"), withTitles).ended(0, statuses{newer: "created"})
}

func TestABareDisableBeforeTheMergeSaysWhatTheTitleWillAskFor(t *testing.T) {
	w := newWorld(t)
	pull := w.open(fix())

	w.say(pull, "/backport disable", withTitles).ended(0, statuses{})

	assertContains(t, only(t, said(pull)), "`/backport disable "+newer+"`")
}

func TestTheSweepLeavesAnOldTitlesOpenBackportAlone(t *testing.T) {
	w := newWorld(t)
	w.closed(w.merged(fix()), withTitles).ended(0, statuses{newer: "created"})
	w.hub.Advance(72 * time.Hour)

	o := w.sweep(withTitles).ended(0, statuses{})

	assert.Equal(t, len(o.annotations("warning"))+len(w.gitRequests()), 0, o.log)
}

func TestTitlesThatSoakCostTheSweepOneCallEach(t *testing.T) {
	const count = 16
	w, soak := newWorld(t), with{"soak": "1w"}
	for i := range count {
		w.merged(fakegithub.Write(fmt.Sprint("file", i), "text\n"))
	}
	w.sweep(withTitles, soak)

	assert.Equal(t, len(w.sweep(withTitles, soak).results), count)

	assert.Assert(t, len(w.apiCalls()) <= count+15 && len(w.gitRequests()) == 0, "%v", w.apiCalls())
}

func TestAllAdviceUsesTheCommandsFirstName(t *testing.T) {
	w, names := newWorld(t), with{"command": "/pick, /backport", "soak": "1d"}
	pull := w.merged(fix())

	w.say(pull, "/backport help\n/backport --nwo\n/backport\n/backport "+release+"\n/backport disable "+newer, names)

	text := strings.Join(said(pull), "\n")
	assertContains(t, text, "`/pick --now "+release+"`", "`/pick "+newer+"`", "/pick help")
	assert.Assert(t, !strings.Contains(text, "/backport"), text)
}

func TestWithoutACommandNoRowAdvisesOne(t *testing.T) {
	w, off := newWorld(t), with{"command": "none", "soak": "1d"}
	merged, open := w.merged(fix()), w.open(edit("b.txt", changed{3: "more"}))

	text := w.dispatch(merged, "", off).summary + w.dispatch(merged, release, off).summary + w.dispatch(open, release, off).summary +
		w.sweep(off, with{"mode": "status", "target": release}).summary

	assertContains(t, text, "with `soak: 0`", "`backport="+release+"` there")
	assert.Assert(t, !strings.Contains(text, "`/backport"), text)
}

func TestABranchBelowACommandIsNotPassedOver(t *testing.T) {
	w, standard := newWorld(t, release, "stable"), with{"default_target": release, "dry_run": "true"}
	pull := w.merged(fix())

	for _, text := range []string{"/backport\nstable", "/backport " + release + "\nstable"} {
		assertContains(t, w.say(pull, text, standard).ended(1, statuses{"": "failed"}).log, "`stable` below the command")
	}
	w.say(pull, "/backport\nThanks", standard).ended(0, statuses{release: "clean"})
}

func TestALabelThatAlmostAsksIsNamed(t *testing.T) {
	w := newWorld(t)

	assertContains(t, w.label(w.merged(fix()), "backport to "+release).ended(0, statuses{}).log, "`backport to "+release+"`", "`backport="+release+"`")
}

func TestApproversAndTheMergerAreAskedAndAnOutsideAuthorIsNoWarning(t *testing.T) {
	w := newWorld(t)
	w.repo.SetRole("outsider", fakegithub.RoleStranger)
	pull := w.repo.Open(fakegithub.PullSpec{Title: "Fix", Author: "outsider", Changes: []fakegithub.Change{fix()}})
	for _, review := range [][2]string{{"rev1", "APPROVED"}, {"rev1", "COMMENTED"}, {"rev2", "APPROVED"}, {"rev2", "CHANGES_REQUESTED"}} {
		pull.By(review[0]).Review(review[1])
	}
	pull.Merge(fakegithub.MergeOptions{Method: fakegithub.Squash})

	o := w.dispatch(pull, release, with{"copy_reviewers": "approved", "reviewers": "{author} {merger}", "assignees": "{author} {merger}"})

	assert.DeepEqual(t, sorted(w.backport().Snapshot().Reviewers), []string{fakegithub.Maintainer, "rev1"})
	assert.DeepEqual(t, w.backport().Snapshot().Assignees, []string{fakegithub.Maintainer})
	assert.Equal(t, len(o.annotations("warning")), 0, o.log)
}

func TestABranchNameWithoutTheTargetServesOneTarget(t *testing.T) {
	w, short := newWorld(t), with{"branch_name": "backport/{number}"}
	pull := w.merged(fix())

	assertContains(t, w.dispatch(pull, "release/*", short).ended(1, statuses{release: "failed", newer: "failed"}).log, "`branch_name` must hold {target}")
	w.dispatch(pull, release, short).ended(0, statuses{release: "created"})
	w.dispatch(pull, "release/*", short).ended(1, statuses{release: "exists", newer: "failed"})

	assert.Equal(t, w.backport().Snapshot().Head, "backport/1")
}

func TestTheReleaseReportReadsTheTitleOnlyOfWhatIsMissing(t *testing.T) {
	w := newWorld(t)
	arrived := w.merged(fix())
	w.closed(arrived, withTitles)
	w.backport().Merge(fakegithub.MergeOptions{Method: fakegithub.Squash})
	missing := w.merged(edit("b.txt", changed{3: "fixed"}))
	missing.By(fakegithub.Author).EditTitle("Tidy up")

	o := w.sweep(withTitles, with{"mode": "status"})

	assertContains(t, o.outputs["report"], `"state":"present"`, `"state":"missing"`)
	assert.Equal(t, strings.Count(strings.Join(w.apiCalls(), " "), "/events"), 1)
}
