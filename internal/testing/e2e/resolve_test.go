package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
)

func TestResolveMakesTheBackportThatTheActionWould(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		method     fakegithub.MergeMethod
		mergedBase bool
		commits    int
	}{
		"squash":                   {fakegithub.Squash, false, 1},
		"rebase":                   {fakegithub.Rebase, false, 2},
		"merge":                    {fakegithub.MergeCommit, false, 2},
		"merge with a merge in it": {fakegithub.MergeCommit, true, 1},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			r := w.resolver(w.repo)
			r.hook("commit-msg", "echo ran >.git/hook")
			w.repo.Commit(release, edit("a.txt", changed{3: "release"}))
			change := fix()
			change.Message = "Fix it\n\n#1 was wrong"
			pull := w.repo.Open(fakegithub.PullSpec{
				Title: "Fix the thing", Changes: []fakegithub.Change{change, fakegithub.Write("first", "1\n")},
				Reviews: []fakegithub.Review{{Login: "rev1"}},
			})
			if w.repo.Commit("main", fakegithub.Write("meanwhile", "not wanted\n")); c.mergedBase {
				pull.MergeBaseIntoHead(nil)
			}
			pull.Merge(fakegithub.MergeOptions{Method: c.method})

			assertContains(t, r.enter(resolveIt+" --labels mine --sign-off", 1), "`a.txt`: both changed", goOn, giveUp)
			r.git("add", "a.txt")
			assertContains(t, r.enter(goOn, 1), "markers are left in `a.txt`")
			r.write("a.txt", mended("a.txt"))
			assertContains(t, r.enter(goOn, 1), "not staged")
			r.git("add", "a.txt")
			output := r.enter(goOn, 0)

			b := w.backport().Snapshot()
			assertContains(t, output, b.URL)
			w.assertBackportHas("a.txt", "first")
			assert.Equal(t, fmt.Sprintln(b.Title, b.Author, b.Labels, b.Reviewers, b.Assignees, b.Draft),
				"[release/1.0] Fix the thing mia [mine] [rev1] [author] false\n")
			commits := commitsOf(w.backport())
			assert.Equal(t, len(commits), c.commits)
			for _, commit := range commits {
				raw := w.repo.Git("cat-file", "commit", commit.SHA)
				assertContains(t, raw, "\ncommitter Mia", "(cherry picked from commit ", "Backport-of: #1\nSigned-off-by: Mia")
				assert.Assert(t, !strings.Contains(raw, "\nauthor Mia") && !strings.Contains(raw, "\nbackport-action "), raw)
			}
			assert.Assert(t, c.commits == 1 || strings.Contains(commits[0].Message, "\n#1 was wrong"))
			assert.Equal(t, r.git("branch", "--show-current")+" "+r.read(".git/hook"), "main ran\n")
		})
	}
}

func TestResolveDoublesNothing(t *testing.T) {
	w := newWorld(t)
	w.merged(fix())
	r := w.resolver(w.repo)
	r.enter(resolveIt, 0)

	assertContains(t, r.enter(resolveIt, 0), "open already", w.backport().Snapshot().URL)
	w.backport().Merge(fakegithub.MergeOptions{})
	assertContains(t, r.enter(resolveIt, 0), "has it already")
	assertContains(t, r.enter(goOn, 1), "No backport is under way")
	assert.Equal(t, len(w.repo.OpenedByAPI()), 1)
}

func TestResolvePutsBackAPickThatComesOutEmpty(t *testing.T) {
	w := newWorld(t)
	w.conflicting()
	r := w.resolver(w.repo)
	before := r.state()
	r.enter(resolveIt, 1)
	r.git("checkout", "HEAD", "a.txt")

	assertContains(t, r.enter(goOn, 0), "nothing to backport")

	assert.Equal(t, r.state(), before)
}

func TestResolveWaitsForAnOpenBackportThatTheChangeUndoes(t *testing.T) {
	t.Parallel()
	undo := edit("a.txt", changed{})
	for name, changes := range map[string][]fakegithub.Change{"empty": {undo}, "partial": {undo, fakegithub.Write("first", "1\n")}} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.dispatch(w.merged(fix()), release)
			start := fmt.Sprint("resolve ", w.merged(changes...).Number, " ", release)
			r := w.resolver(w.repo)

			assertContains(t, r.enter(start, 1), "builds on #1")
			w.backport().Merge(fakegithub.MergeOptions{})
			r.enter(start, 0)

			assert.Equal(t, w.repo.File(w.repo.OpenedByAPI()[1].Snapshot().HeadSHA, "a.txt"), lines("a.txt", changed{}))
		})
	}
}

