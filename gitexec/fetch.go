package gitexec

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/org/backport-action/backport"
)

var hashPattern = regexp.MustCompile(`^[0-9a-f]{40}$`)

// Fetch implements [backport.Git].
func (r *Repository) Fetch(ctx context.Context, repo backport.Repo, depth int, tips ...backport.Hash) error {
	var wanted []backport.Hash
	var refspecs strings.Builder
	for _, tip := range tips {
		if !hashPattern.MatchString(string(tip)) {
			return &backport.Fault{Cause: backport.CauseNotFound, Detail: fmt.Sprintf("commit %q", tip)}
		}
		if !slices.Contains(wanted, tip) && !r.hasAncestors(tip, depth) {
			wanted = append(wanted, tip)
			// A ref lets later fetches tell the server what we have.
			fmt.Fprintf(&refspecs, "+%s:refs/fetched/%[1]s\n", tip)
		}
	}
	if len(wanted) == 0 {
		return nil
	}
	if err := r.fetch(ctx, repo, refspecs.String(), nil, fmt.Sprintf("--depth=%d", depth)); err != nil {
		return err
	}
	return r.readCommits(ctx, wanted)
}

func (r *Repository) hasAncestors(tip backport.Hash, depth int) bool {
	seen := map[backport.Hash]bool{tip: true}
	for generation := []backport.Hash{tip}; depth > 0 && len(generation) > 0; depth-- {
		var parents []backport.Hash
		for _, hash := range generation {
			commit, ok := r.commits[hash]
			if !ok {
				return false
			}
			for _, parent := range commit.Parents {
				if !seen[parent] {
					seen[parent], parents = true, append(parents, parent)
				}
			}
		}
		generation = parents
	}
	return true
}

// fetchFiles downloads, in one request, those of the entries that are not here yet.
func (r *Repository) fetchFiles(ctx context.Context, repo backport.Repo, entries []backport.Entry) error {
	var hashes []backport.Hash
	for _, entry := range entries {
		if hasContent(entry) {
			hashes = append(hashes, entry.Hash)
		}
	}
	if len(hashes) == 0 {
		return nil
	}
	slices.Sort(hashes)
	out, err := r.output(ctx, call{args: []string{"cat-file", "--batch-check", "--buffer"}, stdin: lines(slices.Compact(hashes))})
	if err != nil {
		return err
	}
	var absent []backport.Hash
	for line := range strings.Lines(out) {
		if hash, ok := strings.CutSuffix(line, " missing\n"); ok {
			absent = append(absent, backport.Hash(hash))
		}
	}
	if len(absent) == 0 {
		return nil
	}
	return r.fetch(ctx, repo, lines(absent), []setting{{"fetch.negotiationAlgorithm", "noop"}})
}

func (r *Repository) fetch(ctx context.Context, repo backport.Repo, wants string, config []setting, flags ...string) error {
	args := append([]string{"fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--filter=blob:none", "--stdin"}, flags...)
	_, err := r.output(ctx, call{args: append(args, r.remoteName(repo)), stdin: wants, promisors: []backport.Repo{repo}, config: config})
	return err
}

// Prefetch implements [backport.Git]. Where a target has the version that a change started from, no
// merge is needed, and only the new version is downloaded.
func (r *Repository) Prefetch(ctx context.Context, changes []backport.Change, onto ...backport.Tree) error {
	edits, err := r.Edits(ctx, changes...)
	if err != nil {
		return err
	}
	all := slices.Concat(edits...)
	paths := make(map[string]bool, len(all))
	for _, edit := range all {
		paths[edit.Path] = true
	}
	needed := map[backport.Repo][]backport.Entry{}
	for i, tree := range onto {
		if slices.Contains(onto[:i], tree) {
			continue
		}
		files, err := r.scanTree(ctx, tree.Hash, paths)
		if err != nil {
			return err
		}
		needed[tree.Repo] = append(needed[tree.Repo], r.attributes[tree.Hash].entries()...)
		edited := map[string]bool{}
		for _, edit := range all {
			source, current := edit.Change.Repo, files[edit.Path]
			switch {
			case current == edit.New:
			case current == edit.Old:
				needed[source], files[edit.Path] = append(needed[source], edit.New), edit.New
			case edited[edit.Path]:
				needed[source] = append(needed[source], edit.Old, edit.New)
			default:
				needed[source] = append(needed[source], edit.Old, edit.New)
				needed[tree.Repo] = append(needed[tree.Repo], current)
			}
			edited[edit.Path] = true
		}
	}
	return r.fetchFilesOf(ctx, needed)
}

func (r *Repository) fetchFilesOf(ctx context.Context, needed map[backport.Repo][]backport.Entry) error {
	for repo, entries := range needed {
		if err := r.fetchFiles(ctx, repo, entries); err != nil {
			return err
		}
	}
	return nil
}

func lines(hashes []backport.Hash) string {
	var text strings.Builder
	for _, hash := range hashes {
		text.WriteString(string(hash) + "\n")
	}
	return text.String()
}
