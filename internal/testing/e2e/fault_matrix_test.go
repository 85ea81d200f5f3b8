package e2e

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
)

// A faultSite is one request of a run. Reads overlap, so its ordinal would not name it.
type faultSite struct {
	kind  string
	nth   int // of its kind, from 0
	write bool
}

var varyingInPath = regexp.MustCompile(`[0-9a-f]{40}|\d{4,}`)

func requestKind(r fakegithub.Request) string {
	path := strings.TrimPrefix(strings.TrimPrefix(r.Path, "/repos"), "/acme/widget")
	if r.Git {
		path += " " + r.Query
	}
	return strings.TrimSpace(r.Method + strings.ReplaceAll(varyingInPath.ReplaceAllString(path, "X"), "/", " "))
}

func (w *world) faultSites() []faultSite {
	var sites []faultSite
	seen := map[string]int{}
	for _, r := range w.hub.Requests() {
		kind := requestKind(r)
		sites = append(sites, faultSite{kind, seen[kind], r.Write})
		seen[kind]++
	}
	return sites
}

// failAt gives the faults to the request and then to its repeats. It returns whether all were met.
func (w *world) failAt(site faultSite, faults ...fakegithub.Fault) (spent func() bool) {
	var mu sync.Mutex
	next := -site.nth
	w.hub.SetFaultHook(func(r fakegithub.Request) fakegithub.Fault {
		mu.Lock()
		defer mu.Unlock()
		if requestKind(r) != site.kind {
			return fakegithub.NoFault
		}
		if next++; next < 1 || next > len(faults) {
			return fakegithub.NoFault
		}
		return faults[next-1]
	})
	return func() bool {
		mu.Lock()
		defer mu.Unlock()
		return next >= len(faults)
	}
}

// killAt ends a run once the request has taken effect. Nothing that it sends later arrives.
func (w *world) killAt(site faultSite, s *step) {
	w.t.Helper()
	ctx, kill := context.WithCancel(w.t.Context())
	defer kill()
	var mu sync.Mutex
	seen, dead := 0, false
	w.hub.SetFaultHook(func(r fakegithub.Request) fakegithub.Fault {
		mu.Lock()
		defer mu.Unlock()
		if dead {
			return fakegithub.Drop
		}
		if requestKind(r) == site.kind {
			if seen++; seen > site.nth {
				dead = true
				return fakegithub.DropAfter
			}
		}
		return fakegithub.NoFault
	})
	s.host.Sleep = func(context.Context, time.Duration) error {
		mu.Lock()
		defer mu.Unlock()
		if dead {
			kill()
		}
		return ctx.Err()
	}
	s.run(ctx)
	w.hub.SetFaultHook(nil)
	assert.Assert(w.t, ctx.Err() != nil, "the run was not killed")
}

// A faultStory is a run to disturb, and what must be true once it has been repeated.
type faultStory struct {
	setUp  func(*world) *fakegithub.Pull
	inputs with
	code   int
	first  string // the status of a run that survives
	check  func(*world, *fakegithub.Pull)
}

// eachRequest runs a subtest, in a new world, for each request of the undisturbed story.
func (story faultStory) eachRequest(t *testing.T, wanted func(faultSite) bool, disturb func(*world, *step, faultSite)) {
	t.Helper()
	w := newWorld(t, release)
	pull := story.setUp(w)
	w.dispatch(pull, release, story.inputs).ended(story.code, statuses{release: story.first})

	// A hang waits without working, so more run at once than t.Parallel would allow.
	slots := make(chan struct{}, 6)
	var subtests sync.WaitGroup
	defer subtests.Wait()
	for _, site := range w.faultSites() {
		if !wanted(site) {
			continue
		}
		slots <- struct{}{}
		subtests.Go(func() {
			defer func() { <-slots }()
			t.Run(fmt.Sprint(site.kind, " ", site.nth), func(t *testing.T) {
				w := newSerialWorld(t, release)
				pull := story.setUp(w)
				disturb(w, w.dispatchStep(pull, release, story.inputs), site)
				again := w.dispatch(pull, release, story.inputs)
				assert.Equal(t, again.code, story.code, again.log)
				story.check(w, pull)
			})
		})
	}
}

func anyRequest(faultSite) bool      { return true }
func onlyWrites(site faultSite) bool { return site.write }

// survives has the first run do all the work, with no second one to finish it.
func (story faultStory) survives(t *testing.T, wanted func(faultSite) bool, timeout time.Duration, faults ...fakegithub.Fault) {
	t.Helper()
	story.eachRequest(t, wanted, func(w *world, s *step, site faultSite) {
		spent := w.failAt(site, faults...)
		s.host.Timeout = timeout
		run := s.run(w.t.Context()).ended(story.code, statuses{release: story.first})
		assert.Assert(w.t, spent(), "the request was not repeated")
		assert.Equal(w.t, len(run.annotations("warning")), 0, run.log)
		story.check(w, w.repo.Pull(run.result().PR))
	})
}

func (story faultStory) isFinishedAfterAKill(t *testing.T, wanted func(faultSite) bool) {
	t.Helper()
	story.eachRequest(t, wanted, func(w *world, s *step, site faultSite) { w.killAt(site, s) })
}

