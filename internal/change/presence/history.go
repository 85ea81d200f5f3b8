package presence

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/change/source"
	"github.com/org/backport-action/internal/git"
)

// A History is a target's own commits, fetched by git. It answers for many changes without an API call.
type History struct {
	git     Git
	repo    git.Repo
	commits []git.Commit
	byPaths map[string]source.Steps // by the files that they touch
}

// History indexes the commits, oldest first, that a target in repo has gained since it left the base.
func (c *Checker) History(ctx context.Context, repo git.Repo, steps source.Steps) (*History, error) {
	edits, err := c.Git.Edits(ctx, steps.Changes()...)
	if err != nil {
		return nil, err
	}
	h := &History{git: c.Git, repo: repo, commits: steps.Commits(), byPaths: map[string]source.Steps{}}
	for i, step := range steps {
		paths := joinPaths(edits[i])
		h.byPaths[paths] = append(h.byPaths[paths], step)
	}
	return h, nil
}

// Has looks for our trailer, a cherry-pick line, the number in a subject or the same patch, and for a revert.
func (h *History) Has(ctx context.Context, l source.Landing) (bool, error) {
	samePatch, err := h.samePatch(ctx, l)
	number := fmt.Sprintf("(#%d)", l.Pull.Number)
	return newTrace(l.Pull, l.Steps.Commits(), h.repo).follow(h.commits, func(commit git.Commit) bool {
		subject := commit.Subject()
		// Another repository has numbers of its own.
		return samePatch[commit.Hash] || strings.Contains(subject, number) &&
			(h.repo.Is(l.Pull.Repo) || strings.Contains(subject, l.After.Subject()))
	}).holder() != nil, err
}

// samePatch returns the target's commits that repeat a landing, whole or commit by commit. A copy
// does not count once the opposite patch has followed it, whatever the message of that one says.
func (h *History) samePatch(ctx context.Context, l source.Landing) (map[git.Hash]bool, error) {
	copies := map[git.Hash]bool{}
	for _, changes := range [][]git.Change{{l.Change()}, l.Steps.Changes()} {
		var found []git.Hash
		for _, change := range changes {
			if change.Old == change.New {
				continue
			}
			copied, err := h.lastCopy(ctx, change)
			if err != nil {
				return nil, err
			}
			if copied == "" {
				found = nil
				break
			}
			found = append(found, copied)
		}
		for _, hash := range found {
			copies[hash] = true
		}
	}
	return copies, nil
}

// lastCopy returns the target's last commit with the patch of change, or "" if there is none or it was undone.
func (h *History) lastCopy(ctx context.Context, change git.Change) (git.Hash, error) {
	edits, err := h.git.Edits(ctx, change)
	if err != nil {
		return "", err
	}
	lookalikes := h.byPaths[joinPaths(edits[0])]
	if len(lookalikes) == 0 {
		return "", nil
	}
	undo := git.Change{Repo: change.Repo, Old: change.New, New: change.Old}
	ids, err := h.git.PatchIDs(ctx, append(lookalikes.Changes(), change, undo)...)
	if err != nil {
		return "", err
	}
	same, opposite := ids[len(lookalikes)], ids[len(lookalikes)+1]
	for i, lookalike := range slices.Backward(lookalikes) {
		switch ids[i] {
		case same:
			return lookalike.Commit.Hash, nil
		case opposite:
			return "", nil
		}
	}
	return "", nil
}

func joinPaths(edits []git.Edit) string {
	var paths strings.Builder
	for _, edit := range edits {
		paths.WriteString(edit.Path + "\x00")
	}
	return paths.String()
}
