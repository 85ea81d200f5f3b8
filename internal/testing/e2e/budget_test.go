package e2e

import (
	"fmt"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
	"github.com/org/backport-action/internal/testing/fakerunner"
)

func TestACleanBackportKeepsToItsCalls(t *testing.T) {
	triggers := map[string]func(w *world, pull *fakegithub.Pull, before string) outcome{
		"dispatch": func(w *world, pull *fakegithub.Pull, _ string) outcome { return w.dispatch(pull, release) },
		"command":  func(w *world, pull *fakegithub.Pull, _ string) outcome { return w.say(pull, "/backport "+release) },
		"merge":    func(w *world, pull *fakegithub.Pull, _ string) outcome { return w.closed(pull) },
		"push": func(w *world, _ *fakegithub.Pull, before string) outcome {
			return w.run(fakerunner.Push(w.repo, fakerunner.PushSpec{Ref: "refs/heads/main", Before: before, After: w.repo.SHA("main")}))
		},
	}
	for name, trigger := range triggers {
		for _, method := range everyMergeMethod {
			t.Run(fmt.Sprint(name, " ", method), func(t *testing.T) {
				w := newWorld(t)
				pull := w.openAsking(adding("one"), adding("two"), adding("three"))
				before := w.repo.Commit("main", adding("meanwhile"))

				trigger(w, mergedBy(method, pull), before).ended(0, statuses{release: "created"})

				assert.Assert(t, len(w.apiCalls()) <= 20, "%q", w.apiCalls())
			})
		}
	}
}

func TestASweepWithNothingNewReadsOnlyTheStatusComments(t *testing.T) {
	w := newWorld(t, release)
	soak := with{"soak": "1d"}
	const each, all = 3, 9
	for i := range each {
		w.repo.Commit(release, fakegithub.Write(fmt.Sprint("conflict", i), "release\n"))
		w.mergedAsking(adding(fmt.Sprint("conflict", i)))
		w.mergedAsking(adding(fmt.Sprint("open", i)))
	}
	w.hub.Advance(25 * time.Hour)
	for i := range each {
		w.mergedAsking(adding(fmt.Sprint("soak", i)))
	}
	assert.Equal(t, len(w.sweep(soak).results), all)

	for _, limit := range []int{all + 15, 2*all + 25} {
		assert.Equal(t, len(w.sweep(soak).results), all)
		assert.Assert(t, len(w.apiCalls()) <= limit, "%q", w.apiCalls())
		assert.Equal(t, len(w.gitRequests())+len(w.writes()), 0)
		w.repo.Commit("main", adding(fmt.Sprint("elsewhere", limit)))
	}
}

// The end of its soak updates an old pull request, as a new label would.
func TestABackportThatWasOpenedAfterALongSoakCostsASweepOneCall(t *testing.T) {
	w := newWorld(t, release)
	soak := with{"soak": "3d"}
	const all = 12
	for i := range all {
		w.mergedAsking(adding(fmt.Sprint("open", i)))
	}
	w.sweep(soak)
	w.hub.Advance(73 * time.Hour)
	w.sweep(soak)

	assert.Equal(t, len(w.sweep(soak).results), all)
	assert.Assert(t, len(w.apiCalls()) <= all+15, "%q", w.apiCalls())
}
