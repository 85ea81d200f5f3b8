package backport

import (
	"context"
	"strings"
	"time"
)

// Git is a private repository that downloads only what it is asked for. It need not be safe for
// concurrent use. A failure with a known cause is a [*Fault].
type Git interface {
	// Fetch makes the tips, and their ancestors to depth generations in all, known to Commit.
	Fetch(ctx context.Context, repo Repo, depth int, tips ...Hash) error
	// Commit returns a commit that was fetched or written, with all its parents named.
	Commit(hash Hash) (Commit, bool)
	// ReadFile returns nil if the tree has no such file.
	ReadFile(ctx context.Context, tree Tree, path string) ([]byte, error)

	// Edits lists the files of each change. A rename is a deletion and an addition.
	Edits(ctx context.Context, changes ...Change) ([][]Edit, error)
	// Renames lists the files that a change renamed.
	Renames(ctx context.Context, change Change) ([]Edit, error)
	// Hunks lists the changed lines of each edit. Binary files have none.
	Hunks(ctx context.Context, edits []Edit) ([][]Hunk, error)
	// AddsMarkers reports whether a change brings in conflict markers such as Pick leaves.
	AddsMarkers(ctx context.Context, change Change) (bool, error)
	// PatchIDs gives changes the same identifier if they add and remove the same lines.
	PatchIDs(ctx context.Context, changes ...Change) ([]string, error)

	// Prefetch downloads, in one batch, the files needed to pick the changes in order onto each tree.
	Prefetch(ctx context.Context, changes []Change, onto ...Tree) error
	// Pick applies a change as git cherry-pick would. Conflicts are part of the result, not an error.
	Pick(ctx context.Context, change Change, onto Tree, rules Rules) (Pick, error)
	// WriteCommit stores a commit and returns its hash.
	WriteCommit(ctx context.Context, commit Commit) (Hash, error)
	// Push sends all updates at once, and returns the outcome of each.
	Push(ctx context.Context, repo Repo, updates []Update) []error
}

// A Hash names a git object.
type Hash string

// Short abbreviates the hash for people.
func (h Hash) Short() string { return string(h[:min(len(h), 12)]) }

// A Commit is a git commit.
type Commit struct {
	Hash, Tree        Hash
	Parents           []Hash
	Author, Committer Signature
	Seal              string // a header that only the action's own commits have
	Message           string
}

// Subject returns the first line of the message.
func (c Commit) Subject() string {
	line, _, _ := strings.Cut(strings.TrimLeft(c.Message, "\r\n"), "\n")
	return strings.TrimSpace(line)
}

// A Signature says who made a commit, and when.
type Signature struct {
	Who  string // "Name <address>"
	When time.Time
}

// A Tree is a state of all files, and the repository that their contents can be downloaded from.
type Tree struct {
	Repo Repo
	Hash Hash
}

// A Change is the difference between two trees of one repository.
type Change struct {
	Repo     Repo
	Old, New Hash
}

// An Edit is what a change did to one file.
type Edit struct {
	Change        Change
	OldPath, Path string // the same, except in a rename
	Old, New      Entry
}

// An Entry is one version of a file. The zero Entry means that there is no such file.
type Entry struct {
	Mode string
	Hash Hash
}

// A Hunk says which lines of the old file became which lines of the new one.
type Hunk struct {
	Old, New Lines
}

// Lines is the range [Start, End), counted from 0. An empty range is the gap before line Start.
type Lines struct {
	Start, End int
}

// A Pick is the outcome of applying a change.
type Pick struct {
	Tree      Tree // with markers in the conflicting files
	Conflicts []ConflictedFile
	Settled   []SettledFile
}

// An Update moves a branch, provided that it is still at From. An empty From means that it must not exist.
type Update struct {
	Branch   string
	From, To Hash
}
