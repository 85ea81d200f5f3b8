package gitexec

import (
	"context"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/retry"
)

// maxSince bounds the commits that FetchSince asks for by name.
const maxSince = 30_000

// A span is the commits that two tips have and a fork lacks.
type span struct {
	fork, a, b git.Hash
}

// FetchSince makes known to Commit all that two commits have gained since their fork, and the parents of
// those. No depth does that: through merges it reaches far behind the fork. It reports false, and has
// then fetched nothing of use, if the server cannot serve this or there are too many commits.
func (r *Repository) FetchSince(ctx context.Context, repo git.Repo, fork, a, b git.Hash) (bool, error) {
	s := span{fork, a, b}
	if done, known := r.spans[s]; known {
		return done, nil
	}
	if err := r.Fetch(ctx, repo, 1, a, b); err != nil || r.oldProtocol || !hashPattern.MatchString(string(fork)) {
		return false, err
	}
	all, err := r.outline(ctx, repo, s)
	if err != nil {
		return false, err
	}
	if len(all) > maxSince {
		r.spans[s] = false
		return false, nil
	}
	if wanted := slices.DeleteFunc(all, func(hash git.Hash) bool { return r.commits[hash].Hash != "" }); len(wanted) > 0 {
		tips := r.tips // which lead to all of them, so later requests need name no more
		if err := r.download(ctx, repo, 1, wanted); err != nil {
			return false, err
		}
		r.tips = tips
		if err := r.readCommits(ctx, wanted); err != nil {
			return false, err
		}
	}
	r.spans[s] = true
	return true, r.joinHistory()
}

// outline lists a span's commits and their parents. It names the fork as known, with all its history. That is
// not so, and a server would leave out trees for it, so this asks for none.
func (r *Repository) outline(ctx context.Context, repo git.Repo, s span) ([]git.Hash, error) {
	request := packRequest{wants: slices.Compact([]git.Hash{s.a, s.b}), haves: []git.Hash{s.fork}, filter: "tree:0", whole: true}
	attempts := 0
	err := retry.Do(ctx, r.options.Sleep, func() error {
		attempts++
		_, err := r.receive(ctx, repo, request)
		return classify(err, attempts)
	})
	if err != nil {
		return nil, err
	}
	parents, err := r.storedParents(ctx)
	listed := map[git.Hash]bool{s.a: true, s.b: true}
	all := slices.Clone(request.wants)
	for i := 0; i < len(all); i++ {
		if all[i] == s.fork {
			continue
		}
		for _, parent := range parents[all[i]] {
			if !listed[parent] {
				listed[parent], all = true, append(all, parent)
			}
		}
	}
	return all, err
}

// storedParents returns the parents of each commit that is stored, whether or not its trees are.
func (r *Repository) storedParents(ctx context.Context) (map[git.Hash][]git.Hash, error) {
	args := []string{"cat-file", "--batch-all-objects", "--unordered", "--batch-check=%(objecttype) %(objectname)"}
	out, err := r.output(ctx, call{args: args})
	if err != nil {
		return nil, err
	}
	var commits []git.Hash
	for line := range strings.Lines(out) {
		if hash, ok := strings.CutPrefix(strings.TrimSpace(line), "commit "); ok {
			commits = append(commits, git.Hash(hash))
		}
	}
	parents := map[git.Hash][]git.Hash{}
	return parents, r.readObjects(ctx, commits, func(hash git.Hash, raw []byte) {
		commit, _ := parseCommit(hash, string(raw))
		parents[hash] = commit.Parents
	})
}
