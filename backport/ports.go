package backport

import (
	"context"
	"time"
)

// Programs implement these two interfaces, so neither can gain a method.

// GitHub is what the decisions need from GitHub's API. It must be safe for concurrent use.
// A failure with a known cause is a [*Fault].
type GitHub interface {
	DefaultBranch(ctx context.Context, repo Repo) (string, error)
	// Branches lists the branches whose names start with prefix.
	Branches(ctx context.Context, repo Repo, prefix string) ([]Branch, error)
	OpenMilestones(ctx context.Context, repo Repo) ([]Milestone, error)
	CanWrite(ctx context.Context, repo Repo, login string) (bool, error)
	// SinceMerge tells what the branch at tip in repo has gained since merged was merged.
	SinceMerge(ctx context.Context, repo Repo, tip Hash, merged Pull) (Gain, error)
	// MergeBase returns the commit at which an open pull request left its base.
	MergeBase(ctx context.Context, pull Pull) (Hash, error)

	Pull(ctx context.Context, repo Repo, number int) (Pull, error)
	// PullsFrom lists the pull requests, in any state, whose head has that name.
	PullsFrom(ctx context.Context, repo Repo, branch string) ([]Pull, error)
	// PullsWith lists the pull requests that GitHub associates with a commit.
	PullsWith(ctx context.Context, repo Repo, commit Hash) ([]Pull, error)
	// ClosedSince lists the closed pull requests that were updated since a time. An empty base means any.
	ClosedSince(ctx context.Context, repo Repo, base string, since time.Time) ([]Pull, error)
	// PullCommits lists a pull request's commits, oldest first. GitHub stops at 250.
	PullCommits(ctx context.Context, pull Pull) ([]Commit, error)
	// Reviewers lists those who submitted a review.
	Reviewers(ctx context.Context, pull Pull) ([]User, error)
	// Events lists what happened to a pull request, oldest first.
	Events(ctx context.Context, pull Pull) ([]Event, error)

	CreatePull(ctx context.Context, repo Repo, pull NewPull) (Pull, error)
	EditPull(ctx context.Context, pull Pull, title, body string) error
	AddLabels(ctx context.Context, pull Pull, labels []string) error
	// RemoveLabel succeeds if the label is not there.
	RemoveLabel(ctx context.Context, pull Pull, label string) error
	// Assign returns everyone who is assigned afterwards: GitHub drops names without an error.
	Assign(ctx context.Context, pull Pull, logins []string) ([]string, error)
	SetMilestone(ctx context.Context, pull Pull, milestone Milestone) error
	// RequestReviews takes logins, and teams as "org/slug".
	RequestReviews(ctx context.Context, pull Pull, reviewers []string) error
	EnableAutoMerge(ctx context.Context, pull Pull, merge AutoMerge) error
}

// Git is a private repository that downloads only what it is asked for. It need not be safe for
// concurrent use. A failure with a known cause is a [*Fault].
type Git interface {
	// Fetch makes the tips, and their ancestors to depth generations in all, known to Commit.
	Fetch(ctx context.Context, repo Repo, depth int, tips ...Hash) error
	// Commit returns a commit that was fetched, with all its parents named.
	Commit(hash Hash) (Commit, bool)
	// ReadFile returns nil if the tree has no such file.
	ReadFile(ctx context.Context, tree Tree, path string) ([]byte, error)

	// Edits lists the files of each change. A rename is a deletion and an addition.
	Edits(ctx context.Context, changes ...Change) ([][]Edit, error)
	// Renames lists the files that a change renamed.
	Renames(ctx context.Context, change Change) ([]Edit, error)
	// Hunks lists the changed lines of each edit. Binary files have none.
	Hunks(ctx context.Context, edits []Edit) ([][]Hunk, error)
	// AddsMarkers reports whether a change brings in conflict markers such as Pick leaves.
	AddsMarkers(ctx context.Context, change Change) (bool, error)
	// PatchIDs gives changes the same identifier if they add and remove the same lines.
	PatchIDs(ctx context.Context, changes ...Change) ([]string, error)

	// Prefetch downloads, in one batch, the files needed to pick the changes in order onto each tree.
	Prefetch(ctx context.Context, changes []Change, onto ...Tree) error
	// Pick applies a change as git cherry-pick would. Conflicts are part of the result, not an error.
	Pick(ctx context.Context, change Change, onto Tree, rules Rules) (Pick, error)
	// WriteCommit stores a commit and returns its hash.
	WriteCommit(ctx context.Context, commit Commit) (Hash, error)
	// Push sends all updates at once, and returns the outcome of each.
	Push(ctx context.Context, repo Repo, updates []Update) []error
}
