package presence

import (
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

func TestATraceFollowsCopiesAndReverts(t *testing.T) {
	const (
		copied   = "Fix it (#1) (#5)\n\nBackport-of: #1"
		reverted = "Revert \"Fix it (#1) (#5)\" (#6)\n\nThis reverts commit 0000000."
		pickA    = "First\n\n(cherry picked from commit aaaaaaa)"
		pickB    = "Second\n\n(cherry picked from commit bbbbbbb)"
	)
	// The target's commits are 0000000, 1111111 and so on.
	for _, c := range []struct {
		name, want string
		messages   []string
	}{
		{"our trailer", "held", []string{copied}},
		{"the trailer of another", "absent", []string{"Fix\n\nBackport-of: #12", "Fix\n\nBackport-of: other/repo#1"}},
		{"every commit picked", "held", []string{pickA, pickB}},
		{"one commit of two picked", "absent", []string{pickB}},
		{"a revert", "reverted", []string{copied, reverted}},
		{"a revert by GitHub's button", "reverted", []string{copied, "Undo (#6)\n\nReverts acme/widget#5"}},
		{"a revert by subject", "reverted", []string{copied, `Revert "Fix it (#1) (#5)"`}},
		{"a revert of a namesake", "held", []string{copied, "Revert \"Fix it\"\n\nThis reverts commit fffffff."}},
		{"a revert of one commit", "reverted", []string{pickA, pickB, "Undo\n\nThis reverts commit 1111111."}},
		{"a revert reverted", "held", []string{copied, reverted, "Again\n\nThis reverts commit 1111111."}},
		{"a merged revert reapplied", "held", []string{copied, reverted, "Reapply \"Fix it (#1) (#5)\"\n\nThis reverts commit fffffff."}},
		{"reverted a second time", "reverted", []string{copied, reverted, "This reverts commit 1111111.", "This reverts commit 2222222."}},
		{"one revert of two reverted", "reverted", []string{pickA, pickB, "This reverts commit 1111111.", "This reverts commit 0000000.", "This reverts commit 3333333."}},
		{"copied anew", "held", []string{copied, reverted, copied}},
	} {
		t.Run(c.name, func(t *testing.T) {
			assert.Equal(t, traced([]git.Commit{{Hash: "aaaaaaa", Message: "First"}, {Hash: "bbbbbbb", Message: "Second"}}, c.messages), c.want)
		})
	}
}

func TestAPullRequestThatRevertsItsOwnCommitIsNotReverted(t *testing.T) {
	const undo = "Revert \"Debug\"\n\nThis reverts commit aaaaaaa."
	landed := []git.Commit{{Hash: "aaaaaaa", Message: "Debug"}, {Hash: "bbbbbbb", Message: undo}}

	assert.Equal(t, traced(landed, []string{"Squashed (#5)\n\n* Debug\n\n* " + undo + "\n\nBackport-of: #1"}), "held")
}

func traced(landed []git.Commit, messages []string) string {
	repo := git.Repo{Owner: "acme", Name: "widget"}
	var commits []git.Commit
	for i, text := range messages {
		commits = append(commits, git.Commit{Hash: git.Hash(strings.Repeat(fmt.Sprint(i), 40)), Message: text})
	}
	switch t := newTrace(forge.Pull{Repo: repo, Number: 1, Title: "Fix it", MergeCommit: "bbbbbbb", Commits: 2}, landed, repo).follow(commits, nil); {
	case t.revert() != nil:
		return "reverted"
	case t.holder() != nil:
		return "held"
	}
	return "absent"
}
