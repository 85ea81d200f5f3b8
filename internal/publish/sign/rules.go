package sign

import (
	"cmp"
	"context"
	"sync"

	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/publish/branch"
)

// RuleReader reads a branch's rulesets.
type RuleReader interface {
	RequiresSignatures(ctx context.Context, repo git.Repo, branch string) (bool, error)
}

// Rules reads each branch's rules once for a run. It is safe for concurrent use.
type Rules struct {
	GitHub RuleReader // nil: there are none

	mu    sync.Mutex
	reads map[forge.Target]func() (bool, error)
}

// Require reports whether a rule on a backport's target or on its branch asks for signed commits.
// Rules that the token may not read, or that the server does not have, ask for nothing.
func (r *Rules) Require(ctx context.Context, b branch.Branch) (bool, error) {
	if r.GitHub == nil {
		return false, nil
	}
	ofTarget, ofBranch := r.of(ctx, b.Repo, b.Target), r.of(ctx, b.Home(), b.Name)
	var reading sync.WaitGroup
	reading.Go(func() { _, _ = ofBranch() })
	onTarget, targetErr := ofTarget()
	reading.Wait()
	onBranch, branchErr := ofBranch()
	return onTarget || onBranch, cmp.Or(targetErr, branchErr)
}

func (r *Rules) of(ctx context.Context, repo git.Repo, name string) func() (bool, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.reads == nil {
		r.reads = map[forge.Target]func() (bool, error){}
	}
	key := forge.Target{Repo: repo, Branch: name}
	if r.reads[key] == nil {
		r.reads[key] = sync.OnceValues(func() (bool, error) {
			required, err := r.GitHub.RequiresSignatures(ctx, repo, name)
			if !passing(err) {
				err = nil
			}
			return required, err
		})
	}
	return r.reads[key]
}
