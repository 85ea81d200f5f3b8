package main

import (
	"crypto/sha256"
	"debug/buildinfo"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/org/backport-action/internal/testing/fakegithub"
)

var realBinaries = flag.Bool("binaries", false, "also release and install the project itself, which is slow")

// The stand-in imports nothing, so only Go's runtime is compiled for it.
func TestAStaticBinaryIsAttachedWithItsVersionAndChecksum(t *testing.T) {
	w := newWorld(t)
	w.platforms = []platform{thisPlatform}
	w.commit(map[string]string{
		"go.mod":  "module example.com/standin\n",
		"main.go": "package main\n\nvar version string\n\nfunc main() { print(version) }\n",
	})

	assert.NilError(t, w.release("v1.2.3"))

	out, err := exec.CommandContext(t.Context(), w.attachedBinary(t, "v1.2.3")).CombinedOutput()
	assert.NilError(t, err)
	assert.Equal(t, string(out), "v1.2.3")
}

// attachedBinary returns the path of a release's only binary, which must be static and match its checksum.
func (w *world) attachedBinary(t *testing.T, version string) string {
	t.Helper()
	files, name := filepath.Join(w.state, "pages", version, "files"), thisPlatform.assetName()
	binary := filepath.Join(files, name)
	sum := sha256.Sum256([]byte(readFile(t, binary)))
	assert.Equal(t, readFile(t, filepath.Join(files, checksumsName)), fmt.Sprintf("%x  %s\n", sum, name))

	info, err := buildinfo.ReadFile(binary)
	assert.NilError(t, err)
	assert.Check(t, is.Contains(info.Settings, debug.BuildSetting{Key: "CGO_ENABLED", Value: "0"}))
	return binary
}

func TestBinariesBackportOutsideTheCheckoutAndKnowTheirVersion(t *testing.T) {
	if !*realBinaries {
		t.Skip("this compiles the project and its dependencies anew; run it with: bash .ci/run binaries")
	}
	w := newWorld(t)
	w.platforms = []platform{thisPlatform}
	w.commit(projectSources(t))
	assert.NilError(t, w.release("v1.2.3"))

	t.Run("attached to the release", func(t *testing.T) {
		binary := w.attachedBinary(t, "v1.2.3")
		assert.Equal(t, runBinary(t, binary, nil, "--version"), "backport-action v1.2.3\n")
		assertBackports(t, binary)
		assert.Check(t, !strings.Contains(readFile(t, binary), "internal/testing/fakegithub"), "the fake is linked in")
	})

	// Both installs use one folder, so that the second compiles nothing.
	clone := filepath.Join(t.TempDir(), "clone")
	install := func(t *testing.T, ref string) string {
		t.Helper()
		bin := t.TempDir()
		w.git(w.author, "clone", "--quiet", "-c", "advice.detachedHead=false", "--branch", ref, w.origin, clone)
		// The version comes from the clone by Go's default, which a machine's GOFLAGS may switch off.
		_, err := w.in(clone).withEnv("GOBIN="+bin, "GOFLAGS=-buildvcs=auto").run(t.Context(), "go", "install", ".")
		assert.NilError(t, err)
		assert.NilError(t, os.RemoveAll(clone))
		return filepath.Join(bin, binaryName)
	}

	t.Run("installed from main", func(t *testing.T) {
		binary := install(t, "main")
		assert.Check(t, is.Regexp(`^backport-action v0\.0\.0-\d{14}-`+w.sha("main")[:12]+`\n$`, runBinary(t, binary, nil, "--version")))
		assertBackports(t, binary)
	})

	t.Run("installed from the tag", func(t *testing.T) {
		assert.Equal(t, runBinary(t, install(t, "v1.2.3"), nil, "--version"), "backport-action v1.2.3\n")
	})
}

// projectSources reads the working tree and not its last commit, so that the test sees the code that is being changed.
func projectSources(t *testing.T) map[string]string {
	t.Helper()
	root := projectRoot(t)
	files := map[string]string{}
	assert.NilError(t, fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case path == "go.mod", path == "go.sum", strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go"):
			files[path] = readFile(t, filepath.Join(root, path))
		}
		return nil
	}))
	return files
}

// runBinary runs in an empty folder, and inherits nothing but PATH.
func runBinary(t *testing.T, binary string, env []string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), binary, args...)
	cmd.Dir, cmd.Stderr = t.TempDir(), t.Output()
	cmd.Env = append([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "TMPDIR=" + t.TempDir()}, env...)
	out, err := cmd.Output()
	assert.NilError(t, err, "%s", out)
	return string(out)
}

func assertBackports(t *testing.T, binary string) {
	t.Helper()
	hub := fakegithub.New()
	t.Cleanup(hub.Close)
	repo := hub.NewRepo("acme/widget", "main")
	repo.Commit("main", fakegithub.Write("a.txt", "broken\n"))
	repo.CreateBranch("release/1.0", "main")
	pull := repo.Open(fakegithub.PullSpec{Changes: []fakegithub.Change{fakegithub.Write("a.txt", "fixed\n")}}).Merge(fakegithub.MergeOptions{})

	runBinary(t, binary, []string{"GITHUB_SERVER_URL=" + hub.URL, "GITHUB_API_URL=" + hub.APIURL, "GH_TOKEN=" + fakegithub.Token},
		"--repo", repo.Name, "--pr", strconv.Itoa(pull.Number), "--target", "release/1.0")

	opened := repo.OpenedByAPI()
	assert.Equal(t, len(opened), 1)
	backport := opened[0].Snapshot()
	assert.Equal(t, backport.Base, "release/1.0")
	assert.Equal(t, repo.File(backport.HeadSHA, "a.txt"), "fixed\n")
}
