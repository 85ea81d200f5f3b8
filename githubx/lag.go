package githubx

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/retry"
)

// A lag is one way in which GitHub can be behind a write.
type lag int

const (
	noLag       lag = iota
	unknownHead     // a pushed branch is not yet a valid head
	unknownPull     // a new pull request cannot be resolved
	unlisted        // lists lack it
	unstable        // its checks are still being registered
)

// lagIn returns the lag that a refusal speaks of.
func lagIn(refusal string) lag {
	says := func(words string) bool { return strings.Contains(refusal, words) }
	switch {
	case says("head is invalid"):
		return unknownHead
	// A team that the token cannot see gets the same words, for good. Its ID has one of two forms.
	case says("Could not resolve to a node") && !says("'T_") && !says("'MDQ6VGVhb"), says("Could not resolve to a PullRequest"):
		return unknownPull
	case says("unstable status"):
		return unstable
	}
	return noLag
}

// A laggingError is a refusal that may pass once GitHub has caught up. Its cause is [fault.Lagging].
type laggingError struct {
	lag    lag
	detail string
}

func (e *laggingError) Error() string { return e.Unwrap().Error() }
func (e *laggingError) Unwrap() error { return &fault.Fault{Cause: fault.Lagging, Detail: e.detail} }

// A head is the branch of a pull request that this client opens.
type head struct {
	repo   git.Repo
	branch string
}

// patience bounds the waits for lag. All the writes for one new pull request share [retry.LagPauses].
// A lag that has outlasted those is not waited for again, since it may be no lag: a failed check is "unstable" too.
type patience struct {
	mu      sync.Mutex
	pauses  map[head]int // taken so far
	opened  map[forge.Ref]head
	lasting map[lag]bool
}

func newPatience() *patience {
	return &patience{pauses: map[head]int{}, opened: map[forge.Ref]head{}, lasting: map[lag]bool{}}
}

// nextPause returns how long to wait before another attempt, or 0 to give up.
func (p *patience) nextPause(h head, l lag) time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	pauses := retry.LagPauses()
	if p.lasting[l] || p.pauses[h] == len(pauses) {
		p.lasting[l] = true
		return 0
	}
	p.pauses[h]++
	return pauses[p.pauses[h]-1]
}

func (p *patience) noteOpened(pull forge.Pull) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.opened[forge.RefTo(pull.Repo, pull.Number)] = head{pull.Repo, pull.Head.Name}
}

func (p *patience) headOf(pull forge.Pull) (h head, opened bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	h, opened = p.opened[forge.RefTo(pull.Repo, pull.Number)]
	return h, opened
}

// outlast repeats try while it fails with a laggingError, and patience lasts.
func (c *Client) outlast(ctx context.Context, h head, try func() error) error {
	for {
		err := try()
		lagging, ok := errors.AsType[*laggingError](err)
		if !ok {
			return err
		}
		pause := c.patience.nextPause(h, lagging.lag)
		if pause == 0 {
			return err
		}
		if err := c.options.Sleep(ctx, pause); err != nil {
			return err
		}
	}
}

// writeTo is write for a change to a pull request. If this client has opened that, it exists whatever
// GitHub says next, so lag is waited out.
func writeTo[T any](
	ctx context.Context, c *Client, pull forge.Pull, look func() (T, bool, error), send request[T],
) (value T, err error) {
	h, opened := c.patience.headOf(pull)
	if !opened {
		return write(ctx, c, look, send)
	}
	err = c.outlast(ctx, h, func() (err error) {
		value, err = write(ctx, c, look, send)
		if missing, ok := errors.AsType[*fault.Fault](err); ok && missing.Cause == fault.NotFound {
			return &laggingError{unknownPull, missing.Detail}
		}
		return err
	})
	return value, err
}
