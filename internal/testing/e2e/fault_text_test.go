package e2e

import (
	"encoding/base64"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
	"github.com/org/backport-action/internal/testing/fakerunner"
)

// assertOnlyOurCommands checks what a runner would obey, and that each row of a table has its cells.
func assertOnlyOurCommands(t *testing.T, run outcome, pull *fakegithub.Pull, errors int) {
	t.Helper()
	for _, command := range fakerunner.Commands(run.log) {
		assert.Assert(t, slices.Contains([]string{"group", "endgroup", "error"}, command.Name), "%+v in:\n%s", command, run.log)
	}
	assert.Equal(t, len(run.annotations("error")), errors, run.log)
	assert.Equal(t, len(run.outputs), 4, "%v", run.outputs)
	for _, text := range []string{run.summary, only(t, said(pull))} {
		var bars []int
		for line := range strings.Lines(text) {
			if strings.HasPrefix(line, "|") {
				bars = append(bars, strings.Count(line, "|")-strings.Count(line, `\|`))
			}
		}
		assert.Assert(t, len(bars) == 2+len(run.results) && slices.Min(bars) == slices.Max(bars), text)
	}
}

func TestOddTextStaysTextInACleanBackport(t *testing.T) {
	const (
		target = "rel|1/$(x);'a'\"b\"`c`#d%20&é"
		title  = "::notice::a ##[warning]b | `c` $(d) {target} %0A <b>"
		body   = "::notice::a\r\n##[warning]b\nok<<EOF\n{title}"
		label  = "a#b/../100% ::notice::c"
	)
	w := newWorld(t, target)
	files := fakegithub.Files{}
	for _, name := range []string{"--force", ":(glob)*", "::notice::a", "line\n::notice::b", "##[warning]c"} {
		files[name] = fakegithub.Text(name)
	}
	pull := w.repo.Open(fakegithub.PullSpec{Title: title, Body: body, Labels: []string{label}, Changes: []fakegithub.Change{{Files: files}}}).
		Merge(fakegithub.MergeOptions{})

	run := w.dispatch(pull, target, with{"copy_labels": "."}).ended(0, statuses{target: "created"})

	assertOnlyOurCommands(t, run, pull, 0)
	b := w.backport().Snapshot()
	assert.Equal(t, b.Title, "["+target+"] "+title)
	assert.Assert(t, strings.HasSuffix(b.Body, body), b.Body)
	assert.Equal(t, b.Head, "backport-1-to-"+target)
	assert.DeepEqual(t, sorted(b.Labels), []string{label, "backport"})
	assert.Equal(t, w.repo.Tree(b.HeadSHA), w.repo.Tree("main"))
	w.dispatch(pull, target).ended(0, statuses{target: "exists"})
}

func TestOddFileNamesStayTextInAConflict(t *testing.T) {
	w := newWorld(t, release)
	names := []string{"##[warning]c", "--force", "::notice::a", "a|b`c", "line\n::notice::b\n| row |", "not-utf8-\xff"}
	version := func(text string) fakegithub.Change {
		files := fakegithub.Files{}
		for _, name := range names {
			files[name] = fakegithub.Text(text)
		}
		return fakegithub.Change{Files: files}
	}
	w.repo.Commit(release, version("release\n"))
	pull := w.merged(version("main\n"))

	run := w.dispatch(pull, release).ended(1, statuses{release: "conflict"})

	assertOnlyOurCommands(t, run, pull, 1)
	assert.DeepEqual(t, run.result().Conflicts, append(names[:5:5], "not-utf8-\uFFFD"))
	w.dispatch(pull, release).ended(1, statuses{release: "conflict"})
	assert.DeepEqual(t, w.writes(), []string(nil))
}

