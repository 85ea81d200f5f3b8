package clone

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/org/backport-action/internal/git"
)

// A Sequence is what git has recorded of an unfinished operation in this work tree.
type Sequence struct {
	// Current is the commit whose cherry-pick waits to be committed, or "".
	Current git.Hash
	// First is the first in git's list of commits to pick, or "" if there is no list. Git takes it for
	// done when it goes on, whether or not it is.
	First git.Hash
	// Other names an operation that is no cherry-pick, such as "rebase", or is "".
	Other string
}

// Picking reports whether a cherry-pick is under way.
func (s Sequence) Picking() bool { return s.Current != "" || s.First != "" }

// Sequence reads the files that git status reads, since its own words are not meant for programs.
func (c Clone) Sequence(ctx context.Context) (Sequence, error) {
	dir, err := c.line(ctx, "rev-parse", "--absolute-git-dir")
	if err != nil {
		return Sequence{}, err
	}
	var s Sequence
	for _, other := range [][2]string{
		{"MERGE_HEAD", "merge"}, {"REVERT_HEAD", "revert"},
		{"rebase-merge", "rebase"}, {"rebase-apply", "rebase"}, {"rebase-apply/applying", "am"},
	} {
		if _, err := os.Stat(filepath.Join(dir, other[0])); err == nil {
			s.Other = other[1]
		}
	}
	todo, err := os.ReadFile(filepath.Join(dir, "sequencer", "todo"))
	if words := strings.Fields(string(todo)); len(words) > 1 {
		s.First, err = c.find(ctx, words[1])
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Sequence{}, err
	}
	s.Current, err = c.find(ctx, "CHERRY_PICK_HEAD")
	return s, err
}

// Pick runs git cherry-pick, which keeps the messages as they are. An error may mean only that it stopped.
// One commit can be picked while git has a list of others.
func (c Clone) Pick(ctx context.Context, commits ...git.Hash) error {
	args := []string{"cherry-pick", "--cleanup=verbatim", "--strategy=ort"}
	for _, commit := range commits {
		args = append(args, string(commit))
	}
	return c.run(ctx, args...)
}

// PickRest goes on after the first commit of git's list.
func (c Clone) PickRest(ctx context.Context) error { return c.run(ctx, "cherry-pick", "--continue") }

// CommitAs commits the index with the author and the whole message of another commit.
func (c Clone) CommitAs(ctx context.Context, model git.Hash) error {
	return c.run(ctx, "commit", "--quiet", "--cleanup=verbatim", "--reuse-message="+string(model))
}

// DropPick ends the current pick without a commit. Git's list stays.
func (c Clone) DropPick(ctx context.Context) error { return c.run(ctx, "reset", "--quiet", "--merge") }

// QuitPicking undoes the current pick and forgets git's list. Commits stay, and so do edits to other files.
func (c Clone) QuitPicking(ctx context.Context) error {
	if err := c.DropPick(ctx); err != nil {
		return err
	}
	return c.ForgetList(ctx)
}

// ForgetList removes what git has recorded of a cherry-pick, and changes no file.
func (c Clone) ForgetList(ctx context.Context) error { return c.run(ctx, "cherry-pick", "--quit") }
