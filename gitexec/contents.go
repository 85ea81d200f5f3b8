package gitexec

import (
	"context"

	"github.com/org/backport-action/internal/git"
)

// Contents returns both versions of each edit's file, by hash, with one download for each repository.
// A symbolic link's content is its target, and a submodule has none.
func (r *Repository) Contents(ctx context.Context, edits []git.Edit) (map[git.Hash][]byte, error) {
	needed, listed := map[git.Repo][]git.Entry{}, map[git.Hash]bool{}
	var hashes []git.Hash
	for _, edit := range edits {
		for _, entry := range []git.Entry{edit.Old, edit.New} {
			if hasContent(entry) && !listed[entry.Hash] {
				needed[edit.Change.Repo] = append(needed[edit.Change.Repo], entry)
				hashes, listed[entry.Hash] = append(hashes, entry.Hash), true
			}
		}
	}
	if err := r.fetchFilesOf(ctx, needed); err != nil {
		return nil, err
	}
	contents := map[git.Hash][]byte{}
	return contents, r.readObjects(ctx, hashes, func(hash git.Hash, content []byte) { contents[hash] = content })
}
