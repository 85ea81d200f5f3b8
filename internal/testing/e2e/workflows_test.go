package e2e

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
	"github.com/org/backport-action/internal/testing/fakerunner"
)

const recommendedWorkflow = ".github/workflows/backport.yml"

// An offeredWorkflow is a file that projects copy.
type offeredWorkflow struct {
	t           *testing.T
	On          map[string]yaml.Node
	Permissions map[string]string
	Jobs        struct {
		Backport struct {
			If          string
			Concurrency struct{ Group, Queue string }
			Steps       []struct {
				Uses string
				With with
			}
		}
	}
}

func readOfferedWorkflow(t *testing.T, path string) offeredWorkflow {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("..", "..", "..", path))
	assert.NilError(t, err)
	workflow := offeredWorkflow{t: t}
	assert.NilError(t, yaml.Unmarshal(text, &workflow))
	return workflow
}

// inputsOn returns the step's inputs on an event that the workflow must listen to. As on GitHub, the
// form's fields are empty on any event but a dispatch.
func (o offeredWorkflow) inputsOn(event string, form with) with {
	o.t.Helper()
	node, listens := o.On[event]
	assert.Assert(o.t, listens, "it does not run on %s", event)
	values := with{"secrets.BACKPORT_TOKEN": fakegithub.Token}
	if event == "workflow_dispatch" {
		var trigger struct {
			Inputs map[string]struct{ Default string }
		}
		assert.NilError(o.t, node.Decode(&trigger))
		for name, field := range trigger.Inputs {
			values["inputs."+name] = cmp.Or(form[name], field.Default)
		}
	}
	inputs := maps.Clone(only(o.t, o.Jobs.Backport.Steps).With)
	for name, value := range inputs {
		if expression, ok := strings.CutPrefix(value, "${{"); ok {
			inputs[name] = values[strings.Fields(expression)[0]]
		}
	}
	return inputs
}

func (o offeredWorkflow) submit(w *world, form with) outcome {
	o.t.Helper()
	return w.run(fakerunner.WorkflowDispatch(w.repo, "main"), o.inputsOn("workflow_dispatch", form))
}

func TestOfferedWorkflowsAreOneStepAndLoseNoCommand(t *testing.T) {
	for _, path := range []string{recommendedWorkflow, "docs/examples/by-hand.yml", "docs/examples/by-comment.yml", "docs/examples/by-milestone.yml"} {
		workflow := readOfferedWorkflow(t, path)
		job := workflow.Jobs.Backport
		assert.Equal(t, only(t, job.Steps).Uses, "org/backport-action@v1")
		assert.DeepEqual(t, workflow.Permissions, map[string]string{"contents": "write", "pull-requests": "write", "issues": "write"})
		assert.Assert(t, !slices.Contains(slices.Collect(maps.Keys(workflow.On)), "pull_request_target"), path)
		assert.Assert(t, job.Concurrency.Group == "" || job.Concurrency.Queue == "max", path)
	}
}

func TestTheRecommendedWorkflowServesEachOfItsEvents(t *testing.T) {
	w := newWorld(t)
	workflow := readOfferedWorkflow(t, recommendedWorkflow)
	file := func(name string) fakegithub.Change { return fakegithub.Write(name, "x\n") }

	workflow.submit(w, with{"pr": number(w.merged(file("form")))}).ended(0, statuses{newer: "created"})
	w.say(w.merged(file("comment")), "/backport "+release, workflow.inputsOn("issue_comment", nil)).ended(0, statuses{release: "created"})
	w.label(w.merged(file("label")), "backport "+release, workflow.inputsOn("pull_request", nil)).ended(0, statuses{release: "created"})
	w.pushOf(w.mergedAsking(file("push")), workflow.inputsOn("push", nil)).ended(0, statuses{release: "created"})
	w.assertIdle(w.pushOf(w.merged(file("unasked")), workflow.inputsOn("push", nil)))
	w.mergedAsking(file("lost"))
	assert.Equal(t, w.sweep(workflow.inputsOn("schedule", nil)).code, 0)

	var brought []string
	for _, backport := range w.repo.OpenedByAPI() {
		brought = append(brought, w.repo.Git("diff", "--name-only", backport.Snapshot().Base, backport.Snapshot().Head))
	}
	assert.DeepEqual(t, brought, []string{"form", "comment", "label", "push", "lost"})
}

