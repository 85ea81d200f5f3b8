package e2e

import (
	"os/exec"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
	"github.com/org/backport-action/internal/testing/fakerunner"
)

var withAutoSquash = with{"auto_merge": "squash"}

// squashedTrailers lets auto-merge act, and returns the headline and trailers that reach the target.
func squashedTrailers(t *testing.T, backport *fakegithub.Pull) (headline string, trailers []string) {
	t.Helper()
	assert.Equal(t, backport.Snapshot().AutoMerge.Method, fakegithub.Squash)
	message := only(t, backport.Repo.Log(backport.Merge(fakegithub.MergeOptions{}).Snapshot().MergeSHA+"^!")).Message
	parse := exec.CommandContext(t.Context(), "git", "interpret-trailers", "--parse", "--no-divider")
	parse.Stdin = strings.NewReader(message)
	out, err := parse.Output()
	assert.NilError(t, err)
	headline, _, _ = strings.Cut(message, "\n")
	return headline, strings.Split(strings.TrimSpace(string(out)), "\n")
}

func TestAutoMergeIsTurnedOnAndNothingIsMerged(t *testing.T) {
	for _, method := range []fakegithub.MergeMethod{fakegithub.Squash, fakegithub.Rebase, fakegithub.MergeCommit} {
		t.Run(string(method), func(t *testing.T) {
			w := newWorld(t)
			w.dispatch(w.merged(fix()), release, with{"auto_merge": string(method)}).ended(0, statuses{release: "created"})
			b := w.backport().Snapshot()
			assert.Equal(t, b.AutoMerge.Method, method)
			assert.Equal(t, b.AutoMerge.Headline != "", method == fakegithub.Squash)
			assert.Assert(t, b.Open)
		})
	}
}

func TestTrailersAndEveryAuthorSurviveTheSquash(t *testing.T) {
	w := newWorld(t)
	first, second := fix(), fakegithub.Write("x", "x\n")
	first.Author, first.Message = fakegithub.Person{Name: "Ann", Email: "ann@example.com"}, "One\n\nCo-authored-by: Cy <cy@example.com>"
	second.Author, second.Message = fakegithub.Person{Name: "Bo", Email: "bo@example.com"}, "Two\n\nCo-authored-by: Ann <ann@example.com>"
	pull := w.open(first, second).Merge(fakegithub.MergeOptions{Method: fakegithub.Rebase})

	w.dispatch(pull, release, withAutoSquash).ended(0, statuses{release: "created"})

	headline, trailers := squashedTrailers(t, w.backport())
	assert.Equal(t, headline, "[release/1.0] Fix the thing (#2)")
	assert.DeepEqual(t, sorted(trailers), []string{
		"Backport-of: #1", "Backported-from: main", "Backported-to: " + release,
		"Co-authored-by: Ann <ann@example.com>", "Co-authored-by: Bo <bo@example.com>", "Co-authored-by: Cy <cy@example.com>",
	})
}

func TestOnlyACleanPickThatIsNoDraftGetsAutoMerge(t *testing.T) {
	for name, inputs := range map[string]with{
		"a draft":         {"draft": "true", "target": newer},
		"an empty commit": {"cherry_pick": "false", "target": newer},
		"a conflict":      {"on_conflict": "draft"},
		"dropped lines":   {"conflict_rules": "a.txt: source"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.repo.Configure(fakegithub.Settings{NoDrafts: true}) // so that GitHub itself would not refuse
			w.dispatch(w.conflicting(), release, withAutoSquash, inputs)
			assert.Equal(t, w.backport().Snapshot().AutoMerge, fakegithub.AutoMerge{})
		})
	}
}

func TestARefusedAutoMergeIsAWarning(t *testing.T) {
	w := newWorld(t)
	w.repo.Configure(fakegithub.Settings{AutoMergeRefusal: "Pull request is in clean status"})
	run := w.dispatch(w.merged(fix()), release, withAutoSquash).ended(0, statuses{release: "created"})
	assertContains(t, only(t, run.annotations("warning")), "clean status")
	assert.Assert(t, w.backport().Snapshot().Open)
}

