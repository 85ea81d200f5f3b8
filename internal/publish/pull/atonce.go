package pull

import (
	"context"
	"slices"

	"github.com/org/backport-action/internal/forge"
)

// An editor sets a pull request's labels, assignees and milestone in one edit, which replaces what it had.
type editor interface {
	SetAll(ctx context.Context, pull forge.Pull, labels, assignees []string, milestone int) (forge.Pull, error)
}

// setAtOnce saves writes on a backport that has nothing to lose, and returns it as it then is. Whatever
// the edit leaves out or fails to set is left to the single steps, which say what went wrong.
func (p Publisher) setAtOnce(ctx context.Context, e Extras) forge.Pull {
	github, able := p.GitHub.(editor)
	if !able || len(e.Pull.Labels)+len(e.Pull.Assignees) > 0 || e.Pull.Milestone != "" {
		return e.Pull
	}
	labels := forge.DistinctNames(p.Options.labels(e.Backport))
	// One name that cannot be assigned would fail the whole edit.
	var assignees []string
	if original := e.Backport.Original; original.Insider && e.Backport.Repo.Is(original.Repo) &&
		slices.Equal(forge.DistinctNames(p.Options.assignees(e.Backport)), []string{original.Author.Login}) {
		assignees = []string{original.Author.Login}
	}
	milestone, _ := e.Milestone() // its step asks again
	if min(len(labels), 1)+len(assignees)+min(milestone.Number, 1) < 2 {
		return e.Pull
	}
	edited, err := github.SetAll(ctx, e.Pull, labels, assignees, milestone.Number)
	if err != nil {
		return e.Pull
	}
	return edited
}
