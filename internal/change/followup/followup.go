// Package followup finds the changes that revert or fix earlier ones, so that those can follow them
// to the release branches. It only reads.
package followup

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/change/presence"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/markdown"
)

// GitHub tells which pull request a commit came with.
type GitHub interface {
	FullHash(ctx context.Context, repo git.Repo, abbreviated string) (git.Hash, error)
	PullsWith(ctx context.Context, repo git.Repo, commit git.Hash) ([]forge.Pull, error)
}

// maxLookups bounds the hashes that one Finder asks GitHub about.
const maxLookups = 30

// A Finder reads what a base's new commits say of earlier changes. Make one for each run.
type Finder struct {
	GitHub GitHub
	Repo   git.Repo
	// Known are pull requests that have been listed already, and so need no look-up.
	Known []forge.Pull

	found map[string]int // by hash
}

// A Link says that a commit reverts or fixes an earlier pull request.
type Link struct {
	Commit git.Commit
	// Original is 0 for a revert that does not say exactly what it reverts.
	Original int
	Reverts  bool
	// OfCommits means that, without an Original, it reverts exactly some commits that have no pull request.
	OfCommits bool
}

// A Gap is a branch that has a change, or is about to, and lacks its revert or its fix.
type Gap struct {
	Link
	Target forge.Target
	Open   bool // the change's backport is not merged yet
	Waits  bool // the change is asked for, and has no backport yet
}

var fixesLine = regexp.MustCompile("(?mi)^[ \\t]*Fixes:[ \\t]*(?:commit )?`?([0-9a-f]{7,64})\\b")

// Fixed returns the commits that a message names in "Fixes: <hash>" lines.
func Fixed(commit git.Commit) presence.Mention {
	var fixed presence.Mention
	for _, m := range fixesLine.FindAllStringSubmatch(commit.Message, -1) {
		fixed.Hashes = append(fixed.Hashes, strings.ToLower(m[1]))
	}
	return fixed
}

// Links returns what the commits revert, or name in a "Fixes: <hash>" line.
func (f *Finder) Links(ctx context.Context, commits []git.Commit) ([]Link, error) {
	var links []Link
	for _, commit := range commits {
		reverted, isRevert := presence.Reverted(commit, f.Repo)
		undone, err := f.Originals(ctx, reverted)
		if err != nil {
			return nil, err
		}
		mended, err := f.Originals(ctx, Fixed(commit))
		if err != nil {
			return nil, err
		}
		if isRevert && len(undone) == 0 {
			ofCommits, err := f.areCommits(ctx, reverted.Hashes)
			if err != nil {
				return nil, err
			}
			links = append(links, Link{Commit: commit, Reverts: true, OfCommits: ofCommits})
		}
		for i, number := range slices.Concat(undone, mended) {
			links = append(links, Link{Commit: commit, Original: number, Reverts: i < len(undone)})
		}
	}
	return links, nil
}

// areCommits reports whether there are hashes, and each is that of a commit which has been looked up.
func (f *Finder) areCommits(ctx context.Context, hashes []string) (bool, error) {
	for _, hash := range hashes {
		if _, asked := f.found[hash]; !asked {
			return false, nil
		}
		if full, err := f.GitHub.FullHash(ctx, f.Repo, hash); full == "" {
			return false, err
		}
	}
	return len(hashes) > 0, nil
}

// Originals returns the merged pull requests that a message names, by number or by one of their commits.
func (f *Finder) Originals(ctx context.Context, m presence.Mention) ([]int, error) {
	var numbers []int
	for _, ref := range m.Pulls {
		if ref.In(f.Repo) {
			numbers = append(numbers, ref.Number)
		}
	}
	for _, hash := range m.Hashes {
		if len(m.Hashes) == 1 && len(numbers) > 0 { // both name the same change
			break
		}
		number, err := f.PullOf(ctx, hash)
		if err != nil {
			return nil, err
		}
		if number != 0 {
			numbers = append(numbers, number)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(numbers))), nil
}

// PullOf returns the merged pull request that brought a commit, or 0. The hash may be abbreviated.
func (f *Finder) PullOf(ctx context.Context, hash string) (int, error) {
	merges := func(p forge.Pull) bool { return p.Merged() && strings.HasPrefix(string(p.MergeCommit), hash) }
	if pull, known := forge.Newest(f.Known, merges); known {
		return pull.Number, nil
	}
	if number, asked := f.found[hash]; asked || len(f.found) >= maxLookups {
		return number, nil
	}
	number, err := f.lookUp(ctx, hash)
	if f.found == nil {
		f.found = map[string]int{}
	}
	f.found[hash] = number
	return number, err
}

func (f *Finder) lookUp(ctx context.Context, hash string) (int, error) {
	full := git.Hash(hash)
	if len(hash) < 40 {
		expanded, err := f.GitHub.FullHash(ctx, f.Repo, hash)
		if expanded == "" {
			return 0, err
		}
		full = expanded
	}
	pulls, err := f.GitHub.PullsWith(ctx, f.Repo, full)
	// Later pull requests may hold it too, if they were stacked on it.
	var first forge.Pull
	for _, pull := range pulls {
		if pull.Merged() && (first.Number == 0 || pull.MergedAt.Before(first.MergedAt)) {
			first = pull
		}
	}
	return first.Number, err
}

// Description returns a merged pull request's own text as if it were its commit's message, which need not hold it.
func Description(pull forge.Pull) git.Commit {
	return git.Commit{Hash: pull.MergeCommit, Message: pull.Title + "\n\n" + strings.Join(markdown.ProseLines(pull.Body), "\n")}
}

// MayLink reports, cheaply, whether a pull request's text could revert or fix something.
func MayLink(pull forge.Pull) bool {
	text := strings.ToLower(pull.Title + "\n" + pull.Body)
	return strings.Contains(text, "revert") || strings.Contains(text, "fixes:")
}
