package prereq

import (
	"context"
	"slices"

	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// members returns, newest first, the members of a stack that the merge commit at position landed.
func (m *missing) members(ctx context.Context, one forge.Pull, position int) ([]*candidate, error) {
	listed, err := m.finder.Source.Stack(ctx, one)
	if err != nil {
		return nil, err
	}
	var members []*candidate
	for _, member := range slices.Backward(listed) {
		pull := one
		if member.Number != one.Number {
			if !member.Merged() {
				continue
			}
			if !m.spend() {
				break
			}
			if pull, err = m.finder.GitHub.Pull(ctx, one.Repo, member.Number); err != nil {
				return nil, err
			}
		}
		if pull.MergeCommit != one.MergeCommit { // a stack may be merged in parts
			continue
		}
		switch l, err := m.finder.Source.Find(ctx, pull); {
		case err == nil:
			members = append(members, &candidate{landing: l, newest: position, member: pull.Stack.Position})
		case fault.CauseOf(err) != fault.Refused:
			return nil, err
		}
	}
	return members, nil
}

// touching keeps those members of a stack that change a conflicting file. If none does, one may have
// known the file by another name, and all are kept.
func (s *search) touching(ctx context.Context, members []*candidate, conflicts []git.ConflictedFile) ([]*candidate, error) {
	if len(members) == 0 || members[0].member == 0 {
		return members, nil
	}
	var kept []*candidate
	for _, c := range members {
		edits, err := s.history.git.Edits(ctx, c.landing.Change())
		if err != nil {
			return nil, err
		}
		own := byPath(edits[0])
		changes := func(path string) bool { return own[path] != nil }
		if slices.ContainsFunc(conflicts, func(file git.ConflictedFile) bool { return slices.ContainsFunc(file.Origins, changes) }) {
			kept = append(kept, c)
		}
	}
	if kept == nil {
		return members, nil
	}
	return kept, nil
}
