package gitexec

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/org/backport-action/internal/git"
)

const attributesName = ".gitattributes"

// attributeFiles are a tree's .gitattributes files, by path. Git merges by those of the work tree,
// so they are all that we ever check out.
type attributeFiles map[string]git.Entry

func (a attributeFiles) entries() []git.Entry { return slices.Collect(maps.Values(a)) }

func isAttributes(file string) bool { return path.Base(file) == attributesName }

// scanTree returns a tree's entries for some paths, and notes its attribute files on the way.
func (r *Repository) scanTree(ctx context.Context, tree git.Hash, paths map[string]bool) (map[string]git.Entry, error) {
	entries, err := r.listTree(ctx, func(file []byte) bool {
		return paths[string(file)] || bytes.HasSuffix(file, []byte(attributesName))
	}, "-r", string(tree))
	if err != nil {
		return nil, err
	}
	found := attributeFiles{}
	for file, entry := range entries {
		// Git ignores one that is a symbolic link, and would never check out a path with "..".
		if isAttributes(file) && isRegular(entry) && filepath.IsLocal(file) {
			found[file] = entry
		}
	}
	r.attributes[tree] = found
	return entries, nil
}

// workTrees are folders that hold a tree's attribute files.
type workTrees struct {
	own string
	// withoutUnion has them with merge=union turned off. It is empty if none of them says that.
	withoutUnion string
}

// workTreesFor writes a tree's attribute files out. Trees with the same ones share the folders.
func (r *Repository) workTreesFor(ctx context.Context, tree git.Tree) (workTrees, error) {
	if _, known := r.attributes[tree.Hash]; !known {
		if _, err := r.scanTree(ctx, tree.Hash, nil); err != nil {
			return workTrees{}, err
		}
	}
	files := r.attributes[tree.Hash]
	if len(files) == 0 {
		return workTrees{own: r.emptyWorkTree()}, nil
	}
	digest := sha256.Sum256(fmt.Append(nil, files)) // fmt sorts the keys
	if dirs, written := r.workTrees[digest]; written {
		return dirs, nil
	}
	contents, err := r.readFiles(ctx, tree.Repo, files.entries()...)
	if err != nil {
		return workTrees{}, err
	}
	var dirs workTrees
	dirs.own, err = r.writeWorkTree(files, contents)
	if plain, differs := withoutUnion(contents); differs && err == nil {
		dirs.withoutUnion, err = r.writeWorkTree(files, plain)
	}
	if err == nil {
		r.workTrees[digest] = dirs
	}
	return dirs, err
}

func (r *Repository) writeWorkTree(files attributeFiles, contents map[git.Hash][]byte) (string, error) {
	dir, err := os.MkdirTemp(r.dir, "attributes-")
	if err != nil {
		return "", err
	}
	for file, entry := range files {
		name := filepath.Join(dir, file)
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			return "", err
		}
		if err := os.WriteFile(name, contents[entry.Hash], 0o600); err != nil {
			return "", err
		}
	}
	return dir, nil
}