func TestAProjectThatBackportsByHand(t *testing.T) {
	w := newWorld(t, "release/v0.3", "release/v0.4")
	workflow := readOfferedWorkflow(t, "docs/examples/by-hand.yml")
	pull := w.repo.Open(fakegithub.PullSpec{
		Title: "Fix the thing", Body: "Why it broke.", Changes: []fakegithub.Change{fix()}, Reviews: []fakegithub.Review{{Login: "rev1"}},
	}).Merge(fakegithub.MergeOptions{})

	workflow.submit(w, with{"pr": number(pull)}).ended(0, statuses{"release/v0.4": "created"})
	b := w.backport().Snapshot()
	assert.Equal(t, b.Title, "[release/v0.4] Fix the thing")
	assertContains(t, b.Body, "Why it broke.")
	assert.DeepEqual(t, b.Reviewers, []string{"rev1"})

	workflow.submit(w, with{"pr": number(pull), "target": "release/v0.3", "cherry_pick": "false"}).ended(0, statuses{"release/v0.3": "created"})
	toFill := w.repo.OpenedByAPI()[1].Snapshot()
	assert.Assert(t, toFill.Draft)
	assert.Equal(t, w.repo.Tree(toFill.Head), w.repo.Tree("release/v0.3"))
}

func TestAProjectThatBackportsByComment(t *testing.T) {
	w := newWorld(t)
	lts := w.addLongTermRepo()
	workflow := readOfferedWorkflow(t, "docs/examples/by-comment.yml")
	onComment := workflow.inputsOn("issue_comment", nil)

	good := w.open(fix())
	w.say(good, "/backport widget-lts master old", onComment)
	w.say(good, "/backport disable widget-lts old", onComment)
	assertLabelledWith(t, good, "backport=widget-lts:master")
	w.pushOf(good.Merge(fakegithub.MergeOptions{}), workflow.inputsOn("push", nil)).ended(0, statuses{longTermMaster: "waiting"})

	bad := w.merged(fakegithub.Write("bad", "x\n"))
	w.say(bad, "/backport widget-lts", onComment).ended(0, statuses{longTermMaster: "waiting"})
	w.repo.Revert("main", bad.Snapshot().MergeSHA, "")
	w.hub.Advance(soakTime)

	assert.DeepEqual(t, w.sweep(workflow.inputsOn("schedule", nil)).inTurn(), []string{"#1 created", "#2 skipped"})
	assert.Equal(t, lts.File(only(t, lts.OpenedByAPI()).Snapshot().Head, "a.txt"), lines("a.txt", changed{3: "fixed"}))
	w.say(good, "/backport "+release, onComment).ended(0, statuses{release: "created"})
}

func TestAProjectThatBackportsByMilestone(t *testing.T) {
	w := newWorld(t, "23.03", "23.09", "24.03")
	workflow := readOfferedWorkflow(t, "docs/examples/by-milestone.yml")
	w.repo.AddMilestones("23.03", "23.09", "24.03", "24.09")
	w.repo.Commit("main", fakegithub.Write("VERSION", "24.09.0dev1\n"))
	w.repo.Commit("23.09", edit("a.txt", changed{3: "different"}))
	pull := w.repo.Open(fakegithub.PullSpec{Milestone: "23.09", Changes: []fakegithub.Change{fix()}}).
		Merge(fakegithub.MergeOptions{Message: "fix: A bug (#1)\n\nCo-authored-by: Bo <bo@example.com>"})
	author := only(t, w.repo.Log("main^!")).Author

	w.pushOf(pull, workflow.inputsOn("push", nil)).ended(0, statuses{"23.09": "conflict", "24.03": "created"})

	assertContains(t, only(t, said(pull)), "23.09", "a.txt")
	b := w.backport().Snapshot()
	assert.Equal(t, b.Title, "fix: A bug (#1) (#2)")
	assert.Equal(t, b.Body, "This is an automatic backport of #1 to the 24.03 release.")
	assert.Equal(t, b.Milestone, "24.03")
	headline, trailers := squashedTrailers(t, w.backport())
	assert.Equal(t, headline, b.Title)
	assert.DeepEqual(t, trailers, []string{
		"Co-authored-by: " + author.Name + " <" + author.Email + ">", "Co-authored-by: Bo <bo@example.com>",
		"Backported-from: main (24.09)", "Backported-to: 24.03", "Backport-of: #1",
	})

	w.say(pull, "/backport disable 23.09", workflow.inputsOn("issue_comment", nil))
	w.milestoneAs(fakegithub.Maintainer, pull, "23.03", workflow.inputsOn("pull_request", nil)).
		ended(0, statuses{"23.03": "created", "23.09": "skipped", "24.03": "present"})
}

// A merge is both a push and a closed pull request, and their runs would be in different concurrency groups.
func TestOfferedWorkflowsLeaveAMergeToItsPush(t *testing.T) {
	for path, unlessMerged := range map[string]string{
		recommendedWorkflow:              "&& !(github.event.action == 'closed' && github.event.pull_request.merged) &&",
		"docs/examples/by-comment.yml":   "(!github.event.pull_request || !github.event.pull_request.merged &&",
		"docs/examples/by-milestone.yml": "github.event.action != 'milestoned' && !github.event.pull_request.merged &&",
	} {
		workflow := readOfferedWorkflow(t, path)
		_, onPush := workflow.On["push"]

		assert.Assert(t, onPush, path)
		assertContains(t, workflow.Jobs.Backport.If, unlessMerged)
	}
}
