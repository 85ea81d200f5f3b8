package local

import (
	"context"
	"slices"

	"github.com/org/backport-action/internal/local/clone"
)

// A situation is the state of the work tree.
type situation struct {
	head     clone.Place
	sequence clone.Sequence
	status   clone.Status
}

func look(ctx context.Context, c clone.Clone) (now situation, err error) {
	if now.head, err = c.Head(ctx); err != nil {
		return situation{}, err
	}
	if now.sequence, err = c.Sequence(ctx); err != nil {
		return situation{}, err
	}
	now.status, err = c.Status(ctx)
	return now, err
}

// requireClean refuses a work tree with changes, or with an unfinished git command.
func (r *Resolver) requireClean(ctx context.Context) error {
	now, err := look(ctx, r.Clone)
	if err != nil {
		return err
	}
	if now.sequence.Picking() || now.sequence.Other != "" {
		all, err := jobs(ctx, r.Clone)
		if at := slices.IndexFunc(all, func(j *Job) bool { return j.owns(now.sequence) }); at >= 0 {
			return stopf("%s is under way here. Finish it with %s, or give it up with %s", all[at], continueCommand, abortCommand)
		}
		if err != nil {
			return err
		}
		return refuseOther(now.sequence)
	}
	if !now.status.Clean() {
		return stopf("the work tree has changes, in %s. Commit them or run `git stash`, and run this again", listed(changed(now.status)))
	}
	return nil
}

func refuseOther(s clone.Sequence) error {
	name := s.Other
	if name == "" {
		name = "cherry-pick"
	}
	return stopf("a `git %[1]s` of your own is under way. End it with `git %[1]s --continue` or `git %[1]s --abort`, "+
		"and run this again", name)
}

func changed(s clone.Status) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(conflicting(s), s.Staged, s.Unstaged))))
}

func conflicting(s clone.Status) []string {
	var paths []string
	for _, file := range s.Unmerged {
		paths = append(paths, file.Path)
	}
	return paths
}
