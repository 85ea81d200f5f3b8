package gitexec

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/git"
)

var hashPattern = regexp.MustCompile(`^[0-9a-f]{40}$`)

// Fetch implements [backport.Git].
func (r *Repository) Fetch(ctx context.Context, repo git.Repo, depth int, tips ...git.Hash) error {
	var wanted []git.Hash
	for _, tip := range tips {
		if !hashPattern.MatchString(string(tip)) {
			return &fault.Fault{Cause: fault.NotFound, Detail: fmt.Sprintf("commit %q", tip)}
		}
		if !slices.Contains(wanted, tip) && !r.hasAncestors(tip, depth) {
			wanted = append(wanted, tip)
		}
	}
	if len(wanted) == 0 {
		return nil
	}
	if err := r.download(ctx, repo, depth, wanted); err != nil {
		return err
	}
	return r.readCommits(ctx, wanted)
}

func (r *Repository) hasAncestors(tip git.Hash, depth int) bool {
	seen := map[git.Hash]bool{tip: true}
	for generation := []git.Hash{tip}; depth > 0 && len(generation) > 0; depth-- {
		var parents []git.Hash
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
func (r *Repository) fetchFiles(ctx context.Context, repo git.Repo, entries []git.Entry) error {
	var hashes []git.Hash
	for _, entry := range entries {
		if hasContent(entry) {
			hashes = append(hashes, entry.Hash)
		}
	}
	if len(hashes) == 0 {
		return nil
	}
	slices.Sort(hashes)
	args := []string{"cat-file", "--batch-check", "--buffer"}
	out, err := r.output(ctx, call{args: args, stdin: lines(slices.Compact(hashes))})
	if err != nil {
		return err
	}
	var absent []git.Hash
	for line := range strings.Lines(out) {
		if hash, ok := strings.CutSuffix(line, " missing\n"); ok {
			absent = append(absent, git.Hash(hash))
		}
	}
	if len(absent) == 0 {
		return nil
	}
	return r.download(ctx, repo, 0, absent)
}

// Prefetch implements [backport.Git]. Where a target has the version that a change started from, no
// merge is needed, and only the new version is downloaded.
func (r *Repository) Prefetch(ctx context.Context, changes []git.Change, onto ...git.Tree) error {
	edits, err := r.Edits(ctx, changes...)
	if err != nil {
		return err
	}
	all := slices.Concat(edits...)
	paths := make(map[string]bool, len(all))
	for _, edit := range all {
		paths[edit.Path] = true
	}
	needed := map[git.Repo][]git.Entry{}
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

func (r *Repository) fetchFilesOf(ctx context.Context, needed map[git.Repo][]git.Entry) error {
	for repo, entries := range needed {
		if err := r.fetchFiles(ctx, repo, entries); err != nil {
			return err
		}
	}
	return nil
}

func lines(hashes []git.Hash) string {
	var text strings.Builder
	for _, hash := range hashes {
		text.WriteString(string(hash) + "\n")
	}
	return text.String()
}
