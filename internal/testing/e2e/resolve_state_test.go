package e2e

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
)

// finish resolves both conflicts of twoConflicts, from the first stop.
func (r *resolver) finish() {
	r.t.Helper()
	r.mend("a.txt")
	assertContains(r.t, r.enter(goOn, 1), "commit 3 of 3")
	r.mend("b.txt")
	r.enter(goOn, 0)
	r.w.assertBackportHas("a.txt", "b.txt", "first")
}

// stopsAt runs a git command that must stop at a conflict.
func (r *resolver) stopsAt(path string, args ...string) {
	r.t.Helper()
	out, _ := r.try("git", args...)
	assertContains(r.t, out, "Merge conflict in "+path)
}

func TestResolveAcceptsGitsOwnCommands(t *testing.T) {
	t.Parallel()
	t.Run("--continue", func(t *testing.T) {
		w, r := twoConflicts(t)
		r.enter(resolveIt, 1)
		r.mend("a.txt")
		r.stopsAt("b.txt", "cherry-pick", "--continue")
		r.git("add", "b.txt")
		r.git("cherry-pick", "--continue")
		assertContains(t, r.enter(goOn, 1), "markers were committed in `b.txt`")
		r.mend("b.txt")
		r.git("commit", "--amend", "--no-edit")
		r.enter(goOn, 0)
		w.assertBackportHas("a.txt", "b.txt", "first")
		for _, commit := range commitsOf(w.backport()) {
			assertContains(t, commit.Message, "Backport-of: #1")
		}
	})
	t.Run("--skip", func(t *testing.T) {
		w, r := twoConflicts(t)
		r.enter(resolveIt, 1)
		r.stopsAt("b.txt", "cherry-pick", "--skip")
		assertContains(t, r.enter(goOn, 1), "commit 3 of 3")
		r.git("cherry-pick", "--skip")
		assert.Equal(t, strings.Count(r.enter(goOn, 0), "was skipped"), 2)
		w.assertBackportHas("first")
	})
	t.Run("--abort", func(t *testing.T) {
		_, r := twoConflicts(t)
		before := r.state()
		r.enter(resolveIt, 1)
		r.mend("a.txt")
		r.enter(goOn, 1)
		r.git("cherry-pick", "--abort")
		assertContains(t, r.enter(goOn, 1), "was aborted", resolveIt)
		assertContains(t, r.enter(resolveIt, 1), "commit 2 of 3")
		r.git("cherry-pick", "--abort")
		r.git("switch", "main")
		r.enter(giveUp, 0)
		assert.Equal(t, r.state(), before)
	})
	t.Run("a commit by hand", func(t *testing.T) {
		w, r := twoConflicts(t)
		r.enter(resolveIt, 1)
		r.mend("a.txt")
		r.git("commit", "--message=Mine")
		assertContains(t, r.enter(goOn, 1), "commit 3 of 3")
		r.mend("b.txt")
		r.git("commit", "--message=Mine too")
		r.enter(goOn, 0)
		w.assertBackportHas("a.txt", "b.txt", "first")
	})
	t.Run("another commit in the place of the pick", func(t *testing.T) {
		_, r := twoConflicts(t)
		r.enter(resolveIt, 1)
		r.git("cherry-pick", "--abort")
		r.git("commit", "--allow-empty", "--message=Prepare")
		assertContains(t, r.enter(goOn, 1), "commit 2 of 3")
		assert.Equal(t, r.read("first"), "1\n")
	})
	t.Run("leaving the branch", func(t *testing.T) {
		_, r := twoConflicts(t)
		r.enter(resolveIt, 1)
		r.git("checkout", "--force", "main")
		assertContains(t, r.enter(goOn, 1), "commit 2 of 3")
		assert.Equal(t, r.git("branch", "--show-current"), ourBranch)
	})
}

