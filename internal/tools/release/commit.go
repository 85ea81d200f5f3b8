package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const (
	actionFile = "action.yml"
	buildLine  = "\n  image: Dockerfile\n"

	botName  = "github-actions[bot]"
	botEmail = "41898282+github-actions[bot]@users.noreply.github.com"
)

// A source is the commit that is being released.
type source struct {
	commit string
	action string // the text of action.yml
}

func (r release) readSource(ctx context.Context) (source, error) {
	// The image and the binaries are built from the files, and the tag from the commit.
	if changes, err := r.git(ctx, "status", "--porcelain"); err != nil {
		return source{}, err
	} else if changes != "" {
		return source{}, fmt.Errorf("the checkout has changes that are not committed:\n%s", changes)
	}
	action, err := os.ReadFile(filepath.Join(r.dir, actionFile))
	if err != nil {
		return source{}, err
	}
	if strings.Count(string(action), buildLine) != 1 {
		return source{}, fmt.Errorf("%s must have the line %q, once. Release from a branch, not from a release's tag", actionFile, strings.TrimSpace(buildLine))
	}
	commit, err := r.git(ctx, "rev-parse", "HEAD")
	return source{commit, string(action)}, err
}

// commitPinned makes a child of the source whose action.yml runs the image. It is on no branch,
// and the checkout stays as it is, so that branches keep building the Dockerfile.
func (r release) commitPinned(ctx context.Context, source source, image, scratch string) (string, error) {
	pinned := strings.Replace(source.action, buildLine, "\n  image: docker://"+image+"\n", 1)
	path := filepath.Join(scratch, actionFile)
	if err := os.WriteFile(path, []byte(pinned), 0o644); err != nil {
		return "", err
	}
	t := r.withEnv("GIT_INDEX_FILE="+filepath.Join(scratch, "index"),
		"GIT_AUTHOR_NAME="+botName, "GIT_AUTHOR_EMAIL="+botEmail, "GIT_COMMITTER_NAME="+botName, "GIT_COMMITTER_EMAIL="+botEmail)
	blob, err := t.git(ctx, "hash-object", "-w", "--no-filters", path)
	if err != nil {
		return "", err
	}
	if _, err := t.git(ctx, "read-tree", source.commit); err != nil {
		return "", err
	}
	if _, err := t.git(ctx, "update-index", "--cacheinfo", "100644,"+blob+","+actionFile); err != nil {
		return "", err
	}
	tree, err := t.git(ctx, "write-tree")
	if err != nil {
		return "", err
	}
	return t.git(ctx, "commit-tree", tree, "-p", source.commit, "-m", r.commitSubject(), "-m", "Run the prebuilt image "+image+".")
}

func (r release) commitSubject() string { return "Release " + r.version.String() }
