package seal

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/git"
)

func madeByGitHub(trailer string) git.Commit {
	commit := sealedCommit("")
	commit.Committer.Who, commit.Signed = "GitHub <noreply@github.com>", "-----BEGIN PGP SIGNATURE-----"
	commit.Message = "Fix it\n\n" + trailer + "\nBackport-of: #12\n"
	return commit
}

// Branches with these seals exist. If this fails, add a version; never change the values.
func TestSealsOfTheSecondVersionAreRecognised(t *testing.T) {
	for want, frozen := range map[Kind]string{
		Clean:       "Backport-seal: v2 clean d13f19070474bfe3d4eabda2853d3202",
		UnionMerged: "Backport-seal: v2 united e2639a515c1dd295829f7f67d44f6dc7",
		Adapted:     "Backport-seal: v2 adapted c9462cd2b66d2a199cdebf5f80d5860e",
		Settled:     "Backport-seal: v2 settled 9d02ecc39e2de307db5df8a95ffb4a00",
		Conflict:    "Backport-seal: v2 conflict 699bf41ca21b5a1b118e999c633429ed",
		Empty:       "Backport-seal: v2 empty 5a2ebb4b97abce0511ac3e8244c41ae1",
	} {
		assert.Equal(t, Read(madeByGitHub(frozen), sealedOriginal, sealedBranch), want)
	}
}

func TestATrailerOutlastsWhatGitHubChoosesAndNoOtherChange(t *testing.T) {
	made := madeByGitHub(Trailer(sealedCommit(""), sealedOriginal, sealedBranch, Conflict))
	for name, c := range map[string]struct {
		change func(*git.Commit)
		want   Kind
	}{
		"author":      {func(c *git.Commit) { c.Author = git.Signature{Who: "app[bot] <a@example.com>"} }, Conflict},
		"white space": {func(c *git.Commit) { c.Message = strings.TrimSpace(c.Message) }, Conflict},
		"a server":    {func(c *git.Commit) { c.Committer.Who = "GitHub Enterprise <noreply@example.com>" }, Conflict},
		"tree":        {func(c *git.Commit) { c.Tree = "2222" }, None},
		"parent":      {func(c *git.Commit) { c.Parents = []git.Hash{"2222"} }, None},
		"message":     {func(c *git.Commit) { c.Message += "More\n" }, None},
		"kind":        {func(c *git.Commit) { c.Message = strings.Replace(c.Message, "conflict", "clean", 1) }, None},
		"committer":   {func(c *git.Commit) { c.Committer.Who = "Other <o@example.com>" }, None},
		"unsigned":    {func(c *git.Commit) { c.Signed = "" }, None},
	} {
		commit := made
		c.change(&commit)
		assert.Equal(t, Read(commit, sealedOriginal, sealedBranch), c.want, name)
	}
	other := sealedOriginal
	other.Number++
	assert.Equal(t, Read(made, other, sealedBranch), None)
	assert.Equal(t, Read(made, sealedOriginal, "copy"), None)
}
