package pull

import (
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/org/backport-action/internal/change/seal"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/template"
)

func newHubWithEveryExtra(t *testing.T) *hub {
	t.Helper()
	h := newHub(t)
	h.options.Title = h.template("{title} (#{backport_number})")
	h.options.Labels, h.options.Reviewers, h.options.AutoMerge = []string{"backport"}, []string{"rev"}, "rebase"
	h.options.Assignees = []template.Template{h.template("{author}")}
	h.extras.Milestone = func() (forge.Milestone, error) { return forge.Milestone{Number: 9, Title: "1.0"}, nil }
	return h
}

// stepsDone names the extras that the backport of newHubWithEveryExtra has.
func (h *hub) stepsDone() (done []string) {
	for i, set := range []bool{
		h.pull.Title == "Fix it (#2)", h.pull.Labels != nil, h.pull.Assignees != nil,
		h.pull.Milestone != "", h.pull.Requested != nil, h.merge.Method != "",
	} {
		if set {
			done = append(done, AllSteps()[i])
		}
	}
	return done
}

func TestANewBackportGetsEveryExtra(t *testing.T) {
	h := newHubWithEveryExtra(t)

	pending, warnings := h.complete()

	assert.Check(t, pending == nil && warnings == "", warnings)
	assert.DeepEqual(t, h.stepsDone(), []string{"text", "labels", "assignees", "milestone", "reviewers", "auto-merge"})
}

func TestOnlyTheStepsNamedAreTaken(t *testing.T) {
	h := newHubWithEveryExtra(t)
	h.extras.Steps = []string{"milestone", "labels", "one of a later release"}

	h.complete()

	assert.DeepEqual(t, h.stepsDone(), []string{"labels", "milestone"})
}

func TestWhatAPersonRemovedIsNotPutBack(t *testing.T) {
	h := newHubWithEveryExtra(t)
	h.options.Labels = []string{"backport", "never set"}
	h.found(
		forge.Event{Kind: forge.EventUnlabeled, Subject: "Backport"},
		forge.Event{Kind: forge.EventUnassigned, Subject: "author"},
		forge.Event{Kind: forge.EventDemilestoned, Subject: "0.9"},
		forge.Event{Kind: forge.EventReviewerRemoved, Subject: "rev"},
		forge.Event{Kind: forge.EventAutoMergeStopped},
	)

	h.complete()

	assert.DeepEqual(t, h.stepsDone(), []string{"text", "labels"})
	assert.DeepEqual(t, h.pull.Labels, []string{"never set"})
}

func TestWhatTheBackportHasIsNotSetAgain(t *testing.T) {
	h := newHubWithEveryExtra(t)
	h.complete()
	h.pull.Milestone, h.pull.AutoMerge, h.merge = "chosen by hand", true, forge.AutoMerge{}
	h.failing["text"] = errOutage
	before := h.pull

	_, warnings := h.complete()

	assert.Equal(t, warnings, "")
	assert.DeepEqual(t, h.pull, before)
	assert.Equal(t, h.merge, forge.AutoMerge{})
}

func TestAFailedExtraStopsNoOtherAndIsPendingUnlessItWasRefused(t *testing.T) {
	h := newHubWithEveryExtra(t)
	h.failing = map[string]error{"backport": errOutage, "auto-merge": errRefused}
	h.extras.Milestone = func() (forge.Milestone, error) { return forge.Milestone{}, errOutage }

	pending, warnings := h.complete()

	assert.DeepEqual(t, h.stepsDone(), []string{"text", "assignees", "reviewers"})
	assert.DeepEqual(t, pending, []string{"labels", "milestone"})
	assert.Check(t, is.Contains(warnings, "Cannot set the labels of #2: GitHub did not answer"))
	assert.Check(t, is.Contains(warnings, "Cannot set the auto-merge of #2: GitHub refused (`no`)."))
}

func TestOneBadNameStopsNoOther(t *testing.T) {
	for name, c := range map[string]struct {
		second  error
		pending []string
	}{
		"refused for good": {errRefused, nil},
		"unanswered":       {errOutage, []string{"labels"}},
		"not permitted":    {&fault.Fault{Cause: fault.Permission}, []string{"labels"}},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHub(t)
			h.options.Labels = []string{"first", "good", "second"}
			h.failing = map[string]error{"first": errRefused, "second": c.second}

			pending, warnings := h.complete()

			assert.DeepEqual(t, h.pull.Labels, []string{"good"})
			assert.DeepEqual(t, pending, c.pending)
			assert.Check(t, is.Contains(warnings, "`first`: GitHub refused"))
		})
	}
}

func TestLabelsAreTheProjectsAndTheCopiedOnesAndTellOfAConflict(t *testing.T) {
	h := newHub(t)
	h.options.Labels, h.backport.Kind = []string{"backport", "Kind/bug"}, seal.Conflict
	h.backport.Original.Labels = []string{"docs", "kind/bug", "kind/fix"}

	h.complete()

	assert.DeepEqual(t, h.pull.Labels, []string{"backport", "Kind/bug", "backport-conflict", "kind/fix"})
}

func TestABotIsNotAssignedAndSomeoneWhomGitHubDropsIsAWarning(t *testing.T) {
	h := newHub(t)
	h.backport.Original.Author = users("renovate[bot]")[0]
	h.options.Assignees = []template.Template{h.template("{author}"), h.template("outsider"), h.template("ann")}

	pending, warnings := h.complete()

	assert.DeepEqual(t, h.pull.Assignees, []string{"ann"})
	assert.Check(t, is.Len(pending, 0))
	assert.Check(t, is.Contains(warnings, "GitHub left out `outsider`"))
}

func TestTheBackportsNumberIsFilledInUnlessAPersonHasRewrittenTheText(t *testing.T) {
	for name, c := range map[string]struct {
		edit        func(*forge.Pull)
		title, body string
	}{
		"untouched":   {func(*forge.Pull) {}, "[has conflicts] Fix it (#2)", "A note.\n\nThis is #2.\n"},
		"a new title": {func(p *forge.Pull) { p.Title = "Mine" }, "Mine", "A note.\n\nThis is #2.\n"},
		"a new body":  {func(p *forge.Pull) { p.Body = "Mine" }, "[has conflicts] Fix it (#2)", "Mine"},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHubWithEveryExtra(t)
			h.options.Body = h.template("This is #{backport_number}.\n")
			h.backport.Kind, h.noDrafts = seal.Conflict, true
			h.open("A note.\n\n")
			c.edit(&h.pull)

			h.complete()

			assert.Equal(t, h.pull.Title, c.title)
			assert.Equal(t, h.pull.Body, c.body)
		})
	}
}
