package presence

import (
	"context"
	"slices"

	"github.com/org/backport-action/internal/change/source"
	"github.com/org/backport-action/internal/git"
)

// LeftOut returns the files that the original changed and that the target's copy of it does not touch.
func (c *Checker) LeftOut(ctx context.Context, a Answer) ([]string, error) {
	l, repo := a.change.landing, a.Branch.Repo
	if a.Copy == nil || len(l.Steps) == 0 {
		return nil, nil
	}
	var hashes []git.Hash
	for _, piece := range a.Pieces {
		hashes = append(hashes, piece.Hash)
	}
	if err := c.Git.Fetch(ctx, repo, 2, hashes...); err != nil {
		return nil, err
	}
	var copies []git.Change
	for _, hash := range hashes {
		commit, _ := c.Git.Commit(hash)
		if step, ok := source.StepOf(c.Git, repo, commit); ok {
			copies = append(copies, step.Change)
		}
	}
	untouched, err := c.untouched(ctx, l.Change(), copies)
	if err != nil || len(untouched) == 0 || a.Merged.Number == 0 {
		return untouched, err
	}
	// A backport that was merged by rebase may have more commits than those that name the original.
	merged, err := c.GitHub.Pull(ctx, repo, a.Merged.Number)
	if err != nil {
		return nil, err
	}
	landed, err := c.Source.Find(ctx, merged)
	if err != nil {
		return nil, err
	}
	return c.untouched(ctx, l.Change(), append(copies, landed.Change()))
}

func (c *Checker) untouched(ctx context.Context, original git.Change, copies []git.Change) ([]string, error) {
	edits, err := c.Git.Edits(ctx, append(slices.Clone(copies), original)...)
	if err != nil {
		return nil, err
	}
	touched := map[string]bool{}
	for _, edit := range slices.Concat(edits[:len(copies)]...) {
		touched[edit.Path] = true
	}
	var paths []string
	for _, edit := range edits[len(copies)] {
		if !touched[edit.Path] {
			paths = append(paths, edit.Path)
		}
	}
	return paths, nil
}
