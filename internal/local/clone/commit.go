package clone

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/org/backport-action/internal/git"
)

// Committer returns the user's "Name <address>".
func (c Clone) Committer(ctx context.Context) (string, error) {
	ident, err := c.line(ctx, "var", "GIT_COMMITTER_IDENT")
	return ident[:strings.LastIndexByte(ident, '>')+1], err
}

// WriteCommit stores a commit with one parent, and moves no branch.
func (c Clone) WriteCommit(ctx context.Context, commit git.Commit) (git.Hash, error) {
	signature := func(s git.Signature) string {
		return fmt.Sprint(s.Who, " ", s.When.Unix(), " ", s.When.Format("-0700"))
	}
	return c.writeObject(ctx, "commit", fmt.Sprintf("tree %s\nparent %s\nauthor %s\ncommitter %s\n\n%s",
		commit.Tree, commit.Parents[0], signature(commit.Author), signature(commit.Committer), commit.Message))
}

// Log lists, oldest first, the commits that to has and from lacks. Only Hash, Author and Message are set.
func (c Clone) Log(ctx context.Context, from, to git.Hash) ([]git.Commit, error) {
	return c.log(ctx, "--reverse", "--first-parent", fmt.Sprintf("%s..%s", from, to))
}

// Commit reads one commit, as Log does.
func (c Clone) Commit(ctx context.Context, hash git.Hash) (git.Commit, error) {
	commits, err := c.log(ctx, "--no-walk", string(hash))
	if len(commits) == 0 {
		return git.Commit{}, err
	}
	return commits[0], nil
}

func (c Clone) log(ctx context.Context, args ...string) ([]git.Commit, error) {
	list := []string{"rev-list", "--no-commit-header", "--encoding=UTF-8", "--format=%H%n%an <%ae>%n%at%n%B%x00"}
	out, err := c.Git.Run(ctx, "", append(append(list, args...), "--")...)
	var commits []git.Commit
	for _, record := range records(out) {
		if fields := strings.SplitN(strings.TrimPrefix(record, "\n"), "\n", 4); len(fields) == 4 {
			seconds, _ := strconv.ParseInt(fields[2], 10, 64) // git, too, reads a broken date as 0
			author := git.Signature{Who: fields[1], When: time.Unix(seconds, 0)}
			commits = append(commits, git.Commit{Hash: git.Hash(fields[0]), Author: author, Message: fields[3]})
		}
	}
	return commits, err
}

// SameFiles reports whether two commits have the same tree.
func (c Clone) SameFiles(ctx context.Context, a, b git.Hash) (bool, error) {
	return c.holds(ctx, "diff-tree", "--quiet", "-r", string(a), string(b), "--")
}