func TestATargetIsNeverAnOptionForGit(t *testing.T) {
	w := newWorld(t, release)
	w.repo.Git("update-ref", "refs/heads/--mirror", release)
	pull := w.merged(fix())

	w.dispatch(pull, "--mirror").ended(0, statuses{"--mirror": "created"})

	assert.DeepEqual(t, w.repo.Branches(), []string{"--mirror", "backport-1-to---mirror", "main", release})
}

func TestAServersWordsStayText(t *testing.T) {
	w := newWorld(t, release)
	pull := w.merged(fix())
	w.repo.Configure(fakegithub.Settings{PushRefusal: "no\n::notice::a\n##[warning]b | `c"})

	assertOnlyOurCommands(t, w.dispatch(pull, release).ended(1, statuses{release: "failed"}), pull, 1)
}

var tokenAsGitSendsIt = base64.StdEncoding.EncodeToString([]byte("x-access-token:" + fakegithub.Token))

func assertNoToken(t *testing.T, where, text string) {
	t.Helper()
	assert.Check(t, !strings.Contains(text, fakegithub.Token) && !strings.Contains(text, tokenAsGitSendsIt), "the token is in %s: %s", where, text)
}

func TestATokenThatAServerRepeatsIsNotShown(t *testing.T) {
	t.Parallel()
	both := fakegithub.Token + " " + tokenAsGitSendsIt
	message := fmt.Sprintf(`{"message":"got %s"}`, fakegithub.Token)
	for name, c := range map[string]struct {
		kind  string
		fault fakegithub.Fault
	}{
		"in a message":  {pullIsOpened, fakegithub.Respond(http.StatusUnprocessableEntity, nil, message)},
		"in a redirect": {pullIsOpened, fakegithub.Respond(http.StatusTemporaryRedirect, http.Header{"Location": {"/login?token=" + fakegithub.Token}}, "")},
		"in a header":   {pullIsOpened, fakegithub.Respond(http.StatusForbidden, http.Header{"X-Accepted-Github-Permissions": {fakegithub.Token}}, "")},
		"to git":        {pushBegins, fakegithub.Respond(http.StatusNotFound, http.Header{"Content-Type": {"text/plain"}}, both)},
		"from a hook":   {},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, release)
			pull := w.merged(fix())
			if w.failAt(faultSite{kind: c.kind}, c.fault); c.kind == "" {
				w.repo.Configure(fakegithub.Settings{PushRefusal: both})
			}

			run := w.dispatch(pull, release).ended(1, statuses{release: "failed"})

			assertContains(t, run.result().Reason, "***")
			assertNoToken(t, "what the run shows", run.log+run.summary+run.outputs["results"]+only(t, said(pull)))
		})
	}
}

func TestTheTokenIsInNoFileAndNoArgumentOfGit(t *testing.T) {
	w := newWorld(t, release)
	s := w.dispatchStep(w.merged(fix()), release, nil)
	git, err := exec.LookPath("git")
	assert.NilError(t, err)
	bin := t.TempDir()
	record := filepath.Join(bin, "arguments")
	script := fmt.Sprintf("#!/bin/sh\nprintf '%%s\\n' \"$*\" >>'%s'\nexec '%s' \"$@\"\n", record, git)
	installFaultScript(t, filepath.Join(bin, "git"), script)
	s.host.Env = append(s.host.Env, "PATH="+bin+string(filepath.ListSeparator)+os.Getenv("PATH"))
	files := make(chan int, 1)
	w.justBefore(pushArrives, func() {
		count := 0
		assert.Check(t, filepath.WalkDir(s.Dir, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				content, _ := os.ReadFile(path)
				assertNoToken(t, path, string(content))
				count++
			}
			return err
		}))
		files <- count
	})

	s.run(t.Context()).ended(0, statuses{release: "created"})

	assert.Assert(t, <-files > 5, "the private repository was not searched")
	arguments, err := os.ReadFile(record)
	assert.NilError(t, err)
	assertContains(t, string(arguments), "push")
	assertNoToken(t, "git's arguments", string(arguments))
}
