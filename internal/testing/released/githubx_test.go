package released

import (
	"context"
	"time"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/githubx"
)

// This compiles only while every released name of githubx has its released type.
func _() {
	is[func(githubx.Options) (*githubx.Client, error)](githubx.New)

	is[func(*githubx.Client, context.Context, backport.Pull, backport.AutoMerge) error]((*githubx.Client).EnableAutoMerge)
	is[func(*githubx.Client) (int, bool)]((*githubx.Client).Remaining)
	is[func(*githubx.Client, context.Context, backport.Pull) ([]githubx.Comment, error)]((*githubx.Client).Comments)
	is[func(*githubx.Client, context.Context, backport.Pull, string) error]((*githubx.Client).PostComment)
	is[func(*githubx.Client, context.Context, backport.Pull, githubx.Comment, string) error]((*githubx.Client).EditComment)
	is[func(*githubx.Client, context.Context, backport.Repo, int64) error]((*githubx.Client).DeleteComment)
	is[func(*githubx.Client, context.Context, backport.Repo, int64) error]((*githubx.Client).Acknowledge)
	is[func(*githubx.Client, context.Context, backport.Repo, backport.Hash, backport.Pull) (backport.Gain, error)]((*githubx.Client).SinceMerge)
	is[func(*githubx.Client, context.Context, backport.Pull) (backport.Hash, error)]((*githubx.Client).MergeBase)
	is[func(*githubx.Client, context.Context, backport.Repo, backport.Hash, backport.Hash) ([]backport.Commit, error)]((*githubx.Client).CommitsBetween)
	is[func(*githubx.Client, context.Context, backport.Repo, string, bool) ([]backport.Pull, error)]((*githubx.Client).Labelled)
	is[func(*githubx.Client, context.Context, backport.Pull) ([]backport.Event, error)]((*githubx.Client).Events)
	is[func(*githubx.Client, context.Context, backport.Pull, []string) error]((*githubx.Client).AddLabels)
	is[func(*githubx.Client, context.Context, backport.Pull, string) error]((*githubx.Client).RemoveLabel)
	is[func(*githubx.Client, context.Context, backport.Pull, []string) ([]string, error)]((*githubx.Client).Assign)
	is[func(*githubx.Client, context.Context, backport.Pull, backport.Milestone) error]((*githubx.Client).SetMilestone)
	is[func(*githubx.Client, context.Context, backport.Repo, int) (backport.Pull, error)]((*githubx.Client).Pull)
	is[func(*githubx.Client, context.Context, backport.Repo, string) ([]backport.Pull, error)]((*githubx.Client).PullsFrom)
	is[func(*githubx.Client, context.Context, backport.Repo) ([]backport.Pull, error)]((*githubx.Client).OpenPulls)
	is[func(*githubx.Client, context.Context, backport.Repo, string, time.Time) ([]backport.Pull, error)]((*githubx.Client).ClosedSince)
	is[func(*githubx.Client, context.Context, backport.Repo, backport.Hash) ([]backport.Pull, error)]((*githubx.Client).PullsWith)
	is[func(*githubx.Client, context.Context, backport.Pull) ([]backport.Commit, error)]((*githubx.Client).PullCommits)
	is[func(*githubx.Client, context.Context, backport.Repo, backport.NewPull) (backport.Pull, error)]((*githubx.Client).CreatePull)
	is[func(*githubx.Client, context.Context, backport.Pull, string, string) error]((*githubx.Client).EditPull)
	is[func(*githubx.Client, context.Context, backport.Repo) (string, error)]((*githubx.Client).DefaultBranch)
	is[func(*githubx.Client, context.Context, backport.Repo, string) ([]backport.Branch, error)]((*githubx.Client).Branches)
	is[func(*githubx.Client, context.Context, backport.Repo) ([]backport.Milestone, error)]((*githubx.Client).OpenMilestones)
	is[func(*githubx.Client, context.Context, backport.Repo, string) (bool, error)]((*githubx.Client).CanWrite)
	is[func(*githubx.Client, context.Context, backport.Pull) ([]backport.User, error)]((*githubx.Client).Reviewers)
	is[func(*githubx.Client, context.Context, backport.Pull, []string) error]((*githubx.Client).RequestReviews)

	is[*int64](&new(githubx.Comment).ID)
	is[*backport.User](&new(githubx.Comment).Author)
	is[*string](&new(githubx.Comment).Body)
	isComparable[githubx.Comment]()

	is[*string](&new(githubx.Options).APIURL)
	is[*string](&new(githubx.Options).GraphQLURL)
	is[*string](&new(githubx.Options).Token)
	is[*string](&new(githubx.Options).UserAgent)
	is[*time.Duration](&new(githubx.Options).Timeout)
	is[*func(context.Context, time.Duration) error](&new(githubx.Options).Sleep)
}
