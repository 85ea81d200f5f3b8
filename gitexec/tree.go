package gitexec

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"strings"

	"github.com/org/backport-action/internal/git"
)

const (
	modeFile       = "100644"
	modeExecutable = "100755"
	modeSubmodule  = "160000"
	modeTree       = "040000"
	modeAbsent     = "000000"
)

func isRegular(e git.Entry) bool { return e.Mode == modeFile || e.Mode == modeExecutable }

func hasContent(e git.Entry) bool {
	return e.Hash != "" && e.Mode != modeSubmodule && e.Mode != modeTree
}

// listTree returns the entries of git ls-tree, with those arguments, whose paths keep accepts.
func (r *Repository) listTree(
	ctx context.Context, keep func(path []byte) bool, args ...string,
) (map[string]git.Entry, error) {
	entries := map[string]git.Entry{}
	list := call{args: append([]string{"ls-tree", "-z"}, args...)}
	return entries, r.stream(ctx, list, func(out *bufio.Reader) error {
		records := bufio.NewScanner(out)
		records.Split(func(data []byte, _ bool) (int, []byte, error) {
			if i := bytes.IndexByte(data, 0); i >= 0 {
				return i + 1, data[:i], nil
			}
			return 0, nil, nil
		})
		for records.Scan() {
			if info, path, _ := bytes.Cut(records.Bytes(), []byte("\t")); keep == nil || keep(path) {
				fields := strings.Fields(string(info))
				entries[string(path)] = git.Entry{Mode: fields[0], Hash: git.Hash(fields[2])}
			}
		}
		return records.Err()
	})
}

// entryAt returns the zero Entry if the tree has nothing at path.
func (r *Repository) entryAt(ctx context.Context, tree git.Hash, path string) (git.Entry, error) {
	entries, err := r.listTree(ctx, nil, string(tree), "--", path)
	return entries[path], err
}

// ReadFile implements [backport.Git].
func (r *Repository) ReadFile(ctx context.Context, tree git.Tree, path string) ([]byte, error) {
	entry, err := r.entryAt(ctx, tree.Hash, path)
	if err != nil || !isRegular(entry) {
		return nil, err
	}
	contents, err := r.readFiles(ctx, tree.Repo, entry)
	return contents[entry.Hash], err
}

func (r *Repository) readFiles(ctx context.Context, repo git.Repo, entries ...git.Entry) (map[git.Hash][]byte, error) {
	if err := r.fetchFiles(ctx, repo, entries); err != nil {
		return nil, err
	}
	var hashes []git.Hash
	for _, entry := range entries {
		if hasContent(entry) {
			hashes = append(hashes, entry.Hash)
		}
	}
	contents := map[git.Hash][]byte{}
	return contents, r.readObjects(ctx, hashes, func(hash git.Hash, content []byte) { contents[hash] = content })
}

// writeTree stores one level of a tree. Its files need not have been downloaded.
func (r *Repository) writeTree(ctx context.Context, entries map[string]git.Entry) (git.Hash, error) {
	var list strings.Builder
	for name, entry := range entries {
		kind := "blob"
		switch entry.Mode {
		case modeTree:
			kind = "tree"
		case modeSubmodule:
			kind = "commit"
		}
		fmt.Fprintf(&list, "%s %s %s\t%s\x00", entry.Mode, kind, entry.Hash, name)
	}
	return r.hashOutput(ctx, call{args: []string{"mktree", "-z", "--missing"}, stdin: list.String()})
}

// emptyTree is known to every repository.
const emptyTree git.Hash = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"

// editTree returns tree with files replaced. The zero Entry deletes one.
func (r *Repository) editTree(ctx context.Context, tree git.Hash, files map[string]git.Entry) (git.Hash, error) {
	entries, err := r.listTree(ctx, nil, string(tree))
	if err != nil {
		return "", err
	}
	below := map[string]map[string]git.Entry{}
	for path, entry := range files {
		switch dir, rest, nested := strings.Cut(path, "/"); {
		case nested && below[dir] == nil:
			below[dir] = map[string]git.Entry{rest: entry}
		case nested:
			below[dir][rest] = entry
		case entry == git.Entry{}:
			delete(entries, path)
		default:
			entries[path] = entry
		}
	}
	for dir, files := range below {
		subtree := emptyTree
		if entries[dir].Mode == modeTree {
			subtree = entries[dir].Hash
		}
		subtree, err = r.editTree(ctx, subtree, files)
		if err != nil {
			return "", err
		}
		if subtree != emptyTree {
			entries[dir] = git.Entry{Mode: modeTree, Hash: subtree}
		} else if entries[dir].Mode == modeTree {
			delete(entries, dir)
		}
	}
	return r.writeTree(ctx, entries)
}
