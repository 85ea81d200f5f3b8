package gitexec

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/git"
)

// Rewrite returns the tree with other contents, by path, in some of its files. They keep their modes.
func (r *Repository) Rewrite(ctx context.Context, tree git.Tree, contents map[string][]byte) (git.Tree, error) {
	wanted := func(path []byte) bool {
		_, found := contents[string(path)]
		return found
	}
	entries, err := r.listTree(ctx, wanted, "-r", string(tree.Hash))
	if err != nil {
		return git.Tree{}, err
	}
	paths := slices.Sorted(maps.Keys(entries))
	var names strings.Builder
	for i, path := range paths {
		name := filepath.Join(r.dir, fmt.Sprint("content-", i))
		if err := os.WriteFile(name, contents[path], 0o600); err != nil {
			return git.Tree{}, err
		}
		fmt.Fprintln(&names, name)
	}
	hashes, err := r.output(ctx, call{args: []string{"hash-object", "-w", "--no-filters", "--stdin-paths"}, stdin: names.String()})
	if err != nil {
		return git.Tree{}, err
	}
	for i, hash := range strings.Fields(hashes) {
		entries[paths[i]] = git.Entry{Mode: entries[paths[i]].Mode, Hash: git.Hash(hash)}
	}
	tree.Hash, err = r.editTree(ctx, tree.Hash, entries)
	return tree, err
}
