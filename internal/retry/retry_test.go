package retry

import (
	"context"
	"errors"
	"testing"
	"time"

	"gotest.tools/v3/assert"
)

var errDown = errors.New("down")

// play returns the errors in turn, and the last one for ever.
func play(t *testing.T, errs ...error) (pauses []time.Duration, err error) {
	t.Helper()
	sleep := func(_ context.Context, d time.Duration) error {
		pauses = append(pauses, d)
		return nil
	}
	err = Do(t.Context(), sleep, func() error { return errs[min(len(pauses), len(errs)-1)] })
	return pauses, err
}

func TestOnlyMarkedErrorsAreRepeatedAndOnlyWithinBounds(t *testing.T) {
	for name, c := range map[string]struct {
		errs   []error
		pauses int
		want   error
	}{
		"success":                  {[]error{nil}, 0, nil},
		"a lasting error":          {[]error{errDown}, 0, errDown},
		"a passing error":          {[]error{After(0, errDown), After(0, errDown), nil}, 2, nil},
		"one that never passes":    {[]error{After(0, errDown)}, 4, errDown},
		"a wait of an hour":        {[]error{After(time.Hour, errDown)}, 0, errDown},
		"waits that add up":        {[]error{After(100*time.Second, errDown)}, 2, errDown},
		"a wait that is past":      {[]error{After(-time.Hour, errDown), nil}, 1, nil},
		"passing and then lasting": {[]error{After(0, context.Canceled), errDown}, 1, errDown},
	} {
		t.Run(name, func(t *testing.T) {
			pauses, err := play(t, c.errs...)
			assert.Equal(t, len(pauses), c.pauses)
			assert.Equal(t, err, c.want)
		})
	}
}

func TestPausesDouble(t *testing.T) {
	pauses, _ := play(t, After(0, errDown))
	for i, least := range []time.Duration{time.Second / 2, time.Second, 2 * time.Second, 4 * time.Second} {
		assert.Assert(t, pauses[i] >= least && pauses[i] < least*5/4, "%v", pauses)
	}
}

func TestAWaitThatWasAskedForIsKept(t *testing.T) {
	pauses, _ := play(t, After(time.Minute, errDown), nil)
	assert.DeepEqual(t, pauses, []time.Duration{time.Minute})
}

func TestAnOuterDoDoesNotRepeatWhatAnInnerGaveUp(t *testing.T) {
	_, inner := play(t, After(0, errDown))
	pauses, _ := play(t, inner)
	assert.Equal(t, len(pauses), 0)
}

func TestCancellingEndsTheWait(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	err := Do(ctx, Sleep, func() error {
		cancel()
		return After(3*time.Minute, errDown)
	})
	assert.ErrorIs(t, err, context.Canceled)
}

func TestSleepWaits(t *testing.T) {
	start := time.Now()
	assert.NilError(t, Sleep(t.Context(), 5*time.Millisecond))
	assert.Assert(t, time.Since(start) >= 5*time.Millisecond)
}