func TestTheTriageRoleAloneCannotChangeARelease(t *testing.T) {
	const label = "backport " + release
	inputs := []with{withAutoSquash, withMilestones}
	labelled := func(w *world, pull *fakegithub.Pull, login, name string, more ...with) outcome {
		pull.By(login).Label(name)
		return w.run(fakerunner.PullRequest(pull, fakerunner.Activity{Action: "labeled", Label: name, Sender: login}), append(more, inputs...)...)
	}
	for name, c := range map[string]struct {
		ask       func(*world, *fakegithub.Pull) outcome
		autoMerge bool
	}{
		"its label":     {ask: func(w *world, p *fakegithub.Pull) outcome { return labelled(w, p, "triager", label) }},
		"its glob":      {ask: func(w *world, p *fakegithub.Pull) outcome { return labelled(w, p, "triager", "backport=*/1.0") }},
		"its milestone": {ask: func(w *world, p *fakegithub.Pull) outcome { return w.milestoneAs("triager", p, "1.0", inputs...) }},
		"its label, which the workflow turns into inputs": {ask: func(w *world, p *fakegithub.Pull) outcome {
			return labelled(w, p, "triager", "stable", with{"pr": number(p), "target": release})
		}},
		"its label, found by the sweep": {ask: func(w *world, p *fakegithub.Pull) outcome {
			p.By("triager").Label(label)
			return w.sweep(inputs...)
		}},
		"its label, found by a late push": {ask: func(w *world, p *fakegithub.Pull) outcome {
			p.By("triager").Label(label)
			return w.pushOf(p, inputs...)
		}},
		"its label, and then a writer's for another target": {ask: func(w *world, p *fakegithub.Pull) outcome {
			p.By("triager").Label(label)
			return labelled(w, p, "rev1", "backport main")
		}},
		"its milestone, after the soak": {ask: func(w *world, p *fakegithub.Pull) outcome {
			w.milestoneAs("triager", p, "1.0", append(inputs, withSoak)...)
			w.hub.Advance(soakTime)
			return w.sweep(append(inputs, withSoak)...)
		}},
		"its label, turned into inputs, after the soak": {ask: func(w *world, p *fakegithub.Pull) outcome {
			labelled(w, p, "triager", "stable", withSoak, with{"pr": number(p), "target": release})
			w.hub.Advance(soakTime)
			return w.sweep(append(inputs, withSoak)...)
		}},
		"a writer's label": {autoMerge: true, ask: func(w *world, p *fakegithub.Pull) outcome { return labelled(w, p, "rev1", label) }},
		"an app's label":   {autoMerge: true, ask: func(w *world, p *fakegithub.Pull) outcome { return labelled(w, p, "sorter[bot]", label) }},
		"its label, and a writer's command": {autoMerge: true, ask: func(w *world, p *fakegithub.Pull) outcome {
			p.By("triager").Label(label)
			return w.say(p, "/backport", inputs...)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.repo.SetRole("triager", fakegithub.RoleTriage)

			run := c.ask(w, w.merged(fix()))

			assert.Equal(t, run.code, 0, run.log)
			assert.Equal(t, w.backport().Snapshot().AutoMerge.Method != "", c.autoMerge)
			if !c.autoMerge {
				assertContains(t, only(t, run.annotations("warning")), "triager", "write access")
			}
		})
	}
}

func TestWhatTriageSetBeforeTheMergeGetsAutoMerge(t *testing.T) {
	w := newWorld(t)
	w.repo.SetRole("triager", fakegithub.RoleTriage)
	pull, at := w.open(fix()), w.hub.Now().Add(time.Minute)
	pull.By("triager").At(at).Label("backport " + release)
	pull.Merge(fakegithub.MergeOptions{At: at})

	w.pushOf(pull, withAutoSquash).ended(0, statuses{release: "created"})

	assert.Equal(t, w.backport().Snapshot().AutoMerge.Method, fakegithub.Squash)
}
