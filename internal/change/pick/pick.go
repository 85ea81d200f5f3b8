// Package pick applies what a pull request landed to a target's tree, commit by commit. It writes no commit.
package pick

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/org/backport-action/internal/change/source"
	"github.com/org/backport-action/internal/git"
)

// Git merges trees.
type Git interface {
	Prefetch(ctx context.Context, changes []git.Change, onto ...git.Tree) error
	Pick(ctx context.Context, change git.Change, onto git.Tree, rules git.Rules) (git.Pick, error)
}

// A Picker applies landings, and settles conflicts by its rules.
type Picker struct {
	Git   Git
	Rules git.Rules
}

// A Series is the state of a target after some picks. Picking returns a new one, so a search can branch from it.
type Series struct {
	Tree      git.Tree
	Picks     []Picked
	Conflicts []git.ConflictedFile
	Settled   []git.SettledFile
	Joined    []string   // by a merge=union attribute
	Dropped   []git.Hash // commits that were empty on the target
}

// Picked is a commit to write.
type Picked struct {
	Source git.Commit     // gives the author and the message, and is named as the origin
	From   source.Landing // gives the trailers
	Tree   git.Hash
	// Squashed means that it stands for all of From's commits, so it gets all of their messages.
	Squashed bool
}

// Clean reports whether no conflict is left.
func (s Series) Clean() bool { return len(s.Conflicts) == 0 }

// LostLines reports whether a rule threw away one side's lines.
func (s Series) LostLines() bool {
	return slices.ContainsFunc(s.Settled, func(f git.SettledFile) bool { return f.Keep != git.KeepBoth })
}

// Prefetch downloads, in one batch, the files needed to apply l to each of the trees.
func (p Picker) Prefetch(ctx context.Context, l source.Landing, onto ...git.Tree) error {
	return p.Git.Prefetch(ctx, l.Steps.Changes(), onto...)
}

// Apply picks a landing's commits on top of s, and stops at the first that conflicts.
func (p Picker) Apply(ctx context.Context, s Series, l source.Landing) (Series, error) {
	return p.apply(ctx, s, l, false)
}

// ApplyWithMarkers picks all of a landing's commits on top of s, and leaves conflict markers in the files.
func (p Picker) ApplyWithMarkers(ctx context.Context, s Series, l source.Landing) (Series, error) {
	return p.apply(ctx, s, l, true)
}

func (p Picker) apply(ctx context.Context, s Series, l source.Landing, withMarkers bool) (Series, error) {
	s.Picks, s.Dropped = slices.Clone(s.Picks), slices.Clone(s.Dropped)
	for _, step := range l.Steps {
		pick, err := p.Git.Pick(ctx, step.Change, s.Tree, p.Rules)
		if err != nil {
			return Series{}, fmt.Errorf("cannot pick %s: %w", step.Commit.Hash.Short(), err)
		}
		s.Settled = withNew(s.Settled, pick.Settled, func(f git.SettledFile) string { return f.Path })
		s.Conflicts = withNew(s.Conflicts, pick.Conflicts, func(f git.ConflictedFile) string { return f.Path })
		s.Joined = withNew(s.Joined, pick.Joined, func(path string) string { return path })
		conflicts := len(pick.Conflicts) > 0
		switch {
		case conflicts && !withMarkers:
			return s, nil
		// A binary conflict leaves the tree as it was, but a draft needs its commit.
		case conflicts || pick.Tree != s.Tree:
			s.Tree, s.Picks = pick.Tree, append(s.Picks, Picked{Source: step.Commit, From: *cmp.Or(step.From, &l), Tree: pick.Tree.Hash})
		case len(pick.Settled) == 0:
			s.Dropped = append(s.Dropped, step.Commit.Hash)
		}
	}
	return s, nil
}

// withNew returns a copy of files, with those of more whose path it lacks.
func withNew[File any](files, more []File, path func(File) string) []File {
	listed := make(map[string]bool, len(files))
	for _, file := range files {
		listed[path(file)] = true
	}
	files = slices.Clone(files)
	for _, file := range more {
		if !listed[path(file)] {
			files = append(files, file)
		}
	}
	return files
}
