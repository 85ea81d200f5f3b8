package local

import (
	"context"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/local/clone"
)

const originLine = "(cherry picked from commit "

// stepNamedBy returns the step whose origin a commit's message names, or -1.
func (j *Job) stepNamedBy(commit git.Commit) int {
	return slices.IndexFunc(j.Steps, func(s step) bool { return strings.Contains(commit.Message, originLine+string(s.Source)) })
}

// stepsAmong returns the steps from first on that the commits, oldest first, have picked.
func (j *Job) stepsAmong(ctx context.Context, c clone.Clone, commits []git.Commit, first int) ([]int, error) {
	var found []int
	for _, commit := range commits {
		at := j.stepNamedBy(commit)
		// With a message of the person's own, a pick still has the original's author and date.
		for i := first; at < 0 && i < len(j.Steps) && !strings.Contains(commit.Message, originLine); i++ {
			standIn, err := c.Commit(ctx, j.Steps[i].StandIn)
			if err != nil {
				return nil, err
			}
			if standIn.Author.Who == commit.Author.Who && standIn.Author.When.Equal(commit.Author.When) {
				at = i
			}
		}
		if at >= 0 {
			found, first = append(found, at), max(first, at+1)
		}
	}
	return found, nil
}

// nextStep works out the first step that is still to be picked onto tip, whatever was done with git since
// the job was stored. In doubt a step is picked again: that costs a --skip, and the other mistake loses a fix.
func (j *Job) nextStep(ctx context.Context, c clone.Clone, tip git.Hash) (int, error) {
	if tip == j.At {
		return j.Next, nil
	}
	holds, err := j.holdsAt(ctx, c, tip)
	if err != nil {
		return 0, err
	}
	from, next := j.At, j.Next
	if !holds {
		from, next = j.Start, 0
	}
	commits, err := c.Log(ctx, from, tip)
	if err != nil {
		return 0, err
	}
	picked, err := j.stepsAmong(ctx, c, commits, next)
	for _, at := range picked {
		next = max(next, at+1)
	}
	return next, err
}

// holdsAt reports whether the stored progress still counts for a branch that has moved to tip. A finished
// branch may be reworded or squashed, but not taken back.
func (j *Job) holdsAt(ctx context.Context, c clone.Clone, tip git.Hash) (bool, error) {
	if j.Next < len(j.Steps) {
		return c.Contains(ctx, tip, j.At)
	}
	rewound, err := c.Contains(ctx, j.At, tip)
	return !rewound, err
}

// noteHandWork sets ByHand if the branch has gained a commit that we did not make.
func (j *Job) noteHandWork(ctx context.Context, c clone.Clone, tip git.Hash) error {
	if tip == j.At {
		return nil
	}
	commits, err := c.Log(ctx, j.At, tip)
	byHand := func(commit git.Commit) bool { return j.Phase != picking || j.stepNamedBy(commit) < 0 }
	j.ByHand = j.ByHand || slices.ContainsFunc(commits, byHand)
	return err
}

// begun reports whether a branch at tip holds anything of the job.
func (j *Job) begun(tip git.Hash) bool { return tip != "" && tip != j.Start && tip != j.Before }

// leftOut returns the steps that are neither on the branch nor empty.
func (j *Job) leftOut(ctx context.Context, c clone.Clone, commits []git.Commit) ([]int, error) {
	picked, err := j.stepsAmong(ctx, c, commits, 0)
	var missing []int
	for i, s := range j.Steps {
		if !s.Empty && !slices.Contains(picked, i) {
			missing = append(missing, i)
		}
	}
	return missing, err
}
