package presence

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/change/seal"
	"github.com/org/backport-action/internal/change/source"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// An Original is a change whose messages have been read once, to be looked up in several indexes.
type Original struct {
	change change
}

// OriginalOf takes the graph that holds the pull request's own commits.
func OriginalOf(l source.Landing, graph git.Graph) Original { return Original{changeOf(l, graph)} }

// An IndexSpec is what an Index is made from.
type IndexSpec struct {
	Base   *source.History
	Branch source.Offshoot
	// Pulls are those into the branch, whatever they are for.
	Pulls []forge.Pull
	// GitHub is asked only about a pull request whose head was not fetched.
	GitHub       seal.GitHub
	Lists        *Lists // tells who can write
	NumberInHead func(forge.Pull) int
	PushRepo     git.Repo // the fork that takes the branches of our backports, if one does
}

// An Index answers as [Checker.Check] does, for many originals and from one reading of a branch. It needs
// commits only, and no trees or files. It is not safe for concurrent use.
type Index struct {
	spec    IndexSpec
	catalog catalog
	pullsBy map[key][]int
	partial []forge.Pull // those that may call themselves partial backports
}

// NewIndex makes no request.
func NewIndex(spec IndexSpec) *Index {
	spec.Pulls = newestFirst(spec.Pulls)
	x := &Index{spec: spec, pullsBy: map[key][]int{}}
	ours, commits := mergesOfOurs(spec.Pulls, spec.PushRepo, spec.NumberInHead), spec.Branch.After(spec.Branch.Fork)
	statements := make([]statement, len(commits))
	for i, commit := range commits {
		statements[i] = read(commit, spec.Branch.Repo, ours[commit.Hash])
	}
	x.catalog = catalogOf(statements)
	for i, pull := range spec.Pulls {
		text := textOf(pull)
		file(x.pullsBy, i, keysOf(text.hashes, text.pulls, forge.Refs(pull.Title+"\n"+pull.Body, pull.Repo), x.trailersOf(pull)))
		if number := spec.NumberInHead(pull); number != 0 {
			file(x.pullsBy, i, []key{numberKey(number)})
		}
		if text.partials > 0 && pull.Merged() {
			x.partial = append(x.partial, pull)
		}
	}
	return x
}

// trailersOf returns the originals that a pull request's commits name in our trailers.
func (x *Index) trailersOf(pull forge.Pull) []forge.Ref {
	own, _ := x.spec.Branch.Own(pull)
	var refs []forge.Ref
	for _, commit := range own {
		refs = append(refs, ownClaimsIn(strings.Split(commit.Message, "\n"), pull.Repo).pulls...)
	}
	return refs
}

// Check asks GitHub who can write only where the answer depends on it. The commits in samePatch are
// known to be copies, though they do not say so. Of the answer's Branch, only HasMerge is set.
func (x *Index) Check(ctx context.Context, o Original, samePatch ...git.Hash) (Answer, error) {
	original := o.change.landing.Pull
	related, err := x.related(ctx, o.change)
	if err != nil {
		return Answer{}, err
	}
	certain := slices.DeleteFunc(slices.Clone(related), func(b Backport) bool { return !trustedAnyway(b.Pull, original) })
	a := x.answer(o.change, certain, samePatch)
	if len(certain) == len(related) || a.Has() && x.answer(o.change, related, samePatch).Has() {
		return a, nil
	}
	var trusted []Backport
	for _, backport := range related {
		counts, err := x.spec.Lists.trusts(ctx, backport.Pull, original)
		if err != nil {
			return Answer{}, fmt.Errorf("cannot check who opened %s: %w", backport.Repo.Reference(backport.Number, original.Repo), err)
		}
		if counts {
			trusted = append(trusted, backport)
		}
	}
	return x.answer(o.change, trusted, samePatch), nil
}

