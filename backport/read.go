package backport

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/org/backport-action/internal/ask/target"
	"github.com/org/backport-action/internal/change/pick"
	"github.com/org/backport-action/internal/change/presence"
	"github.com/org/backport-action/internal/change/seal"
	"github.com/org/backport-action/internal/change/source"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/markdown"
	"github.com/org/backport-action/internal/publish/branch"
	"github.com/org/backport-action/internal/publish/pull"
	"github.com/org/backport-action/internal/template"
)

// githubReader and gitReader are what a reader may use: nothing in them writes to GitHub.
type (
	githubReader interface {
		pull.NoticeReader
		seal.GitHub
		Pull(ctx context.Context, repo Repo, number int) (Pull, error)
		PullsWith(ctx context.Context, repo Repo, commit Hash) ([]Pull, error)
		OpenInto(ctx context.Context, repo Repo, base string) ([]Pull, error)
		LatestInto(ctx context.Context, repo Repo, base string) ([]Pull, error)
		MergeBase(ctx context.Context, pull Pull) (Hash, error)
		Reviewers(ctx context.Context, pull Pull) ([]User, error)
		Events(ctx context.Context, pull Pull) ([]Event, error)
	}
	gitReader interface {
		seal.Merger
		pick.Differ
		AddsMarkers(ctx context.Context, change Change) (bool, error)
	}
)

// A reader reads the facts about one original and its targets.
type reader struct {
	github   githubReader
	git      gitReader
	targets  *target.Finder
	source   *source.Finder
	picker   pick.Picker
	presence *presence.Checker
	branches branch.Inspector
	forks    *forks

	branchName Template
	original   Pull
	record     Record
	reverts    []Commit        // as in [Batch]
	tips       map[Repo][]Hash // of the targets, which share one fetch

	// What the targets share is looked up once, when first needed.
	fetch      func() error
	landing    func() (source.Landing, error) // with an error, only its Pull is set
	forkPoint  func() (Hash, error)
	base       func() (presence.Base, error) // runs no git
	baseRevert func() (*Commit, error)
	reviewers  func() ([]User, error)
	events     func() ([]Event, error)
}

func (r *reader) shareLookups(ctx context.Context) {
	r.fetch = sync.OnceValue(func() error {
		return cannotFetch("the commits", r.source.Fetch(ctx, r.original, r.tips[r.original.Repo]...))
	})
	r.landing = sync.OnceValues(func() (source.Landing, error) { return r.findLanding(ctx) })
	r.forkPoint = sync.OnceValues(func() (Hash, error) { return r.github.MergeBase(ctx, r.original) })
	r.base = sync.OnceValues(func() (presence.Base, error) { return r.readBase(ctx) })
	r.baseRevert = sync.OnceValues(r.findBaseRevert)
	r.reviewers = sync.OnceValues(func() ([]User, error) { return r.github.Reviewers(ctx, r.original) })
	r.events = sync.OnceValues(func() ([]Event, error) { return r.github.Events(ctx, r.original) })
	if r.original.Lone() {
		r.reviewers = func() ([]User, error) { return nil, nil }
		r.events = func() ([]Event, error) { return nil, nil }
	}
}

func cannotFetch(what string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot fetch %s: %w", what, err)
}

func (r *reader) findLanding(ctx context.Context) (source.Landing, error) {
	if err := r.fetch(); err != nil {
		return source.Landing{Pull: r.original}, err
	}
	l, err := r.source.Find(ctx, r.original)
	if err != nil {
		return source.Landing{Pull: r.original}, err
	}
	return l, nil
}

func (r *reader) readBase(ctx context.Context) (presence.Base, error) {
	tip, err := r.targets.Tip(ctx, r.original.Repo, r.original.Base.Name)
	if err != nil {
		return presence.Base{}, err
	}
	return r.presence.ReadBase(ctx, r.original, tip)
}

// findBaseRevert returns nil if the change is not reverted on its base, or if the base is gone.
func (r *reader) findBaseRevert() (*Commit, error) {
	base, err := r.base()
	if err != nil {
		return nil, fmt.Errorf("cannot check for a revert on %s: %w", markdown.Code(r.original.Base.Name), err)
	}
	l, _ := r.landing() // whatever would pick it reports the error
	return base.Revert(l, r.reverts...), nil
}

