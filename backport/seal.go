package backport

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"
)

// A seal is a commit header by which the action knows its own work. It holds a digest of the whole
// commit and of the branch that it was made for, so an amended or rebased copy loses it, whoever the
// committer is. The digest covers the parent, and we build only on a target or on our own commits:
// a sealed tip therefore vouches for the whole branch.
//
// It guards against accidents. It is no signature: whoever can push could compute one.

// A makeup is how a backport's commits came about. The values are stored in seals.
type makeup string

const (
	makeupClean    makeup = "clean"
	makeupUnited   makeup = "united"   // union rules settled a conflict, and no line was lost
	makeupAdapted  makeup = "adapted"  // it holds more or less than the original did
	makeupConflict makeup = "conflict" // with markers
	makeupEmpty    makeup = "empty"    // to be filled by hand
)

func (m makeup) reviewable() bool { return m != makeupConflict && m != makeupEmpty }
func (m makeup) exact() bool      { return m == makeupClean || m == makeupUnited }

func seal(commit Commit, original Pull, branch string, m makeup) string {
	digest := sha256.Sum256(fmt.Appendf(nil, "%s#%d\n%s\n%s\n%s\n%s\n%s %d\n%s %d\n%s",
		strings.ToLower(original.Repo.String()), original.Number, branch, m, commit.Tree, commit.Parents,
		commit.Author.Who, commit.Author.When.Unix(), commit.Committer.Who, commit.Committer.When.Unix(), commit.Message))
	return fmt.Sprintf("v1 %s %x", m, digest[:16])
}

// unseal returns the makeup of the branch at tip, or "" if the action did not make it for original.
func unseal(tip Commit, original Pull, branch string) makeup {
	if fields := strings.Fields(tip.Seal); len(fields) == 3 && tip.Seal == seal(tip, original, branch, makeup(fields[1])) {
		return makeup(fields[1])
	}
	return ""
}

// makeupOf fetches a backport's head and unseals it.
func (r *run) makeupOf(ctx context.Context, backport Pull) (makeup, error) {
	if err := r.Git.Fetch(ctx, backport.Repo, 1, backport.Head.Tip); err != nil {
		return "", err
	}
	head, _ := r.Git.Commit(backport.Head.Tip)
	return unseal(head, r.pull, backport.Head.Name), nil
}
