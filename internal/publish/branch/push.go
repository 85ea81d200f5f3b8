package branch

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/change/seal"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/markdown"
)

// Remote moves branches on GitHub.
type Remote interface {
	Push(ctx context.Context, repo git.Repo, updates []git.Update) []error
}

// A Pusher pushes. Each push names the commit that it expects, so nothing unseen is overwritten.
type Pusher struct {
	Remote    Remote
	Inspector Inspector
}

// A Push is a branch and what it is to hold.
type Push struct {
	Branch Branch
	Built  Built
	// FindOpen looks for a backport that a racing run has opened meanwhile. It returns nil if there is none.
	FindOpen func(ctx context.Context) (*forge.Pull, error)
}

// Pushed is the outcome of a Push.
type Pushed struct {
	// Built is what the branch holds: an earlier run's commits stay if they are the same work.
	Built Built
	// Open is a racing run's backport. With it, the branch was left to that run.
	Open     *forge.Pull
	Warnings []string
	Err      error
}

// NeedsSignatures reports whether a push was refused by a rule that asks for signed commits.
func NeedsSignatures(err error) bool {
	refused, ok := errors.AsType[*fault.Fault](err)
	return ok && refused.Cause == fault.BranchRule && strings.Contains(strings.ToLower(refused.Detail), "verified signatures")
}

// PushAll makes new branches, with one push for each repository, and returns the outcome of each.
func (p Pusher) PushAll(ctx context.Context, pushes []Push) []Pushed {
	byRepo := map[git.Repo][]int{}
	for i, push := range pushes {
		home := push.Branch.Home()
		byRepo[home] = append(byRepo[home], i)
	}
	outcomes := make([]Pushed, len(pushes))
	for repo, indexes := range byRepo {
		var updates []git.Update
		for _, i := range indexes {
			updates = append(updates, git.Update{Branch: pushes[i].Branch.Name, To: pushes[i].Built.Tip()})
		}
		for at, err := range p.Remote.Push(ctx, repo, updates) {
			push := pushes[indexes[at]]
			again := func() error { return p.move(ctx, push.Branch, "", push.Built.Tip()) }
			outcomes[indexes[at]] = p.takeOver(ctx, push, CatchUp(ctx, p.Inspector.Git, push.Branch, push.Built, err, again))
		}
	}
	return outcomes
}

// takeOver deals with a push that found the branch there already: left by a killed run, pushed by a
// racing one, or somebody else's.
func (p Pusher) takeOver(ctx context.Context, push Push, pushErr error) Pushed {
	b, built := push.Branch, push.Built
	for tries := 0; tries < 3 && fault.CauseOf(pushErr) == fault.Stale; tries++ {
		if open, err := push.FindOpen(ctx); open != nil || err != nil {
			return Pushed{Open: open, Err: err}
		}
		found, err := p.Inspector.OwnTip(ctx, b)
		if err != nil {
			return Pushed{Err: err}
		}
		theirs, err := seal.Commits(ctx, p.Inspector.Git, b.Home(), b.Original, b.Name, found)
		if err != nil {
			return Pushed{Err: b.cannotLook(err)}
		}
		sameKind := b.kindOf(found) == built.Kind
		if sameKind && sameWork(theirs, built.Commits) {
			return Pushed{Built: Built{Kind: built.Kind, Commits: theirs}}
		}
		if err := p.Inspector.checkUnshared(ctx, b); err != nil {
			return Pushed{Err: err}
		}
		pushErr = p.put(ctx, b, found.Hash, built)
		if NeedsSignatures(pushErr) && found.Hash != "" && built.Commits[0].Signed != "" {
			// The rule judges a move by all that the target has gained, and a new branch only by its own commits.
			if pushErr = p.move(ctx, b, found.Hash, ""); pushErr == nil {
				pushErr = p.put(ctx, b, "", built)
			}
		}
		if pushErr == nil && found.Hash != "" && !sameKind {
			pushErr = p.restoreIfOpened(ctx, push, found.Hash)
		}
	}
	if pushErr != nil {
		return Pushed{Err: fmt.Errorf("cannot push %s: %w", markdown.Code(b.Name), pushErr)}
	}
	return Pushed{Built: built}
}

// restoreIfOpened takes our push back if a racing run has just opened its pull request from the commits
// that we replaced. That one would promise a clean pick, say, and hold conflict markers.
func (p Pusher) restoreIfOpened(ctx context.Context, push Push, replaced git.Hash) error {
	if open, err := push.FindOpen(ctx); open == nil {
		return err
	}
	return p.move(ctx, push.Branch, push.Built.Tip(), replaced)
}

// put moves a branch to new commits.
func (p Pusher) put(ctx context.Context, b Branch, from git.Hash, built Built) error {
	push := func() error { return p.move(ctx, b, from, built.Tip()) }
	return CatchUp(ctx, p.Inspector.Git, b, built, push(), push)
}

func (p Pusher) move(ctx context.Context, b Branch, from, to git.Hash) error {
	return p.Remote.Push(ctx, b.Home(), []git.Update{{Branch: b.Name, From: from, To: to}})[0]
}

// sameWork reports whether the commits that were found will do in the place of ours. The same files are
// not enough: the branch of a backport that was merged and then reverted has those too.
func sameWork(found, ours []git.Commit) bool {
	same := func(found, ours git.Commit) bool {
		signedAlike := ours.Signed == "" || found.Signed != "" && found.Committer.Who == ours.Committer.Who
		return found.Tree == ours.Tree && seal.WithoutTrailer(found.Message) == seal.WithoutTrailer(ours.Message) && signedAlike
	}
	return slices.EqualFunc(found, ours, same) && found[0].Parents[0] == ours[0].Parents[0]
}
