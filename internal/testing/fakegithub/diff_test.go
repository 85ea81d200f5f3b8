package fakegithub

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-github/v62/github"
	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"
)

func describeFile(f *github.CommitFile) string {
	return strings.TrimSpace(f.GetStatus() + " " + f.GetFilename() + " " + f.GetPreviousFilename())
}

func TestCommitIsFoundByAnyOfItsNames(t *testing.T) {
	hub, repo := newWorld(t)
	api, ctx := apiClient(t, hub, Token), t.Context()
	repo.CreateBranch("stable/1.0", "main")
	sha := repo.Commit("stable/1.0", editLine(1, "fix"))

	for _, ref := range []string{sha, sha[:7], "stable/1.0", "heads/stable/1.0"} {
		commit, _, err := api.Repositories.GetCommit(ctx, owner, name, ref, nil)
		assert.NilError(t, err)
		assert.Equal(t, commit.GetSHA(), sha)
		assert.DeepEqual(t, mapSlice(commit.Files, describeFile), []string{"modified a.txt"})
	}
	root, _, err := api.Repositories.GetCommit(ctx, owner, name, "main", nil)
	assert.NilError(t, err)
	assert.DeepEqual(t, mapSlice(root.Files, describeFile), []string{"added a.txt", "added b.txt"})
	_, _, err = api.Repositories.GetCommit(ctx, owner, name, "1234567", nil)
	assert.ErrorContains(t, err, "422 No commit found for SHA: 1234567")

	listed, _, err := api.Repositories.ListCommits(ctx, owner, name, &github.CommitsListOptions{SHA: "stable/1.0"})
	assert.NilError(t, err)
	assert.DeepEqual(t, mapSlice(listed, (*github.RepositoryCommit).GetSHA), []string{sha, root.GetSHA()})
}

func TestComparisonListsTheFilesThatChangedSinceTheMergeBase(t *testing.T) {
	hub, repo := newWorld(t)
	repo.Commit("main", Write("only-main.txt", "x\n"))
	repo.Commit("release", Change{Files: Files{"moved é.txt": RenamedFrom("a.txt"), "b.txt": Deleted()}},
		Write("src/new.txt", "new\n"))

	api := apiClient(t, hub, Token)
	diff, _, err := api.Repositories.CompareCommits(t.Context(), owner, name, "main", "release", nil)
	assert.NilError(t, err)
	assert.DeepEqual(t, mapSlice(diff.Files, describeFile),
		[]string{"removed b.txt", "renamed moved é.txt a.txt", "added src/new.txt"})
}

func TestComparisonHasAtMost300FilesAndOnlyOnItsFirstPage(t *testing.T) {
	hub, repo := newWorld(t)
	files := Files{}
	for n := range 310 {
		files[fmt.Sprintf("many/%d.txt", n)] = Text("x\n")
	}
	repo.Commit("release", Change{Files: files}, Change{})

	for page, want := range map[int]int{1: 300, 2: 0} {
		api := apiClient(t, hub, Token)
		diff, _, err := api.Repositories.CompareCommits(t.Context(), owner, name, "main", "release",
			&github.ListOptions{Page: page, PerPage: 1})
		assert.NilError(t, err)
		assert.Assert(t, is.Len(diff.Files, want))
	}
}
