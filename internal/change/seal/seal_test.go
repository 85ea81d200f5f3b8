package seal

import (
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

const sealedBranch = "backport-12-to-release/1.0"

var sealedOriginal = forge.Pull{Repo: git.Repo{Owner: "Acme", Name: "Widget"}, Number: 12}

func sealedCommit(seal string) git.Commit {
	return git.Commit{
		Tree: "4b825dc642cb6eb9a060e54bf8d69288fbee4904", Parents: []git.Hash{"1111111111111111111111111111111111111111"},
		Author:    git.Signature{Who: "Zoë <zoe@example.com>", When: time.Unix(1700000000, 0)},
		Committer: git.Signature{Who: "Bot <bot@example.com>", When: time.Unix(1700000060, 0)},
		Message:   "Fix it\n\nBackport-of: #12\n", Seal: seal,
	}
}

// Branches with these seals exist. If this fails, add a version; never change the values.
func TestSealsOfTheFirstVersionAreRecognised(t *testing.T) {
	for want, frozen := range map[Kind]string{
		Clean:       "v1 clean 4f47b76a6de9ee9115a2ef7d3866b1cf",
		UnionMerged: "v1 united 80ceb4190ed3c6cc2349b7484e96f46b",
		Adapted:     "v1 adapted 3ee92b78280e434fd3023864e0471e03",
		Conflict:    "v1 conflict 6a7a31ec9021abc0e471f3094e3df0b3",
		Empty:       "v1 empty f1bd2d1300f05214ed4cd65e8a297ed1",
	} {
		assert.Equal(t, Read(sealedCommit(frozen), sealedOriginal, sealedBranch), want)
	}
}

func TestAnyChangeBreaksTheSeal(t *testing.T) {
	made := sealedCommit(For(sealedCommit(""), sealedOriginal, sealedBranch, Conflict))
	assert.Equal(t, Read(made, forge.Pull{Repo: git.Repo{Owner: "acme", Name: "widget"}, Number: 12}, sealedBranch), Conflict)

	for name, change := range map[string]func(*git.Commit, *forge.Pull, *string){
		"tree":       func(c *git.Commit, _ *forge.Pull, _ *string) { c.Tree = "2222" },
		"parent":     func(c *git.Commit, _ *forge.Pull, _ *string) { c.Parents = []git.Hash{"2222"} },
		"message":    func(c *git.Commit, _ *forge.Pull, _ *string) { c.Message += "More\n" },
		"author":     func(c *git.Commit, _ *forge.Pull, _ *string) { c.Author.Who = "Other <o@example.com>" },
		"committer":  func(c *git.Commit, _ *forge.Pull, _ *string) { c.Committer.Who = "Other <o@example.com>" },
		"time":       func(c *git.Commit, _ *forge.Pull, _ *string) { c.Committer.When = c.Committer.When.Add(time.Second) },
		"kind":       func(c *git.Commit, _ *forge.Pull, _ *string) { c.Seal = "v1 clean" + c.Seal[len("v1 conflict"):] },
		"no seal":    func(c *git.Commit, _ *forge.Pull, _ *string) { c.Seal = "" },
		"original":   func(_ *git.Commit, p *forge.Pull, _ *string) { p.Number++ },
		"repository": func(_ *git.Commit, p *forge.Pull, _ *string) { p.Repo.Name = "other" },
		"branch":     func(_ *git.Commit, _ *forge.Pull, b *string) { *b = "copy" },
	} {
		commit, original, branch := made, sealedOriginal, sealedBranch
		change(&commit, &original, &branch)
		assert.Equal(t, Read(commit, original, branch), None, name)
	}
}
