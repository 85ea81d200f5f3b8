package backport

import (
	"context"

	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
)

// following is what it takes to find other people's backports, and to follow one after it is opened.
// The client of package githubx has it.
type following interface {
	OpenInto(ctx context.Context, repo Repo, base string) ([]Pull, error)
	LatestInto(ctx context.Context, repo Repo, base string) ([]Pull, error)
	Labelled(ctx context.Context, repo Repo, label string, open bool) ([]Pull, error)
	Lone(ctx context.Context, repo Repo, base, hash string) (Pull, error)
	Comments(ctx context.Context, pull Pull) ([]forge.Comment, error)

	PostComment(ctx context.Context, pull Pull, body string) error
	DisableAutoMerge(ctx context.Context, pull Pull) error
	MarkReady(ctx context.Context, pull Pull) error
	ClosePull(ctx context.Context, pull Pull) error
}

// extended is a GitHub with the abilities that came after that interface was released.
type extended struct {
	GitHub
	following
}

func extend(github GitHub) extended {
	if able, ok := github.(following); ok {
		return extended{github, able}
	}
	return extended{github, unable{}}
}

// unable stands in for a program's own GitHub. Its lists are empty, and its writes are refused.
type unable struct{}

var errUnable = fault.New(fault.Refused, "this program's GitHub client cannot do that")

func (unable) OpenInto(context.Context, Repo, string) ([]Pull, error)       { return nil, nil }
func (unable) LatestInto(context.Context, Repo, string) ([]Pull, error)     { return nil, nil }
func (unable) Labelled(context.Context, Repo, string, bool) ([]Pull, error) { return nil, nil }
func (unable) Comments(context.Context, Pull) ([]forge.Comment, error)      { return nil, nil }
func (unable) Lone(context.Context, Repo, string, string) (Pull, error)     { return Pull{}, errUnable }
func (unable) PostComment(context.Context, Pull, string) error              { return errUnable }
func (unable) DisableAutoMerge(context.Context, Pull) error                 { return errUnable }
func (unable) MarkReady(context.Context, Pull) error                        { return errUnable }
func (unable) ClosePull(context.Context, Pull) error                        { return errUnable }
