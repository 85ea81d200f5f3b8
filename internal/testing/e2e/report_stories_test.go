package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"
	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
)

func squashingProject(t *testing.T) project {
	t.Helper()
	return project{newWorld(t), fakegithub.Squash}
}

func TestTheReportKnowsASilentCopyOnlyWhileItsRowHolds(t *testing.T) {
	w := newWorld(t)
	start := w.repo.SHA(release)
	pull := w.mergedAsking(fix())
	w.repo.Commit(release, fix())
	w.status(release).shows(release, states{pull.Number: "missing"})

	w.dispatch(pull, release).ended(0, statuses{release: "present"})
	w.status(release).shows(release, states{pull.Number: "present"})

	w.repo.CreateBranch(release, start)
	w.status(release).shows(release, states{pull.Number: "missing"})
}

func TestTheReportMissesAMergedBackportThatWasDropped(t *testing.T) {
	w := newWorld(t)
	start := w.repo.SHA(release)
	pull := w.merged(fix())
	w.dispatch(pull, release)
	w.backport().Merge(fakegithub.MergeOptions{})
	w.repo.CreateBranch(release, start)

	w.status(release).shows(release, states{pull.Number: "missing"})
}

func TestTheReportTakesNoEmptyDraftAndNoStrangerForABackport(t *testing.T) {
	p := squashingProject(t)
	unfilled, claimed, vouched := p.add("unfilled"), p.add("claimed", "backport "+release), p.add("vouched")
	p.dispatch(unfilled.Pull, release, with{"cherry_pick": "false"})
	p.backport().Merge(fakegithub.MergeOptions{})
	p.byHand(release, fakegithub.PullSpec{Body: fmt.Sprint("Backport of #", claimed.Number), Author: "stranger", Fork: true})
	p.byHand(release, fakegithub.PullSpec{Body: fmt.Sprint("Backport of #", vouched.Number), Author: "rev1"}).Merge(quietly)

	p.status(release).shows(release, states{unfilled.Number: "declined", claimed.Number: "missing", vouched.Number: "present"})
}

func TestTheReportKeepsAStateLabelToItsTarget(t *testing.T) {
	w := newWorld(t)
	pull := w.conflicting()
	w.dispatch(pull, release)

	run := w.status("release/*").shows(release, states{pull.Number: "missing"}).shows(newer, states{})

	assert.Equal(t, run.rows[0].Reason, "It conflicts in `a.txt`.")
	assertContains(t, run.summary, "`backport-action resolve 1 release/1.0`", "✅ `release/1.1`: nothing is missing; 0 present")
}

func TestTheReportSeesARequestThatFollowsAClosedBackport(t *testing.T) {
	w := newWorld(t)
	pull := w.mergedAsking(fix())
	w.dispatch(pull, release)
	w.backport().Close(fakegithub.CloseOptions{})
	w.status(release).shows(release, states{pull.Number: "declined"})

	w.hub.Advance(time.Hour)
	pull.By(fakegithub.Maintainer).Unlabel("backport " + release)
	pull.By(fakegithub.Maintainer).Label("backport " + release)

	w.status(release).shows(release, states{pull.Number: "missing"})
}

func TestTheReportReadsMilestonesAndDisables(t *testing.T) {
	w := newWorld(t)
	w.repo.AddMilestones("1.0", "1.1")
	milestones := with{"milestone_branch": "release/{milestone}"}
	pull := w.repo.Open(fakegithub.PullSpec{Milestone: "1.0", Changes: []fakegithub.Change{fix()}}).Merge(fakegithub.MergeOptions{})
	w.say(pull, "/backport disable "+release, milestones)

	w.status("", milestones, with{"maintained": "main release/*"}).
		shows(release, states{pull.Number: "declined"}).shows(newer, states{pull.Number: "missing"})
}

func TestTheReportFindsRecentRowsThatNoLabelLeadsTo(t *testing.T) {
	w := newWorld(t, release)
	disabled := w.mergedAsking(adding("unwanted"))
	w.say(disabled, "/backport disable")
	w.repo.Commit(release, fix())
	empty := w.merged(fix())
	w.dispatch(empty, release).ended(0, statuses{release: "present"})

	w.status(release).shows(release, states{disabled.Number: "declined", empty.Number: "present"})
}

