package target

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/template"
)

func namingByMilestone() Naming {
	naming := usualNaming()
	naming.MilestoneBranch, naming.MilestoneCascade = must(template.ParseMilestone("release/{major}.{minor}")), true
	return naming
}

func milestoned(title string, labels ...string) forge.Pull {
	return forge.Pull{Repo: home, Base: forge.Branch{Name: "main"}, Milestone: title, Labels: labels}
}

func TestAMilestoneReachesEveryOpenLaterRelease(t *testing.T) {
	h := releases("release/1.1", "release/1.11", "release/24.09")
	h.milestones = []string{"v1.10", "1.0", "1.1.4", "1.1.5", "1.9", "2.0", "Backlog"}
	for title, want := range map[string]string{
		"1.1.4":    "release/1.1 release/1.9 release/1.10",
		"1.5":      "release/1.9 release/1.10", // it has no branch itself
		"1.11":     "release/1.11",             // it is closed
		"24.09":    "release/24.09",
		"2.0":      "",
		"Backlog":  "",
		"Sprint 1": "",
		"":         "",
	} {
		matches := NewFinder(h, namingByMilestone(), "").Own(t.Context(), milestoned(title))

		assert.Equal(t, listOf(matches), want, title)
	}
}

func TestTheSettingsAndTheBaseLimitWhatAMilestoneReaches(t *testing.T) {
	h := releases()
	h.milestones = []string{"1.0", "1.9"}
	alone, onRelease := namingByMilestone(), milestoned("1.0")
	alone.MilestoneCascade, onRelease.Base.Name = false, "release/1.10"

	assert.Equal(t, listOf(NewFinder(h, alone, "").Own(t.Context(), milestoned("1.0"))), "release/1.0")
	assert.Equal(t, listOf(NewFinder(h, usualNaming(), "").Own(t.Context(), milestoned("1.0"))), "")
	assert.Equal(t, listOf(NewFinder(h, namingByMilestone(), "").Own(t.Context(), onRelease)), "")
}

func TestATargetOfBothALabelAndTheMilestoneIsTheLabels(t *testing.T) {
	h := releases()
	h.milestones = []string{"1.0", "1.9"}

	matches := NewFinder(h, namingByMilestone(), "").Own(t.Context(), milestoned("1.0", "backport release/1.9"))

	assert.Equal(t, listOf(matches), "release/1.9 release/1.0")
	assert.DeepEqual(t, []Source{matches[0].Source, matches[1].Source}, []Source{ByLabel, ByMilestone})
	assert.Check(t, matches[1].Tip == "tip of release/1.0")
}

func TestMilestonesThatCannotBeListedAreAnErrorBesideTheLabels(t *testing.T) {
	h := releases()
	h.milestoneFail = &fault.Fault{Cause: fault.Unavailable}

	matches := NewFinder(h, namingByMilestone(), "").Own(t.Context(), milestoned("1.0", "backport release/1.9"))

	assert.Equal(t, listOf(matches), "release/1.9  (unavailable)")
}

func TestATargetsMilestoneIsTheOriginalsElseTheNextToBeReleased(t *testing.T) {
	h := &hub{milestones: []string{"1.0.1", "1.0.2", "1.1.10", "1.1.9"}}
	for branch, want := range map[string]string{"release/1.0": "1.0.2", "release/1.1": "1.1.9", "release/0.9": ""} {
		finder := NewFinder(h, namingByMilestone(), "")

		milestone, err := finder.MilestoneOf(t.Context(), forge.Target{Branch: branch}, milestoned("1.0.2"))

		assert.NilError(t, err)
		assert.Equal(t, milestone.Title, want)
	}
}

func TestMilestonesThatAreNotInUseAreNotRead(t *testing.T) {
	h := &hub{milestones: []string{"1.0"}, milestoneFail: &fault.Fault{Cause: fault.Permission}}

	milestone, err := h.finder().MilestoneOf(t.Context(), forge.Target{Branch: "release/1.0"}, milestoned("1.0"))

	assert.NilError(t, err)
	assert.Equal(t, milestone, forge.Milestone{})
}
