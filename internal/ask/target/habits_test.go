package target

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/template"
)

func withAliases(t *testing.T) Naming {
	t.Helper()
	naming := usualNaming()
	for _, line := range []string{"2.0", "v{major}.{minor}.{patch} release/{major}.{minor}", "{major}.{minor} release/{major}.{minor}", "all release/*", "both release/1.0 lts:old"} {
		var err error
		words := strings.Fields(line)
		naming.Aliases, err = AddAlias(naming.Aliases, words[0], words[1:])
		assert.NilError(t, err)
	}
	return naming
}

func reached(matches []Match) string {
	var names []string
	for _, m := range matches {
		names = append(names, strings.TrimSpace(m.Target.String()+" "+string(fault.CauseOf(m.Err))))
	}
	return strings.Join(names, ", ")
}

func TestABranchWinsOverAnAliasAndThenTheFirstLine(t *testing.T) {
	finder := NewFinder(releases("1.9", "release/2.0"), withAliases(t), "main")
	for name, want := range map[string]string{
		"1.10": "release/1.10", "V1.0.7": "release/1.0", "widget:1.0": "release/1.0", "1.9": "1.9", "2.0": "", "1.x": "1.x no-branch",
		"1.5": "release/1.5 no-branch", "both": "release/1.0, acme/lts:old", "all": "release/1.0, release/1.9, release/1.10, release/2.0",
	} {
		assert.Check(t, cmp.Equal(reached(finder.Named(t.Context(), []string{name})), want), name)
	}
}

func TestALabelCoversExactlyTheBranchesThatItReaches(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	version := func() string { return fmt.Sprintf("1.%d", []int{0, 1, 9, 10}[random.IntN(4)]) }
	for range 200 {
		h, naming := releases(version(), "release/2.0"), withAliases(t)
		naming.Maintained = [][]string{nil, {"release/1.*"}}[random.IntN(2)]
		label := "backport " + []string{version(), "v" + version() + ".3", "2.0", "all", "both"}[random.IntN(5)]
		pull, finder := forge.Pull{Labels: []string{label}}, NewFinder(h, naming, "main")
		matches := ", " + reached(finder.Labelled(t.Context(), pull)) + ","
		naming.Aliases = finder.AliasesOn(t.Context(), pull)
		for _, branch := range h.branches {
			assert.Equal(t, naming.LabelCovers(label, forge.Target{Branch: branch}), strings.Contains(matches, ", "+branch+","), "%s, %s", label, branch)
		}
	}
}

func TestALabelForSeveralBranchesNamesNoneOfThem(t *testing.T) {
	naming, to := withAliases(t), forge.Target{Branch: "release/1.0"}

	assert.Check(t, naming.LabelNames("backport 1.0", to))
	assert.Check(t, !naming.LabelNames("backport both", to) && !naming.LabelNames("backport all", to))
	assert.Check(t, naming.LabelNames("backport all", forge.Target{Branch: "all"}))
}

func TestGlobsAndMilestonesReachOnlyMaintainedBranches(t *testing.T) {
	h, naming := releases("release/1.9.2"), usualNaming()
	naming.Maintained, naming.MilestoneCascade = []string{"release/1.9*", "lts:master"}, true
	naming.MilestoneBranch, h.milestones = must(template.ParseMilestone("release/{major}.{minor}.{patch}")), []string{"1.9.2", "1.10"}
	finder := NewFinder(h, naming, "main")

	assert.Equal(t, reached(finder.Named(t.Context(), []string{"release/*", "lts:*"})), "release/1.9, release/1.9.2, acme/lts:master")
	assert.Equal(t, reached(finder.Named(t.Context(), []string{"release/1.1*"})), "release/1.1* unmaintained")
	assert.Equal(t, reached(finder.Own(t.Context(), forge.Pull{Repo: home, Base: forge.Branch{Name: "main"}, Milestone: "1.0.0"})), "release/1.9.2")
}

func TestTheDefaultOfAGlobIsTheHighestPlainVersion(t *testing.T) {
	finder := releases("release/2.0.x", "release/2.1-rc-test", "release/try-3.0", "1-0-stable", "2-0-old-stable", "rc/1-a", "rc/2-a").finder()
	for glob, want := range map[string]string{"release/*": "release/2.0.x", "*-stable": "1-0-stable", "rc/*": "rc/2-a", "main": "main"} {
		assert.Check(t, cmp.Equal(reached(finder.Default(t.Context(), glob)), want), glob)
	}
}

