package e2e

import (
	"testing"
	"time"

	"gotest.tools/v3/assert"
)

func TestAPanicKeepsTheResultsSoFarAndSetsTheOutputs(t *testing.T) {
	w := newWorld(t, release)
	first, second := w.merged(fix()), w.merged(adding("other"))
	s := w.dispatchStep(first, release, with{"pr": number(first) + " " + number(second)})
	s.host.Now = func() time.Time {
		if len(said(first)) > 0 {
			panic("out of time")
		}
		return w.hub.Now()
	}

	run := s.run(t.Context()).ended(1, statuses{release: "created"})

	assert.Equal(t, run.outputs["created"], number(w.backport()))
	assertContains(t, only(t, run.annotations("error")), "crashed", "out of time")
}

func TestTheOutputsSayFailureUntilTheRunHasEnded(t *testing.T) {
	w := newWorld(t, release)
	s := w.dispatchStep(w.merged(fix()), release, nil)
	midway := make(chan map[string]string, 1)
	w.justBefore(pullIsOpened, func() {
		outputs, _ := s.Outputs()
		midway <- outputs
	})

	s.run(t.Context()).ended(0, statuses{release: "created"})

	assert.DeepEqual(t, <-midway, map[string]string{"results": "[]", "created": "", "report": "[]", "ok": "false"})
}