func TestResolveBringsBackNothingThatTheTargetHasDropped(t *testing.T) {
	w := newWorld(t)
	w.conflicting()
	kept := w.repo.SHA(release)
	w.repo.Commit(release, fakegithub.Write("mistake", "x\n"))
	r := w.resolver(w.repo)
	r.enter(resolveIt, 1)
	r.mend("a.txt")
	dropped := w.repo.SHA(release)
	w.repo.CreateBranch(release, kept)

	assertContains(t, r.enter(goOn, 1), "git rebase --onto "+kept[:12]+" "+dropped[:12])
	r.git("rebase", "--onto", kept, dropped)
	r.enter(goOn, 0)

	w.assertBackportHas("a.txt")
}

func TestResolveTellsMarkersFromOtherLines(t *testing.T) {
	w := newWorld(t)
	w.repo.Commit("main", fakegithub.Write("news.rst", "Changes\n=======\n\nOld\n"))
	w.repo.Commit(release, edit("a.txt", changed{3: "release"}), fakegithub.Write(".gitattributes", "a.txt -diff\n"))
	w.merged(fix(), fakegithub.Write("news.rst", "Changes\n=======\n\nNew\n"))
	r := w.resolver(w.repo)
	r.enter(resolveIt, 1)
	r.git("add", "a.txt", "news.rst")

	assertContains(t, r.enter(goOn, 1), "markers are left in `a.txt`. ")
	r.mend("a.txt")
	r.enter(goOn, 0)
}

func TestResolveSettlesWhatItCanAndShowsIt(t *testing.T) {
	w := newWorld(t)
	w.repo.Commit(release, edit("a.txt", changed{3: "release", 21: "neighbour"}), edit("b.txt", changed{3: "release"}),
		edit("src/c.txt", changed{8: "neighbour"}))
	w.merged(edit("a.txt", changed{3: "fixed", 20: "touches"}), edit("b.txt", changed{3: "fixed"}), edit("src/c.txt", changed{7: "adjoins"}))
	r := w.resolver(w.repo)
	unmerged := func() []string { return strings.Fields(r.git("diff", "--name-only", "--diff-filter=U")) }

	r.enter(resolveIt+" --auto-resolve off", 1)
	assert.DeepEqual(t, unmerged(), []string{"a.txt", "b.txt", "src/c.txt"})
	r.enter(giveUp, 0)

	assertContains(t, r.enter(resolveIt+" --conflict-rules b.txt:source", 1), "+touches", "+adjoins", "settled `b.txt` (source)")
	assert.DeepEqual(t, unmerged(), []string{"a.txt"})
	assert.Equal(t, strings.Count(r.read("a.txt"), "<<<<<<<"), 1)
	r.write("a.txt", lines("a.txt", changed{3: "mended", 20: "touches", 21: "neighbour"}))
	r.git("add", "a.txt")
	r.enter(goOn, 0)

	b := w.backport().Snapshot()
	assertContains(t, b.Body, "+touches", "+adjoins", "`b.txt` (source)")
	assert.DeepEqual(t, b.Labels, []string{"backport", "backport-adapted"})
	assert.Equal(t, w.repo.File(b.Head, "src/c.txt"), lines("src/c.txt", changed{7: "adjoins", 8: "neighbour"}))
	assert.Equal(t, w.repo.File(b.Head, "b.txt"), lines("b.txt", changed{3: "fixed"}))
}

func TestResolveNeedsNobodyWhereRulesSettleAll(t *testing.T) {
	w := newWorld(t)
	w.repo.Commit(release, edit("a.txt", changed{3: "release"}))
	w.repo.Commit("main", fakegithub.Write("new", "1\n"))
	const fixture = "<<<<<<< a test of merging\n=======\n"
	w.merged(fix(), fakegithub.Write("new", "2\n"), fakegithub.Write("fixture", fixture))

	w.resolver(w.repo).enter(resolveIt+" --conflict-rules a.txt:union --conflict-rules new:target", 0)

	assert.Equal(t, w.repo.Git("diff", "--name-only", release, ourBranch), "a.txt\nfixture")
	assertContains(t, w.repo.File(ourBranch, "a.txt"), "release\nfixed\n")
}

