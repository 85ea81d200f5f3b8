package e2e

import (
	"encoding/pem"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/gitexec"
	"github.com/org/backport-action/internal/testing/fakegithub"
)

// filesUnder maps each path to its content. It passes over files that vanish meanwhile.
func filesUnder(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	assert.Check(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
		if content, err := os.ReadFile(path); err == nil {
			files[path] = string(content)
		}
		return nil
	}))
	return files
}

func TestNothingOfTheUsersConfigurationOrTheRepositoryRuns(t *testing.T) {
	w := newWorld(t)
	w.repo.Commit(release, edit("a.txt", changed{20: "target"}), fakegithub.Write(".gitattributes", "* filter=own merge=own diff=own\n"))
	change := fix()
	change.Files["vendor"] = fakegithub.Submodule(strings.Repeat("1", 40))
	change.Files[".gitmodules"] = fakegithub.Text("[submodule \"vendor\"]\npath = vendor\nurl = " + w.hub.URL + "/acme/vendor.git\n")
	step := w.dispatchStep(w.merged(change), release, with{})
	hooks := filepath.Join(t.TempDir(), "hooks")
	assert.NilError(t, os.Mkdir(hooks, 0o700))
	trap := filepath.Join(hooks, "pre-push")
	writeShellScript(t, trap, `echo "$0" >>`+filepath.Join(step.Workspace, "ran"))
	assert.NilError(t, os.Symlink(trap, filepath.Join(hooks, "reference-transaction")))
	config := filepath.Join(step.Home, ".gitconfig")
	assert.NilError(t, os.WriteFile(config, fmt.Appendf(nil, `
[core]
	hooksPath = %s
	fsmonitor = %s
	autocrlf = true
[filter "own"]
	clean = %[2]s
	smudge = %[2]s
[merge "own"]
	driver = %[2]s
[credential]
	helper = %[2]s
[submodule]
	recurse = true
[http]
	extraHeader = Authorization: Basic b3RoZXI=
[url "%s/elsewhere/"]
	insteadOf = %[3]s/
`, hooks, trap, w.hub.URL), 0o600))
	step.host.Env = append(step.host.Env,
		"GIT_CONFIG_GLOBAL="+config, "GIT_CONFIG_SYSTEM="+config, "GIT_TEMPLATE_DIR="+filepath.Dir(hooks), "GIT_ASKPASS="+trap, "GIT_EXTERNAL_DIFF="+trap,
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=core.hooksPath", "GIT_CONFIG_VALUE_0="+hooks,
		"GIT_DIR="+step.Workspace, "GIT_INDEX_FILE="+filepath.Join(step.Workspace, "index"), "GIT_AUTHOR_NAME=Somebody else")

	step.run(t.Context()).ended(0, statuses{release: "created"})

	assert.DeepEqual(t, filesUnder(t, step.Workspace), map[string]string{})
	assert.Equal(t, w.repo.File(w.backport().Snapshot().Head, "a.txt"), lines("a.txt", changed{3: "fixed", 20: "target"}))
	assert.Equal(t, len(w.requests(func(r fakegithub.Request) bool { return strings.Contains(r.Path, "vendor") })), 0)
}

func TestTheTokenIsInNoArgumentListOrFile(t *testing.T) {
	w := newWorld(t)
	step := w.dispatchStep(w.merged(fix()), release, with{})
	git, err := exec.LookPath("git")
	assert.NilError(t, err)
	bin := filepath.Join(step.Dir, "bin")
	assert.NilError(t, os.Mkdir(bin, 0o700))
	arguments := filepath.Join(bin, "arguments")
	writeShellScript(t, filepath.Join(bin, "git"), fmt.Sprintf(`echo "$@" >>'%s'; exec '%s' "$@"`, arguments, git))
	step.host.Env = append(step.host.Env, "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	// The private repository is complete, and still there, when the pull request is opened.
	var seen atomic.Pointer[map[string]string]
	w.hub.SetFaultHook(func(r fakegithub.Request) fakegithub.Fault {
		if r.Write && strings.HasSuffix(r.Path, "/pulls") {
			seen.Store(new(filesUnder(t, step.Dir)))
		}
		return fakegithub.NoFault
	})

	run := step.run(t.Context()).ended(0, statuses{release: "created"})

	files := *seen.Load()
	assertContains(t, files[arguments], "remote-http ", "push ")
	for _, secret := range gitexec.Secrets(fakegithub.Token) {
		assert.Assert(t, !strings.Contains(run.log, secret))
		for path, content := range files {
			assert.Assert(t, !strings.Contains(content, secret), "the token is in %s", path)
		}
	}
}

func TestGitFollowsProxyAndCASettings(t *testing.T) {
	for name, c := range map[string]struct {
		secure      bool
		env, config string
	}{
		"http_proxy":     {env: "http_proxy="},
		"http.proxy":     {config: "proxy = "},
		"GIT_SSL_CAINFO": {secure: true, env: "GIT_SSL_CAINFO="},
		"SSL_CERT_FILE":  {secure: true, env: "SSL_CERT_FILE="},
		"http.sslCAInfo": {secure: true, config: "sslCAInfo = "},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			step := w.dispatchStep(w.merged(fix()), release, with{"dry_run": "true", "cherry_pick": "false"})
			step.host.Env = append(step.host.Env, "GIT_CONFIG_NOSYSTEM=1") // some builds name a CA file there
			hub, err := url.Parse(w.hub.URL)
			assert.NilError(t, err)
			var relayed atomic.Bool
			relay := httptest.NewUnstartedServer(http.HandlerFunc(func(answer http.ResponseWriter, request *http.Request) {
				relayed.Store(true)
				httputil.NewSingleHostReverseProxy(hub).ServeHTTP(answer, request)
			}))
			defer relay.Close()

			var value string
			if c.secure {
				relay.StartTLS()
				value = filepath.Join(step.Dir, "ca.pem")
				assert.NilError(t, os.WriteFile(value, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: relay.Certificate().Raw}), 0o600))
				step.host.Env = append(step.host.Env, "GITHUB_SERVER_URL="+relay.URL)
			} else {
				relay.Start()
				value = relay.URL
			}
			if c.env != "" {
				step.host.Env = append(step.host.Env, c.env+value)
			} else {
				assert.NilError(t, os.WriteFile(filepath.Join(step.Home, ".gitconfig"), []byte("[http]\n"+c.config+value+"\n"), 0o600))
			}

			step.run(t.Context()).ended(0, statuses{release: "clean"})

			assert.Assert(t, relayed.Load())
		})
	}
}

func TestABrokenGitConfigurationDoesNotMatter(t *testing.T) {
	w := newWorld(t)
	step := w.dispatchStep(w.merged(fix()), release, with{})
	assert.NilError(t, os.WriteFile(filepath.Join(step.Home, ".gitconfig"), []byte("[unclosed\n"), 0o600))

	step.run(t.Context()).ended(0, statuses{release: "created"})
}
