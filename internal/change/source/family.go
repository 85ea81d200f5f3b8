package source

import (
	"context"
	"slices"

	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// CommitFetcher fetches history without trees or files.
type CommitFetcher interface {
	git.Graph
	FetchCommits(ctx context.Context, repo git.Repo, depth int, tips ...git.Hash) error
}

// A Tip is where a branch is.
type Tip struct {
	Repo git.Repo
	Hash git.Hash
}

// A Family is a base and the branches that left it, with all that each has gained since. Its methods
// may fetch more, and then replace the histories.
type Family struct {
	Base     *History
	Branches []Offshoot

	git   CommitFetcher
	tips  []Tip // the base's first
	depth int
}

// An Offshoot is a branch that left a base.
type Offshoot struct {
	*History
	Fork git.Hash // where it left; "" if they share no history
}

const (
	firstFamilyDepth = 512
	// deepestSearch bounds how far back a hash is looked for that may name no commit at all.
	deepestSearch = 32768
	// maxRefusals bounds the requests that are spent on finding which heads are gone.
	maxRefusals = 24
	maxWants    = 5000
)

// FetchFamily deepens the history until each branch meets the base.
func FetchFamily(ctx context.Context, g CommitFetcher, base Tip, branches []Tip) (*Family, error) {
	f := &Family{git: g, tips: append([]Tip{base}, branches...)}
	for depth := firstFamilyDepth; ; depth *= 4 {
		if met, err := f.deepen(ctx, depth); met || err != nil {
			return f, err
		}
	}
}

// deepen reports whether all branches meet the base.
func (f *Family) deepen(ctx context.Context, depth int) (met bool, err error) {
	f.depth = depth
	byRepo := map[git.Repo][]git.Hash{}
	for _, tip := range f.tips {
		byRepo[tip.Repo] = append(byRepo[tip.Repo], tip.Hash)
	}
	for repo, hashes := range byRepo {
		if err := f.git.FetchCommits(ctx, repo, depth, hashes...); err != nil {
			return false, err
		}
	}
	return f.reread(), nil
}

func (f *Family) reread() (met bool) {
	f.Base, f.Branches, met = HistoryOf(f.git, f.tips[0].Repo, f.tips[0].Hash), nil, true
	for _, tip := range f.tips[1:] {
		history := HistoryOf(f.git, tip.Repo, tip.Hash)
		fork, whole := history.forkFrom(f.Base)
		f.Branches, met = append(f.Branches, Offshoot{history, fork}), met && whole
	}
	return met
}

// Expand returns the commit of any of the branches that starts with a prefix, or "".
func (f *Family) Expand(prefix string) git.Hash {
	hash := f.Base.Expand(prefix)
	for i := 0; hash == "" && i < len(f.Branches); i++ {
		hash = f.Branches[i].Expand(prefix)
	}
	return hash
}

// Seek fetches older history while one of the abbreviated hashes names no commit.
func (f *Family) Seek(ctx context.Context, prefixes []string) error {
	unknown := func(prefix string) bool { return f.Expand(prefix) == "" }
	for f.Base.lastCut > 0 && f.depth < deepestSearch && slices.ContainsFunc(prefixes, unknown) {
		if _, err := f.deepen(ctx, min(4*f.depth, deepestSearch)); err != nil {
			return err
		}
	}
	return nil
}

// FetchHeads fetches the own commits of pull requests: those into the base, and then those into each
// branch. It passes over heads that are gone.
func (f *Family) FetchHeads(ctx context.Context, intoBase []forge.Pull, intoBranches [][]forge.Pull) error {
	refusals := 0
	for round, depth := range []int{16, 256, MaxCommits + 1} {
		wanted := map[git.Repo][]git.Hash{}
		for i, pulls := range append([][]forge.Pull{intoBase}, intoBranches...) {
			history := f.Base
			if i > 0 {
				history = f.Branches[i-1].History
			}
			for _, pull := range pulls {
				_, fetched := f.git.Commit(pull.Head.Tip)
				if _, whole := history.Own(pull); !whole && pull.Head.Tip != "" && (fetched || round == 0) {
					wanted[pull.Repo] = append(wanted[pull.Repo], pull.Head.Tip)
				}
			}
		}
		if len(wanted) == 0 {
			break
		}
		// A pull request may have been started on a commit that is older than any fetched.
		if round == 1 && f.Base.lastCut > 0 {
			if _, err := f.deepen(ctx, f.depth+4*firstFamilyDepth); err != nil {
				return err
			}
		}
		for repo, heads := range wanted {
			for some := range slices.Chunk(heads, maxWants) {
				if err := f.fetchThoseLeft(ctx, repo, depth, some, &refusals); err != nil {
					return err
				}
			}
		}
		f.reread()
	}
	return nil
}

// fetchThoseLeft halves a request that was refused, since one missing commit fails all of it.
func (f *Family) fetchThoseLeft(ctx context.Context, repo git.Repo, depth int, heads []git.Hash, refusals *int) error {
	err := f.git.FetchCommits(ctx, repo, depth, heads...)
	if fault.CauseOf(err) != fault.NotFound {
		return err
	}
	if *refusals++; len(heads) == 1 || *refusals > maxRefusals {
		return nil
	}
	if err := f.fetchThoseLeft(ctx, repo, depth, heads[:len(heads)/2], refusals); err != nil {
		return err
	}
	return f.fetchThoseLeft(ctx, repo, depth, heads[len(heads)/2:], refusals)
}
