package git

import (
	"os/exec"
	"testing"

	"gotest.tools/v3/assert"
)

func TestABranchNameIsValidIfGitAcceptsIt(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{
		"main", "release/1.0", "é/🙂", "a@b", "a{b}", "a|`$(b)`", "a/-b", "a./b", "a.locked",
		"", "-a", "/a", "a/", "a.", ".a", "a/.b", "a..b", "a//b", "a.lock", "a.lock/b", "a@{b",
		"a b", "a\tb", "a\x7f", "a~", "a^", "a:b", "a?", "a*", "a[", `a\b`,
	} {
		check := exec.Command("git", "check-ref-format", "--branch", name)
		check.Dir, check.Env = dir, []string{"GIT_CONFIG_NOSYSTEM=1"}

		assert.Check(t, ValidBranch(name) == (check.Run() == nil), "%q", name)
	}
}

func TestOnePrefixBeforeABranchIsForgiven(t *testing.T) {
	for written, want := range map[string]string{
		"refs/heads/v1": "v1", "origin/v1": "v1", "refs/remotes/origin/v1": "v1",
		"refs/heads/origin/v1": "origin/v1", "upstream/v1": "upstream/v1", "origin/": "origin/",
	} {
		assert.Equal(t, TrimRefPrefix(written), want)
	}
}
