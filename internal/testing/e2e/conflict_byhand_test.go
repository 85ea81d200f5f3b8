package e2e

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
)

var (
	printedBlock  = regexp.MustCompile("(?s)```sh\n(.*?)\n```")
	printedLink   = regexp.MustCompile(`\[open the pull request\]\((.*?)\)`)
	printedFinish = regexp.MustCompile("`(git cherry-pick --continue)`(?:.*`(git cherry-pick --skip)`)?.*`(git push [^`]*)`")
)

// followComment does what a comment says, through to the push. The conflict must be in a.txt.
func (c *handClone) followComment(comment, branch string) {
	c.t.Helper()
	out, _ := c.try("sh", "-c", only(c.t, printedBlock.FindAllStringSubmatch(comment, -1))[1])
	assert.Equal(c.t, c.git("diff", "--name-only", "--diff-filter=U"), "a.txt", out)
	assert.Equal(c.t, c.git("branch", "--show-current"), branch)

	finish := printedFinish.FindStringSubmatch(comment)
	out, err := c.try("sh", "-c", "echo resolved >a.txt && git add a.txt && "+finish[1])
	if strings.Contains(out, "now empty") && finish[2] != "" {
		out, err = c.try("sh", "-c", finish[2])
	}
	assert.NilError(c.t, err, out)
	out, err = c.try("sh", "-c", finish[3])
	assert.NilError(c.t, err, out)
}

func TestThePrintedCommandsWorkInAStaleClone(t *testing.T) {
	three := []fakegithub.Change{fakegithub.Write("before", "1\n"), fix(), fakegithub.Write("after", "2\n")}
	long := three
	for i := range 10 {
		long = append(long, fakegithub.Write("more", fmt.Sprintln(i)))
	}
	for name, c := range map[string]struct {
		method     fakegithub.MergeMethod
		changes    []fakegithub.Change
		mergedBase bool
		onTarget   []fakegithub.Change
		commits    int
	}{
		"squash":                    {method: fakegithub.Squash, changes: three, commits: 1},
		"rebase":                    {method: fakegithub.Rebase, changes: three, commits: 3},
		"long rebase":               {method: fakegithub.Rebase, changes: long, commits: 13},
		"merge":                     {method: fakegithub.MergeCommit, changes: three, commits: 3},
		"merge with a merge in it":  {method: fakegithub.MergeCommit, changes: three, mergedBase: true, commits: 1},
		"empty before the conflict": {method: fakegithub.Rebase, changes: three, onTarget: three[:1], commits: 2},
		"empty after the conflict":  {method: fakegithub.Rebase, changes: three, onTarget: three[2:], commits: 2},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			stale := cloneByHand(t, w.repo)
			w.repo.Commit(release, append([]fakegithub.Change{edit("a.txt", changed{3: "release"})}, c.onTarget...)...)
			pull := w.open(c.changes...)
			if w.repo.Commit("main", fakegithub.Write("meanwhile", "not wanted\n")); c.mergedBase {
				pull.MergeBaseIntoHead(nil)
			}
			pull.Merge(fakegithub.MergeOptions{Method: c.method})
			branch := w.dispatch(pull, release).ended(1, statuses{release: "conflict"}).result().Branch

			stale.followComment(only(t, said(pull)), branch)

			assert.Equal(t, len(w.repo.Log(release+".."+branch)), c.commits)
			assert.Equal(t, w.repo.File(branch, "a.txt"), "resolved\n")
			assert.Equal(t, w.repo.Git("diff", "--name-only", "main", branch), "a.txt\nmeanwhile")

			link, err := url.Parse(printedLink.FindStringSubmatch(only(t, said(pull)))[1])
			assert.NilError(t, err)
			w.repo.Open(fakegithub.PullSpec{Base: release, Head: branch, Title: link.Query().Get("title")})
			w.sweep().ended(0, statuses{release: "exists"})
		})
	}
}

func TestThePrintedCommandsKeepShellCharactersAsText(t *testing.T) {
	const target = `r/$(touch${IFS}ran);'"&|<>!#{a,b}`
	w := newWorld(t, target)
	stale := cloneByHand(t, w.repo)
	w.repo.Commit(target, edit("a.txt", changed{3: "release"}))
	pull := w.merged(fix())
	branch := w.label(pull, "backport "+target).ended(1, statuses{target: "conflict"}).result().Branch

	stale.followComment(only(t, said(pull)), branch)

	assert.Equal(t, w.repo.File(branch, "a.txt"), "resolved\n")
	assert.Equal(t, stale.git("status", "--porcelain"), "")
}

func TestThePrintedCommandsReachAnotherRepository(t *testing.T) {
	w := newWorld(t)
	other, target, allowed := w.conflictSibling()
	stale := cloneByHand(t, other)
	other.Commit("master", edit("a.txt", changed{3: "gadget"}))
	pull := w.merged(fix())
	branch := w.dispatch(pull, target, allowed).ended(1, statuses{target: "conflict"}).result().Branch

	stale.followComment(only(t, said(pull)), branch)

	assert.Equal(t, other.File(branch, "a.txt"), "resolved\n")
	assert.Equal(t, other.SHA(branch+"^"), other.SHA("master"))
}

func TestThePrintedCommandsWorkInACloneOfAFork(t *testing.T) {
	w := newWorld(t)
	fork := w.repo.Fork("outsider")
	stale := cloneByHand(t, fork)
	pull := w.conflicting()
	branch := w.dispatch(pull, release).ended(1, statuses{release: "conflict"}).result().Branch

	stale.followComment(only(t, said(pull)), branch)

	assert.Equal(t, fork.Git("rev-parse", branch+"^"), w.repo.SHA(release))
}
