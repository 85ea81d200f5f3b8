package e2e

import (
	"bytes"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
	"github.com/org/backport-action/internal/testing/fakerunner"
)

func (w *world) sayAs(login string, pull *fakegithub.Pull, text string, inputs ...with) outcome {
	w.t.Helper()
	return w.run(fakerunner.IssueComment(pull.Issue, pull.By(login).Comment(text)), inputs...)
}

func assertLabelledWith(t *testing.T, pull *fakegithub.Pull, want ...string) {
	t.Helper()
	assert.DeepEqual(t, sorted(pull.Snapshot().Labels), sorted(want))
}

func TestOneCommentMayHoldSeveralCommands(t *testing.T) {
	w := newWorld(t)
	pull := w.merged(fix())

	w.say(pull, "Thanks!\r\n/Backport "+release+"\r\n/backport "+newer).ended(0, statuses{release: "created", newer: "created"})

	assert.Equal(t, len(pull.Comments()[0].Reactions), 1)
	assertLabelledWith(t, pull)
}

func TestABareCommandTakesOwnTargetsElseTheDefault(t *testing.T) {
	w := newWorld(t)
	inputs := with{"default_target": "release/*"}
	w.say(w.mergedAsking(fix()), "/backport", inputs).ended(0, statuses{release: "created"})
	plain := w.merged(fakegithub.Write("x", "x\n"))

	w.say(plain, "/backport").ended(1, statuses{"": "failed"})
	assertContains(t, only(t, said(plain)), "/backport release/1.0")
	w.say(plain, "/backport", inputs).ended(0, statuses{newer: "created"})
}

func TestCommentsThatAreNoCommandsCostNothing(t *testing.T) {
	w := newWorld(t)
	pull, issue, command := w.merged(fix()), w.repo.OpenIssue("A bug"), "/backport "+release
	w.say(pull, "/backport help")
	edited := fakerunner.IssueComment(pull.Issue, pull.By(fakegithub.Maintainer).Comment(command))
	edited.Payload = bytes.Replace(edited.Payload, []byte(`"action":"created"`), []byte(`"action":"edited"`), 1)

	for _, event := range []fakerunner.Event{
		edited,
		fakerunner.IssueComment(issue, issue.By(fakegithub.Maintainer).Comment(command)),
		fakerunner.IssueComment(pull.Issue, pull.By(fakegithub.Maintainer).Comment("> "+command+"\n\n```\n"+command+"\n```\n<!--\n"+command+"\n-->")),
		fakerunner.IssueComment(pull.Issue, pull.By(fakegithub.Maintainer).Comment(only(t, said(pull))+"\n"+command)),
	} {
		w.assertIdle(w.run(event))
		assert.Equal(t, len(w.apiCalls()), 0)
	}
}

func TestOnlyWritersMayGiveCommands(t *testing.T) {
	w := newWorld(t)
	for _, role := range []fakegithub.Role{fakegithub.RoleStranger, fakegithub.RoleRead, fakegithub.RoleTriage} {
		w.repo.SetRole("asker", role)
		pull := w.openAsking(fix())

		w.sayAs("asker", pull, "/backport "+newer+"\n/backport disable").ended(0, statuses{})

		assertContains(t, only(t, said(pull)), "@asker", "write access")
		assert.Equal(t, len(w.writes())+len(w.gitRequests()), 1, "only the refusal: %v", w.writes())
	}
	w.repo.SetRole("asker", fakegithub.RoleMaintain)
	w.sayAs("asker", w.merged(fix()), "/backport "+release).ended(0, statuses{release: "created"})
}

func TestACommandIsNotObeyedWhileAccessCannotBeChecked(t *testing.T) {
	w := newWorld(t)
	w.hub.SetFaultHook(func(r fakegithub.Request) fakegithub.Fault {
		if strings.HasSuffix(r.Path, "/permission") {
			return fakegithub.BadGateway
		}
		return fakegithub.NoFault
	})
	w.say(w.merged(fix()), "/backport "+release).ended(1, statuses{})
	assert.Equal(t, len(w.writes()), 0)
}

func TestHelpShowsTheFormsAndDoesNothingElse(t *testing.T) {
	w := newWorld(t)
	pull := w.mergedAsking(fix())
	w.say(pull, "/backport help").ended(0, statuses{})
	assertContains(t, only(t, said(pull)), "/backport disable", "--now", "--with-prerequisites")
	assert.Equal(t, len(w.gitRequests()), 0)
}

func TestACommandOnAnOpenPullRequestFollowsTheMerge(t *testing.T) {
	w := newWorld(t)
	pull := w.open(fix())

	w.say(pull, "/backport release/*").ended(0, statuses{release: "waiting", newer: "waiting"})
	assertLabelledWith(t, pull, "backport="+release, "backport="+newer)
	assert.Equal(t, len(w.repo.OpenedByAPI()), 0)

	w.pushOf(pull.Merge(fakegithub.MergeOptions{})).ended(0, statuses{release: "created", newer: "created"})
	assert.Equal(t, len(said(pull)), 1)
}

