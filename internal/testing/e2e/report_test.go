package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
	"github.com/org/backport-action/internal/testing/fakerunner"
)

type reportRow struct {
	PR, Number                        int
	Target, State, Title, URL, Reason string
}

// A reportRun is the outcome of a step with mode: status.
type reportRun struct {
	outcome
	rows []reportRow
}

// states are those of the pull requests on one target.
type states = map[int]string

// status checks what must hold of every report: it writes nothing, and downloads no file.
func (w *world) status(targets string, inputs ...with) reportRun {
	w.t.Helper()
	run := reportRun{outcome: w.run(fakerunner.WorkflowDispatch(w.repo, "main"), append([]with{{"mode": "status", "target": targets}}, inputs...)...)}
	assert.NilError(w.t, json.Unmarshal([]byte(run.outputs["report"]), &run.rows))
	assert.Equal(w.t, len(w.writes()), 0)
	assert.Equal(w.t, len(w.hub.FetchedBlobs()), 0)
	return run
}

func (r reportRun) shows(target string, want states) reportRun {
	r.t.Helper()
	got := states{}
	for _, row := range r.rows {
		if row.Target == target {
			got[row.PR] = row.State
		}
	}
	assert.Assert(r.t, maps.Equal(got, want), "%s has %v, want %v\n%s", target, got, want, r.log)
	return r
}

var checked = with{"check": "true"}

// A project merges every pull request in one way. Each has two commits, with a file each.
type project struct {
	*world
	method fakegithub.MergeMethod
}

func inEachProject(t *testing.T, story func(p project)) {
	t.Helper()
	t.Parallel()
	for _, method := range []fakegithub.MergeMethod{fakegithub.Squash, fakegithub.Rebase, fakegithub.MergeCommit} {
		t.Run(string(method), func(t *testing.T) { story(project{newWorld(t), method}) })
	}
}

// A landedPull knows the commits that carry its change on main, oldest first.
type landedPull struct {
	*fakegithub.Pull
	commits []fakegithub.Commit
}

func (p project) propose(name string, labels ...string) *fakegithub.Pull {
	first, second := fakegithub.Write(name+"/1", "x\n"), fakegithub.Write(name+"/2", "x\n")
	first.Message, second.Message = "Start "+name, "Finish "+name
	return p.repo.Open(fakegithub.PullSpec{Title: "Add " + name, Labels: labels, Changes: []fakegithub.Change{first, second}})
}

func (p project) land(pull *fakegithub.Pull) landedPull {
	base := pull.Snapshot().Base
	before := p.repo.SHA(base)
	landed := landedPull{Pull: pull.Merge(fakegithub.MergeOptions{Method: p.method})}
	for _, commit := range p.repo.Log(before + ".." + base) {
		if len(commit.Parents) == 1 {
			landed.commits = append(landed.commits, commit)
		}
	}
	return landed
}

func (p project) add(name string, labels ...string) landedPull {
	return p.land(p.propose(name, labels...))
}

// saying lands a pull request with one commit.
func (p project) saying(title, body string) landedPull {
	change := fakegithub.Write(fmt.Sprint("note-", p.repo.SHA("main")), "x\n")
	change.Message = title + "\n\n" + body
	return p.land(p.repo.Open(fakegithub.PullSpec{Title: title, Changes: []fakegithub.Change{change}}))
}

func (p project) reverting(original landedPull) landedPull {
	s := original.Snapshot()
	return p.saying(fmt.Sprintf("Revert %q", s.Title), "This reverts commit "+s.MergeSHA+".")
}

// copyTo gives a branch commits that say they are copies.
func (w *world) copyTo(branch string, commits ...fakegithub.Commit) {
	for _, commit := range commits {
		change := fakegithub.Write("copy-"+commit.SHA, "x\n")
		change.Message = fmt.Sprintf("%s\n\n(cherry picked from commit %s)", commit.Message, commit.SHA)
		w.repo.Commit(branch, change)
	}
}

const asksForNewer = "backport " + newer

