package sign

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/org/backport-action/internal/change/seal"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/markdown"
	"github.com/org/backport-action/internal/publish/branch"
	"github.com/org/backport-action/internal/publish/message"
)

// scratchRefs is outside refs/heads, so no branch rule reaches it and no workflow starts.
const scratchRefs = "refs/backport-action/"

// lastMoment is how long a run that was told to stop still tries to delete its scratch ref.
const lastMoment = 2 * time.Second

// Committer has GitHub make a commit.
type Committer interface {
	CreateCommit(ctx context.Context, repo git.Repo, commit git.Commit) (forge.Verification, error)
}

// Uploader brings trees to GitHub without a branch, and commits back.
type Uploader interface {
	seal.Git
	SetRef(ctx context.Context, repo git.Repo, ref string, to git.Hash) error
}

// ByGitHub has GitHub make a commit of each tree, which it signs for an app's token. Git carries the trees
// there through a scratch ref, so they are exactly those of the pick.
type ByGitHub struct {
	GitHub Committer // may be nil, and so may Git
	Git    Uploader
}

func noSignature(why string) error {
	return noSignatureError{fault.New(fault.Refused, fmt.Sprintf("GitHub does not sign commits for this token (%s). "+
		"Pass the workflow's or an app's token as `github_token`, or set `signing_key` and `committer`", markdown.Code(why)))}
}

// Sign implements [Signer]. The scratch ref is gone before the branch is pushed. So a run that leaves it
// behind has not finished, and the next one comes here, uses the same ref and deletes it.
func (g ByGitHub) Sign(ctx context.Context, b branch.Branch, built branch.Built) (branch.Built, error) {
	if g.GitHub == nil || g.Git == nil {
		return branch.Built{}, noSignature("this program's clients cannot ask for it")
	}
	ref := scratchRefs + b.Name
	var signed branch.Built
	upload := func() error { return g.Git.SetRef(ctx, b.Home(), ref, built.Tip()) }
	err := branch.CatchUp(ctx, g.Git, b, built, upload(), upload)
	uploaded := err == nil
	if uploaded {
		signed, err = g.commit(ctx, b, built)
	} else if cause := fault.CauseOf(err); cause == fault.Permission || cause == fault.WorkflowFiles {
		return signed, err // the branch would be refused in the same way
	}
	if uploaded || passing(err) {
		if left := g.remove(ctx, b.Home(), ref); passing(left) && !passing(err) {
			return signed, fmt.Errorf("cannot delete %s: %w", markdown.Code(ref), left)
		} else if left != nil {
			signed.Warnings = []string{fault.Warning("cannot delete "+markdown.Code(ref), left)}
		}
	}
	if refused, ok := errors.AsType[*fault.Fault](err); ok && !passing(err) {
		err = noSignature(markdown.Shorten(refused.Detail, 500))
	}
	return signed, err
}

func (g ByGitHub) remove(ctx context.Context, repo git.Repo, ref string) error {
	if ctx.Err() != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), lastMoment)
		defer cancel()
	}
	return g.Git.SetRef(ctx, repo, ref, "")
}

// commit fetches what GitHub has made, so that git can push it to the branch with a lease.
func (g ByGitHub) commit(ctx context.Context, b branch.Branch, built branch.Built) (branch.Built, error) {
	tip := built.Base()
	for _, commit := range built.Commits {
		made, err := g.GitHub.CreateCommit(ctx, b.Home(), forGitHub(commit, tip, b, built.Kind))
		if err != nil {
			return branch.Built{}, err
		}
		if !made.Verified {
			return branch.Built{}, noSignature(made.Reason)
		}
		tip = made.Commit
	}
	if err := g.Git.Fetch(ctx, b.Home(), len(built.Commits)+1, tip); err != nil {
		return branch.Built{}, err
	}
	if last, _ := g.Git.Commit(tip); seal.Read(last, b.Original, b.Name) != built.Kind {
		return branch.Built{}, noSignature("its commit is not the one that was asked for")
	}
	commits := git.Line(g.Git, tip, len(built.Commits))
	slices.Reverse(commits)
	return branch.Built{Kind: built.Kind, Commits: commits}, nil
}

// forGitHub moves what the API cannot carry into the message: the author, and the seal.
func forGitHub(commit git.Commit, parent git.Hash, b branch.Branch, kind seal.Kind) git.Commit {
	text := commit.Message
	if kind != seal.Empty {
		text = message.WithTrailer(text, message.CoAuthor(commit.Author.Who))
	}
	// JSON would replace such bytes after the digest was taken.
	wanted := git.Commit{Tree: commit.Tree, Parents: []git.Hash{parent}, Message: strings.ToValidUTF8(text, "\uFFFD")}
	wanted.Message = message.WithTrailer(wanted.Message, seal.Trailer(wanted, b.Original, b.Name, kind))
	return wanted
}

// Check implements [Signer]. Each commit was checked as it was made.
func (ByGitHub) Check(context.Context, branch.Branch, git.Hash) error { return nil }

// Remedy implements [Signer].
func (ByGitHub) Remedy() string { return "The backport's own commits are signed. " + rangeRemedy }
