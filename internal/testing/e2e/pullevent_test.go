package e2e

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
	"github.com/org/backport-action/internal/testing/fakerunner"
)

func TestRequestLabelsNameTheTargetsOfAMerge(t *testing.T) {
	for name, c := range map[string]struct {
		labels  []string
		pattern string
		want    statuses
	}{
		"both forms, in any case": {[]string{"Backport Release/1.0", "BACKPORT=" + newer, "backport=" + release}, "", statuses{release: "clean", newer: "clean"}},
		"a glob":                  {[]string{"backport release/*"}, "", statuses{release: "clean", newer: "clean"}},
		"a pattern of one's own":  {[]string{"backport-" + newer, "backport-failed", "backport " + release}, "^backport-(.+)$", statuses{newer: "clean"}},
		"no pattern":              {[]string{"backport " + release, "backport=" + newer}, "none", statuses{newer: "clean"}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			pull := w.merged(fix())
			pull.By(fakegithub.Maintainer).Label(c.labels...)
			run := w.closed(pull, with{"label_pattern": c.pattern, "dry_run": "true"}).ended(0, c.want)
			assert.Equal(t, len(run.results), len(c.want))
		})
	}
}

func TestALabelAfterTheMergeAsksForAllOwnTargets(t *testing.T) {
	w := newWorld(t)
	w.label(w.mergedAsking(fix()), "backport "+newer).ended(0, statuses{release: "created", newer: "created"})
}

func TestPullRequestEventsThatAskForNothingAreIdle(t *testing.T) {
	w := newWorld(t)
	merged, open, abandoned := w.mergedAsking(fix()), w.openAsking(fakegithub.Write("x", "x\n")), w.openAsking(fakegithub.Write("y", "y\n"))
	abandoned.Close(fakegithub.CloseOptions{})

	w.assertIdle(w.closed(w.merged(fakegithub.Write("z", "z\n")), with{"default_target": release}))
	w.assertIdle(w.closed(abandoned))
	w.assertIdle(w.label(abandoned, "backport "+newer))
	w.assertIdle(w.label(merged, "bug"))
	for _, action := range []string{"opened", "edited", "unlabeled", "milestoned"} {
		w.assertIdle(w.run(fakerunner.PullRequest(open, fakerunner.Activity{Action: action})))
	}
	w.assertIdle(w.run(fakerunner.PullRequest(merged, fakerunner.Activity{Action: "synchronize"})))
	other := fakerunner.Schedule(w.repo)
	other.Name = "release"
	w.assertIdle(w.run(other))
}

func TestALateEventHeedsTheLabelsAsTheyAreNow(t *testing.T) {
	w := newWorld(t)
	pull := w.mergedAsking(fix())
	event := fakerunner.PullRequest(pull, fakerunner.Activity{Action: "closed"})
	pull.By(fakegithub.Maintainer).Unlabel("backport " + release)
	w.assertIdle(w.run(event))
}

func TestNewCommitsOnAnOpenRequestOnlyWait(t *testing.T) {
	w := newWorld(t)
	pull := w.openAsking(fix())
	w.run(fakerunner.PullRequest(pull, fakerunner.Activity{Action: "synchronize"})).ended(0, statuses{release: "waiting"})
	assert.Equal(t, len(w.repo.OpenedByAPI()), 0)
}

func TestAForksMergeIsLeftToTheEventsThatCanWrite(t *testing.T) {
	for name, serve := range map[string]func(*world, *fakegithub.Pull) outcome{
		"push":     func(w *world, pull *fakegithub.Pull) outcome { return w.pushOf(pull) },
		"schedule": func(w *world, _ *fakegithub.Pull) outcome { return w.sweep() },
		"pull_request_target": func(w *world, pull *fakegithub.Pull) outcome {
			return w.run(fakerunner.PullRequestTarget(pull, fakerunner.Activity{Action: "closed"}))
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			pull := w.repo.Open(fakegithub.PullSpec{
				Author: "visitor", Fork: true, ForkDeleted: name == "schedule", Labels: []string{"backport " + release}, Changes: []fakegithub.Change{fix()},
			}).Merge(fakegithub.MergeOptions{})
			readOnly := w.hub.AddToken(fakegithub.Identity{Login: fakegithub.ActionsBot, ReadOnly: true})

			run := w.prepare(fakerunner.PullRequest(pull, fakerunner.Activity{Action: "closed"}), nil, readOnly).run(t.Context()).ended(0, statuses{})

			assertContains(t, only(t, run.annotations("notice")), "fork", "`push`", "`schedule`")
			assert.Equal(t, len(w.writes())+len(w.gitRequests()), 0)
			serve(w, pull).ended(0, statuses{release: "created"})
		})
	}
}

func TestALabelThatNamesNoBranchFailsUntilItIsRemoved(t *testing.T) {
	for label, target := range map[string]string{"backport release/9": "release/9", "backport=widget:": "", "backport=other:main": "other:main"} {
		t.Run(label, func(t *testing.T) {
			w := newWorld(t)
			pull := w.merged(fix())
			w.label(pull, label).ended(1, statuses{target: "failed"})
			w.sweep().ended(0, statuses{target: "failed"})

			pull.By(fakegithub.Maintainer).Unlabel(label)
			w.sweep().ended(0, statuses{})
			assert.Equal(t, len(pull.Snapshot().Labels), 0)
		})
	}
}

func TestADispatchWithoutATargetTakesTheFirstThatIsNamed(t *testing.T) {
	w := newWorld(t, release, newer, "release/1.9", "release/1.10")
	plain, labelled := w.merged(fix()), w.mergedAsking(fakegithub.Write("x", "x\n"))
	onNewer := w.repo.Open(fakegithub.PullSpec{Base: newer, Changes: []fakegithub.Change{fix()}}).Merge(fakegithub.MergeOptions{})
	w.repo.Git("tag", "v1", release)
	runOn := func(ref string, pull *fakegithub.Pull, defaultTarget string) outcome {
		return w.run(fakerunner.WorkflowDispatch(w.repo, ref), with{"pr": number(pull), "default_target": defaultTarget, "dry_run": "true"})
	}

	runOn(newer, labelled, "release/*").ended(0, statuses{newer: "clean"})
	runOn("main", labelled, "release/*").ended(0, statuses{release: "clean"})
	runOn(newer, onNewer, release).ended(0, statuses{release: "clean"})
	runOn("refs/tags/v1", plain, "release/*").ended(0, statuses{"release/1.10": "clean"})
	assertContains(t, runOn("main", plain, "").ended(1, statuses{"": "failed"}).result().Reason, "`target`", "`default_target`")
}

func TestThePrInputOverrulesAnyEvent(t *testing.T) {
	w := newWorld(t)
	pull, open := w.mergedAsking(fix()), w.openAsking(fakegithub.Write("x", "x\n"))
	w.sweep(with{"pr": number(pull), "target": newer}).ended(0, statuses{newer: "created"})
	w.sweep(with{"pr": number(open)}).ended(1, statuses{release: "failed"})
}
