package target

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/template"
)

var (
	home     = git.Repo{Owner: "acme", Name: "widget"}
	longTerm = git.Repo{Owner: "acme", Name: "lts"}
)

// A hub has branches and open milestones in home, and the branches master and old in longTerm.
type hub struct {
	branches, milestones        []string
	branchesFail, milestoneFail error
	events                      []forge.Event
	eventReads                  int
	listed                      []string // the prefix of each listing
}

func (h *hub) DefaultBranch(_ context.Context, repo git.Repo) (string, error) {
	if repo == longTerm {
		return "master", h.branchesFail
	}
	return "main", h.branchesFail
}

func (h *hub) Branches(_ context.Context, repo git.Repo, prefix string) (found []forge.Branch, err error) {
	h.listed = append(h.listed, prefix)
	names := map[git.Repo][]string{home: h.branches, longTerm: {"master", "old"}}[repo]
	for _, name := range names {
		if strings.HasPrefix(name, prefix) {
			found = append(found, forge.Branch{Name: name, Tip: git.Hash("tip of " + name)})
		}
	}
	return found, h.branchesFail
}

func (h *hub) OpenMilestones(context.Context, git.Repo) (open []forge.Milestone, err error) {
	for i, title := range h.milestones {
		open = append(open, forge.Milestone{Number: i + 1, Title: title})
	}
	return open, h.milestoneFail
}

func (h *hub) Events(context.Context, forge.Pull) ([]forge.Event, error) {
	h.eventReads++
	return h.events, nil
}

func releases(more ...string) *hub {
	return &hub{branches: append([]string{"main", "release/1.10", "release/1.0", "release/1.9"}, more...)}
}

func must(parsed template.Template, err error) template.Template {
	if err != nil {
		panic(err)
	}
	return parsed
}

func usualNaming() Naming {
	return Naming{
		Repo: home, TargetRepos: []git.Repo{longTerm},
		LabelPattern: regexp.MustCompile(`(?i)^backport ([^ ]+)$`),
		BranchName:   must(template.ParseBranch("{target}-fix-{number}")),
	}
}

func (h *hub) finder() *Finder { return NewFinder(h, usualNaming(), "") }

// listOf names each target, with the cause of its error.
func listOf(matches []Match) string {
	var words []string
	for _, match := range matches {
		words = append(words, match.Target.String())
		if match.Err != nil {
			words = append(words, fmt.Sprintf("(%s)", fault.CauseOf(match.Err)))
		}
	}
	return strings.TrimSpace(strings.Join(words, " "))
}

func TestNamesBecomeDistinctBranches(t *testing.T) {
	for names, want := range map[string]string{
		"release/1.9 origin/release/1.0": "release/1.9 release/1.0",
		"release/*":                      "release/1.0 release/1.9 release/1.10",
		"release/1.9 release/*":          "release/1.9 release/1.0 release/1.10",
		"release/1.0-fix-7":              "release/1.0-fix-7",
		"origin/mirror":                  "origin/mirror",
		"lts:* :main":                    "acme/lts:master acme/lts:old main",
		"lts:":                           "acme/lts:master",
		"release/1 main":                 "release/1 (no-branch) main",
		"Release/1.0":                    "Release/1.0 (no-branch)",
		"stable/*":                       "stable/* (no-branch)",
		"other/repo:main":                "other/repo:main (no-repo)",
	} {
		matches := releases("release/1.0-fix-7", "origin/mirror").finder().Named(t.Context(), strings.Fields(names))

		assert.Equal(t, listOf(matches), want, names)
	}
}

func TestAMatchHasItsTipAndTheGlobThatFoundIt(t *testing.T) {
	matches := releases().finder().Named(t.Context(), []string{"*/1.9"})

	assert.DeepEqual(t, matches, []Match{{
		Target: forge.Target{Branch: "release/1.9"}, Tip: "tip of release/1.9",
		Source: ByHand, Pattern: "*/1.9", Written: forge.Target{Branch: "*/1.9"},
	}})
}

func TestACommandsFirstWordMayBeARepository(t *testing.T) {
	for words, want := range map[string]string{
		"release/1.0":             "release/1.0",
		"lts":                     "acme/lts:master",
		"lts old":                 "acme/lts:old",
		"lts: old":                "acme/lts:old",
		"lts:old main":            "acme/lts:old main",
		"acme/lts:old":            "acme/lts:old",
		"ACME/lts master old":     "acme/lts:master acme/lts:old",
		"lts old :release/1.0":    "acme/lts:old release/1.0",
		"acme/widget release/1.0": "release/1.0",
		"widget":                  "main",
		"main lts":                "main lts (no-branch)",
	} {
		assert.Equal(t, listOf(releases().finder().Commanded(t.Context(), strings.Fields(words))), want, words)
	}
}