func TestResolveWorksInEveryKindOfClone(t *testing.T) {
	t.Parallel()
	for name, open := range map[string]func(*world) *resolver{
		"shallow":        func(w *world) *resolver { return w.resolver(w.repo, "--depth=1") },
		"partial":        func(w *world) *resolver { return w.resolver(w.repo, "--filter=blob:none") },
		"named upstream": func(w *world) *resolver { return w.resolver(w.repo, "--origin=upstream") },
		"in a subfolder": func(w *world) *resolver {
			r := w.resolver(w.repo)
			r.dir = filepath.Join(r.dir, "src")
			r.enter(resolveIt, 1)
			r.dir = filepath.Dir(r.dir)
			return r
		},
		"over SSH": func(w *world) *resolver {
			r := w.resolver(w.repo)
			ssh := filepath.Join(w.t.TempDir(), "ssh")
			// It runs the service that git asks for in the fake's folder, and notes it.
			writeShellScript(w.t, ssh, `for last; do :; done; echo "$last" >>.git/ssh.log; exec ${last%% *} `+w.repo.Dir)
			r.git("config", "remote.origin.url", "git@alias.invalid:acme/widget.git")
			r.env = append(r.env, "GIT_SSH_COMMAND="+ssh)
			w.hub.SetFaultHook(func(fakegithub.Request) fakegithub.Fault {
				w.repo.Git("version") // the fake learns of a push that has passed it by
				return fakegithub.Fault{}
			})
			w.t.Cleanup(func() { assertContains(w.t, r.read(".git/ssh.log"), "git-receive-pack") })
			return r
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.conflicting()
			r := open(w)

			assertContains(t, r.enter(resolveIt, 1), "`a.txt`: both changed")
			r.mend("a.txt")
			r.enter(goOn, 0)

			w.assertBackportHas("a.txt")
		})
	}
}

func TestResolveFromAForkLeavesTheExtrasToTheAction(t *testing.T) {
	w := newWorld(t)
	fork := w.repo.Fork("outsider")
	r := w.outsider(fork, "--depth=1")
	w.repo.Commit(release, edit("a.txt", changed{3: "release"}))
	pull := w.repo.Open(fakegithub.PullSpec{
		Author: "outsider", Fork: true, Changes: []fakegithub.Change{fix()}, Reviews: []fakegithub.Review{{Login: "rev1"}},
	}).Merge(fakegithub.MergeOptions{})
	w.dispatch(pull, release, with{"branch_name": "bp/{number}/{target}"}).ended(1, statuses{release: "conflict"})

	r.enter(resolveIt, 1)
	r.mend("a.txt")
	assertContains(t, r.enter(goOn, 0), "left for the action to set: labels")

	b := w.backport().Snapshot()
	assert.Equal(t, b.HeadOwner+":"+b.Head, "outsider:bp/1/"+release)
	assert.Equal(t, len(b.Labels), 0)
	w.assertBackportHas("a.txt")

	w.sweep(with{"branch_name": "bp/{number}/{target}", "auto_merge": "squash"}).ended(0, statuses{release: "exists"})
	b = w.backport().Snapshot()
	assert.Equal(t, fmt.Sprint(b.Labels[0], b.Reviewers, b.AutoMerge.Method, pull.Snapshot().Labels), "backport[rev1][]")
}

func TestResolveSaysWhyAPushFailed(t *testing.T) {
	w := newWorld(t)
	w.merged(fix())
	r := w.outsider(w.repo)
	assertContains(t, r.enter(resolveIt, 1), "make your fork the remote `origin`", goOn)

	r.git("remote", "set-url", "origin", w.hub.URL+"/"+w.repo.Fork("outsider").Name+".git")
	r.hook("pre-push", `rm "$0"; echo a test fails; exit 1`)
	assertContains(t, r.enter(goOn, 1), "a test fails", goOn)
	r.enter(goOn, 0)
}

