//go:build unix

package e2e

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"gotest.tools/v3/assert"
)

func TestASignalEndsGitAndCleansUp(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		signal syscall.Signal
		during string
	}{
		"SIGINT in a fetch":      {syscall.SIGINT, "/git-upload-pack"},
		"SIGTERM in a push":      {syscall.SIGTERM, "/git-receive-pack"},
		"SIGTERM in an API call": {syscall.SIGTERM, "/issues/2"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, release)
			pull := w.mergedWithReview()
			binary, err := buildBinary()
			assert.NilError(t, err)

			// In front of the fake, to see the connection close: only the end of git's helper does that.
			hung, hungUp := make(chan struct{}, 5), make(chan struct{}, 5)
			hub, err := url.Parse(w.hub.URL)
			assert.NilError(t, err)
			front := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
				if !strings.HasSuffix(r.URL.Path, c.during) {
					httputil.NewSingleHostReverseProxy(hub).ServeHTTP(out, r)
					return
				}
				_, _ = io.Copy(io.Discard, r.Body)
				hung <- struct{}{}
				select {
				case <-r.Context().Done():
					hungUp <- struct{}{}
				case <-t.Context().Done():
				}
			}))
			t.Cleanup(front.Close)

			s := w.dispatchStep(pull, release, nil)
			var log bytes.Buffer
			process := exec.CommandContext(t.Context(), binary)
			process.Env = slices.Concat(s.Env, []string{"GITHUB_SERVER_URL=" + front.URL, "GITHUB_API_URL=" + front.URL + "/api/v3"})
			process.Dir, process.Stdout, process.Stderr = s.Workspace, &log, &log
			assert.NilError(t, process.Start())
			await := func(event <-chan struct{}, limit time.Duration, what string) {
				select {
				case <-event:
				case <-time.After(limit):
					t.Fatal(what)
				}
			}
			await(hung, time.Minute, "the request never came")

			assert.NilError(t, process.Process.Signal(c.signal))

			// Left alone, the request would time out after 25 s.
			await(hungUp, 15*time.Second, "the request was not ended")
			_ = process.Wait() // its exit code is checked
			run := s.collect(process.ProcessState.ExitCode(), log.String())
			assert.Equal(t, run.code, 1, run.log)
			assertContains(t, run.log, "The run was stopped. Ask again")

			assert.Equal(t, w.dispatch(pull, release).code, 0)
			assertOneWholeBackport(w, pull)
		})
	}
}
