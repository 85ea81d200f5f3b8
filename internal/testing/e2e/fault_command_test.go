package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
	"github.com/org/backport-action/internal/testing/fakerunner"
)

// The original is too old for the sweep to come upon by itself.
func (w *world) commandOnOldMerge(soak string) (*fakegithub.Pull, *step) {
	pull := w.open(fix()).Merge(fakegithub.MergeOptions{At: w.hub.Now().Add(-30 * 24 * time.Hour)})
	comment := pull.By(fakegithub.Maintainer).Comment("/backport " + release)
	return pull, w.prepare(fakerunner.IssueComment(pull.Issue, comment), with{"soak": soak}, "")
}

func TestACommandWithItsReactionIsFinishedByTheSweep(t *testing.T) {
	t.Parallel()
	disturbances := map[string]func(*world, *step, faultSite){
		"killed": func(w *world, s *step, site faultSite) { w.killAt(site, s) },
		"out of calls": func(w *world, s *step, site faultSite) {
			w.justBefore(site.kind, func() { w.hub.SetRateLimit(1000, 0, time.Hour) })
			s.run(w.t.Context())
			w.hub.SetRateLimit(1000, 1000, time.Hour)
		},
	}
	for _, soak := range []string{"0", "60d"} {
		w := newSerialWorld(t, release)
		pull, s := w.commandOnOldMerge(soak)
		assert.Equal(t, s.run(t.Context()).code, 0)
		assert.Equal(t, len(pull.Comments()[0].Reactions), 1)
		for _, site := range slices.DeleteFunc(w.faultSites(), func(site faultSite) bool { return !site.write }) {
			for name, disturb := range disturbances {
				t.Run(fmt.Sprint("soak ", soak, " ", name, " at ", site.kind), func(t *testing.T) {
					w := newWorld(t, release)
					pull, s := w.commandOnOldMerge(soak)

					disturb(w, s, site)
					assert.Equal(t, w.sweep().code, 0)

					reacted, opened := len(pull.Comments()[0].Reactions), len(w.repo.OpenedByAPI())
					assert.Assert(t, reacted <= opened && opened <= 1, "%d reactions, %d backports", reacted, opened)
				})
			}
		}
	}
}

func TestADisableThatFailsGetsNoReaction(t *testing.T) {
	w := newWorld(t, release)
	pull := w.mergedAsking(fix())
	w.hub.SetFaultHook(func(r fakegithub.Request) fakegithub.Fault {
		if r.Method == http.MethodDelete {
			return fakegithub.BadGateway
		}
		return fakegithub.NoFault
	})

	w.say(pull, "/backport disable "+release).ended(1, statuses{release: "failed"})

	assert.Equal(t, len(pull.Comments()[0].Reactions), 0)
}

func TestACommandWhoseLabelCannotBeSetIsFinishedByTheSweep(t *testing.T) {
	for name, open := range map[string]bool{"before the merge": true, "in the soak": false} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, release)
			soak, pull := with{"soak": "1d"}, w.open(fix())
			if !open {
				pull.Merge(fakegithub.MergeOptions{})
			}
			down := fakegithub.BadGateway
			w.failAt(faultSite{kind: "POST issues 1 labels"}, down, down, down, down, down)
			w.say(pull, "/backport "+release, soak).ended(1, statuses{release: "failed"})
			if open {
				pull.Merge(fakegithub.MergeOptions{})
			}
			w.hub.Advance(aMonth)

			w.sweep(soak).ended(0, statuses{release: "created"})
		})
	}
}