func TestTheTitleAtTheMergeAsksForTheMaintainedBranches(t *testing.T) {
	merged := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	merge := forge.Event{Kind: forge.EventMerged, At: merged}
	renamed := func(from string) forge.Event { return forge.Event{Kind: forge.EventRenamed, Subject: from, At: merged} }
	for name, c := range map[string]struct {
		title, base, message string
		events               []forge.Event
		want                 string
		reads                int
	}{
		"untouched":                {"fix: a", "main", "", nil, "release/1.9", 0},
		"into another branch":      {"fix: a", "release/1.0", "", nil, "", 0},
		"renamed before the merge": {"fix: a", "main", "", []forge.Event{renamed("wip"), merge}, "release/1.9", 1},
		"renamed to match":         {"fix: a", "main", "", []forge.Event{merge, renamed("feat: a"), renamed("fix: b")}, "", 1},
		"renamed away":             {"a", "main", "fix: a (#1)", []forge.Event{merge, renamed("fix: a")}, "release/1.9", 1},
		"no sign of a match":       {"a", "main", "a (#1)", []forge.Event{merge}, "", 0},
	} {
		t.Run(name, func(t *testing.T) {
			h, naming := releases(), usualNaming()
			h.events, naming.TitlePattern, naming.Maintained = c.events, regexp.MustCompile("^fix"), []string{"main", "release/1.9", "release/3.*"}
			finder := NewFinder(h, naming, "main")
			finder.HintTitles([]git.Commit{{Hash: "abc", Message: c.message}})
			pull := forge.Pull{
				Number: 1, Title: c.title, Base: forge.Branch{Name: c.base}, MergeCommit: "abc",
				MergedAt: merged, UpdatedAt: merged.Add(time.Duration(len(c.events)) * time.Second),
			}

			assert.Equal(t, reached(finder.Own(t.Context(), pull)), c.want)
			assert.Equal(t, h.eventReads, c.reads)
		})
	}
}

func TestALabelThatLooksLikeARequestIsOneOrANearMiss(t *testing.T) {
	random, naming := rand.New(rand.NewPCG(3, 4)), usualNaming()
	oneOf := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for range 500 {
		space := oneOf(" ", "  ", "\u00a0", "\u200b ", "\t")
		label := oneOf("backport", "Backport") + oneOf(space, ":", ":"+space, space+"to"+space, space+"="+space, "/", "-to-") + "release/1.0"
		name, request := naming.LabelTarget(label)
		if !request {
			name, _ = naming.nearMiss(label)
		}
		assert.Equal(t, name, "release/1.0", "%q", label)
	}
	for _, label := range []string{"backport release/1.0 release/1.1", "backport to release/1.0, release/1.1"} {
		name, _ := naming.nearMiss(label)
		assert.Check(t, cmp.Equal(name, "release/1.0"), label)
	}
	for _, label := range []string{"backport not needed", "backport", "backported", "backport-failed", "backport/skip", "no backport", "backport release/1.0"} {
		_, near := naming.nearMiss(label)
		assert.Check(t, !near, label)
	}
}

func TestARecentTitleIsLookedUpUnlessTheMessageHoldsIt(t *testing.T) {
	merged := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	pull := forge.Pull{Number: 1, Title: "Tidy", Base: forge.Branch{Name: "main"}, MergeCommit: "abc", MergedAt: merged, UpdatedAt: merged.Add(time.Hour)}
	for message, want := range map[string]bool{
		"Tidy (#1)": false, "Merge pull request #1 from acme/a\n\nTidy": false, "Add a test": true, "fix: a (#1)": true,
	} {
		naming := usualNaming()
		naming.TitlePattern = regexp.MustCompile("^fix")
		finder := NewFinder(releases(), naming, "main")

		finder.DoubtTitles([]git.Commit{{Hash: "abc", Message: message}}, []forge.Pull{pull})

		assert.Check(t, cmp.Equal(finder.TitleMayAsk(pull), want), message)
	}
}
