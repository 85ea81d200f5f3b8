package main

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakerunner"
)

var thisPlatform = platform{runtime.GOOS, runtime.GOARCH}

// A world is a local repository to release from. The scripts in testdata stand in for docker and
// gh, and keep what they publish in the state folder.
type world struct {
	t                     *testing.T
	author, origin, state string // the author's clone, the bare repository and the scripts' folder
	tools                 tools
	platforms             []platform
}

// newWorld has the real action.yml on main, and builds no binaries.
func newWorld(t *testing.T) *world {
	t.Helper()
	t.Parallel()
	scripts, err := filepath.Abs("testdata")
	assert.NilError(t, err)
	w := &world{t: t, author: t.TempDir(), origin: t.TempDir(), state: t.TempDir()}
	w.tools = tools{
		docker: filepath.Join(scripts, "docker"), gh: filepath.Join(scripts, "gh"), log: t.Output(),
		env: []string{
			"STATE=" + w.state, "DOCKER_CONFIG=logged-in",
			"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull,
		},
	}
	w.git(w.origin, "init", "--quiet", "--bare", "--initial-branch=main")
	w.git(w.author, "init", "--quiet", "--initial-branch=main")
	w.commit(map[string]string{actionFile: readFile(t, filepath.Join(projectRoot(t), actionFile))})
	return w
}

func projectRoot(t *testing.T) string {
	t.Helper()
	path, err := fakerunner.FindActionFile()
	assert.NilError(t, err)
	return filepath.Dir(path)
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	assert.NilError(t, err)
	return string(content)
}

func (w *world) in(dir string) tools {
	t := w.tools
	t.dir = dir
	return t
}

func (w *world) git(dir string, args ...string) string {
	w.t.Helper()
	out, err := w.in(dir).git(w.t.Context(), args...)
	assert.NilError(w.t, err)
	return out
}

// commit pushes a commit to main.
func (w *world) commit(files map[string]string) {
	w.t.Helper()
	for name, content := range files {
		path := filepath.Join(w.author, name)
		assert.NilError(w.t, os.MkdirAll(filepath.Dir(path), 0o755))
		assert.NilError(w.t, os.WriteFile(path, []byte(content), 0o644))
	}
	w.git(w.author, "add", ".")
	w.git(w.author, "-c", "user.name=Author", "-c", "user.email=author@example.com", "commit", "--quiet", "--allow-empty", "-m", "Change")
	w.git(w.author, "push", "--quiet", w.origin, "main")
}

// checkout is shallow and has no tags, as a workflow's.
func (w *world) checkout(ref string) string {
	w.t.Helper()
	dir := w.t.TempDir()
	w.git(dir, "clone", "--quiet", "-c", "advice.detachedHead=false", "--depth=1", "--no-tags", "--branch", ref, "file://"+w.origin, ".")
	return dir
}

func (w *world) releaseFrom(checkout, text string) error {
	w.t.Helper()
	v, err := parseVersion(text)
	assert.NilError(w.t, err)
	return release{
		version: v, repository: "Acme/Backport-Action", server: "https://github.example.com",
		platforms: w.platforms, tools: w.in(checkout),
	}.publish(w.t.Context())
}

// release is one run of the workflow on main.
func (w *world) release(text string) error {
	w.t.Helper()
	return w.releaseFrom(w.checkout("main"), text)
}

func (w *world) sha(rev string) string {
	w.t.Helper()
	return w.git(w.origin, "rev-parse", "--verify", rev)
}

func (w *world) tagNames() string {
	w.t.Helper()
	return strings.ReplaceAll(w.git(w.origin, "tag"), "\n", " ")
}

// record returns a file of the state folder, or "" if the scripts have not written it.
func (w *world) record(path string) string {
	content, _ := os.ReadFile(filepath.Join(w.state, path))
	return string(content)
}

func (w *world) imageBuilds() int { return strings.Count(w.record("docker.log"), "\n") }

// arrange makes a file that changes how a script behaves, and returns a function that removes it.
func (w *world) arrange(name string) (undo func()) {
	w.t.Helper()
	path := filepath.Join(w.state, name)
	assert.NilError(w.t, os.WriteFile(path, nil, 0o644))
	return func() { assert.NilError(w.t, os.Remove(path)) }
}

// refuseTag makes the origin refuse one tag, until the function that it returns is called.
func (w *world) refuseTag(name string) (undo func()) {
	w.t.Helper()
	w.git(w.origin, "config", "receive.hideRefs", tagPrefix+name)
	return func() { w.git(w.origin, "config", "--unset", "receive.hideRefs") }
}
