package source

import (
	"context"
	"slices"

	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// An owner says which pull request brought a commit to the base.
type owner int

const (
	ownerUnknown owner = iota
	ownerThis
	ownerOther
)

// ownerOf tells which pull request brought a commit to the base. GitHub lists all that hold it, so
// the one that was merged first is the owner. History gives that order, since GitHub's times have whole seconds.
func (f *Finder) ownerOf(ctx context.Context, pull forge.Pull, commit git.Commit) (owner, error) {
	pulls, err := f.GitHub.PullsWith(ctx, pull.Repo, commit.Hash)
	listed := slices.ContainsFunc(pulls, func(other forge.Pull) bool { return other.Number == pull.Number })
	history := git.AncestryOf(f.Git, pull.MergeCommit)
	cameFirst := func(other forge.Pull) bool {
		intoHead := !pull.Fork && other.Base.Name == pull.Head.Name
		switch {
		case other.Number == pull.Number || !other.Merged() || intoHead:
			return false
		case other.MergeCommit == pull.MergeCommit:
			return !listed || other.MergedAt.Before(pull.MergedAt)
		}
		return history.Has(other.MergeCommit) && git.AncestryOf(f.Git, other.MergeCommit).Has(commit.Hash)
	}
	switch {
	case slices.ContainsFunc(pulls, cameFirst):
		return ownerOther, err
	case listed:
		return ownerThis, err
	}
	return ownerUnknown, err
}
