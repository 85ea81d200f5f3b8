package e2e

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
)

var landingMethods = []fakegithub.MergeMethod{fakegithub.Squash, fakegithub.Rebase, fakegithub.MergeCommit}

// A handClone is a maintainer's full clone.
type handClone struct {
	t   *testing.T
	dir string
}

func cloneByHand(t *testing.T, repo *fakegithub.Repo) *handClone {
	t.Helper()
	c := &handClone{t, t.TempDir()}
	c.git("clone", "--quiet", "--no-local", "--template=", repo.Dir, ".")
	c.git("config", "credential.helper", "!printf 'username=x-access-token\\npassword="+fakegithub.Token+"\\n'; :")
	return c
}

func (c *handClone) try(program string, args ...string) (string, error) {
	cmd := exec.CommandContext(c.t.Context(), program, args...)
	cmd.Dir = c.dir
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_EDITOR=true", "GIT_TERMINAL_PROMPT=0",
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=maintenance.auto", "GIT_CONFIG_VALUE_0=false",
		"GIT_AUTHOR_NAME=Mia", "GIT_AUTHOR_EMAIL=mia@example.com", "GIT_COMMITTER_NAME=Mia", "GIT_COMMITTER_EMAIL=mia@example.com",
	}
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

func (c *handClone) git(args ...string) string {
	c.t.Helper()
	out, err := c.try("git", args...)
	assert.NilError(c.t, err, out)
	return out
}

// picksCleanly cherry-picks merged pull requests, each of them a plain line of commits, onto a revision.
func (c *handClone) picksCleanly(onto string, pulls ...*fakegithub.Pull) bool {
	c.t.Helper()
	args := []string{"cherry-pick", "-x", "--keep-redundant-commits"}
	for _, pull := range pulls {
		p := pull.Snapshot()
		if len(pull.Repo.Log(p.MergeSHA + "^!")[0].Parents) > 1 {
			p.Landed = p.Commits
		}
		args = append(args, p.Landed...)
	}
	c.git("checkout", "--quiet", "--detach", onto)
	out, err := c.try("git", args...)
	if err != nil {
		assertContains(c.t, out, "CONFLICT")
		c.git("cherry-pick", "--abort")
	}
	return err == nil
}