func TestTheReportGoesByTheTitleAtTheMerge(t *testing.T) {
	p := squashingProject(t)
	there, renamed := p.saying("fix: There", ""), p.saying("fix: Renamed", "")
	p.copyTo(release, there.commits...)
	p.hub.Advance(time.Hour)
	there.By(fakegithub.Maintainer).Comment("Thanks")
	renamed.By(fakegithub.Maintainer).EditTitle("chore: Renamed")

	p.status("", with{"maintained": release, "title_pattern": "^fix"}).shows(release, states{there.Number: "present", renamed.Number: "missing"})

	assertContains(t, only(t, p.requests(func(r fakegithub.Request) bool { return strings.HasSuffix(r.Path, "/events") })), "/issues/2/")
}

func TestTheReportKnowsEachOriginalOfOneBackport(t *testing.T) {
	p := squashingProject(t)
	for _, name := range []string{"a", "b", "c", "d"} {
		p.add(name)
	}
	p.together("1 2")
	p.together("3 4")
	p.status(release).shows(release, states{1: "open", 2: "open", 3: "open", 4: "open"})

	p.repo.OpenedByAPI()[0].Merge(quietly)
	p.repo.OpenedByAPI()[1].Close(fakegithub.CloseOptions{})

	p.status(release).shows(release, states{1: "present", 2: "present", 3: "declined", 4: "declined"})
}

func TestTheReportFollowsUpOnChangesThatAreOlderThanTheBranch(t *testing.T) {
	p := squashingProject(t)
	ancient := p.add("ancient")
	p.repo.Bulk(func(b *fakegithub.Bulk) {
		for i := range 600 { // more than the first fetch brings
			b.Commit("main", fakegithub.Change{Message: fmt.Sprint("Step ", i)})
		}
		b.CreateBranch(newer, "main")
	})
	direct := p.repo.Commit("main", fix())
	mend := p.saying("Mend the old one", "Fixes: "+ancient.commits[0].SHA[:8])
	undo := p.repo.Open(fakegithub.PullSpec{Body: "Reverts acme/widget#1", Changes: []fakegithub.Change{fakegithub.Write("x", "x\n")}})
	p.land(undo)
	p.saying("Mend what the target lacks", "Fixes: "+direct)
	p.saying("Mend nothing known", "Fixes: 0123456789ab")

	p.status(newer).shows(newer, states{mend.Number: "follow-up", undo.Number: "follow-up"})
}

func TestTheReportSeesWhatATargetGotByMergingTheBase(t *testing.T) {
	p := squashingProject(t)
	p.repo.Commit(release, fakegithub.Write("VERSION", "1.0\n"))
	kept, undone := p.add("kept"), p.add("undone")
	p.repo.CreateBranch("catch-up", "main")
	p.repo.Open(fakegithub.PullSpec{Base: release, Head: "catch-up"}).Merge(fakegithub.MergeOptions{Method: fakegithub.MergeCommit})
	revert := p.repo.Revert("main", undone.commits[0].SHA, "")

	run := p.status(release).shows(release, states{kept.Number: "present", undone.Number: "reverted"})

	assertContains(t, run.summary, "backport-action --commit "+revert[:12]+" --target "+release)
}

func TestTheReportCoversAnotherRepository(t *testing.T) {
	p := squashingProject(t)
	lts, allowed := p.addLongTermRepo(), with{"target_repos": "acme/widget-lts"}
	there, absent := p.add("there"), p.add("absent", "backport="+longTermMaster)
	p.dispatch(there.Pull, longTermMaster, allowed)
	only(t, lts.OpenedByAPI()).Merge(fakegithub.MergeOptions{})

	p.status(longTermMaster, allowed).shows(longTermMaster, states{there.Number: "present", absent.Number: "missing"})
}

// longHistory has 250 pull requests, of which the target has every tenth and lacks the three oldest that ask for it.
func (w *world) longHistory() {
	w.repo.Bulk(func(b *fakegithub.Bulk) {
		for i := range 250 {
			spec := fakegithub.PullSpec{Title: fmt.Sprint("Change ", i), Changes: []fakegithub.Change{fakegithub.Write("log", fmt.Sprint(i))}}
			if i < 4 || i%10 == 0 {
				spec.Labels = []string{"backport " + release}
			}
			if number := b.Squashed(spec); i%10 == 0 {
				b.Squashed(fakegithub.PullSpec{
					Base: release, Head: fmt.Sprintf("backport-%d-to-%s", number, release), Author: fmt.Sprint("helper", i),
					Title: fmt.Sprintf("%s (#%d)", spec.Title, number), Changes: spec.Changes,
				})
			}
		}
	})
}

