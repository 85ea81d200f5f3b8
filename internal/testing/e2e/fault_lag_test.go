package e2e

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
)

func TestEachWriteMayComeTooSoonForTheNewPullRequest(t *testing.T) {
	onBackport := func(site faultSite) bool {
		return site.write && (strings.Contains(site.kind, " 2") || strings.Contains(site.kind, "graphql"))
	}
	extrasStory.survives(t, onBackport, 0, fakegithub.Respond(http.StatusNotFound, nil, `{"message":"Not Found"}`), fakegithub.BadGateway)
}

func TestLagIsOutlastedOrLeftToTheSweep(t *testing.T) {
	for name, c := range map[string]struct {
		lag   fakegithub.Settings
		first string
		lasts bool
	}{
		"each lag briefly":  {fakegithub.Settings{CommitPullsLag: 100, HeadLag: 1, NewPullLag: 2, UnstableLag: 1}, "created", false},
		"an invalid head":   {fakegithub.Settings{HeadLag: 100}, "failed", true},
		"an unknown number": {fakegithub.Settings{NewPullLag: 10}, "created", true},
		"unstable status":   {fakegithub.Settings{UnstableLag: 100}, "created", true},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, release)
			pull := extrasStory.setUp(w)
			w.repo.Configure(c.lag)

			run := w.dispatch(pull, release, extrasStory.inputs)

			assert.Equal(t, run.result().Status, c.first, run.log)
			assert.Equal(t, strings.Contains(run.log, "not ready"), c.lasts, run.log)
			assert.Assert(t, run.slept < 20*time.Second, run.slept)
			if c.lasts {
				w.repo.Configure(fakegithub.Settings{})
				assert.Equal(t, w.sweep(extrasStory.inputs).code, 0)
			}
			extrasStory.check(w, pull)
		})
	}
}
