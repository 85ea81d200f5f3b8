package e2e

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/app"
	"github.com/org/backport-action/internal/ask/inputs"
	"github.com/org/backport-action/internal/testing/fakegithub"
	"github.com/org/backport-action/internal/testing/fakerunner"
)

// A userShell is somebody's terminal. Its gh is a stub, which knows the fake's token once logged in.
type userShell struct {
	*world
	dir, bin string
	env      []string
}

func (w *world) userShell(env ...string) *userShell {
	s := &userShell{world: w, dir: w.t.TempDir(), bin: w.t.TempDir()}
	s.env = append([]string{
		"PATH=" + s.bin + string(os.PathListSeparator) + os.Getenv("PATH"), "HOME=" + w.t.TempDir(), "TMPDIR=" + w.t.TempDir(),
		"GITHUB_SERVER_URL=" + w.hub.URL, "GITHUB_API_URL=" + w.hub.APIURL, "GIT_CEILING_DIRECTORIES=" + filepath.Dir(s.dir),
	}, env...)
	writeShellScript(w.t, filepath.Join(s.bin, "gh"), `test "$*" = "auth token --hostname $LOGGED_IN" && echo `+fakegithub.Token)
	return s
}

// writeShellScript leaves the writing to a child: a fork in a parallel test would keep our open file busy.
func writeShellScript(t *testing.T, path, body string) {
	t.Helper()
	out, err := exec.Command("sh", "-c", `printf '#!/bin/sh\n%s\n' "$2" >"$1" && chmod +x "$1"`, "sh", path, body).CombinedOutput()
	assert.NilError(t, err, string(out))
}

func (s *userShell) enter(line string, wantCode int) (stdout, stderr string) {
	s.t.Helper()
	var out, log bytes.Buffer
	code := app.Run(s.t.Context(), app.Host{Args: strings.Fields(line), Env: s.env, Dir: s.dir, Stdout: &out, Stderr: &log, Version: "v1.2.3", Now: s.hub.Now})
	assert.Equal(s.t, code, wantCode, "%s\n%s", line, &log)
	assert.Assert(s.t, !strings.Contains(out.String()+log.String(), fakegithub.Token), "the token was shown")
	return out.String(), log.String()
}

func TestTheCommandLineUsesTheClonesOriginAndLeavesItAlone(t *testing.T) {
	w := newWorld(t)
	w.merged(fix())
	clone := w.fullClone()
	clone.git("remote", "set-url", "origin", w.hub.URL+"/acme/widget.git")
	before := filesUnder(t, clone.dir)
	shell := w.userShell("LOGGED_IN=" + strings.TrimPrefix(w.hub.URL, "http://"))
	shell.dir = clone.dir

	stdout, stderr := shell.enter("--pr 1 --target release/1.0 --cherry-pick=false --labels a --labels b", 0)

	b := w.backport().Snapshot()
	assert.Equal(t, stdout, b.URL+"\n")
	assertContains(t, stderr, "fetching", "pushing", "created")
	assert.Equal(t, len(fakerunner.Commands(stderr)), 0)
	assert.Assert(t, b.Draft)
	assert.DeepEqual(t, b.Labels, []string{"a", "b"})
	assert.DeepEqual(t, filesUnder(t, clone.dir), before)
}

func TestTheCommandLinePrintsJSONAlone(t *testing.T) {
	w := newWorld(t)
	w.conflicting()

	stdout, _ := w.userShell("GH_TOKEN="+fakegithub.Token).enter("--repo acme/widget --pr #1 --target release/* --dry-run --json", 1)

	var results []fakerunner.Result
	assert.NilError(t, json.Unmarshal([]byte(stdout), &results))
	assert.Assert(t, len(results) == 2 && results[0].Status == "conflict" && results[1].Status == "clean", stdout)
	assert.Equal(t, len(w.writes()), 0)
}

func TestTheCommandLineTakesTheFirstTokenThatIsSet(t *testing.T) {
	w := newWorld(t)
	w.merged(fix())
	loggedIn := "LOGGED_IN=" + strings.TrimPrefix(w.hub.URL, "http://")
	for _, c := range []struct {
		env  []string
		code int
		says string
	}{
		{[]string{"GH_TOKEN=" + fakegithub.Token, "GITHUB_TOKEN=wrong"}, 0, "skipped"},
		{[]string{"GH_TOKEN=", "GITHUB_TOKEN=" + fakegithub.Token}, 0, "skipped"},
		{[]string{"GITHUB_TOKEN=wrong", loggedIn}, 1, "does not accept the token"},
		{nil, 1, "gh auth login"},
	} {
		_, stderr := w.userShell(c.env...).enter("--repo acme/widget --pr 1 --target main --dry-run", c.code)
		assertContains(t, stderr, c.says)
	}
}

func TestTheCommandLineExplainsItself(t *testing.T) {
	w := newWorld(t)
	shell := w.userShell("GH_TOKEN=" + fakegithub.Token)

	version, _ := shell.enter("--version", 0)
	assert.Equal(t, version, "backport-action v1.2.3\n")
	help, _ := shell.enter("--help", 0)
	assertContains(t, help, "\nFinding targets:\n      --default-target ", "\n  resolve ", "\n  completion ")
	help = strings.ReplaceAll(help, "[=true|false]", "")
	for _, input := range inputs.Definitions {
		assert.Equal(t, strings.Contains(help, "--"+strings.ReplaceAll(input.Name, "_", "-")+" "), !input.Secret(), input.Name)
	}
	for line, says := range map[string]string{
		"":                                      "`--pr` is missing",
		"--github-token " + fakegithub.Token:    "unknown flag",
		"--pr 1 --cherry-pick false":            "--cherry-pick=false",
		"--pr 1":                                "--repo owner/name",
		"--pr 1 --repo widget":                  "owner/name",
		"--pr 1 --repo acme/widget --soak=long": "`soak` cannot be `long`",
	} {
		stdout, stderr := shell.enter(line, 1)
		assert.Equal(t, stdout, "")
		assertContains(t, stderr, "error: ", says)
	}
	stdout, _ := shell.enter("--nonsense --json", 1)
	assert.Equal(t, stdout, "[]\n")
	assert.Equal(t, len(w.hub.Requests()), 0)
}

func TestSeveralRequestsFromPlainArgumentsEndWithATable(t *testing.T) {
	w := newWorld(t, release, newer, "2")
	w.conflicting()
	shell := w.userShell("GH_TOKEN="+fakegithub.Token, "COLUMNS=80")

	_, stderr := shell.enter("1 2 --repo acme/widget", 1)
	assertContains(t, stderr, "`2` could be a pull request or a branch")
	stdout, _ := shell.enter("1 to release/* --repo acme/widget", 1)

	_, table, _ := strings.Cut(stdout, "\n\nORIGINAL")
	assertContains(t, table, "#1        release/1.0  conflict  ", "`a.txt`", "#1        release/1.1  created   #2\n")
	for line := range strings.Lines(table) {
		assert.Check(t, len(line) <= 81, line)
	}
}

func TestTheShellCompletesCommandsFlagsAndValues(t *testing.T) {
	shell := newWorld(t).userShell()
	for line, want := range map[string]string{
		"completion bash": "__start_backport-action", "__complete sta": "status\t", "__complete 1 --on-c": "--on-conflict\t",
		"__complete 1 --on-conflict d": "draft\n", "__complete resolve --auto-resolve a": "apply\n",
	} {
		stdout, _ := shell.enter(line, 0)
		assertContains(t, stdout, want)
	}
}
