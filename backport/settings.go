package backport

import (
	"regexp"
	"time"
)

// Settings are the inputs that stay the same for every request of a run.
type Settings struct {
	Repo        Repo // where the originals are
	TargetRepos []Repo

	DefaultTarget    string
	LabelPattern     *regexp.Regexp // nil: only backport=<target> labels are requests
	MilestoneBranch  Template       // empty: milestones name no targets
	MilestoneCascade bool
	Soak             time.Duration

	DryRun               bool
	EmptyCommit          bool // instead of the pick
	DraftConflicts       bool
	Rules                Rules
	FindPrerequisites    bool
	IncludePrerequisites bool

	BranchName          Template
	PullTitle, PullBody Template
	Draft               bool
	Labels              []string
	CopyLabels          *regexp.Regexp // nil: none
	CopyReviewers       bool
	Reviewers           []string    // logins, and teams as "org/slug"
	Assignees           []Template  // each gives one login
	AutoMerge           MergeMethod // empty: off

	VersionFile string
	SignOff     bool
	Committer   string // "Name <address>"
}