// atLastConflict stops at the third commit of twoConflicts.
func atLastConflict(t *testing.T) (*world, *resolver) {
	t.Helper()
	w, r := twoConflicts(t)
	r.enter(resolveIt, 1)
	r.mend("a.txt")
	r.enter(goOn, 1)
	return w, r
}

func TestResolveLeavesOutOnlyWhatWasSkipped(t *testing.T) {
	t.Parallel()
	t.Run("git stash and git reset", func(t *testing.T) {
		w, r := atLastConflict(t)
		r.mend("b.txt")
		r.git("stash")
		assertContains(t, r.enter(goOn, 1), "reset or stashed", "commit 3 of 3")
		r.git("reset", "--hard")
		assertContains(t, r.enter(resolveIt, 1), "reset or stashed", "commit 3 of 3")
		assert.Equal(t, len(w.repo.OpenedByAPI()), 0)
	})
	t.Run("a new file that git reset has unstaged", func(t *testing.T) {
		w := newWorld(t)
		w.repo.Commit(release, edit("a.txt", changed{3: "release"}))
		w.merged(fix(), fakegithub.Write("first", "1\n"))
		r := w.resolver(w.repo)
		r.enter(resolveIt, 1)
		r.git("reset")
		r.mend("a.txt")
		assertContains(t, r.enter(goOn, 1), "not tracked: `first`")
		r.git("add", "first")
		r.enter(goOn, 0)
		w.assertBackportHas("a.txt", "first")
	})
	t.Run("an --abort that looks like a --skip", func(t *testing.T) {
		w, r := atLastConflict(t)
		r.git("checkout", "--force", "main")
		r.enter(goOn, 1)
		for range 2 {
			r.git("cherry-pick", "--abort")
			assertContains(t, r.enter(resolveIt, 1), "skipped or aborted", "commit 3 of 3")
		}
		r.git("cherry-pick", "--skip")
		assertContains(t, r.enter(goOn, 0), "was skipped")
		w.assertBackportHas("a.txt", "first")
	})
	t.Run("without a reflog", func(t *testing.T) {
		w, r := atLastConflict(t)
		r.git("config", "core.logAllRefUpdates", "false")
		assert.NilError(t, os.RemoveAll(filepath.Join(r.dir, ".git", "logs")))
		r.git("cherry-pick", "--skip")
		assertContains(t, r.enter(goOn, 1), "skipped or aborted")
		r.git("cherry-pick", "--skip")
		r.enter(goOn, 0)
		w.assertBackportHas("a.txt", "first")
	})
}