func (w *world) mergedWithReview() *fakegithub.Pull {
	return w.repo.Open(fakegithub.PullSpec{Changes: []fakegithub.Change{fix()}, Reviews: []fakegithub.Review{{Login: "rev1"}}}).
		Merge(fakegithub.MergeOptions{})
}

func assertOneWholeBackport(w *world, pull *fakegithub.Pull) {
	w.t.Helper()
	b := w.backport().Snapshot()
	assert.DeepEqual(w.t, w.repo.Branches(), []string{b.Head, "main", release})
	assert.Equal(w.t, len(b.Commits), 1)
	assert.Equal(w.t, w.repo.File(b.Head, "a.txt"), lines("a.txt", changed{3: "fixed"}))
	assert.DeepEqual(w.t, b.Reviewers, []string{"rev1"})
	assert.DeepEqual(w.t, b.Labels, []string{"backport"})
	assert.DeepEqual(w.t, b.Assignees, []string{fakegithub.Author})
	assertContains(w.t, only(w.t, said(pull)), "🟢 open", fmt.Sprint("#", b.Number))
	assert.Equal(w.t, len(pull.Snapshot().Labels), 0)
}

var (
	cleanStory = faultStory{setUp: (*world).mergedWithReview, first: "created", check: assertOneWholeBackport}

	// The extras that a plain backport does not have.
	extrasStory = faultStory{
		setUp: (*world).mergedWithReview, first: "created",
		inputs: with{"auto_merge": "squash", "pull_title": "{title} as {backport_number}"},
		check: func(w *world, pull *fakegithub.Pull) {
			assertOneWholeBackport(w, pull)
			b := w.backport().Snapshot()
			assert.Equal(w.t, b.Title, "Fix the widget as 2")
			assert.Equal(w.t, b.AutoMerge.Method, fakegithub.Squash)
		},
	}

	// An earlier request has left a status comment, which the conflict replaces.
	conflictStory = faultStory{
		setUp: func(w *world) *fakegithub.Pull {
			pull := w.conflicting()
			w.dispatch(pull, "main").ended(0, statuses{"main": "skipped"})
			return pull
		},
		inputs: with{"prerequisites": "off"}, code: 1, first: "conflict",
		check: func(w *world, pull *fakegithub.Pull) {
			assert.DeepEqual(w.t, w.repo.Branches(), []string{"main", release})
			assertContains(w.t, only(w.t, said(pull)), "`main`", "❌ conflict", "a.txt", "@maintainer")
			assert.DeepEqual(w.t, pull.Snapshot().Labels, []string{"backport-failed"})
		},
	}
)

// A request has five attempts, so one run can meet four faults.
func TestEachRequestMayFailBeforeItTakesEffect(t *testing.T) {
	cleanStory.survives(t, anyRequest, 0, fakegithub.BadGateway, fakegithub.Drop,
		fakegithub.PrimaryLimit(http.StatusForbidden, 0), fakegithub.SecondaryLimit(http.StatusForbidden, 0))
}

func TestEachRequestMayBeThrottledAndThenLoseItsAnswer(t *testing.T) {
	cleanStory.survives(t, anyRequest, 0, fakegithub.PrimaryLimit(http.StatusTooManyRequests, 0), fakegithub.SecondaryLimit(http.StatusTooManyRequests, 0),
		fakegithub.SecondaryLimit(http.StatusForbidden, 5*time.Second), fakegithub.BadGatewayAfter)
}

func TestEachWriteMayLoseItsConnectionAfterTakingEffect(t *testing.T) {
	extrasStory.survives(t, onlyWrites, 0, fakegithub.DropAfter)
}

// On a busy machine other requests may time out too, and are repeated like the one that hangs.
func TestEachRequestMayHang(t *testing.T) {
	cleanStory.survives(t, anyRequest, 3*time.Second, fakegithub.Hang)
}

func TestARunKilledAtAnyRequestIsFinishedByTheNext(t *testing.T) {
	extrasStory.isFinishedAfterAKill(t, anyRequest)
}

func TestAConflictIsReportedOnceWhicheverWriteLosesItsAnswer(t *testing.T) {
	conflictStory.survives(t, onlyWrites, 0, fakegithub.Drop, fakegithub.BadGatewayAfter)
}

func TestAConflictIsReportedOnceAfterAKillAtAnyWrite(t *testing.T) {
	conflictStory.isFinishedAfterAKill(t, onlyWrites)
}

func TestAWriteThatKeepsFailingIsMadeUpByTheNextRun(t *testing.T) {
	cleanStory.eachRequest(t, onlyWrites, func(w *world, s *step, site faultSite) {
		down := fakegithub.BadGateway
		w.failAt(site, down, down, down, down, down)
		run := s.run(w.t.Context())
		if site.kind != "PATCH issues 2" { // the single writes make up for that edit at once
			assertContains(w.t, run.log, "did not answer", "Ask again later")
		}
		assert.Assert(w.t, run.slept < 15*time.Second, "waited %s", run.slept)
	})
}
