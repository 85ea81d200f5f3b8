package released

import (
	"context"
	"time"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/gitexec"
)

// This compiles only while every released name of gitexec has its released type.
func _() {
	is[func(context.Context, []string, string) (string, error)](gitexec.GHToken)
	is[func(gitexec.Options) *gitexec.Repository](gitexec.New)
	is[func(context.Context, string, []string) (string, error)](gitexec.OriginURL)
	is[func(string) []string](gitexec.Secrets)

	is[*string](&new(gitexec.Options).ServerURL)
	is[*string](&new(gitexec.Options).Token)
	is[*[]string](&new(gitexec.Options).Env)
	is[*time.Duration](&new(gitexec.Options).StallTimeout)
	is[*func(context.Context, time.Duration) error](&new(gitexec.Options).Sleep)

	is[func(*gitexec.Repository, backport.Hash) (backport.Commit, bool)]((*gitexec.Repository).Commit)
	is[func(*gitexec.Repository, context.Context, backport.Commit) (backport.Hash, error)]((*gitexec.Repository).WriteCommit)
	is[func(*gitexec.Repository, context.Context, ...backport.Change) ([][]backport.Edit, error)]((*gitexec.Repository).Edits)
	is[func(*gitexec.Repository, context.Context, backport.Change) ([]backport.Edit, error)]((*gitexec.Repository).Renames)
	is[func(*gitexec.Repository, context.Context, backport.Repo, int, ...backport.Hash) error]((*gitexec.Repository).Fetch)
	is[func(*gitexec.Repository, context.Context, []backport.Change, ...backport.Tree) error]((*gitexec.Repository).Prefetch)
	is[func(*gitexec.Repository, context.Context, []backport.Edit) ([][]backport.Hunk, error)]((*gitexec.Repository).Hunks)
	is[func(*gitexec.Repository, context.Context, backport.Change) (bool, error)]((*gitexec.Repository).AddsMarkers)
	is[func(*gitexec.Repository, context.Context, ...backport.Change) ([]string, error)]((*gitexec.Repository).PatchIDs)
	is[func(*gitexec.Repository, context.Context, backport.Change, backport.Tree, backport.Rules) (backport.Pick, error)]((*gitexec.Repository).Pick)
	is[func(*gitexec.Repository, context.Context, backport.Repo, []backport.Update) []error]((*gitexec.Repository).Push)
	is[func(*gitexec.Repository) error]((*gitexec.Repository).Close)
	is[func(*gitexec.Repository, context.Context, backport.Tree, string) ([]byte, error)]((*gitexec.Repository).ReadFile)
}
