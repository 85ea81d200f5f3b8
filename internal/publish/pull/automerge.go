package pull

import (
	"context"

	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/publish/message"
)

func (p Publisher) enableAutoMerge(ctx context.Context, e *Extras) error {
	if !p.Options.wantsAutoMerge(*e) {
		return nil
	}
	if err := e.MayMerge(); err != nil {
		return err
	}
	merge := forge.AutoMerge{Method: p.Options.AutoMerge}
	if merge.Method == forge.Squash {
		commits, err := p.commitsOf(ctx, *e)
		if err != nil {
			return err
		}
		merge.Headline, merge.Body = message.SquashHeadline(e.Pull.Title, e.Pull.Number), message.SquashBody(commits)
		if home := e.Backport.Original.Repo; !e.Pull.Repo.Is(home) {
			merge.Body = forge.QualifyRefs(merge.Body, home)
		}
	}
	return p.GitHub.EnableAutoMerge(ctx, e.Pull, merge)
}

// wantsAutoMerge holds for an exact pick that is no draft, unless an original was reverted or a person
// has turned auto-merge off on it.
func (o Options) wantsAutoMerge(e Extras) bool {
	return o.AutoMerge != "" && !o.Draft && e.Backport.Kind.Exact() && e.Backport.Revert == nil && !carriesReverted(e.Pull) &&
		!e.Pull.Draft && !e.Pull.AutoMerge && !e.removed(forge.EventAutoMergeStopped, "")
}

func (p Publisher) commitsOf(ctx context.Context, e Extras) ([]git.Commit, error) {
	if e.Commits != nil {
		return e.Commits, nil
	}
	return p.GitHub.PullCommits(ctx, e.Pull)
}
