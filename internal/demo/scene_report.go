package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"github.com/org/backport-action/internal/app"
	"github.com/org/backport-action/internal/testing/fakegithub"
)

// report has a repository of its own, so that its numbers do not depend on the other scenes.
func (d *demo) report(ctx context.Context) error {
	repo := d.hub.NewRepo("acme/pool", "main")
	repo.Commit("main", fakegithub.Write("README", "A pool.\n"))
	repo.CreateBranch(older, "main")
	repo.CreateBranch(newer, "main")
	merged := func(spec fakegithub.PullSpec, copiedTo ...string) string {
		change := fakegithub.Write(fmt.Sprint(repo.SHA("main"), ".conf"), "on\n")
		spec.Changes = []fakegithub.Change{change}
		hash := merge(repo.Open(spec)).Snapshot().MergeSHA
		change.Message = fmt.Sprintf("%s\n\n(cherry picked from commit %s)", spec.Title, hash)
		for _, branch := range copiedTo {
			repo.Commit(branch, change)
		}
		return hash
	}
	reuse := merged(fakegithub.PullSpec{Title: "Reuse idle connections"}, newer)
	merged(fakegithub.PullSpec{Title: "Retry without a pause"}, newer)
	merged(fakegithub.PullSpec{Title: "Require TLS 1.2", Labels: []string{"backport " + newer}})
	merged(fakegithub.PullSpec{Title: "Bound the queue"}, older)
	merged(fakegithub.PullSpec{Title: "Close connections that idle too long", Body: "Fixes: " + reuse[:12]})
	merged(fakegithub.PullSpec{Title: `Revert "Retry without a pause"`, Body: "Reverts acme/pool#2"})

	args := []string{"status", "--repo", repo.Name, "--target", "release/*", "--check"}
	d.step("backport-action " + strings.Replace(strings.Join(args, " "), "release/*", "'release/*'", 1))
	env := []string{
		"PATH=" + os.Getenv("PATH"), "GH_TOKEN=" + fakegithub.Token, "GITHUB_SERVER_URL=" + d.hub.URL, "GITHUB_API_URL=" + d.hub.APIURL,
	}
	var out strings.Builder
	if app.Run(ctx, app.Host{Args: args, Env: env, Dir: d.dir, Stdout: &out, Stderr: io.Discard, Now: d.hub.Now}) == 0 {
		return errors.New("the check has passed")
	}
	// In a terminal the numbers are links, in place of these lines.
	addresses := regexp.MustCompile(`(?m)^ +http://.*\n`)
	d.box("It exits with 1, and prints", addresses.ReplaceAllString(out.String(), ""))
	return nil
}