func TestResolveLosesNobodysWork(t *testing.T) {
	t.Parallel()
	t.Run("--abort puts everything back", func(t *testing.T) {
		_, r := twoConflicts(t)
		r.git("branch", ourBranch, "origin/"+release)
		r.git("switch", "--detach")
		r.write("untracked", "mine\n")
		before := r.state()
		r.enter(resolveIt, 1)
		r.enter(giveUp, 0)
		assert.Equal(t, r.state(), before)
	})
	t.Run("--abort keeps a commit by hand", func(t *testing.T) {
		_, r := twoConflicts(t)
		r.enter(resolveIt, 1)
		r.mend("a.txt")
		r.git("commit", "--message=Mine")
		assertContains(t, r.enter(giveUp, 0), "it stays")
		assert.Equal(t, r.git("branch", "--show-current")+r.git("log", "-1", "--format= %s", ourBranch), "mainMine")
		assertContains(t, r.enter(resolveIt, 1), "commit 3 of 3")
	})
	t.Run("changes, and a branch of that name", func(t *testing.T) {
		w, r := twoConflicts(t)
		r.git("switch", "--create", ourBranch)
		r.mend("b.txt")
		assertContains(t, r.enter(resolveIt, 1), "has changes, in `b.txt`")
		r.git("commit", "--message=Mine")
		before := r.state()
		assertContains(t, r.enter(resolveIt, 1), "never reset", "git branch -m")
		w.repo.CreateBranch("theirs-1-"+release, "main")
		assertContains(t, r.enter(resolveIt+" --branch-name theirs-{number}-{target}", 1), "never overwritten")
		assert.Equal(t, r.state(), before)
	})
	t.Run("an ignored file that the change adds", func(t *testing.T) {
		_, r := twoConflicts(t)
		r.write(".gitignore", "first\n")
		r.write("first", "mine\n")
		assertContains(t, r.enter(resolveIt, 1), "would overwrite", "`first`", goOn)
		r.git("clean", "--force", "-X")
		assertContains(t, r.enter(goOn, 1), "commit 2 of 3")
	})
	t.Run("a branch that is pushed meanwhile", func(t *testing.T) {
		w, r := twoConflicts(t)
		r.enter(resolveIt, 1)
		r.stopsAt("b.txt", "cherry-pick", "--skip")
		r.mend("b.txt")
		w.repo.CreateBranch(ourBranch, "main")
		assertContains(t, r.enter(goOn, 1), "never overwritten")
		assert.Equal(t, w.repo.SHA(ourBranch), w.repo.SHA("main"))
		r.git("branch", "--move", "mine")
		r.enter(goOn, 0)
		assert.Equal(t, w.backport().Snapshot().Head, "mine")
	})
	t.Run("a second work tree", func(t *testing.T) {
		w, r := twoConflicts(t)
		second := *r
		second.handClone = &handClone{t, filepath.Join(t.TempDir(), "second")}
		r.git("worktree", "add", "--detach", second.dir)
		second.enter(resolveIt, 1)
		for _, line := range []string{resolveIt, goOn, giveUp} {
			assertContains(t, r.enter(line, 1), "is checked out in", "second")
		}
		assertContains(t, second.enter("resolve 1 "+newer, 1), "is under way here")
		r.enter("resolve 1 "+newer, 0)
		assert.Equal(t, w.backport().Snapshot().Base, newer)
		second.mend("a.txt")
		assertContains(t, second.enter(goOn, 1), "commit 3 of 3")
	})
	t.Run("a hook and a signer that refuse", func(t *testing.T) {
		_, r := twoConflicts(t)
		r.git("config", "commit.gpgSign", "true")
		r.git("config", "gpg.program", "false")
		assertContains(t, r.enter(resolveIt, 1), "not committed", "sign", goOn)
		r.git("config", "commit.gpgSign", "false")
		r.hook("pre-commit", "echo not today; exit 1")
		assertContains(t, r.enter(goOn, 1), "not today", goOn)
		r.enter(giveUp, 0)
		assert.Equal(t, r.git("branch", "--format=%(refname:short)"), "main")
	})
}

// interruptible makes a git that stops the program at the first command that starts in a given way, before or
// after git has done it. Its result reports whether the program said so, and how to go on.
func (r *resolver) interruptible() (enter func(line, at string, after bool) bool) {
	bin := r.t.TempDir()
	system, err := r.try("sh", "-c", "command -v git")
	assert.NilError(r.t, err)
	pipe := filepath.Join(bin, "reached")
	_, err = r.try("mkfifo", pipe)
	assert.NilError(r.t, err)
	writeShellScript(r.t, filepath.Join(bin, "git"), fmt.Sprintf(`case "$*" in "${STOP_AT:-never}"*)
		test "$STOP_AFTER" = false || %[1]s "$@"
		echo >%[2]s; exec tail -f /dev/null;;
		esac; exec %[1]s "$@"`, system, pipe))
	return func(line, at string, after bool) bool {
		ctx, cancel := context.WithCancel(r.t.Context())
		defer cancel()
		reached, err := os.OpenFile(pipe, os.O_RDWR, 0)
		assert.NilError(r.t, err)
		defer reached.Close()
		go func() {
			_, _ = reached.Read(make([]byte, 1))
			cancel()
		}()
		stopped := *r
		stopped.env = append([]string{}, r.env...)
		stopped.env = append(stopped.env, "PATH="+bin+":"+os.Getenv("PATH"), "STOP_AT="+at, fmt.Sprint("STOP_AFTER=", after))
		code, output := stopped.call(ctx, line)
		assert.Equal(r.t, code, 1, output)
		return strings.Contains(output, "interrupted") && (strings.Contains(output, goOn) || strings.Contains(output, "same command"))
	}
}