func TestTheReportReadsListsAndNotEachPullRequest(t *testing.T) {
	w := newWorld(t)
	w.longHistory()
	w.hub.Advance(time.Hour)

	run := w.status(release)

	assertContains(t, run.summary, "3 missing, 25 present")
	// Two branches; three pages and the first again; two lists of the target; three comments, and the twenty latest.
	assert.Equal(t, len(w.apiCalls()), 11+20, "%q", w.apiCalls())
}

func TestTheReportLosesNoPullRequestThatMovesInTheList(t *testing.T) {
	w := newWorld(t)
	w.longHistory()
	w.hub.Advance(time.Hour)
	pages := 0
	w.hub.SetFaultHook(func(r fakegithub.Request) fakegithub.Fault {
		if strings.HasSuffix(r.Path, "/pulls") {
			if pages++; pages == 2 {
				w.repo.Pull(3).By(fakegithub.Maintainer).Comment("Any news?")
			}
		}
		return fakegithub.NoFault
	})

	assertContains(t, w.status(release).summary, "3 missing, 25 present")
}

func TestNearTheRateLimitTheReportIsIncompleteAndTheCheckFails(t *testing.T) {
	w := newWorld(t)
	w.longHistory()
	for _, left := range []int{0, 12, 16} {
		w.hub.SetRateLimit(1000, left, time.Hour)
		run := w.status(release)
		assert.Equal(t, run.code, 0)
		assertContains(t, only(t, run.annotations("warning")), "The report is incomplete")
		assertContains(t, run.summary, "The report is incomplete")
		assert.Assert(t, !strings.Contains(run.summary, "nothing is missing"))
	}
	w.hub.SetRateLimit(1000, 12, time.Hour)
	assert.Equal(t, w.status(release, checked).code, 1)
}

func TestAReportThatCannotBeMadeFails(t *testing.T) {
	w := newWorld(t)
	for targets, words := range map[string]string{"": "`maintained`", "main": "default branch", release + " release/9": "no branch `release/9`"} {
		run := w.status(targets)
		assert.Equal(t, run.code, 1)
		assertContains(t, run.summary, words)
	}
	withoutMode := w.sweep(checked)
	assert.Equal(t, withoutMode.code, 1)
	assertContains(t, withoutMode.log, "mode: status")
}

func TestTheReportInATerminal(t *testing.T) {
	w := newWorld(t)
	w.mergedAsking(fix())
	shell := w.userShell("GH_TOKEN=" + fakegithub.Token)

	stdout, stderr := shell.enter("status --repo acme/widget --check "+release+" "+newer, 1)
	assertContains(t, stdout, "release/1.0: 1 missing", "backport-action --pr 1 --target release/1.0 --repo acme/widget", "release/1.1: nothing is missing")
	assertContains(t, stderr, "Fetching the history.", "1 missing, 0 open and 0 reverted")
	assert.Assert(t, !strings.Contains(stdout+stderr, "\x1b"))

	stdout, _ = shell.enter("--mode status --repo acme/widget --json --target "+release, 0)
	var rows []reportRow
	assert.NilError(t, json.Unmarshal([]byte(stdout), &rows))
	assert.Equal(t, only(t, rows).State, "missing")
}

func TestTheReportDoesNotGuessInACloneOfAFork(t *testing.T) {
	w := newWorld(t)
	w.mergedAsking(fix())
	inFork, inProject := w.resolver(w.repo.Fork("outsider")), w.resolver(w.repo)

	assertContains(t, inFork.enter("status "+release, 1), "origin is a fork", "`--repo acme/widget`")
	assertContains(t, inFork.enter("status --repo acme/widget "+release, 0), "1 missing")
	assertContains(t, inProject.enter("status "+release, 0), "1 missing")
}

func TestTheExampleGuardsAReleaseWithReadPermissionsOnly(t *testing.T) {
	w := newWorld(t)
	text, err := os.ReadFile("../../../docs/examples/guard-release.yml")
	assert.NilError(t, err)
	var workflow struct {
		Permissions map[string]string
		Jobs        map[string]struct{ Steps []struct{ With with } }
	}
	assert.NilError(t, yaml.Unmarshal(text, &workflow))
	assert.DeepEqual(t, workflow.Permissions, map[string]string{"contents": "read", "pull-requests": "read", "issues": "read"})
	guard := func() int {
		return w.status("", only(t, workflow.Jobs["backports"].Steps).With, with{"target": release}).code
	}

	pull := w.mergedAsking(fix())
	assert.Equal(t, guard(), 1)
	w.dispatch(pull, release)
	assert.Equal(t, guard(), 1)
	w.backport().Merge(fakegithub.MergeOptions{})
	assert.Equal(t, guard(), 0)
}
