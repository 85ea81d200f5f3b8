package gitexec

import (
	"context"
	"fmt"
	"slices"

	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/git"
)

// maxHaves is how many of the commits that were asked for first are named to the server as known.
const maxHaves = 256

// FetchCommits is Fetch without the trees, for a run that reads only history. From then on no fetch
// brings any, so the Repository can no longer compare or pick.
func (r *Repository) FetchCommits(ctx context.Context, repo git.Repo, depth int, tips ...git.Hash) error {
	if at := slices.IndexFunc(tips, func(tip git.Hash) bool { return !hashPattern.MatchString(string(tip)) }); at >= 0 {
		return &fault.Fault{Cause: fault.NotFound, Detail: fmt.Sprintf("commit %q", tips[at])}
	}
	if len(tips) == 0 {
		return nil
	}
	r.commitsOnly = true
	wanted := slices.Compact(slices.Sorted(slices.Values(tips)))
	if err := r.download(ctx, repo, depth, wanted); err != nil {
		return err
	}
	// Each later request would name them all again, and the server would look each one up.
	if len(r.tips) > maxHaves {
		r.tips = r.tips[:maxHaves]
	}
	if err := r.readCommits(ctx, wanted); err != nil {
		return err
	}
	return r.joinHistory()
}

// filter says what a fetch of commits leaves out.
func (r *Repository) filter() string {
	if r.commitsOnly {
		return "tree:0"
	}
	return "blob:none"
}
