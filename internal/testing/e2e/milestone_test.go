package e2e

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
	"github.com/org/backport-action/internal/testing/fakerunner"
)

var withMilestones = with{"milestone_branch": "release/{major}.{minor}"}

func (w *world) milestoneAs(login string, pull *fakegithub.Pull, title string, inputs ...with) outcome {
	w.t.Helper()
	pull.By(login).Milestone(title)
	return w.run(fakerunner.PullRequest(pull, fakerunner.Activity{Action: "milestoned", Sender: login}), inputs...)
}

func TestAMilestoneReachesEveryOpenLaterRelease(t *testing.T) {
	w := newWorld(t, release, newer, "release/1.9", "release/1.10", "release/1.11")
	w.repo.AddMilestones("v1.10", "1.0", "1.1.4", "1.9", "2.0", "Backlog")
	w.repo.CloseMilestone("1.11")
	pull := w.merged(fix())
	for _, c := range []struct {
		milestone, cascade string
		want               statuses
	}{
		{"1.1.4", "true", statuses{newer: "clean", "release/1.9": "clean", "release/1.10": "clean"}},
		{"1.1.4", "false", statuses{newer: "clean"}},
		{"1.5", "true", statuses{"release/1.9": "clean", "release/1.10": "clean"}}, // it has no branch itself
		{"1.11", "true", statuses{"release/1.11": "clean"}},
	} {
		w.milestoneAs(fakegithub.Maintainer, pull, c.milestone, withMilestones, with{"milestone_cascade": c.cascade, "dry_run": "true"}).ended(0, c.want)
	}
	for _, title := range []string{"2.0", "Backlog", "Sprint 1"} {
		w.assertIdle(w.milestoneAs(fakegithub.Maintainer, pull, title, withMilestones))
	}
}

func TestEachBackportGetsItsTargetsOwnOpenMilestone(t *testing.T) {
	w := newWorld(t, release, newer, "release/0.9")
	w.repo.AddMilestones("1.0.1", "1.1.3", "1.1.2")
	w.repo.CloseMilestone("0.9")
	pull := w.merged(fix())
	pull.By(fakegithub.Maintainer).Label("backport release/0.9", "backport "+newer)

	w.milestoneAs(fakegithub.Maintainer, pull, "1.0.2", withMilestones).ended(0, statuses{"release/0.9": "created", release: "created", newer: "created"})

	milestones := map[string]string{}
	for _, backport := range w.repo.OpenedByAPI() {
		milestones[backport.Snapshot().Base] = backport.Snapshot().Milestone
	}
	assert.DeepEqual(t, milestones, map[string]string{"release/0.9": "", release: "1.0.2", newer: "1.1.2"})
}

func TestAMilestonesConflictIsForgottenWithItsBranch(t *testing.T) {
	w := newWorld(t)
	pull := w.conflicting()
	w.milestoneAs(fakegithub.Maintainer, pull, "1.0", withMilestones).ended(1, statuses{release: "conflict"})
	w.repo.DeleteBranch(release)

	w.sweep(withMilestones).ended(0, statuses{})

	assertLabelledWith(t, pull)
}
