// Package retry repeats what failed for a passing reason, with bounded back-off.
package retry

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"
)

const (
	maxAttempts = 5
	firstPause  = 500 * time.Millisecond
	// A primary rate limit can last an hour; a runner should not be held for that.
	maxWait = 4 * time.Minute
)

// A Sleeper waits, and returns the context's error if that ends first. Tests pass one that does not really wait.
type Sleeper = func(ctx context.Context, d time.Duration) error

// Sleep is the real Sleeper.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}

type passing struct {
	error
	wait time.Duration
}

// After marks err as worth another attempt, no sooner than wait from now.
func After(wait time.Duration, err error) error {
	return passing{err, wait}
}

// Do calls attempt until it returns anything but an error from After, or the bounds are reached.
// It returns the last error without its mark, so that an outer Do does not repeat it.
func Do(ctx context.Context, sleep Sleeper, attempt func() error) error {
	var waited time.Duration
	for tries := 1; ; tries++ {
		err := attempt()
		again, ok := errors.AsType[passing](err)
		if !ok {
			return err
		}
		pause := firstPause << (tries - 1)
		pause = max(pause+rand.N(pause/4), again.wait)
		if waited += pause; tries == maxAttempts || waited > maxWait {
			return again.error
		}
		if err := sleep(ctx, pause); err != nil {
			return err
		}
	}
}

// LagPauses returns the waits for GitHub to catch up with a merge or a write: 15 seconds in all.
func LagPauses() []time.Duration {
	return []time.Duration{time.Second, 2 * time.Second, 3 * time.Second, 4 * time.Second, 5 * time.Second}
}