func TestABranchHereOutranksARepositoryOfItsName(t *testing.T) {
	matches := releases("lts").finder().Commanded(t.Context(), []string{"lts", "release/1.0"})

	assert.Equal(t, listOf(matches), "lts release/1.0")
}

func TestAnUnknownBranchIsAnsweredWithTheNearestNames(t *testing.T) {
	finder := releases("release/1.0-fix-7").finder()

	here := finder.Resolve(t.Context(), "1.0", ByHand)[0].Err
	there := finder.Resolve(t.Context(), "lts:olde", ByHand)[0].Err

	assert.ErrorContains(t, here, "the nearest are `release/1.0`, ")
	assert.ErrorContains(t, here, "If you meant a repository")
	assert.Check(t, !strings.Contains(here.Error(), "fix-7"), here)
	assert.Error(t, there, "there is no branch `olde` in acme/lts. "+
		"Ask again with one that exists; the nearest are `old`, `master`.")
}

func TestAVersionIsNotTakenForARepositoryWhereThereAreNoOthers(t *testing.T) {
	finder := NewFinder(releases(), Naming{Repo: home}, "main")

	for name, want := range map[string]bool{"release/2.0": false, "gadget": true} {
		err := finder.Resolve(t.Context(), name, ByHand)[0].Err

		assert.Check(t, strings.Contains(err.Error(), "If you meant a repository") == want, err)
	}
}

func TestLabelsNameBranchesInAnyLetterCase(t *testing.T) {
	for label, want := range map[string]string{
		"bug":                  "",
		"Backport RELEASE/1.0": "release/1.0",
		"backport=lts:old":     "acme/lts:old",
		"backport=lts:":        "acme/lts: (no-branch)",
		"backport twin":        "twin",
		"backport TWIN":        "TWIN (no-branch)",
	} {
		matches := releases("twin", "Twin").finder().Labelled(t.Context(), forge.Pull{Labels: []string{label}})

		assert.Equal(t, listOf(matches), want, label)
		assert.Check(t, !slices.ContainsFunc(matches, func(m Match) bool { return m.Source != ByLabel }))
	}
}

func TestOneListingServesEveryNameThatItCovers(t *testing.T) {
	h := releases()
	finder := h.finder()

	finder.Named(t.Context(), []string{"release/1.0", "release/1.9"})
	tip, err := finder.Tip(t.Context(), home, "release/1.10")
	assert.NilError(t, err)
	gone, err := finder.Tip(t.Context(), home, "release/1.1")
	assert.NilError(t, err)

	assert.Equal(t, tip, git.Hash("tip of release/1.10"))
	assert.Equal(t, gone, git.Hash(""))
	assert.DeepEqual(t, h.listed, []string{"release/1"})
}

func TestAFailedListingIsNotAMissingBranchAndIsNotRemembered(t *testing.T) {
	h := &hub{branchesFail: &fault.Fault{Cause: fault.Unavailable}}
	finder := h.finder()

	assert.Equal(t, listOf(finder.Named(t.Context(), []string{"v1"})), "v1 (unavailable)")
	assert.Equal(t, listOf(finder.Named(t.Context(), []string{"lts:"})), "acme/lts: (unavailable)")
	assert.Equal(t, listOf(finder.Commanded(t.Context(), []string{"lts", "old"})), "lts (unavailable)")

	h.branches, h.branchesFail = []string{"v1"}, nil
	assert.Equal(t, listOf(finder.Named(t.Context(), []string{"v1"})), "v1")
}

func TestAPullRequestIsNamedAsABackportOnlyToItsOwnBase(t *testing.T) {
	for head, want := range map[string]bool{"v1.0-fix-7": true, "v1x0-fix-7": false, "v1.0-fix-it": false} {
		pull := forge.Pull{Base: forge.Branch{Name: "v1.0"}, Head: forge.Branch{Name: head}}
		assert.Check(t, usualNaming().NamedAsBackport(pull) == want, head)

		pull.Fork = true
		assert.Check(t, !usualNaming().NamedAsBackport(pull), head)
	}
}

func TestTheNextHigherVersionsAreNearestAndThenTheLowerOnes(t *testing.T) {
	targets := []forge.Target{
		{Branch: "v1.10"}, {Branch: "v1.0"}, {Branch: "v2.0"}, {Branch: "v1.9"}, {Branch: "v1.2"},
	}
	for to, want := range map[string]string{
		"v1.5": "[v1.9 v1.10 v2.0 v1.2 v1.0]",
		"v0.1": "[v1.0 v1.2 v1.9 v1.10 v2.0]",
		"v3.0": "[v2.0 v1.10 v1.9 v1.2 v1.0]",
	} {
		assert.Equal(t, fmt.Sprint(ByNearness(targets, forge.Target{Branch: to})), want)
	}
}