func TestResolveAndTheConflictDraft(t *testing.T) {
	t.Parallel()
	drafted := func(t *testing.T) (*world, *fakegithub.Pull) {
		t.Helper()
		w := newWorld(t)
		w.dispatch(w.conflicting(), release, with{"on_conflict": "draft", "reviewers": "rev1"}).ended(0, statuses{release: "conflict"})
		return w, w.backport()
	}
	t.Run("an untouched one is updated", func(t *testing.T) {
		w, draft := drafted(t)
		r := w.resolver(w.repo)
		r.git("branch", ourBranch, "origin/"+ourBranch)
		r.enter(resolveIt+" --reviewers rev1", 1)
		r.mend("a.txt")
		r.enter(goOn, 0)

		w.assertBackportHas("a.txt")
		b := draft.Snapshot()
		assert.Equal(t, fmt.Sprint(b.Draft, b.Labels, b.Reviewers, len(b.Commits)), "false [backport] [rev1] 1")
		assert.Assert(t, strings.HasPrefix(b.Body, "Backport of #1"), b.Body)
		w.sweep(with{"on_conflict": "draft"}).ended(0, statuses{release: "exists"})
		assert.Equal(t, draft.Snapshot().HeadSHA, b.HeadSHA)
	})
	t.Run("one that holds several originals is left alone", func(t *testing.T) {
		w := newWorld(t)
		w.merged(adding("other"))
		w.dispatch(w.conflicting(), release, with{"pr": "1 2", "together": "true", "on_conflict": "draft"})
		before := w.backport().Snapshot().HeadSHA

		assertContains(t, w.resolver(w.repo).enter(strings.Replace(resolveIt, " 1 ", " 2 ", 1), 1), "gh pr checkout 3")

		assert.Equal(t, w.backport().Snapshot().HeadSHA, before)
	})
	t.Run("a touched one is never overwritten", func(t *testing.T) {
		w, draft := drafted(t)
		r := w.resolver(w.repo)
		r.enter(resolveIt, 1)
		r.mend("a.txt")
		theirs := w.repo.Commit(ourBranch, fakegithub.Write("theirs", "1\n"))

		assertContains(t, r.enter(goOn, 1), "never overwritten", "Your work is on")
		assertContains(t, w.resolver(w.repo).enter(resolveIt, 1), "never overwritten", "gh pr checkout 2")

		assert.Equal(t, draft.Snapshot().HeadSHA, theirs)
		assert.Equal(t, r.git("show", ourBranch+":a.txt")+"\n", mended("a.txt"))
	})
	t.Run("an outsider opens another", func(t *testing.T) {
		w, draft := drafted(t)
		before := draft.Snapshot().HeadSHA
		r := w.outsider(w.repo.Fork("outsider"))
		r.enter(resolveIt, 1)
		r.mend("a.txt")

		assertContains(t, r.enter(goOn, 0), "cannot push to the draft")

		assert.Equal(t, draft.Snapshot().HeadSHA, before)
		assert.Equal(t, w.repo.Pull(3).Snapshot().HeadOwner, "outsider")
	})
}

func TestResolveExplainsMistakes(t *testing.T) {
	w := newWorld(t)
	w.merged(fix())
	w.open(fix())
	r := w.resolver(w.repo)
	before := r.state()
	for line, says := range map[string]string{
		"resolve":                "one pull request and one branch",
		"resolve 1,2 " + release: "one pull request and one branch",
		goOn + " --abort":        "one pull request and one branch",
		resolveIt + " --dry-run": "has no `--dry-run`",
		"resolve 1 release/*":    "stands for 2 branches",
		"resolve 1 release/9":    "release/9",
		"resolve 1 main":         "is the base",
		"resolve 2 " + release:   "not merged",
		"resolve 99 " + release:  "Cannot read acme/widget#99",
		giveUp:                   "No backport is under way",
	} {
		assertContains(t, r.enter(line, 1), says)
	}
	assert.Equal(t, r.state(), before)
	assertContains(t, r.enter("resolve --help", 0), "--continue", "--conflict-rules")
	_, stderr := w.userShell().enter(resolveIt, 1)
	assertContains(t, stderr, "works in a clone")
}