func TestTheReportGivesEachState(t *testing.T) {
	inEachProject(t, func(p project) {
		copied, undone, older := p.add("copied"), p.add("undone"), p.add("older")
		p.copyTo(newer, append(copied.commits, undone.commits...)...)
		p.copyTo(release, older.commits...)
		merged, open, closed := p.add("merged"), p.add("open"), p.add("closed")
		p.run(fakerunner.WorkflowDispatch(p.repo, "main"), with{"pr": fmt.Sprint(merged.Number, open.Number, closed.Number), "target": newer})
		backports := p.repo.OpenedByAPI()
		backports[0].Merge(fakegithub.MergeOptions{Method: p.method, Message: "Nothing of its origin"})
		backports[2].Close(fakegithub.CloseOptions{})
		forgotten, tooLate := p.add("forgotten", asksForNewer), p.add("too-late", asksForNewer)
		p.add("feature")
		candidate := p.saying("fix: A leak", "")
		mend := p.saying("Mend it", "Fixes: "+copied.commits[0].SHA[:12]+` ("Start copied")`)
		undo := p.reverting(undone)
		p.reverting(tooLate)

		run := p.status(newer, with{"maintained": "release/*", "candidates": "^fix"}).shows(newer, states{
			copied.Number: "present", merged.Number: "present", undone.Number: "reverted", open.Number: "open",
			closed.Number: "declined", tooLate.Number: "declined", forgotten.Number: "missing",
			mend.Number: "follow-up", undo.Number: "follow-up", older.Number: "gap", candidate.Number: "candidate",
		}).shows(release, states{})

		assert.Equal(p.t, run.code, 0)
		assert.Equal(p.t, run.rows[4], reportRow{
			PR: open.Number, Number: backports[1].Number, Target: newer, State: "open", Title: "Add open",
			URL:    fmt.Sprintf("%s/acme/widget/pull/%d", p.hub.URL, backports[1].Number),
			Reason: fmt.Sprintf("The backport #%d is open.", backports[1].Number),
		})
		assertContains(p.t, run.summary, "1 reverted, 1 missing, 1 open, 2 follow-ups, 1 gap, 1 candidate, 2 declined, 2 present")
	})
}

func TestTheReportTakesNoPartForTheWhole(t *testing.T) {
	inEachProject(t, func(p project) {
		var pulls []landedPull
		var own [][]fakegithub.Commit
		for _, name := range []string{"first", "last", "both"} {
			pull := p.propose(name, asksForNewer)
			own = append(own, p.repo.Log("main.."+pull.Snapshot().HeadSHA))
			p.repo.Commit("main", fakegithub.Write(name+".txt", "pushed directly\n"))
			pulls = append(pulls, p.land(pull))
		}
		p.copyTo(newer, own[0][0], own[1][1], own[2][0], own[2][1])

		run := p.status(newer, checked).shows(newer, states{pulls[0].Number: "missing", pulls[1].Number: "missing", pulls[2].Number: "present"})

		assert.Equal(p.t, run.code, 1)
		assert.Equal(p.t, run.rows[0].Reason, "The target has only a part of it.")
	})
}

func TestTheReportFollowsARevertToTheTarget(t *testing.T) {
	inEachProject(t, func(p project) {
		followed, kept := p.add("followed", asksForNewer), p.add("kept")
		p.copyTo(newer, append(followed.commits, kept.commits...)...)
		undo, unwanted := p.reverting(followed), p.reverting(kept)
		assert.Equal(p.t, p.status(newer, checked).code, 1)

		p.copyTo(newer, undo.commits...)
		p.say(unwanted.Pull, "/backport disable "+newer)

		run := p.status(newer, checked).shows(newer, states{
			followed.Number: "declined", undo.Number: "present", kept.Number: "present", unwanted.Number: "declined",
		})
		assert.Equal(p.t, run.code, 0)
	})
}

func TestTheReportTellsTheMembersOfAStackApart(t *testing.T) {
	inEachProject(t, func(p project) {
		layer := func(name string) fakegithub.PullSpec {
			return fakegithub.PullSpec{Title: name, Labels: []string{asksForNewer}, Changes: []fakegithub.Change{fakegithub.Write(name, "x\n")}}
		}
		stack := p.repo.OpenStack(layer("low"), layer("middle"), layer("high"))
		middle := p.repo.Log(stack.Members[1].Snapshot().HeadSHA + "^!")
		stack.Merge(fakegithub.StackMerge{Method: p.method})
		p.copyTo(newer, middle...)

		p.status(newer).shows(newer, states{1: "missing", 2: "present", 3: "missing"})
	})
}
