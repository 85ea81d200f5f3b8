package follow

import (
	"context"
	"slices"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/change/followup"
	"github.com/org/backport-action/internal/change/presence"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// presenceHolds is for a row that says that the target has the change.
func (f *Follower) presenceHolds(
	ctx context.Context, round Round, lead Lead, request backport.Request, row backport.Result,
) (bool, error) {
	repo := request.Target.In(f.Settings.Repo)
	var gained []git.Commit
	if request.Tip != row.Seen.Tip {
		moved, err := f.movement(ctx, request, row)
		if !moved.Known || slices.ContainsFunc(moved.Commits, func(c git.Commit) bool { return isRevert(c, repo) }) {
			return false, err
		}
		gained = moved.Commits
	}
	// Whoever takes a reverted change to a branch does so in spite of its revert.
	if row.Cause != "" || isRevert(followup.Description(lead.Pull), lead.Pull.Repo) {
		return true, nil
	}
	return !f.mayUndoNewcomer(round, lead, request.Target, gained), nil
}

func isRevert(commit git.Commit, repo git.Repo) bool {
	_, reverts := presence.Reverted(commit, repo)
	return reverts
}

// mayUndoNewcomer is for a lead whose pick was empty. It reports whether an earlier change has since come to
// the target, or is on its way. Once a later one has come too, a new pick might undo that, and none is made.
func (f *Follower) mayUndoNewcomer(round Round, lead Lead, to forge.Target, gained []git.Commit) bool {
	arrived := func(p forge.Pull) bool {
		return p.Merged() && slices.ContainsFunc(gained, func(c git.Commit) bool { return c.Hash == p.MergeCommit })
	}
	earlier := map[forge.Ref]bool{}
	for _, other := range round.Leads {
		backports := f.into(to, other)
		switch came := slices.ContainsFunc(backports, arrived); {
		case other.Pull.Number == lead.Pull.Number:
		case mergedBefore(other.Pull, lead.Pull) && (came || slices.ContainsFunc(backports, forge.IsOpen)):
			earlier[forge.RefTo(lead.Pull.Repo, other.Pull.Number)] = true
		case came:
			return false
		}
	}
	copiesAnother := func(c git.Commit) bool {
		copied := presence.Copied(c, to.In(lead.Pull.Repo))
		return len(copied.Hashes)+len(copied.Pulls) > 0 && !slices.ContainsFunc(copied.Pulls, func(ref forge.Ref) bool { return earlier[ref] })
	}
	return len(earlier) > 0 && !slices.ContainsFunc(gained, copiesAnother)
}

// mergedBefore goes by the numbers where a time is not known, or is the same.
func mergedBefore(a, b forge.Pull) bool {
	if a.MergedAt.IsZero() || b.MergedAt.IsZero() || a.MergedAt.Equal(b.MergedAt) {
		return a.Number < b.Number
	}
	return a.MergedAt.Before(b.MergedAt)
}
