package backport

import (
	"testing"
	"time"

	"gotest.tools/v3/assert"
)

const sealedBranch = "backport-12-to-release/1.0"

var sealedOriginal = Pull{Repo: Repo{"Acme", "Widget"}, Number: 12}

func sealedCommit(seal string) Commit {
	return Commit{
		Tree: "4b825dc642cb6eb9a060e54bf8d69288fbee4904", Parents: []Hash{"1111111111111111111111111111111111111111"},
		Author:    Signature{"Zoë <zoe@example.com>", time.Unix(1700000000, 0)},
		Committer: Signature{"Bot <bot@example.com>", time.Unix(1700000060, 0)},
		Message:   "Fix it\n\nBackport-of: #12\n", Seal: seal,
	}
}

// Branches with these seals exist. If this fails, add a version; never change the values.
func TestSealsOfTheFirstVersionAreRecognised(t *testing.T) {
	for want, frozen := range map[makeup]string{
		makeupClean:    "v1 clean 4f47b76a6de9ee9115a2ef7d3866b1cf",
		makeupUnited:   "v1 united 80ceb4190ed3c6cc2349b7484e96f46b",
		makeupAdapted:  "v1 adapted 3ee92b78280e434fd3023864e0471e03",
		makeupConflict: "v1 conflict 6a7a31ec9021abc0e471f3094e3df0b3",
		makeupEmpty:    "v1 empty f1bd2d1300f05214ed4cd65e8a297ed1",
	} {
		assert.Equal(t, unseal(sealedCommit(frozen), sealedOriginal, sealedBranch), want)
	}
}

func TestAnyChangeBreaksTheSeal(t *testing.T) {
	made := sealedCommit(seal(sealedCommit(""), sealedOriginal, sealedBranch, makeupConflict))
	assert.Equal(t, unseal(made, Pull{Repo: Repo{"acme", "widget"}, Number: 12}, sealedBranch), makeupConflict)

	for name, change := range map[string]func(*Commit, *Pull, *string){
		"tree":       func(c *Commit, _ *Pull, _ *string) { c.Tree = "2222" },
		"parent":     func(c *Commit, _ *Pull, _ *string) { c.Parents = []Hash{"2222"} },
		"message":    func(c *Commit, _ *Pull, _ *string) { c.Message += "More\n" },
		"author":     func(c *Commit, _ *Pull, _ *string) { c.Author.Who = "Other <o@example.com>" },
		"committer":  func(c *Commit, _ *Pull, _ *string) { c.Committer.Who = "Other <o@example.com>" },
		"time":       func(c *Commit, _ *Pull, _ *string) { c.Committer.When = c.Committer.When.Add(time.Second) },
		"makeup":     func(c *Commit, _ *Pull, _ *string) { c.Seal = "v1 clean" + c.Seal[len("v1 conflict"):] },
		"no seal":    func(c *Commit, _ *Pull, _ *string) { c.Seal = "" },
		"original":   func(_ *Commit, p *Pull, _ *string) { p.Number++ },
		"repository": func(_ *Commit, p *Pull, _ *string) { p.Repo.Name = "other" },
		"branch":     func(_ *Commit, _ *Pull, b *string) { *b = "copy" },
	} {
		commit, original, branch := made, sealedOriginal, sealedBranch
		change(&commit, &original, &branch)
		assert.Equal(t, unseal(commit, original, branch), makeup(""), name)
	}
}
