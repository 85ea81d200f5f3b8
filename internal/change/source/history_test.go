package source

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

var mergeTime = time.Date(2030, 1, 2, 3, 0, 0, 0, time.UTC)

// A history stands in for GitHub and git. Files are only ever added, so a tree's hash is the list of
// its files. As in a shallow clone, a commit can be read only once it has been fetched.
type history struct {
	commits, fetched map[git.Hash]git.Commit
	depths           []int // of each fetch

	linked map[git.Hash][]forge.Pull
	closed []forge.Pull
	outage error // of GitHub's API
}

// newHistory reads commits from a sketch such as "a root +x; m root a". Each has a name, its parents,
// and the files that it adds to theirs. The name is its subject too, and a' is a rebased copy of a.
func newHistory(sketch string) *history {
	h := &history{
		commits: map[git.Hash]git.Commit{"root": {Hash: "root"}},
		fetched: map[git.Hash]git.Commit{},
		linked:  map[git.Hash][]forge.Pull{},
	}
	for entry := range strings.SplitSeq(sketch, ";") {
		words := strings.Fields(entry)
		commit := git.Commit{Hash: git.Hash(words[0]), Message: strings.TrimRight(words[0], "'")}
		commit.Committer.When = mergeTime
		var files []string
		for _, word := range words[1:] {
			if file, added := strings.CutPrefix(word, "+"); added {
				files = append(files, file)
			} else {
				commit.Parents = append(commit.Parents, git.Hash(word))
				files = append(files, filesOf(h.commits[git.Hash(word)].Tree)...)
			}
		}
		commit.Tree = treeOf(files)
		h.commits[commit.Hash] = commit
	}
	return h
}

func (h *history) finder() *Finder { return &Finder{GitHub: h, Git: h} }

func (h *history) amend(hash git.Hash, change func(*git.Commit)) {
	commit := h.commits[hash]
	change(&commit)
	h.commits[hash] = commit
}

// link has GitHub list a pull request for each of the commits.
func (h *history) link(pull forge.Pull, commits string) {
	for hash := range strings.FieldsSeq(commits) {
		h.linked[git.Hash(hash)] = append(h.linked[git.Hash(hash)], pull)
	}
}

func filesOf(tree git.Hash) []string { return strings.Fields(string(tree)) }

func treeOf(files []string) git.Hash {
	slices.Sort(files)
	return git.Hash(strings.Join(slices.Compact(files), " "))
}

func addedBy(change git.Change) []string {
	old := filesOf(change.Old)
	return slices.DeleteFunc(filesOf(change.New), func(file string) bool { return slices.Contains(old, file) })
}

// sketchOf gives each step's commit, and the files that the step adds.
func sketchOf(steps Steps) string {
	var entries []string
	for i, commit := range steps.Commits() {
		words := append([]string{string(commit.Hash)}, addedBy(steps.Changes()[i])...)
		entries = append(entries, strings.Join(words, " +"))
	}
	return strings.Join(entries, "; ")
}

func (h *history) PullsWith(_ context.Context, _ git.Repo, commit git.Hash) ([]forge.Pull, error) {
	return h.linked[commit], h.outage
}

func (h *history) ClosedSince(context.Context, git.Repo, string, time.Time) ([]forge.Pull, error) {
	return h.closed, h.outage
}

func (h *history) Commit(hash git.Hash) (git.Commit, bool) {
	commit, ok := h.fetched[hash]
	return commit, ok
}

func (h *history) Fetch(_ context.Context, _ git.Repo, depth int, tips ...git.Hash) error {
	h.depths = append(h.depths, depth)
	found := map[git.Hash]git.Commit{}
	for range depth {
		var parents []git.Hash
		for _, hash := range tips {
			commit, ok := h.commits[hash]
			if !ok {
				return &fault.Fault{Cause: fault.NotFound}
			}
			found[hash], parents = commit, append(parents, commit.Parents...)
		}
		tips = parents
	}
	maps.Copy(h.fetched, found)
	return nil
}

func (h *history) Edits(_ context.Context, changes ...git.Change) ([][]git.Edit, error) {
	edits := make([][]git.Edit, len(changes))
	for i, change := range changes {
		for _, file := range addedBy(change) {
			edits[i] = append(edits[i], git.Edit{Path: file})
		}
	}
	return edits, nil
}

func (h *history) Pick(_ context.Context, change git.Change, onto git.Tree, _ git.Rules) (git.Pick, error) {
	onto.Hash = treeOf(append(filesOf(onto.Hash), addedBy(change)...))
	return git.Pick{Tree: onto}, nil
}
