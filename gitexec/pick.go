package gitexec

import (
	"context"
	"crypto/sha1"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/git"
)

// Git labels conflict markers with the names that it was given for the two sides.
const (
	targetRef = "TARGET"
	sourceRef = "SOURCE"
)

// Pick implements [backport.Git].
func (r *Repository) Pick(ctx context.Context, change git.Change, onto git.Tree, rules git.Rules) (git.Pick, error) {
	edits, err := r.Edits(ctx, change)
	if err != nil || change.Old == change.New {
		return git.Pick{Tree: onto}, err
	}
	out, err := r.merge(ctx, change, onto)
	if fault.CauseOf(err) == fault.NotFound && change.Repo != onto.Repo {
		err = r.fetchSourceSide(ctx, change, onto)
		if err == nil {
			out, err = r.merge(ctx, change, onto)
		}
	}
	if err != nil {
		return git.Pick{}, err
	}

	pick := git.Pick{Tree: git.Tree{Repo: onto.Repo, Hash: out.tree}, Joined: out.joined}
	replacements, err := r.settle(ctx, out.conflicts, change, onto, rules)
	if err != nil {
		return git.Pick{}, err
	}
	var unsettled []*conflict
	for _, c := range out.conflicts {
		if _, settled := replacements[c.path]; settled {
			pick.Settled = append(pick.Settled, git.SettledFile{Path: c.path, Keep: rules.For(c.path)})
		} else {
			unsettled = append(unsettled, c)
		}
	}
	pick.Conflicts, pick.Texts = conflictedFiles(unsettled, edits[0]), textsOf(unsettled)
	if len(replacements) > 0 {
		pick.Tree.Hash, err = r.editTree(ctx, out.tree, replacements)
		if err != nil {
			return git.Pick{}, err
		}
	}
	if !slices.ContainsFunc(edits[0], func(e git.Edit) bool { return isAttributes(e.Path) }) {
		r.attributes[pick.Tree.Hash] = r.attributes[onto.Hash]
	}
	return pick, nil
}

// merge does what git cherry-pick does: it merges the target with the change's new tree, taking its
// old tree as their base. Git 2.39 cannot be told the base, so three throwaway commits say it.
func (r *Repository) merge(ctx context.Context, change git.Change, onto git.Tree) (mergeOutput, error) {
	dirs, err := r.workTreesFor(ctx, onto)
	if err != nil {
		return mergeOutput{}, err
	}
	if err := r.writeSides(ctx, change, onto); err != nil {
		return mergeOutput{}, err
	}
	merge := call{
		args:      []string{"merge-tree", "--write-tree", "-z", "--messages", targetRef, sourceRef},
		promisors: slices.Compact([]git.Repo{onto.Repo, change.Repo}), // for finding renames
		workTree:  dirs.own,
	}
	out, err := r.mergeTree(ctx, merge)
	if err == nil && out.mergedLines && dirs.withoutUnion != "" {
		merge.workTree = dirs.withoutUnion
		out.joined, err = r.joinedFiles(ctx, merge, out)
	}
	return out, err
}

func (r *Repository) mergeTree(ctx context.Context, merge call) (mergeOutput, error) {
	text, err := r.output(ctx, merge)
	exit, failed := errors.AsType[*exitError](err)
	if err != nil && (!failed || exit.code != 1) {
		return mergeOutput{}, err
	}
	out := parseMerge(text)
	if !hashPattern.MatchString(string(out.tree)) || failed && len(out.conflicts) == 0 {
		return mergeOutput{}, errors.Join(errors.New("git merge-tree gave no result"), err)
	}
	return out, nil
}

// writeSides points the two refs at throwaway commits with a common parent. A search makes hundreds
// of picks, so one process writes all three, which takes knowing the parent's hash beforehand.
func (r *Repository) writeSides(ctx context.Context, change git.Change, onto git.Tree) error {
	const nobody = "author Nobody <nobody> 1 +0000\ncommitter Nobody <nobody> 1 +0000\n\n"
	base := fmt.Sprintf("tree %s\n%s", change.Old, nobody)
	parent := sha1.Sum(fmt.Appendf(nil, "commit %d\x00%s", len(base), base))
	side := func(tree git.Hash) string { return fmt.Sprintf("tree %s\nparent %x\n%s", tree, parent, nobody) }
	args := []string{"hash-object", "-t", "commit", "-w", "--no-filters"}
	for i, commit := range []string{side(onto.Hash), side(change.New), base} {
		name := filepath.Join(r.dir, fmt.Sprint("commit-", i))
		if err := os.WriteFile(name, []byte(commit), 0o600); err != nil {
			return err
		}
		args = append(args, name)
	}
	out, err := r.output(ctx, call{args: args})
	for _, ref := range []string{targetRef, sourceRef} {
		var hash string
		hash, out, _ = strings.Cut(out, "\n")
		if err == nil {
			err = os.WriteFile(filepath.Join(r.gitDir(), ref), []byte(hash+"\n"), 0o600)
		}
	}
	return err
}

// fetchSourceSide helps a merge across repositories. Git asks each remote for all that it misses, and
// fails if that is spread over both; afterwards it can only miss files of the target.
func (r *Repository) fetchSourceSide(ctx context.Context, change git.Change, onto git.Tree) error {
	edits, err := r.Edits(ctx, change, git.Change{Repo: change.Repo, Old: change.Old, New: onto.Hash})
	if err != nil {
		return err
	}
	var entries []git.Entry
	for _, edit := range edits[0] {
		entries = append(entries, edit.Old, edit.New)
	}
	for _, edit := range edits[1] {
		if edit.New == (git.Entry{}) { // the target may have renamed it
			entries = append(entries, edit.Old)
		}
	}
	return r.fetchFiles(ctx, change.Repo, entries)
}
