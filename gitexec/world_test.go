package gitexec

import (
	"context"
	"os"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/testing/fakegithub"
)

var widget = backport.Repo{Owner: "acme", Name: "widget"}

// A world is a Repository, and its remote on a fake GitHub. The remote starts without commits.
type world struct {
	t      *testing.T
	git    *Repository
	hub    *fakegithub.Server
	remote *fakegithub.Repo
	pauses []time.Duration // between attempts; no time really passes
}

func newWorld(t *testing.T) *world {
	t.Helper()
	w := &world{t: t, hub: fakegithub.New()}
	t.Cleanup(w.hub.Close)
	w.remote = w.hub.NewRepo(widget.String(), "main")
	w.connect(w.options())
	return w
}

func (w *world) options() Options {
	return Options{
		ServerURL: w.hub.URL,
		Token:     fakegithub.Token,
		Env:       []string{"PATH=" + os.Getenv("PATH"), "TMPDIR=" + w.t.TempDir()},
		Sleep: func(_ context.Context, pause time.Duration) error {
			w.pauses = append(w.pauses, pause)
			return nil
		},
	}
}

// connect replaces the Repository by one that has fetched nothing.
func (w *world) connect(options Options) {
	git := New(options)
	w.t.Cleanup(func() { assert.Check(w.t, git.Close()) })
	w.git = git
}
