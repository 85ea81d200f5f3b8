package target

import (
	"regexp"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

func TestARequestLabelMatchesThePatternOrOurOwnForm(t *testing.T) {
	naming := Naming{LabelPattern: regexp.MustCompile(`^backport-(.*)$`)}
	for label, want := range map[string]string{
		"backport-v1": "v1", "BACKPORT= v1": "v1",
		"backport=": "", "backport-": "", "backport": "", "backport-failed": "", "backport-pending": "",
	} {
		got, ok := naming.LabelTarget(label)

		assert.Check(t, got == want && ok == (want != ""), "%q gives %q, %v", label, got, ok)
	}
}

func TestOurLabelIsAsShortAsItCanBeAndNamesItsTarget(t *testing.T) {
	namesake := git.Repo{Owner: "other", Name: "lts"}
	naming := Naming{Repo: home, TargetRepos: []git.Repo{namesake, longTerm}}
	for want, target := range map[string]forge.Target{
		"backport=v1":           {Branch: "v1"},
		"backport=lts:v1":       {Repo: longTerm, Branch: "v1"},
		"backport=other/lts:v1": {Repo: namesake, Branch: "v1"},
	} {
		assert.Equal(t, naming.RequestLabel(target), want)
		assert.Check(t, naming.HasLabelFor(forge.Pull{Labels: []string{"bug", want}}, target), want)
	}
}

func TestAGlobCoversATargetWithoutNamingIt(t *testing.T) {
	target := forge.Target{Branch: "release/1.0"}
	for _, c := range []struct {
		label         string
		names, covers bool
	}{
		{"backport RELEASE/1.0", true, true},
		{"backport=origin/release/1.0", true, true},
		{"backport release/*", false, true},
		{"backport lts:release/*", false, false},
		{"backport release/1.1", false, false},
		{"release/1.0", false, false},
	} {
		assert.Check(t, usualNaming().LabelNames(c.label, target) == c.names, c.label)
		assert.Check(t, usualNaming().LabelCovers(c.label, target) == c.covers, c.label)
	}
}

func TestOnlyANewRequestLabelOrAMilestoneInUseAsks(t *testing.T) {
	v1 := forge.Target{Branch: "v1"}
	for _, c := range []struct {
		naming          Naming
		kind            forge.EventKind
		subject         string
		asks, asksForV1 bool
	}{
		{usualNaming(), forge.EventLabeled, "backport v1", true, true},
		{usualNaming(), forge.EventLabeled, "backport v2", true, false},
		{usualNaming(), forge.EventLabeled, "bug", false, false},
		{usualNaming(), forge.EventUnlabeled, "backport v1", false, false},
		{usualNaming(), forge.EventMilestoned, "1.0", false, false},
		{namingByMilestone(), forge.EventMilestoned, "1.0", true, true},
		{namingByMilestone(), forge.EventDemilestoned, "1.0", false, false},
	} {
		event := forge.Event{Kind: c.kind, Subject: c.subject}

		assert.Check(t, c.naming.Asks(event) == c.asks, "%+v", event)
		assert.Check(t, c.naming.AsksFor(event, v1) == c.asksForV1, "%+v", event)
	}
}

func TestAPullRequestMayHaveTargetsByALabelOrAMilestoneInUse(t *testing.T) {
	assert.Check(t, usualNaming().MayHaveTargets(forge.Pull{Labels: []string{"bug", "backport v1"}}))
	assert.Check(t, !usualNaming().MayHaveTargets(forge.Pull{Labels: []string{"bug"}, Milestone: "1.0"}))
	assert.Check(t, namingByMilestone().MayHaveTargets(forge.Pull{Milestone: "1.0"}))
	assert.Check(t, !namingByMilestone().MayHaveTargets(forge.Pull{}))
}
