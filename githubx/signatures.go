package githubx

import (
	"context"
	"net/http"
	"slices"

	"github.com/google/go-github/v62/github"

	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// RequiresSignatures reports whether a ruleset asks for signed commits on a branch, which need not exist.
func (c *Client) RequiresSignatures(ctx context.Context, repo git.Repo, branch string) (bool, error) {
	// go-github's type fails on any kind of rule that is newer than itself.
	type rule struct {
		Type string `json:"type"`
	}
	send := func(ctx context.Context, api *github.Client, page github.ListOptions) ([]rule, *github.Response, error) {
		return call[[]rule](http.MethodGet, repo, "/rules/branches/"+segment(branch)+"?"+pageQuery(page).Encode(), nil)(ctx, api)
	}
	kinds, err := list(ctx, c, func(r rule) string { return r.Type }, send)
	return slices.Contains(kinds, "required_signatures"), err
}

// CreateCommit has GitHub make a commit of a tree that it has, on no branch. It names no author and no
// committer, since GitHub signs only then.
func (c *Client) CreateCommit(ctx context.Context, repo git.Repo, commit git.Commit) (forge.Verification, error) {
	body := struct {
		Message string     `json:"message"`
		Tree    git.Hash   `json:"tree"`
		Parents []git.Hash `json:"parents"`
	}{commit.Message, commit.Tree, commit.Parents}
	made, err := write(ctx, c, nil, call[github.Commit](http.MethodPost, repo, "/git/commits", body))
	return verificationOf(made), err
}

// Verification returns what GitHub makes of a commit's signature.
func (c *Client) Verification(ctx context.Context, repo git.Repo, commit git.Hash) (forge.Verification, error) {
	found, err := read(ctx, c, call[github.Commit](http.MethodGet, repo, "/git/commits/"+segment(string(commit)), nil))
	return verificationOf(found), err
}

func verificationOf(c github.Commit) forge.Verification {
	return forge.Verification{Commit: git.Hash(c.GetSHA()), Verified: c.Verification.GetVerified(), Reason: c.Verification.GetReason()}
}
