// Package git holds the plain types that describe a git repository: commits, trees, changes and the
// outcome of a pick. It runs nothing; package gitexec does.
package git

import (
	"strings"
	"time"
)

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
	Signed            string // the armored signature, or ""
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
