// Package follow comes back to requests until they have ended. The sweep, and each event on a backport,
// its target or its base, gives a round of leads: originals that may need a run. A lead becomes a batch
// only as far as its recorded rows no longer hold, which keeps a round cheap. It only reads.
package follow

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/ask/target"
	"github.com/org/backport-action/internal/change/followup"
	"github.com/org/backport-action/internal/change/presence"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// GitHub is what following reads.
type GitHub interface {
	followup.GitHub
	Pull(ctx context.Context, repo git.Repo, number int) (forge.Pull, error)
	Lone(ctx context.Context, repo git.Repo, base, hash string) (forge.Pull, error)
	StackMembers(ctx context.Context, repo git.Repo, stack int) ([]forge.Pull, error)
	OpenPulls(ctx context.Context, repo git.Repo) ([]forge.Pull, error)
	OpenInto(ctx context.Context, repo git.Repo, base string) ([]forge.Pull, error)
	ClosedSince(ctx context.Context, repo git.Repo, base string, since time.Time) ([]forge.Pull, error)
	Labelled(ctx context.Context, repo git.Repo, label string, open bool) ([]forge.Pull, error)
	Events(ctx context.Context, pull forge.Pull) ([]forge.Event, error)
	Branches(ctx context.Context, repo git.Repo, prefix string) ([]forge.Branch, error)
	Movement(ctx context.Context, repo git.Repo, from, to git.Hash) (forge.Movement, error)
	RecentCommits(ctx context.Context, repo git.Repo, branch string, since time.Time, limit int) ([]git.Commit, error)
	Remaining() (calls int, known bool)
}

// A Follower serves one run.
type Follower struct {
	Settings backport.Settings
	GitHub   GitHub
	Finder   *backport.TargetFinder
	// Records returns what earlier runs recorded for an original.
	Records func(ctx context.Context, number int) (backport.Record, error)
	// DryRun takes a batch to its results, and writes nothing.
	DryRun func(ctx context.Context, batch backport.Batch, record backport.Record) []backport.Result
	Warn   func(message string)
	Now    func() time.Time

	movements map[move]forge.Movement
	heads     map[git.Repo][]forge.Branch
}

// A Round is the originals that one run comes back to.
type Round struct {
	Leads []Lead // in the order in which they are to be served
	// Order has a sweep's originals, oldest merge first.
	Order []int
	// FollowUps are merged pull requests that revert or fix earlier ones.
	FollowUps []Sequel
	// Open lists the backports that wait to be merged. Only a sweep looks for all of them.
	Open []forge.Pull

	sweep bool
	since time.Time // of the sweep
	// moved is the target that an event is about. In a sweep, every target is.
	moved forge.Target
	// ended are the originals whose backport may have ended, so that what waits for them can go on.
	// Any commit without a pull request is 0.
	ended map[int]bool
	// reverts are the texts in which the base's new commits revert something.
	reverts []git.Commit
	// listed has every open pull request into the targets that the round is about.
	listed map[forge.Ref]bool
}

// A Lead is an original, and the reasons to come back to it.
type Lead struct {
	// Pull is as a list gave it. It may have no more than its Repo and Number.
	Pull forge.Pull

	unfinished bool // it has a state label
	recent     bool // it may have targets, and was updated within the sweep's two days
	reverted   bool // a new commit of its base seems to revert it
	copied     bool // a new commit of the round's target says that it is a copy of it
	shares     bool // it went together with a newer original, whose result it takes
	// backports say that they were opened for it. Carriers may bring it along, and matter only if it has a row for them.
	backports, carriers []forge.Pull
}

// leads collects a round's leads by number.
type leads struct {
	home       git.Repo
	branchName backport.Template
	byNumber   map[int]*Lead
	// byCommit has the reverted commits whose backports are open, by the hashes that those give.
	byCommit map[string]*Lead
}

func (f *Follower) newLeads() leads {
	return leads{f.Settings.Repo, f.Settings.BranchName, map[int]*Lead{}, map[string]*Lead{}}
}

func (l leads) of(number int) *Lead {
	if l.byNumber[number] == nil {
		l.byNumber[number] = &Lead{Pull: forge.Pull{Repo: l.home, Number: number}}
	}
	return l.byNumber[number]
}

// addBackport adds a lead for each original that a pull request names, and returns their numbers.
func (l leads) addBackport(pull forge.Pull) []int {
	direct, carried := presence.Originals(pull, l.home, target.NumberInHead(l.branchName, pull))
	for _, number := range direct {
		// In another repository, the number in a branch's name may be one of its own.
		ours := pull.Repo.Is(l.home) ||
			slices.Contains(forge.Refs(pull.Title+"\n"+pull.Body, pull.Repo), forge.RefTo(l.home, number))
		if lead := l.of(number); ours {
			lead.backports = append(lead.backports, pull)
		} else {
			lead.carriers = append(lead.carriers, pull)
		}
	}
	if pull.Open { // until it ends, nothing changes for a prerequisite that it carries along
		for _, number := range presence.Together(pull, l.home) {
			lead := l.of(number)
			lead.carriers, lead.shares = append(lead.carriers, pull), true
		}
		return direct
	}
	for _, number := range carried {
		l.of(number).carriers = append(l.of(number).carriers, pull)
	}
	return slices.Concat(direct, carried)
}

// addUnfinished adds the originals that have a state label.
func (f *Follower) addUnfinished(ctx context.Context, l leads) error {
	for _, label := range []string{forge.LabelPending, forge.LabelFailed} {
		pulls, err := f.GitHub.Labelled(ctx, l.home, label, false)
		if err != nil {
			return err
		}
		for _, pull := range pulls {
			if pull.Merged() {
				lead := l.of(pull.Number)
				lead.Pull, lead.unfinished = pull, true
			}
		}
	}
	return nil
}

// sorted returns the oldest merge first. Those known only by a backport come before all, so that what
// waited for them finds them ended. Those that take another's result come after all.
func (l leads) sorted() []Lead {
	var sorted []Lead
	for _, lead := range l.byNumber {
		sorted = append(sorted, *lead)
	}
	for _, lead := range l.byCommit {
		sorted = append(sorted, *lead)
	}
	rank := map[bool]int{false: 0, true: 1}
	slices.SortFunc(sorted, func(a, b Lead) int {
		return cmp.Or(rank[a.shares]-rank[b.shares], a.Pull.MergedAt.Compare(b.Pull.MergedAt), a.Pull.Number-b.Pull.Number,
			cmp.Compare(a.Pull.MergeCommit, b.Pull.MergeCommit))
	})
	return sorted
}

// targetOf returns the branch that a pull request goes into.
func (f *Follower) targetOf(pull forge.Pull) forge.Target {
	if pull.Repo.Is(f.Settings.Repo) {
		return forge.Target{Branch: pull.Base.Name}
	}
	return forge.Target{Repo: pull.Repo, Branch: pull.Base.Name}
}

func refsOf(pulls []forge.Pull) map[forge.Ref]bool {
	refs := map[forge.Ref]bool{}
	for _, pull := range pulls {
		refs[forge.RefTo(pull.Repo, pull.Number)] = true
	}
	return refs
}
