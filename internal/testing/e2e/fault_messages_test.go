package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
	"github.com/org/backport-action/internal/testing/fakerunner"
)

func TestALastingFaultNamesItsFix(t *testing.T) {
	t.Parallel()
	configured := func(settings fakegithub.Settings) func(*world) string {
		return func(w *world) string { w.repo.Configure(settings); return "" }
	}
	answered := func(kind string, fault fakegithub.Fault) func(*world) string {
		return func(w *world) string { w.failAt(faultSite{kind: kind}, fault, fault, fault, fault, fault); return "" }
	}
	const fetchBegins = "GET.git info refs service=git-upload-pack"
	for name, c := range map[string]struct {
		arrange   func(*world) (token string)
		words     []string
		commented bool
	}{
		"a bad token": {
			func(*world) string { return "expired-token" }, []string{"does not accept the token", "`github_token`"}, false,
		},
		"a token that expires before the push": {
			answered(pushBegins, fakegithub.Respond(http.StatusUnauthorized, nil, "")), []string{"does not accept the token", "`github_token`"}, true,
		},
		"a token that cannot push": {
			func(w *world) string {
				return w.hub.AddToken(fakegithub.Identity{Login: fakegithub.ActionsBot, ReadOnly: true})
			},
			[]string{"lacks a permission", "`contents: write`"}, false,
		},
		"a token that cannot open pull requests": {
			answered(pullIsOpened, fakegithub.Respond(http.StatusForbidden,
				http.Header{"X-Accepted-Github-Permissions": {"pull_requests=write"}}, `{"message":"Resource not accessible by integration"}`)),
			[]string{"lacks a permission", "it needs pull_requests=write", "`pull-requests: write`"}, true,
		},
		"Actions may not open pull requests": {
			configured(fakegithub.Settings{NoPullsByActions: true}), []string{"Settings", "Allow GitHub Actions to create and approve pull requests"}, true,
		},
		"workflow files": {
			configured(fakegithub.Settings{PushRefusal: "refusing to allow a GitHub App to create or update workflow `.github/workflows/ci.yml` without `workflows` permission"}),
			[]string{"may not push workflow files", "ci.yml", "`github_token`"}, true,
		},
		"a protected branch": {
			configured(fakegithub.Settings{PushRefusal: "error: GH006: Protected branch update failed"}), []string{"branch rule", "`branch_name`"}, true,
		},
		"a repository that has moved": {
			configured(fakegithub.Settings{MovedTo: "acme/gadget"}), []string{"has moved", "its new name"}, false,
		},
		"a repository that moves during the run": {
			answered(fetchBegins, fakegithub.Respond(http.StatusMovedPermanently, http.Header{"Location": {"/acme/gadget.git/info/refs?service=git-upload-pack"}}, "")),
			[]string{"has moved", "its new name"}, true,
		},
		"git is down": {
			answered(fetchBegins, fakegithub.BadGateway), []string{"did not answer", "Ask again later"}, true,
		},
		"an hour's rate limit": {
			func(w *world) string { w.hub.SetRateLimit(1000, 0, time.Hour); return "" }, []string{"rate limit", "resets at"}, false,
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, release)
			pull := w.merged(fix())
			token := c.arrange(w)

			run := w.prepare(fakerunner.WorkflowDispatch(w.repo, "main"), with{"pr": "1", "target": release}, token).run(t.Context())

			run.ended(1, statuses{release: "failed"})
			assertContains(t, only(t, run.annotations("error")), c.words...)
			assertContains(t, run.result().Reason, c.words...)
			assert.Assert(t, run.slept < 15*time.Second, "waited %s", run.slept)
			assert.Equal(t, len(w.repo.OpenedByAPI()), 0)
			if c.commented {
				assertContains(t, only(t, said(pull)), c.words...)
			}
		})
	}
}

func TestAPushRefusedOverATimeoutIsRepeated(t *testing.T) {
	w := newWorld(t, release)
	pull := w.mergedWithReview()
	w.repo.Configure(fakegithub.Settings{PushRefusal: "Unable to determine if workflow can be created or updated due to timeout", PushRefusalTimes: 2})

	w.dispatch(pull, release).ended(0, statuses{release: "created"})

	assertOneWholeBackport(w, pull)
}

func TestTheNameOfARepositoryIsNoSymptom(t *testing.T) {
	w := newWorld(t)
	w.repo = w.hub.NewRepo("acme/certificate", "main")
	w.repo.Commit("main", edit("a.txt", nil))
	w.repo.CreateBranch(release, "main")
	pull := w.merged(fix())
	spent := w.failAt(faultSite{kind: "GET acme certificate.git info refs service=git-upload-pack"}, fakegithub.BadGateway)

	w.dispatch(pull, release).ended(0, statuses{release: "created"})

	assert.Assert(t, spent())
}

func TestTooManyPullRequestsAreRefusedAtOnce(t *testing.T) {
	w := newWorld(t, release)
	var numbers []string
	for n := range 101 {
		numbers = append(numbers, fmt.Sprint(n+1))
	}

	run := w.run(fakerunner.WorkflowDispatch(w.repo, "main"), with{"pr": strings.Join(numbers, ","), "target": release}).ended(1, statuses{})

	assertContains(t, only(t, run.annotations("error")), "`pr`", "100 pull requests")
	assert.Equal(t, len(w.hub.Requests()), 0)
}

func TestTooManyTargetsAreRefusedAtOnce(t *testing.T) {
	var branches []string
	for n := range 51 {
		branches = append(branches, fmt.Sprint("release/1.", n))
	}
	w := newWorld(t, branches...)

	run := w.dispatch(w.merged(fix()), "release/*")

	assert.Equal(t, run.code, 1)
	assertContains(t, only(t, run.annotations("error")), "51 targets", "limit is 50")
	assert.Equal(t, len(w.gitRequests()), 0)
}

func TestTooManyCommitsAreRefusedAtOnce(t *testing.T) {
	w := newWorld(t, release)
	w.repo.Bulk(func(b *fakegithub.Bulk) {
		b.CreateBranch("long", "main")
		for n := range 1000 {
			b.Commit("long", fakegithub.Write("count", fmt.Sprint(n)))
		}
	})
	pull := w.repo.Open(fakegithub.PullSpec{Head: "long", Changes: []fakegithub.Change{fix()}}).Merge(fakegithub.MergeOptions{})

	run := w.dispatch(pull, release).ended(1, statuses{release: "failed"})

	assertContains(t, only(t, run.annotations("error")), "1001 commits", "limit is 1,000")
	assert.Equal(t, len(w.gitRequests()), 0)
}