func TestMistakesAreAnsweredAndNotRemembered(t *testing.T) {
	long := "release/" + strings.Repeat("x", 34)
	w := newWorld(t, release, long)
	merged := func() *fakegithub.Pull { return w.merged(fakegithub.Write("x", w.hub.Now().String())) }
	open := func() *fakegithub.Pull { return w.open(fix()) }
	abandoned := func() *fakegithub.Pull {
		pull := open()
		pull.Close(fakegithub.CloseOptions{})
		return pull
	}
	for _, c := range []struct {
		pull                   func() *fakegithub.Pull
		command, target, reply string
	}{
		{merged, "/backport relaese/1.0", "relaese/1.0", "`release/1.0`"},
		{merged, "/backport widget-lst " + release, "widget-lst", "`acme/widget-lts`"},
		{merged, "/backport acme/other:main", "acme/other:main", "`target_repos`"},
		{merged, "/backport --nwo " + release, "", "/backport --now release/1.0"},
		{merged, "/backport disable release/9", "release/9", "no branch"},
		{open, "/backport release/9 " + release, "release/9", "no branch"},
		{open, "/backport " + long, long, "after the merge"},
		{abandoned, "/backport " + release, release, "without being merged"},
	} {
		pull := c.pull()
		w.say(pull, c.command, with{"target_repos": "acme/widget-lts"}).ended(1, statuses{c.target: "failed"})
		assertContains(t, only(t, said(pull)), "@maintainer", c.reply)
		assertLabelledWith(t, pull)
	}
	for _, pull := range []*fakegithub.Pull{merged(), open()} {
		w.dispatch(pull, "release/9").ended(1, statuses{"release/9": "failed"})
		assertLabelledWith(t, pull)
	}
	w.repo.CreateBranch("release/9", release)
	w.assertIdle(w.sweep())
	assert.Equal(t, len(w.repo.OpenedByAPI()), 0)
}

func TestAMistakeStopsOnlyItsOwnCommand(t *testing.T) {
	w := newWorld(t)
	w.say(w.merged(fix()), "/backport oops "+release+"\n/backport "+newer).ended(1, statuses{"oops": "failed", newer: "created"})
}

func TestADryRunOfACommandWritesNothing(t *testing.T) {
	w := newWorld(t)
	w.say(w.openAsking(fix()), "/backport "+newer+"\n/backport disable "+release+"\n/backport help", with{"dry_run": "true"}).
		ended(0, statuses{newer: "waiting", release: "skipped"})
	assert.Equal(t, len(w.writes()), 0)
}

func TestATargetOutOfReachStopsNoOtherInItsCommand(t *testing.T) {
	w := newWorld(t)
	pull, inputs := w.merged(fix()), with{"target_repos": "acme/gone"}

	w.say(pull, "/backport "+release+" gone:master", inputs).ended(1, statuses{release: "created", "acme/gone:master": "failed"})
	w.say(pull, "/backport disable gone master", inputs).ended(0, statuses{"acme/gone:master": "skipped"})

	assert.Equal(t, len(pull.Snapshot().Labels), 0)
}

func TestTheReplyToAnUnknownBranchSaysThatTheRestWasLeftOut(t *testing.T) {
	w := newWorld(t)
	pull := w.merged(fix())

	w.say(pull, "/backport "+release+" nope").ended(1, statuses{"nope": "failed"})

	assertContains(t, only(t, said(pull)), "The rest of that command was not carried out.")
}

func TestABareDisableTakesBackWhatItsOwnCommentAskedFor(t *testing.T) {
	w := newWorld(t)

	w.say(w.merged(fix()), "/backport "+release+"\n/backport disable").ended(0, statuses{release: "skipped"})

	assert.Equal(t, len(w.repo.OpenedByAPI()), 0)
}

func TestABareCommandRetriesAStuckTarget(t *testing.T) {
	w := newWorld(t)
	pull := w.conflicting()
	w.say(pull, "/backport "+release).ended(1, statuses{release: "conflict"})
	w.repo.Revert(release, release, "")

	w.say(pull, "/backport").ended(0, statuses{release: "created"})
}

func TestARepositoryAndItsBranchAsPeopleTypeThem(t *testing.T) {
	for _, words := range []string{"widget-lts: master", "`widget-lts master`", "`Widget-LTS` `master`."} {
		t.Run(words, func(t *testing.T) {
			w := newWorld(t)
			lts := w.addLongTermRepo()

			w.say(w.merged(fix()), "/backport "+words, with{"target_repos": lts.Name}).ended(0, statuses{lts.Name + ":master": "created"})
		})
	}
}
