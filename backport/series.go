package backport

import (
	"context"
	"fmt"
	"slices"
)

// A series is the state of a target after some picks. It is never changed, so a search can branch from it.
type series struct {
	tree      Tree
	picks     []picked
	conflicts []ConflictedFile
	settled   []SettledFile
	dropped   []Hash // commits that were empty on the target
}

// picked is a commit to write.
type picked struct {
	source Commit  // gives the author and the message, and is named as the origin
	from   landing // gives the trailers
	tree   Hash
}

type conflictPolicy bool

const (
	stopAtConflict conflictPolicy = false
	keepMarkers    conflictPolicy = true
)

// apply picks a landing's commits on top of s.
func (p *Pipeline) apply(ctx context.Context, s series, l landing, policy conflictPolicy) (series, error) {
	s.picks, s.conflicts = slices.Clone(s.picks), slices.Clone(s.conflicts)
	s.settled, s.dropped = slices.Clone(s.settled), slices.Clone(s.dropped)
	for _, step := range l.steps {
		pick, err := p.Git.Pick(ctx, step.change, s.tree, p.Settings.Rules)
		if err != nil {
			return series{}, fmt.Errorf("cannot pick %s: %w", step.commit.Hash.Short(), err)
		}
		for _, file := range pick.Settled {
			if !slices.Contains(s.settled, file) {
				s.settled = append(s.settled, file)
			}
		}
		for _, file := range pick.Conflicts {
			if !slices.ContainsFunc(s.conflicts, func(f ConflictedFile) bool { return f.Path == file.Path }) {
				s.conflicts = append(s.conflicts, file)
			}
		}
		conflicts := len(pick.Conflicts) > 0
		switch {
		case conflicts && policy == stopAtConflict:
			return s, nil
		case conflicts || pick.Tree != s.tree: // a binary conflict leaves the tree as it was, but a draft needs its commit
			s.tree, s.picks = pick.Tree, append(s.picks, picked{step.commit, l, pick.Tree.Hash})
		case len(pick.Settled) == 0:
			s.dropped = append(s.dropped, step.commit.Hash)
		}
	}
	return s, nil
}

// lossy reports whether a rule threw away one side's lines.
func (s series) lossy() bool {
	return slices.ContainsFunc(s.settled, func(f SettledFile) bool { return f.Keep != KeepBoth })
}
