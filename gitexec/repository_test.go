package gitexec

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/environ"
)

func TestOptionsThatAreLeftOutHaveDefaults(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	options := w.options()
	options.Sleep = nil
	w.connect(options)
	stopped, stop := context.WithCancel(t.Context())
	stop()

	assert.Equal(t, w.git.options.StallTimeout, 30*time.Second)
	assert.ErrorIs(t, w.git.options.Sleep(stopped, time.Hour), context.Canceled)
}

func TestCloseRemovesAllThatWasWritten(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	left := func() int {
		entries, err := os.ReadDir(environ.Get(w.git.options.Env, "TMPDIR"))
		assert.NilError(t, err)
		return len(entries)
	}
	assert.Equal(t, left(), 0)
	assert.NilError(t, w.git.Close())
	w.fetch(1, w.commit(nil))
	assert.Equal(t, left(), 1)

	assert.NilError(t, w.git.Close())

	assert.Equal(t, left(), 0)
}

// It is not parallel: a script cannot be run while another test's new process holds it open for writing.
func TestAMissingOrOldGitIsNamed(t *testing.T) {
	w := newWorld(t)
	old := t.TempDir()
	assert.NilError(t, os.WriteFile(filepath.Join(old, "git"), []byte("#!/bin/sh\necho git version 2.38.5\n"), 0o700))
	for path, detail := range map[string]string{t.TempDir(): "no git on PATH", old: "git version 2.38.5"} {
		options := w.options()
		options.Env = []string{"PATH=" + path}
		w.connect(options)

		err := w.git.Fetch(t.Context(), widget, 1, backport.Hash(madeUp("1")))

		assert.DeepEqual(t, err, &backport.Fault{Cause: backport.CauseNoGit, Detail: detail})
	}
}
