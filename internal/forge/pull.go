// Package forge holds the plain types that describe GitHub: pull requests, branches, events and labels.
// It has the one parser of references such as #12. It makes no request; package githubx does.
package forge

import (
	"slices"
	"time"

	"github.com/org/backport-action/internal/git"
)

// A Pull is a pull request.
type Pull struct {
	Repo        git.Repo
	Number      int
	NodeID      string
	URL         string
	Title, Body string
	Author      User
	Insider     bool // GitHub shows the author as an owner, a member or a collaborator
	Open, Draft bool
	MergedAt    time.Time // zero unless merged
	CreatedAt   time.Time
	UpdatedAt   time.Time
	ClosedAt    time.Time // zero while open
	MergedBy    User      // not in lists
	MergeCommit git.Hash  // means nothing unless merged
	Base, Head  Branch    // in a stack, the base has the name of the stack's base
	IntoDefault bool      // the base is the repository's default branch
	Stack       Stack
	Fork        bool     // the head is in another repository, or in a deleted one
	HeadRepo    git.Repo // that other repository, unless it was deleted
	Commits     int      // 0 in lists, which leave it out
	Labels      []string
	Milestone   string
	Assignees   []string
	Requested   []User // asked for a review, and yet to give it; a team's Login is "org/slug"
	AutoMerge   bool
	Locked      bool // the conversation takes no new comment or reaction
}

// Merged reports whether the pull request reached its base.
func (p Pull) Merged() bool { return !p.MergedAt.IsZero() }

// ComesFrom reports whether the head is in fork, or in the repository itself if that is zero.
func (p Pull) ComesFrom(fork git.Repo) bool {
	return p.Fork == (fork != git.Repo{}) && p.HeadRepo.Is(fork)
}

// InReach reports whether the head is where the action makes branches: in the repository itself, or in pushRepo.
func (p Pull) InReach(pushRepo git.Repo) bool { return !p.Fork || p.ComesFrom(pushRepo) }

// HasLabel compares as GitHub does, without regard to letter case.
func (p Pull) HasLabel(name string) bool { return HasName(p.Labels, name) }

// A Stack is a pull request's place in one of GitHub's native stacks. The zero Stack is none.
type Stack struct {
	Number   int
	Position int    // from 1, which is the lowest
	Parent   string // the branch that it is compared with: that of the member below, or the base
}

// A User is a person or an app. A deleted account has no Login.
type User struct {
	Login string
	Bot   bool
}

// A Branch is a name and the commit at its tip.
type Branch struct {
	Name string
	Tip  git.Hash
}

// A Milestone is a milestone of one repository.
type Milestone struct {
	Number int
	Title  string
}

// A Gain is what a branch has gained since a pull request was merged.
type Gain struct {
	Fork     git.Hash     // the newest commit that it shares with the merged one, or "" if that is not known
	HasMerge bool         // the merged commit is in the branch's history
	Commits  []git.Commit // oldest first; only Hash, Committer and Message are set
	Complete bool         // Commits also holds what the branch gained on its own before the merge
}

// A Movement is what happened to a branch between two of its tips.
type Movement struct {
	// Known means that the branch only went forward, and that the lists are complete.
	Known   bool
	Commits []git.Commit // oldest first
	Paths   []string     // of the files that differ
}

// A Lineage is a repository's place in its network of forks.
type Lineage struct {
	Repo   git.Repo // as GitHub spells it
	Parent git.Repo // zero unless it is a fork
	Root   git.Repo // of the network; perhaps itself
}

// A Verification is what GitHub makes of a commit's signature.
type Verification struct {
	Commit   git.Hash
	Verified bool
	Reason   string // GitHub's word, such as "unsigned" or "unknown_key"
}

// A NewPull is a pull request to open.
type NewPull struct {
	Head, Base  string
	Title, Body string
	Draft       bool
	Fork        git.Repo // that holds the head; zero if the repository itself does
	// MaintainersMayPush opens the fork's branch to them. Only the person who owns the fork can allow that.
	MaintainersMayPush bool
}

// AutoMerge says how GitHub should merge once the checks pass.
type AutoMerge struct {
	Method         MergeMethod
	Headline, Body string // of the squashed commit; empty for the other methods
}

// A MergeMethod is one of GitHub's three ways to merge: "squash", "merge" or "rebase".
type MergeMethod string

// Squash is the one method that takes a message.
const Squash MergeMethod = "squash"

// Newest returns the first of pulls, which are newest first, that matches.
func Newest(pulls []Pull, matches func(Pull) bool) (Pull, bool) {
	if i := slices.IndexFunc(pulls, matches); i >= 0 {
		return pulls[i], true
	}
	return Pull{}, false
}

// IsOpen is for use with [Newest] and the like.
func IsOpen(pull Pull) bool { return pull.Open }
