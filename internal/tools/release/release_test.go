package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"
)

// imageLine is the line of action.yml that runs the nth image that was built.
func imageLine(n int) string {
	return fmt.Sprintf("image: docker://ghcr.io/acme/backport-action@sha256:%064d", n)
}

func TestTheTagRunsTheImageByDigestAndMainKeepsTheDockerfile(t *testing.T) {
	w := newWorld(t)
	w.commit(map[string]string{"docs/page.md": "text\n"})
	source, checkout := w.sha("main"), w.checkout("main")

	assert.NilError(t, w.releaseFrom(checkout, "v1.2.3"))

	assert.Equal(t, w.sha("main"), source)
	assert.Equal(t, w.sha("v1.2.3^"), source)
	assert.Equal(t, w.sha("v1"), w.sha("v1.2.3"))
	assert.Equal(t, w.git(w.origin, "diff", "--name-only", "main", "v1.2.3"), actionFile)
	assert.Equal(t, w.git(w.origin, "show", "v1.2.3:action.yml"),
		strings.Replace(w.git(w.origin, "show", "main:action.yml"), "image: Dockerfile", imageLine(1), 1))
	assert.Equal(t, w.git(checkout, "status", "--porcelain"), "")
	assert.Check(t, is.Contains(w.record("docker.log"),
		"--push --platform linux/amd64,linux/arm64 --tag ghcr.io/acme/backport-action:v1.2.3 --build-arg VERSION=v1.2.3"))
	assert.Equal(t, w.record("pages/v1.2.3/published"), "--draft=false --prerelease=false --latest=true --repo Acme/Backport-Action\n")
}

func TestTheMajorTagFollowsItsNewestStableVersion(t *testing.T) {
	w := newWorld(t)
	for _, step := range []struct{ version, v1, flags string }{
		{"v1.9.0", "v1.9.0", "--prerelease=false --latest=true"},
		{"v1.11.0-rc.1", "v1.9.0", "--prerelease=true --latest=false"},
		{"v1.10.0", "v1.10.0", "--prerelease=false --latest=true"},
		{"v1.9.1", "v1.10.0", "--prerelease=false --latest=false"},
		{"v2.0.0", "v1.10.0", "--prerelease=false --latest=true"},
		{"v1.10.1", "v1.10.1", "--prerelease=false --latest=false"},
		{"v1.10.0", "v1.10.1", "--prerelease=false --latest=true"}, // an old job is run again
	} {
		assert.NilError(t, w.release(step.version))
		assert.Equal(t, w.sha("v1"), w.sha(step.v1), "after %s", step.version)
		assert.Check(t, is.Contains(w.record("pages/"+step.version+"/published"), step.flags), step.version)
	}
	assert.Equal(t, w.sha("v2"), w.sha("v2.0.0"))
}

func TestAFailedReleaseIsFinishedByTheNextRun(t *testing.T) {
	failing := func(command string) func(*world) func() {
		return func(w *world) func() { return w.arrange("fail-" + command) }
	}
	refusing := func(tag string) func(*world) func() {
		return func(w *world) func() { return w.refuseTag(tag) }
	}
	for name, c := range map[string]struct {
		fault    func(*world) (undo func())
		tagsLeft string
		builds   int
	}{
		"image":       {failing("docker-buildx"), "", 1},
		"trial run":   {failing("docker-run"), "", 2},
		"version tag": {refusing("v1.0.0"), "", 2},
		"page list":   {failing("gh-list"), "v1.0.0", 1},
		"draft":       {failing("gh-create"), "v1.0.0", 1},
		"upload":      {failing("gh-upload"), "v1.0.0", 1},
		"publication": {failing("gh-edit"), "v1.0.0", 1},
		"major tag":   {refusing("v1"), "v1.0.0", 1},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			undo := c.fault(w)
			assert.Assert(t, w.release("v1.0.0") != nil)
			assert.Equal(t, w.tagNames(), c.tagsLeft)

			undo()
			assert.NilError(t, w.release("v1.0.0"))

			assert.Equal(t, w.imageBuilds(), c.builds)
			assert.Equal(t, w.sha("v1"), w.sha("v1.0.0"))
			assert.Check(t, is.Contains(w.git(w.origin, "show", "v1:action.yml"), imageLine(c.builds)))
			assert.Check(t, is.Contains(w.record("pages/v1.0.0/published"), "--draft=false"))
		})
	}
}

func TestAnImageThatUsersCannotPullIsNotTagged(t *testing.T) {
	w := newWorld(t)
	w.arrange("private")

	assert.ErrorContains(t, w.release("v1.0.0"), "make it public")
	assert.Equal(t, w.tagNames(), "")
}

func TestAVersionIsNeverMovedToANewerCommit(t *testing.T) {
	w := newWorld(t)
	assert.NilError(t, w.release("v1.0.0"))
	released := w.sha("v1.0.0")
	w.commit(nil)

	assert.ErrorContains(t, w.release("v1.0.0"), "is not a release of this commit")
	assert.Equal(t, w.sha("v1.0.0"), released)
	assert.Equal(t, w.sha("v1"), released)
	assert.Equal(t, w.imageBuilds(), 1)
}

func TestATagMadeByHandIsNotTakenForARelease(t *testing.T) {
	w := newWorld(t)
	checkout := w.checkout("main")
	w.commit(nil)
	w.git(w.origin, "tag", "v1.0.0", "main")

	assert.ErrorContains(t, w.releaseFrom(checkout, "v1.0.0"), "is not a release of this commit")
	assert.Equal(t, w.tagNames(), "v1.0.0")
}

func TestAWrongCheckoutPublishesNothing(t *testing.T) {
	w := newWorld(t)
	assert.NilError(t, w.release("v1.0.0"))
	dirty := w.checkout("main")
	assert.NilError(t, os.WriteFile(filepath.Join(dirty, "extra.go"), nil, 0o644))

	assert.ErrorContains(t, w.releaseFrom(dirty, "v1.0.1"), "extra.go")
	assert.ErrorContains(t, w.releaseFrom(w.checkout("v1.0.0"), "v1.0.1"), "Release from a branch")
	assert.Equal(t, w.tagNames(), "v1 v1.0.0")
	assert.Equal(t, w.imageBuilds(), 1)
}

func TestCodeThatDoesNotBuildPublishesNothing(t *testing.T) {
	w := newWorld(t)
	w.platforms = []platform{thisPlatform}
	w.commit(map[string]string{"go.mod": "module example.com/broken\n", "main.go": "not Go\n"})

	assert.ErrorContains(t, w.release("v1.0.0"), "build the binaries")
	assert.Equal(t, w.tagNames(), "")
	assert.Equal(t, w.imageBuilds(), 0)
}

func TestATagRefusedOverAWorkflowNamesTheTokenThatItNeeds(t *testing.T) {
	w := newWorld(t)
	hook := filepath.Join(w.origin, "hooks", "pre-receive")
	assert.NilError(t, os.MkdirAll(filepath.Dir(hook), 0o755))
	assert.NilError(t, os.WriteFile(hook, []byte("#!/bin/sh\necho 'refusing to allow a GitHub App to create or update workflow'\nexit 1\n"), 0o755))

	assert.ErrorContains(t, w.release("v1.0.0"), "RELEASE_TOKEN")

	workflow := readFile(t, filepath.Join(projectRoot(t), ".github", "workflows", "release.yml"))
	assert.Check(t, is.Contains(workflow, "token: ${{ secrets.RELEASE_TOKEN || github.token }}"))
}
