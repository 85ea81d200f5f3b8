package clone

import (
	"context"
	"fmt"
	"strings"

	"github.com/org/backport-action/internal/git"
)

// A Remote is a name and its URL, which may hold a password and must not be shown.
type Remote struct {
	Name, URL string
}

// Remotes lists each remote with its URL as written, and again as git rewrites it.
func (c Clone) Remotes(ctx context.Context) ([]Remote, error) {
	settings, err := c.settings(ctx, `^remote\..*\.url$`)
	var remotes []Remote
	for _, s := range settings {
		name := strings.TrimSuffix(strings.TrimPrefix(s.key, "remote."), ".url")
		rewritten, err := c.line(ctx, "ls-remote", "--get-url", "--", name)
		if err != nil {
			return nil, err
		}
		remotes = append(remotes, Remote{name, s.value}, Remote{name, rewritten})
	}
	return remotes, err
}

// WithOnline returns a Clone that can fetch and push, through a Git that has the token. In a partial clone
// any command may download files, so all get it.
func (c Clone) WithOnline(ctx context.Context, online Git) (Clone, error) {
	settings, err := c.settings(ctx, `^(remote\..*\.promisor|extensions\.partialclone)$`)
	if c.online = online; len(settings) > 0 {
		c.Git = online
	}
	return c, err
}

// Fetch brings commits from a remote or URL, and changes no ref. It sets no depth: in a shallow clone that
// would cut the user's own history, and a fork that is behind refuses a push that ends at a cut.
func (c Clone) Fetch(ctx context.Context, from string, commits ...git.Hash) error {
	_, err := c.online.Run(ctx, linesOf(commits), "fetch", "--quiet", "--no-tags", "--no-prune", "--no-write-fetch-head",
		"--no-recurse-submodules", "--no-auto-maintenance", "--stdin", "--", from)
	return err
}

// Push sends a branch to a remote or URL under a name, provided that this is at expected there. With an empty
// one it must not exist. It returns what the hook pre-push printed, which git's error lacks.
func (c Clone) Push(ctx context.Context, to, branch, name string, expected git.Hash) (string, error) {
	ref := heads + name
	out, err := c.online.Run(ctx, "", "push", "--quiet", "--set-upstream", "--no-follow-tags", "--recurse-submodules=no",
		fmt.Sprintf("--force-with-lease=%s:%s", ref, expected), "--", to, heads+branch+":"+ref)
	return out, err
}
