package gitexec

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/settle"
)

// settle returns the new entry for each conflict that a rule settles. One that cannot apply settles nothing.
func (r *Repository) settle(
	ctx context.Context, conflicts []*conflict, change git.Change, onto git.Tree, rules git.Rules,
) (map[string]git.Entry, error) {
	replacements := map[string]git.Entry{}
	for _, c := range conflicts {
		keep := rules.For(c.path)
		if keep == "" || !c.hasTwoSides() {
			continue
		}
		side, tree := c.target, onto.Hash
		if keep == git.KeepSource {
			side, tree = c.source, change.New
		}
		var err error
		switch {
		case c.is("rename/rename"):
			// Its three paths must go the same way, or the file would be lost or doubled.
			differs := func(path string) bool { return rules.For(path) != keep }
			if keep == git.KeepBoth || slices.ContainsFunc(c.related, differs) {
				continue
			}
			replacements[c.path], err = r.entryAt(ctx, tree, c.path)
		case isRegular(c.target) && isRegular(c.source) && !c.is("binary"):
			var merged git.Entry
			merged, err = r.mergeFile(ctx, c, onto.Repo, keep)
			if merged.Hash != "" {
				replacements[c.path] = merged
			}
		case keep != git.KeepBoth:
			replacements[c.path] = side
		}
		if err != nil {
			return nil, err
		}
	}
	return replacements, nil
}

// hasTwoSides reports whether "the target's" and "the pull request's" mean anything. They do not
// where the question is which directory a file belongs in.
func (c *conflict) hasTwoSides() bool {
	return len(c.types) > 0 && !slices.ContainsFunc(c.types, func(kind string) bool {
		return !strings.HasPrefix(kind, "submodule") &&
			!slices.Contains([]string{"contents", "binary", "modify/delete", "rename/delete", "rename/rename"}, kind)
	})
}

var mergeFileFlags = map[git.Keep]string{git.KeepTarget: "--ours", git.KeepSource: "--theirs"}

// mergeFile settles the conflicting hunks and merges the rest. It returns the zero Entry if that cannot be done.
func (r *Repository) mergeFile(ctx context.Context, c *conflict, repo git.Repo, keep git.Keep) (git.Entry, error) {
	contents, err := r.readFiles(ctx, repo, c.target, c.base, c.source)
	if err != nil {
		return git.Entry{}, err
	}
	file := settle.File{Base: contents[c.base.Hash], Target: contents[c.target.Hash], Source: contents[c.source.Hash]}
	merged, ok, err := r.mergeText(ctx, file, keep)
	if !ok {
		return git.Entry{}, err
	}
	entry := git.Entry{Mode: c.target.Mode}
	if c.base.Mode == c.target.Mode || c.base.Mode == "" && keep == git.KeepSource {
		entry.Mode = c.source.Mode
	}
	entry.Hash, err = r.writeObject(ctx, "blob", merged)
	return entry, err
}

// mergeText does not use git's union, which also brings the base's lines that the target never had.
func (r *Repository) mergeText(ctx context.Context, file settle.File, keep git.Keep) (_ string, ok bool, _ error) {
	if keep == git.KeepBoth {
		merged, ok := settle.Union(file)
		return string(merged), ok, nil
	}
	args := []string{"merge-file", "--stdout", mergeFileFlags[keep]}
	for i, content := range [][]byte{file.Target, file.Base, file.Source} {
		name := filepath.Join(r.dir, []string{"target", "base", "source"}[i])
		if err := os.WriteFile(name, content, 0o600); err != nil {
			return "", false, err
		}
		args = append(args, name)
	}
	merged, err := r.output(ctx, call{args: args})
	if _, refused := errors.AsType[*exitError](err); refused {
		return "", false, nil
	}
	return merged, err == nil, err
}
