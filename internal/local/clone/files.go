package clone

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/org/backport-action/internal/git"
)

// maxPaths keeps a command within the shortest limit on arguments, which is Windows's.
const maxPaths = 100

// IsFile reports whether an entry is a file with content: no link, and no submodule.
func IsFile(e git.Entry) bool { return strings.HasPrefix(e.Mode, "100") }

// EditsOf lists the files that a commit changes. A rename is a deletion and an addition.
func (c Clone) EditsOf(ctx context.Context, commit git.Hash) ([]git.Edit, error) {
	return c.edits(ctx, "diff-tree", "-r", "--no-commit-id", string(commit))
}

// UntrackedOf lists the files that the commits write, and that the work tree has but the index lacks. Ignored
// ones count too.
func (c Clone) UntrackedOf(ctx context.Context, commits ...git.Hash) ([]string, error) {
	out, err := c.Git.Run(ctx, linesOf(commits),
		"diff-tree", "--stdin", "-r", "--no-commit-id", "--name-only", "-z", "--no-renames", "--diff-filter=d")
	if err != nil {
		return nil, err
	}
	var untracked []string
	for paths := range slices.Chunk(slices.Compact(slices.Sorted(slices.Values(records(out)))), maxPaths) {
		found, err := c.Git.Run(ctx, "", append([]string{"--literal-pathspecs", "ls-files", "--others", "-z", "--"}, paths...)...)
		if err != nil {
			return nil, err
		}
		// A path that is a folder here, as a submodule's is, matches all that is in it.
		untracked = append(untracked, slices.DeleteFunc(records(found), func(path string) bool { return !slices.Contains(paths, path) })...)
	}
	return untracked, nil
}

// StagedEdits is EditsOf for the index, without the files that conflict.
func (c Clone) StagedEdits(ctx context.Context) ([]git.Edit, error) {
	return c.edits(ctx, "diff-index", "--cached", "--diff-filter=u", "HEAD")
}

func (c Clone) edits(ctx context.Context, diff ...string) ([]git.Edit, error) {
	out, err := c.Git.Run(ctx, "", append(diff, "-z", "--no-renames", "--")...)
	var edits []git.Edit
	for all := records(out); len(all) >= 2; all = all[2:] {
		f := strings.Fields(strings.TrimPrefix(all[0], ":"))
		edits = append(edits, git.Edit{OldPath: all[1], Path: all[1], Old: entryOf(f[0], f[2]), New: entryOf(f[1], f[3])})
	}
	return edits, err
}

// Contents reads files by their hashes. It passes over the entries that are no files.
func (c Clone) Contents(ctx context.Context, entries ...git.Entry) (map[git.Hash][]byte, error) {
	var wanted strings.Builder
	for _, entry := range entries {
		if IsFile(entry) {
			fmt.Fprintln(&wanted, entry.Hash)
		}
	}
	out, err := c.Git.Run(ctx, wanted.String(), "cat-file", "--batch=%(objectname) %(objectsize)")
	contents := map[git.Hash][]byte{}
	for out != "" && err == nil {
		header, rest, _ := strings.Cut(out, "\n")
		hash, length, _ := strings.Cut(header, " ")
		size, err := strconv.Atoi(length)
		if err != nil || size >= len(rest) {
			return nil, fmt.Errorf("git cannot read the object %s", hash)
		}
		contents[git.Hash(hash)], out = []byte(rest[:size]), rest[size+1:]
	}
	return contents, err
}

var mergeFlags = map[git.Keep]string{git.KeepTarget: "--ours", git.KeepSource: "--theirs"}

// MergeFile merges three versions, and keeps one side where they conflict. It reports false for a binary file.
func (c Clone) MergeFile(ctx context.Context, keep git.Keep, base, target, source []byte) ([]byte, bool, error) {
	dir, err := os.MkdirTemp("", "backport-")
	if err != nil {
		return nil, false, err
	}
	defer os.RemoveAll(dir)
	// The user's merge.conflictStyle would keep git from finding the lines that both sides share.
	args := []string{"-c", "merge.conflictStyle=merge", "merge-file", "--stdout", mergeFlags[keep]}
	for i, content := range [][]byte{target, base, source} {
		name := filepath.Join(dir, strconv.Itoa(i))
		if err := os.WriteFile(name, content, 0o600); err != nil {
			return nil, false, err
		}
		args = append(args, name)
	}
	merged, err := c.Git.Run(ctx, "", args...)
	if exitCode(err) > 0 {
		return nil, false, nil
	}
	return []byte(merged), err == nil, err
}

// WriteBlob stores a file's content.
func (c Clone) WriteBlob(ctx context.Context, content []byte) (git.Hash, error) {
	return c.writeObject(ctx, "blob", string(content))
}

// Resolve stages one version of a conflicting path, and checks it out. The zero Entry deletes the path.
func (c Clone) Resolve(ctx context.Context, path string, entry git.Entry) error {
	if entry == (git.Entry{}) {
		return c.run(ctx, "rm", "--quiet", "--force", "--", ":(literal)"+path)
	}
	if err := c.run(ctx, "update-index", "--add", "--cacheinfo", entry.Mode, string(entry.Hash), path); err != nil {
		return err
	}
	return c.run(ctx, "checkout-index", "--force", "--index", "--", path)
}

// EditedSinceMerge lists the files that are no longer as git's last merge left them, with its markers.
func (c Clone) EditedSinceMerge(ctx context.Context) ([]string, error) {
	out, err := c.Git.Run(ctx, "", "diff", "--name-only", "-z", "--no-renames", "AUTO_MERGE", "--")
	return records(out), err
}

// WriteWorking replaces a file of the work tree, with the line ends and filters of a checkout. The index stays.
func (c Clone) WriteWorking(ctx context.Context, path string, blob git.Hash) error {
	top, err := c.line(ctx, "rev-parse", "--show-toplevel")
	if err != nil {
		return err
	}
	content, err := c.Git.Run(ctx, "", "cat-file", "--filters", "--path="+path, string(blob))
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(top, path), []byte(content), 0o666)
}
