// Package seal tells the action's own commits from a person's.
//
// A seal is a commit header. It holds a digest of the whole commit and of the branch that it was made
// for, so an amended or rebased copy loses it, whoever the committer is. The digest covers the parent,
// and we build only on a target or on our own commits: a sealed tip therefore vouches for the whole branch.
// A commit that GitHub makes for us has its seal in a trailer.
//
// It guards against accidents. It is no signature: whoever can push could compute one.
package seal

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// A Kind is how a backport's commits came about. The values are stored in seals.
type Kind string

// The kinds.
const (
	None        Kind = "" // the action did not make the commit
	Clean       Kind = "clean"
	UnionMerged Kind = "united"   // union rules settled a conflict, and no line was lost
	Adapted     Kind = "adapted"  // it holds more or less than the original did
	Settled     Kind = "settled"  // the action settled conflicts in which the changes only touch
	Conflict    Kind = "conflict" // with markers
	Empty       Kind = "empty"    // to be filled by hand
)

// Reviewable reports whether the backport is finished enough to ask for reviews.
func (k Kind) Reviewable() bool { return k != Conflict && k != Empty }

// Exact reports whether the backport is the original's change and nothing else, so that it may be merged unseen.
func (k Kind) Exact() bool { return k == Clean || k == UnionMerged }

// For returns the seal of a commit on the branch of a backport of original.
func For(commit git.Commit, original forge.Pull, branch string, kind Kind) string {
	digest := sha256.Sum256(fmt.Appendf(nil, "%s\n%s\n%s\n%s\n%s\n%s %d\n%s %d\n%s",
		nameOf(original), branch, kind, commit.Tree, commit.Parents,
		commit.Author.Who, commit.Author.When.Unix(), commit.Committer.Who, commit.Committer.When.Unix(), commit.Message))
	return fmt.Sprintf("v1 %s %x", kind, digest[:16])
}

// Read returns the kind of the branch at tip, or None if the action did not make it for original.
func Read(tip git.Commit, original forge.Pull, branch string) Kind {
	fields := strings.Fields(tip.Seal)
	if len(fields) == 3 && tip.Seal == For(tip, original, branch, Kind(fields[1])) {
		return Kind(fields[1])
	}
	return readTrailer(tip, original, branch)
}

func nameOf(original forge.Pull) string {
	return fmt.Sprintf("%s#%d", strings.ToLower(original.Repo.String()), original.Number)
}

// Git fetches commits.
type Git interface {
	git.Graph
	Fetch(ctx context.Context, repo git.Repo, depth int, tips ...git.Hash) error
}

// ReadHead fetches the head of a backport, and reads its seal.
func ReadHead(ctx context.Context, g Git, original, backport forge.Pull) (Kind, error) {
	if err := g.Fetch(ctx, backport.Repo, 1, backport.Head.Tip); err != nil {
		return None, err
	}
	head, _ := g.Commit(backport.Head.Tip)
	return Read(head, original, backport.Head.Name), nil
}