// related returns, newest first, the pull requests that are backports of a change if their authors count.
func (x *Index) related(ctx context.Context, ch change) ([]Backport, error) {
	var places []int
	for _, k := range keysOf(ch.firstHashes(), ch.refs) {
		places = append(places, x.pullsBy[k]...)
	}
	var found []Backport
	for _, i := range slices.Compact(slices.Sorted(slices.Values(places))) {
		pull, q := x.spec.Pulls[i], Query{Original: ch.landing.Pull}
		inHead := x.spec.NumberInHead(pull)
		// No record names the original's other backports here. The trailers show that this is a backport of one.
		if shareRef(x.trailersOf(pull), ch.refs) {
			if q.Siblings = textOf(pull).pulls; inHead != 0 {
				q.Siblings = append(q.Siblings, forge.RefTo(q.Original.Repo, inHead))
			}
		}
		backport, counts, err := relate(ctx, fetchedCommits{x.spec.Branch.History, x.spec.GitHub}, inHead, ch, q, pull)
		if err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", pull.Repo.Reference(pull.Number, q.Original.Repo), err)
		}
		if counts {
			found = append(found, backport)
		}
	}
	return found, nil
}

func (x *Index) answer(ch change, backports []Backport, samePatch []git.Hash) Answer {
	base, branch := x.spec.Base, x.spec.Branch
	a := Answer{Backports: backports, change: ch, unfilled: map[git.Hash]bool{}}
	a.Branch.Gain.HasMerge = branch.Has(ch.landing.Pull.MergeCommit)
	a = a.sortBackports(x.isUnfilled, func(p forge.Pull) bool { return branch.Has(p.MergeCommit) })

	// The branch may have merged the base. What the base had before the change says nothing about it.
	before := base.Place(ch.landing.Before.Hash)
	if a.Branch.Gain.HasMerge {
		before = base.Place(ch.landing.Pull.MergeCommit)
	}
	later := func(hash git.Hash) bool { return !a.unfilled[hash] && (!base.Has(hash) || base.Place(hash) > before) }

	copies := map[git.Hash]bool{}
	for _, hash := range samePatch {
		copies[hash] = true
	}
	t, known := a.startTrace(copies)
	t.ancestry = x.catalog.ancestry
	return a.conclude(t.followWhole(x.catalog.about(t, known, later), known, x.partial))
}

// isUnfilled reports whether a backport that was opened with an empty commit was merged without a change.
func (x *Index) isUnfilled(backport Backport) bool {
	if !backport.Placeholder {
		return false
	}
	changes := func(commit git.Commit) bool {
		step, ok := source.StepOf(x.spec.Branch, backport.Repo, commit)
		return !ok || step.Change.Old != step.Change.New
	}
	merged, _ := x.spec.Branch.Commit(backport.MergeCommit)
	if own, whole := x.spec.Branch.Own(backport.Pull); whole {
		// A merge is "Update branch", unless it is the only way by which the change can have come.
		filled := slices.ContainsFunc(own, func(c git.Commit) bool { return len(c.Parents) == 1 && changes(c) })
		updated := slices.ContainsFunc(own, func(c git.Commit) bool { return len(c.Parents) > 1 })
		filledInMerge := updated && changes(merged) && forge.MergeNumber(merged.Subject()) == backport.Number
		return !filled && !filledInMerge
	}
	return !changes(merged)
}

// fetchedCommits lists a pull request's commits from git where it can.
type fetchedCommits struct {
	branch *source.History
	github seal.GitHub
}

func (f fetchedCommits) PullCommits(ctx context.Context, pull forge.Pull) ([]git.Commit, error) {
	if own, whole := f.branch.Own(pull); whole {
		return own, nil
	}
	return f.github.PullCommits(ctx, pull)
}

// A BaseIndex is [Base] for many originals.
type BaseIndex struct {
	history *source.History
	catalog catalog
}

// NewBaseIndex reads a base's commits after one.
func NewBaseIndex(history *source.History, after git.Hash) BaseIndex {
	return BaseIndex{history, catalogOf(readAll(history.After(after), history.Repo))}
}

// Revert returns the commit that reverted the change on its base, or nil if none did or that was undone.
func (b BaseIndex) Revert(o Original) *git.Commit {
	t := newTrace(o.change)
	t.inherited, t.ancestry = true, b.catalog.ancestry
	merged := b.history.Place(o.change.landing.Pull.MergeCommit)
	return t.follow(b.catalog.about(t, nil, func(hash git.Hash) bool { return b.history.Place(hash) > merged }), nil).revert()
}
