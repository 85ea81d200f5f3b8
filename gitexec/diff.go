package gitexec

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/git"
)

// Edits implements [backport.Git]. It reads trees only.
func (r *Repository) Edits(ctx context.Context, changes ...git.Change) ([][]git.Edit, error) {
	unknown := slices.DeleteFunc(slices.Clone(changes), func(c git.Change) bool {
		_, known := r.edits[c]
		return known
	})
	found, err := r.diffTrees(ctx, unknown, nil, "--no-renames")
	if err != nil {
		return nil, err
	}
	for i, change := range unknown {
		r.edits[change] = found[i]
	}
	edits := make([][]git.Edit, len(changes))
	for i, change := range changes {
		edits[i] = r.edits[change]
	}
	return edits, nil
}

// Renames implements [backport.Git]. Git downloads the files that it compares in one batch.
func (r *Repository) Renames(ctx context.Context, change git.Change) ([]git.Edit, error) {
	if _, known := r.renames[change]; !known {
		found, err := r.diffTrees(ctx, []git.Change{change}, []git.Repo{change.Repo},
			"--find-renames", "--diff-filter=R")
		if err != nil {
			return nil, err
		}
		r.renames[change] = found[0]
	}
	return r.renames[change], nil
}

func (r *Repository) diffTrees(
	ctx context.Context, changes []git.Change, promisors []git.Repo, flags ...string,
) ([][]git.Edit, error) {
	if len(changes) == 0 {
		return nil, nil
	}
	var pairs strings.Builder
	for _, change := range changes {
		fmt.Fprintf(&pairs, "%s %s\n", change.Old, change.New)
	}
	args := append([]string{"diff-tree", "--stdin", "-r", "-z", "--raw", "--ignore-submodules=none"}, flags...)
	edits := make([][]git.Edit, len(changes))
	diff := call{args: args, stdin: pairs.String(), promisors: promisors}
	return edits, r.stream(ctx, diff, func(out *bufio.Reader) error {
		for i, change := range changes {
			// Git repeats each pair before its edits, and passes over one that it cannot read.
			if header, _ := out.ReadString('\n'); header != fmt.Sprintf("%s %s\n", change.Old, change.New) {
				return fmt.Errorf("git cannot compare the trees %s and %s", change.Old, change.New)
			}
			found, err := readEdits(out, change)
			if err != nil {
				return err
			}
			edits[i] = found
		}
		return nil
	})
}

func readEdits(out *bufio.Reader, change git.Change) (edits []git.Edit, err error) {
	next := func() string {
		field, readErr := out.ReadString(0)
		err = errors.Join(err, readErr)
		return strings.TrimSuffix(field, "\x00")
	}
	for {
		if start, _ := out.Peek(1); string(start) != ":" {
			return edits, err
		}
		fields := strings.Fields(next()[1:]) // two modes, two hashes and a status
		if len(fields) != 5 {
			return nil, io.ErrUnexpectedEOF
		}
		edit := git.Edit{
			Change: change, OldPath: next(), Old: entryOf(fields[0], fields[2]), New: entryOf(fields[1], fields[3]),
		}
		edit.Path = edit.OldPath
		if fields[4][0] == 'R' {
			edit.Path = next()
		}
		edits = append(edits, edit)
	}
}

func entryOf(mode, hash string) git.Entry {
	if mode == modeAbsent {
		return git.Entry{}
	}
	return git.Entry{Mode: mode, Hash: git.Hash(hash)}
}