// targetTree fetches the tips of all targets in the plan's repository, and returns the tree of its own.
func (r *reader) targetTree(ctx context.Context, p plan) (Tree, error) {
	repo := p.task.repo
	err := r.git.Fetch(ctx, repo, 1, append([]Hash{p.tip()}, r.tips[repo]...)...)
	tip, _ := r.git.Commit(p.tip())
	return Tree{Repo: repo, Hash: tip.Tree}, cannotFetch("the target", err)
}

// backportTo has a Subject only once the merged commit is fetched.
func (r *reader) backportTo(to Target, head string, kind seal.Kind) pull.Backport {
	merged, _ := r.git.Commit(r.original.MergeCommit)
	return pull.Backport{
		Original: r.original, Subject: merged.Subject(),
		Repo: to.In(r.original.Repo), Target: to.Branch, Head: head, Kind: kind,
	}
}

// query says how to find the original's backports to a target. Its first head is the name that a new one
// would get. The recorded name follows, in case branch_name, or the title that it uses, has changed.
func (r *reader) query(ctx context.Context, to Target, tip Hash) (presence.Query, error) {
	recorded := r.record.Find(to)
	if template.Has(r.branchName, template.Subject) {
		if err := r.git.Fetch(ctx, r.original.Repo, 1, r.original.MergeCommit); err != nil {
			return presence.Query{}, cannotFetch("the commits", err)
		}
	}
	var siblings []forge.Ref
	for _, other := range r.record {
		if other.Number != 0 && other.Target.Repo == (Repo{}) && !other.Target.Is(to) {
			siblings = append(siblings, forge.RefTo(r.original.Repo, other.Number))
		}
	}
	if r.original.Lone() { // the backport of the pull request that it came with holds it too
		owners, err := r.github.PullsWith(ctx, r.original.Repo, r.original.MergeCommit)
		if err != nil {
			return presence.Query{}, fmt.Errorf("cannot tell which pull request it came with: %w", err)
		}
		for _, owner := range owners {
			siblings = append(siblings, forge.RefTo(owner.Repo, owner.Number))
		}
	}
	fork, err := r.forks.of(ctx, to.In(r.original.Repo))
	if err != nil {
		return presence.Query{}, err
	}
	head, err := branch.Name(r.branchName, r.backportTo(to, "", seal.None).Values())
	return presence.Query{
		Original: r.original, Repo: to.In(r.original.Repo), Fork: fork, Target: Branch{Name: to.Branch, Tip: tip},
		Heads: slices.Compact([]string{head, cmp.Or(ownHead(recorded, r.original), head)}), Recorded: recorded.Number, Siblings: siblings,
	}, err
}

// ownHead returns the recorded branch, or "" if a person chose its name. Such a name says nothing of the
// original, and may be used again for something else.
func ownHead(recorded Result, original Pull) string {
	anothers := recorded.Number != 0 && recorded.Seen.Tip != "" && !recorded.Seen.Own
	if anothers || !strings.Contains(recorded.Branch, strconv.Itoa(original.Number)) {
		return ""
	}
	return recorded.Branch
}

// preview returns an open pull request as one change, since how it will be merged is not known yet.
func (r *reader) preview(ctx context.Context, t task) (change Change, onto Tree, err error) {
	home, head := r.original.Repo, r.original.Head.Tip
	forkPoint, err := r.forkPoint()
	if err != nil {
		return Change{}, Tree{}, fmt.Errorf("cannot find where it left its base: %w", err)
	}
	if err := r.git.Fetch(ctx, home, 1, slices.Concat(r.tips[home], []Hash{forkPoint, head})...); err != nil {
		return Change{}, Tree{}, err
	}
	onto, err = r.targetTree(ctx, planFor(t))
	if err != nil {
		return Change{}, Tree{}, err
	}
	before, _ := r.git.Commit(forkPoint)
	after, _ := r.git.Commit(head)
	return Change{Repo: home, Old: before.Tree, New: after.Tree}, onto, nil
}

// pathsOf returns the files that the changes touch.
func (r *reader) pathsOf(ctx context.Context, changes ...Change) ([]string, error) {
	edits, err := r.git.Edits(ctx, changes...)
	var paths []string
	for _, edit := range slices.Concat(edits...) {
		paths = append(paths, edit.Path)
	}
	return paths, err
}
