// Package source works out what is to be carried back: exactly the commits that a pull request landed
// on its base, whichever way it was merged, and what else the base and a target have gained since they parted.
package source

import (
	"slices"

	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// MaxCommits is the most that a pull request may have.
const MaxCommits = 1000

// A Landing is exactly what a merged pull request put on its base.
type Landing struct {
	Pull          forge.Pull // without a Number for a commit that has no pull request
	Before, After git.Commit // the base just before, and just after
	Steps         Steps      // none if a rebase dropped every commit
}

// Change returns the whole landing as one change.
func (l Landing) Change() git.Change {
	return git.Change{Repo: l.Pull.Repo, Old: l.Before.Tree, New: l.After.Tree}
}

// A Step is one commit to pick.
type Step struct {
	Commit git.Commit
	Change git.Change
	// From is the landing that it belongs to, where several were joined. Else it is nil.
	From *Landing
}

// Steps are commits to pick, oldest first. Only [Divergence.Base] is newest first.
type Steps []Step

// Changes returns each step's change.
func (steps Steps) Changes() []git.Change {
	changes := make([]git.Change, len(steps))
	for i, step := range steps {
		changes[i] = step.Change
	}
	return changes
}

// Commits returns each step's commit.
func (steps Steps) Commits() []git.Commit {
	commits := make([]git.Commit, len(steps))
	for i, step := range steps {
		commits[i] = step.Commit
	}
	return commits
}

// LandingOf makes a landing of commits, given newest first. Each is taken against its first parent,
// which must have been fetched.
func LandingOf(graph git.Graph, pull forge.Pull, commits []git.Commit) Landing {
	l := Landing{Pull: pull, After: commits[0]}
	for _, commit := range commits {
		l.Before, _ = graph.Commit(commit.Parents[0])
		l.Steps = append(l.Steps, Step{Commit: commit, Change: git.Change{Repo: pull.Repo, Old: l.Before.Tree, New: commit.Tree}})
	}
	slices.Reverse(l.Steps)
	return l
}

// StepOf takes a commit against its first parent, and reports whether that was fetched.
func StepOf(graph git.Graph, repo git.Repo, commit git.Commit) (Step, bool) {
	if len(commit.Parents) == 0 {
		return Step{}, false
	}
	parent, ok := graph.Commit(commit.Parents[0])
	return Step{Commit: commit, Change: git.Change{Repo: repo, Old: parent.Tree, New: commit.Tree}}, ok
}
