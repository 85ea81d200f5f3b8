package gitexec

import (
	"context"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"
)

func TestOptionsThatAreLeftOutHaveDefaults(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	options := w.options()
	options.Sleep = nil
	w.connect(options)
	stopped, stop := context.WithCancel(t.Context())
	stop()

	seconds, err := w.git.output(t.Context(), call{args: []string{"config", "http.lowSpeedTime"}})

	assert.NilError(t, err)
	assert.Equal(t, strings.TrimSpace(seconds), "25")
	assert.ErrorIs(t, w.git.options.Sleep(stopped, time.Hour), context.Canceled)
}
