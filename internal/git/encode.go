package git

import (
	"fmt"
	"strings"
)

// The headers that hold [Commit.Seal] and [Commit.Signed].
const (
	SealHeader   = "backport-action"
	SignedHeader = "gpgsig"
)

// Encode returns a commit as git stores it. Without Signed, that is also the text that a signature covers.
func Encode(commit Commit) string {
	var raw strings.Builder
	header := func(name, value string) {
		if value != "" {
			fmt.Fprintf(&raw, "%s %s\n", name, strings.ReplaceAll(value, "\n", "\n "))
		}
	}
	header("tree", string(commit.Tree))
	for _, parent := range commit.Parents {
		header("parent", string(parent))
	}
	header("author", commit.Author.encode())
	header("committer", commit.Committer.encode())
	header(SealHeader, commit.Seal)
	header(SignedHeader, commit.Signed)
	return raw.String() + "\n" + commit.Message
}

func (s Signature) encode() string {
	return fmt.Sprintf("%s %d %s", s.Who, s.When.Unix(), s.When.Format("-0700"))
}
