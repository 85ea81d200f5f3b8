package backport

import (
	"context"
	"slices"
	"strings"
	"time"
)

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

// A Pull is a pull request.
type Pull struct {
	Repo        Repo
	Number      int
	NodeID      string
	URL         string
	Title, Body string
	Author      User
	Open, Draft bool
	MergedAt    time.Time // zero unless merged
	UpdatedAt   time.Time
	MergeCommit Hash // means nothing unless merged
	Base, Head  Branch
	Fork        bool // the head is in another repository, or in a deleted one
	Commits     int  // 0 in lists, which leave it out
	Labels      []string
	Milestone   string
	Assignees   []string
	Requested   []User // asked for a review, and yet to give it; a team's Login is "org/slug"
	AutoMerge   bool
}

// Merged reports whether the pull request reached its base.
func (p Pull) Merged() bool { return !p.MergedAt.IsZero() }

// HasLabel compares as GitHub does, without regard to letter case.
func (p Pull) HasLabel(name string) bool { return containsFold(p.Labels, name) }

// A User is a person or an app. A deleted account has no Login.
type User struct {
	Login string
	Bot   bool
}

// A Branch is a name and the commit at its tip.
type Branch struct {
	Name string
	Tip  Hash
}

// A Milestone is a milestone of one repository.
type Milestone struct {
	Number int
	Title  string
}

// A Gain is what a branch has gained since a pull request was merged.
type Gain struct {
	HasMerge bool     // the merged commit is in the branch's history
	Commits  []Commit // oldest first; only Hash, Committer and Message are set
	Complete bool     // Commits also holds what the branch gained on its own before the merge
}

// An Event is an entry in a pull request's history.
type Event struct {
	Kind    EventKind
	Subject string // the label, milestone, assignee or reviewer
	Actor   User
	At      time.Time
}

// An EventKind is GitHub's name for a kind of Event.
type EventKind string

const (
	eventLabeled          EventKind = "labeled"
	eventMilestoned       EventKind = "milestoned"
	eventUnlabeled        EventKind = "unlabeled"
	eventDemilestoned     EventKind = "demilestoned"
	eventUnassigned       EventKind = "unassigned"
	eventReviewerRemoved  EventKind = "review_request_removed"
	eventAutoMergeStopped EventKind = "auto_merge_disabled"
	eventMerged           EventKind = "merged"
)

// A NewPull is a pull request to open.
type NewPull struct {
	Head, Base  string
	Title, Body string
	Draft       bool
}

// AutoMerge says how GitHub should merge once the checks pass.
type AutoMerge struct {
	Method         MergeMethod
	Headline, Body string // of the squashed commit; empty for the other methods
}

// A MergeMethod is one of GitHub's three ways to merge: "squash", "merge" or "rebase".
type MergeMethod string

const squash MergeMethod = "squash"

func containsFold(names []string, name string) bool {
	return slices.ContainsFunc(names, func(n string) bool { return strings.EqualFold(n, name) })
}

// distinct drops empty names, and repeats in any letter case.
func distinct(names []string) []string {
	var kept []string
	for _, name := range names {
		if name != "" && !containsFold(kept, name) {
			kept = append(kept, name)
		}
	}
	return kept
}
