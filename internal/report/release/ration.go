package release

import (
	"context"
	"fmt"
	"sync"

	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// reserve is how many API calls a report leaves to the repository's other workflows.
const reserve = 10

// A ration makes the calls that a report can do without. After one has failed, or near the rate limit,
// it makes no more, and the report is incomplete. It is safe for concurrent use.
type ration struct {
	GitHub

	mu     sync.Mutex
	failed error
}

func (r *ration) failure() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.failed
}

// fail keeps the first error.
func (r *ration) fail(err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.failed == nil {
		r.failed = err
	}
}

// allow returns nil if another call may be made.
func (r *ration) allow() error {
	if left, known := r.Remaining(); known && left < reserve {
		r.fail(fault.New(fault.RateLimit, fmt.Sprintf("the token is near GitHub's rate limit, with %d calls left. "+
			"Ask again later, or pass an app's token, which has a higher limit", left)))
	}
	return r.failure()
}

func (r *ration) CanWrite(ctx context.Context, repo git.Repo, login string) (bool, error) {
	if err := r.allow(); err != nil {
		return false, err
	}
	return r.GitHub.CanWrite(ctx, repo, login)
}

func (r *ration) PullCommits(ctx context.Context, pull forge.Pull) ([]git.Commit, error) {
	if err := r.allow(); err != nil {
		return nil, err
	}
	return r.GitHub.PullCommits(ctx, pull)
}

// lookUp returns a pull request that no list had, and reports whether it was merged into base.
func (r *ration) lookUp(ctx context.Context, repo git.Repo, number int, base string) (forge.Pull, bool) {
	if r.allow() != nil {
		return forge.Pull{}, false
	}
	pull, err := r.Pull(ctx, repo, number)
	if err != nil && fault.CauseOf(err) != fault.NotFound {
		r.fail(fmt.Errorf("cannot read #%d: %w", number, err))
	}
	return pull, err == nil && pull.Merged() && pull.Base.Name == base
}