func TestResolveGoesOnAfterCtrlC(t *testing.T) {
	t.Parallel()
	t.Run("at each git command", func(t *testing.T) {
		w, r := twoConflicts(t)
		interrupt := r.interruptible()
		for _, at := range []string{"ls-remote", "fetch", "checkout"} {
			assert.Assert(t, interrupt(resolveIt, at, false), at)
		}
		assert.Assert(t, interrupt(resolveIt, "checkout", true))
		assert.Assert(t, interrupt(goOn, "cherry-pick", false))
		assert.Assert(t, interrupt(goOn, "cherry-pick", true))
		r.mend("a.txt")
		assert.Assert(t, interrupt(goOn, "commit", false))
		assert.Assert(t, interrupt(goOn, "commit", true))
		assert.Assert(t, interrupt(goOn, "cherry-pick", true))
		r.mend("b.txt")
		assert.Assert(t, interrupt(goOn, "commit", true))
		assert.Assert(t, interrupt(goOn, "push", true))
		assert.Assert(t, interrupt(goOn, "checkout", true))
		r.enter(goOn, 0)
		w.assertBackportHas("a.txt", "b.txt", "first")
		assert.Equal(t, len(commitsOf(w.backport()))+strings.Count(r.state(), "backport-action"), 3)
	})
	t.Run("and can be given up", func(t *testing.T) {
		_, r := twoConflicts(t)
		before, interrupt := r.state(), r.interruptible()
		for _, at := range []string{"config --local", "checkout", "cherry-pick"} {
			assert.Assert(t, interrupt(resolveIt, at, true), at)
			r.enter(giveUp, 0)
			assert.Equal(t, r.state(), before, at)
		}
	})
	t.Run("inside git cherry-pick", func(t *testing.T) {
		_, r := twoConflicts(t)
		r.hook("post-commit", `rm "$0"; kill $PPID`)
		assertContains(t, r.enter(resolveIt, 1), goOn)
		assertContains(t, r.enter(goOn, 1), "commit 2 of 3")
		r.finish()
	})
	t.Run("inside git checkout", func(t *testing.T) {
		w, r := twoConflicts(t)
		w.repo.Commit(release, fakegithub.Write(".gitattributes", "b.txt filter=interrupt\n"))
		r.git("config", "filter.interrupt.smudge", "if mkdir .git/once; then kill $PPID; fi; cat")
		assertContains(t, r.enter(resolveIt, 1), "interrupted")
		assert.Equal(t, r.git("status", "--porcelain"), "")
		assertContains(t, r.enter(goOn, 1), "commit 2 of 3")
	})
	t.Run("at each write to GitHub", func(t *testing.T) {
		w, r := twoConflicts(t)
		r.enter(resolveIt+" --reviewers rev1", 1)
		r.mend("a.txt")
		r.enter(goOn, 1)
		r.mend("b.txt")
		interrupted := map[string]bool{}
		for code := 1; code != 0; {
			ctx, cancel := context.WithCancel(t.Context())
			w.hub.SetFaultHook(func(request fakegithub.Request) fakegithub.Fault {
				if request.Write && !request.Git && !interrupted[request.Path] {
					interrupted[request.Path] = true
					cancel()
				}
				return fakegithub.Fault{}
			})
			var output string
			code, output = r.call(ctx, goOn)
			assert.Assert(t, code == 0 || ctx.Err() != nil, output)
			cancel()
		}
		b := w.backport().Snapshot()
		assert.Assert(t, len(interrupted) >= 3)
		assert.Equal(t, fmt.Sprint(b.Labels, b.Reviewers, b.Assignees), "[backport] [rev1] [author]")
	})
}
