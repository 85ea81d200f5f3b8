package e2e

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/app"
	"github.com/org/backport-action/internal/testing/fakegithub"
)

const (
	resolveIt = "resolve 1 " + release
	goOn      = "resolve --continue"
	giveUp    = "resolve --abort"
	ourBranch = "backport-1-to-" + release
)

// A resolver is Mia, in her own clone. Git has no credentials there but her token.
type resolver struct {
	*handClone
	w     *world
	token string
	env   []string
}

func (w *world) resolver(origin *fakegithub.Repo, cloneFlags ...string) *resolver {
	w.t.Helper()
	r := &resolver{handClone: &handClone{w.t, w.t.TempDir()}, w: w, token: w.hub.AddToken(fakegithub.Identity{Login: "mia"})}
	r.git(append([]string{"clone", "--quiet", "--no-local", "--template=", origin.Dir, "."}, cloneFlags...)...)
	r.git("config", "remote."+r.git("remote")+".url", w.hub.URL+"/"+origin.Name+".git")
	r.env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + w.t.TempDir(), "GIT_CONFIG_NOSYSTEM=1", "GIT_TERMINAL_PROMPT=0",
		"GITHUB_SERVER_URL=" + w.hub.URL, "GITHUB_API_URL=" + w.hub.APIURL,
		"GIT_CONFIG_COUNT=4", "GIT_CONFIG_KEY_0=user.name", "GIT_CONFIG_VALUE_0=Mia",
		"GIT_CONFIG_KEY_1=user.email", "GIT_CONFIG_VALUE_1=mia@example.com",
		"GIT_CONFIG_KEY_2=maintenance.auto", "GIT_CONFIG_VALUE_2=false", "GIT_CONFIG_KEY_3=core.fsync", "GIT_CONFIG_VALUE_3=none",
	}
	return r
}

// outsider gives a clone of the fork of somebody who cannot write to the repository.
func (w *world) outsider(fork *fakegithub.Repo, cloneFlags ...string) *resolver {
	r := w.resolver(fork, cloneFlags...)
	r.token = w.hub.AddToken(fakegithub.Identity{Login: "outsider", Outsider: true})
	return r
}

func (r *resolver) call(ctx context.Context, line string) (code int, output string) {
	var out bytes.Buffer
	code = app.Run(ctx, app.Host{
		Args: strings.Fields(line), Env: append([]string{"GH_TOKEN=" + r.token}, r.env...), Dir: r.dir,
		Stdout: &out, Stderr: &out, Now: r.w.hub.Now,
	})
	return code, out.String()
}

// enter runs the program, and returns all that it printed.
func (r *resolver) enter(line string, wantCode int) string {
	r.t.Helper()
	code, output := r.call(r.t.Context(), line)
	assert.Equal(r.t, code, wantCode, "%s\n%s", line, output)
	assert.Assert(r.t, !strings.Contains(output, r.token), "the token was shown")
	return output
}

func (r *resolver) write(path, text string) {
	r.t.Helper()
	assert.NilError(r.t, os.WriteFile(filepath.Join(r.dir, path), []byte(text), 0o644))
}

func (r *resolver) read(path string) string {
	r.t.Helper()
	text, err := os.ReadFile(filepath.Join(r.dir, path))
	assert.NilError(r.t, err)
	return string(text)
}

// mend resolves the conflict in line 3 of a file.
func (r *resolver) mend(path string) {
	r.t.Helper()
	r.write(path, mended(path))
	r.git("add", path)
}

func mended(path string) string { return lines(path, changed{3: "mended"}) }

func (r *resolver) hook(name, body string) {
	r.t.Helper()
	dir := filepath.Join(r.dir, ".git", "hooks")
	assert.NilError(r.t, os.MkdirAll(dir, 0o755))
	writeShellScript(r.t, filepath.Join(dir, name), body)
}

// state sums up all that --abort must put back.
func (r *resolver) state() string {
	r.t.Helper()
	return r.git("status") + r.git("for-each-ref") + r.git("config", "--local", "--list")
}

// twoConflicts merges three commits, of which the last two conflict with release: in a.txt, and in b.txt.
// The clone is from before that.
func twoConflicts(t *testing.T) (*world, *resolver) {
	t.Helper()
	w := newWorld(t)
	r := w.resolver(w.repo)
	w.repo.Commit(release, edit("a.txt", changed{3: "release"}), edit("b.txt", changed{3: "release"}))
	w.open(fakegithub.Write("first", "1\n"), fix(), edit("b.txt", changed{3: "fixed"})).
		Merge(fakegithub.MergeOptions{Method: fakegithub.Rebase})
	return w, r
}

// assertBackportHas checks the files of the one backport, which must all be mended but "first".
func (w *world) assertBackportHas(paths ...string) {
	w.t.Helper()
	head := w.backport().Snapshot().HeadSHA
	assert.DeepEqual(w.t, strings.Fields(w.repo.Git("diff", "--name-only", release, head)), paths)
	for _, path := range paths {
		assert.Assert(w.t, path == "first" || w.repo.File(head, path) == mended(path), path)
	}
}
