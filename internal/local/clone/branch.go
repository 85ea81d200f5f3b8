package clone

import (
	"context"
	"os"
	"regexp"
	"strings"

	"github.com/org/backport-action/internal/git"
)

const heads = "refs/heads/"

// A Place is where HEAD is. A detached one has no Branch.
type Place struct {
	Branch string   `json:"branch,omitempty"`
	Commit git.Hash `json:"commit"`
}

// Head returns where the work tree is.
func (c Clone) Head(ctx context.Context) (Place, error) {
	ref, err := c.lookUp(ctx, "symbolic-ref", "--quiet", "HEAD")
	if err != nil {
		return Place{}, err
	}
	commit, err := c.find(ctx, "HEAD")
	return Place{strings.TrimPrefix(ref, heads), commit}, err
}

// LastMove returns the newest line of HEAD's reflog, or "" if git keeps none.
func (c Clone) LastMove(ctx context.Context) (string, error) {
	return c.line(ctx, "log", "--walk-reflogs", "--max-count=1", "--no-show-signature", "--format=%gs", "HEAD", "--")
}

// Tip returns "" if there is no such branch.
func (c Clone) Tip(ctx context.Context, branch string) (git.Hash, error) {
	return c.find(ctx, heads+branch)
}

// find returns "" if the clone has no such commit.
func (c Clone) find(ctx context.Context, revision string) (git.Hash, error) {
	hash, err := c.lookUp(ctx, "rev-parse", "--quiet", "--verify", "--end-of-options", revision+"^{commit}")
	return git.Hash(hash), err
}

// Contains reports whether a commit, which the clone need not have, is in the history of tip.
func (c Clone) Contains(ctx context.Context, tip, commit git.Hash) (bool, error) {
	if found, err := c.find(ctx, string(commit)); found == "" {
		return false, err
	}
	return c.holds(ctx, "merge-base", "--is-ancestor", string(commit), string(tip))
}

// WorkTreeOf returns the folder in which a branch is checked out, or "".
func (c Clone) WorkTreeOf(ctx context.Context, branch string) (string, error) {
	return c.line(ctx, "for-each-ref", "--count=1", "--format=%(worktreepath)", heads+branch)
}

// StartBranch makes a branch at a commit, or moves it there, and checks it out.
func (c Clone) StartBranch(ctx context.Context, branch string, at git.Hash) error {
	return c.checkout(ctx, "--no-track", "-B", branch, string(at))
}

// Switch checks out the place's branch, or else its commit. Uncommitted changes come along, or make it fail.
func (c Clone) Switch(ctx context.Context, to Place) error {
	if to.Branch == "" {
		return c.checkout(ctx, "--detach", string(to.Commit))
	}
	return c.checkout(ctx, "--no-guess", to.Branch)
}

// checkout spares ignored files, which git would overwrite with those that an older branch tracks.
func (c Clone) checkout(ctx context.Context, args ...string) error {
	before, err := c.Status(ctx)
	if err != nil {
		return err
	}
	args = append(args, "--")
	err = c.run(ctx, append([]string{"checkout", "--quiet", "--no-overwrite-ignore"}, args...)...)
	if interrupted := err != nil && ctx.Err() != nil || Interrupted(err); interrupted && before.Clean() {
		c.finishCheckout(context.WithoutCancel(ctx), args)
	}
	return err
}

// finishCheckout mends a work tree that Ctrl-C has left between two branches. If files have changed, git had
// found nothing of the user's in its way, so force loses nothing.
func (c Clone) finishCheckout(ctx context.Context, args []string) {
	if now, err := c.Status(ctx); err == nil && !now.Clean() {
		force := []string{"-c", "core.hooksPath=" + os.DevNull, "checkout", "--quiet", "--force"}
		_ = c.run(ctx, append(force, args...)...) // else the next command names the changed files
	}
}

// MoveBranch moves a branch that is not checked out, provided that it is at from. An empty to deletes it.
func (c Clone) MoveBranch(ctx context.Context, branch string, from, to git.Hash) error {
	if to == "" {
		return c.run(ctx, "update-ref", "-d", heads+branch, string(from))
	}
	return c.run(ctx, "update-ref", heads+branch, string(to), string(from))
}

// A note is a setting of its branch, so git renames and deletes it with the branch, and all work trees see it.
// The setting names a blob, since the text may be too long for an argument.
const noteKey = ".backport-action"

// Notes returns the note of each branch that has one.
func (c Clone) Notes(ctx context.Context) (map[string]string, error) {
	settings, err := c.settings(ctx, `^branch\..*`+regexp.QuoteMeta(noteKey)+`$`)
	notes := map[string]string{}
	for _, s := range settings {
		text, err := c.line(ctx, "cat-file", "--", "blob", s.value)
		if err == nil {
			notes[strings.TrimSuffix(strings.TrimPrefix(s.key, "branch."), noteKey)] = text
		} else if exitCode(err) <= 0 { // else git gc has removed it
			return nil, err
		}
	}
	return notes, err
}

// SetNote attaches a text to a branch. An empty one removes the note.
func (c Clone) SetNote(ctx context.Context, branch, note string) error {
	if note != "" {
		blob, err := c.writeObject(ctx, "blob", note)
		if err != nil {
			return err
		}
		return c.run(ctx, "config", "--local", "--replace-all", "branch."+branch+noteKey, string(blob))
	}
	const noSuchKey = 5
	if err := c.run(ctx, "config", "--local", "--unset-all", "branch."+branch+noteKey); exitCode(err) != noSuchKey {
		return err
	}
	return nil
}

type setting struct{ key, value string }

func (c Clone) settings(ctx context.Context, keyPattern string) ([]setting, error) {
	out, err := c.lookUp(ctx, "config", "--null", "--get-regexp", keyPattern)
	var found []setting
	for _, record := range records(out) {
		key, value, _ := strings.Cut(record, "\n")
		found = append(found, setting{key, value})
	}
	return found, err
}
