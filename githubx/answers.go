package githubx

import (
	"context"
	"fmt"
	"net/url"
	"strconv"

	"github.com/google/go-github/v62/github"

	"github.com/org/backport-action/internal/git"
)

// repoAnswer stands in for go-github's type, which cannot decode a multi-select custom property.
type repoAnswer struct {
	FullName      string `json:"full_name"`
	DefaultBranch string `json:"default_branch"`
	Parent        struct {
		FullName string `json:"full_name"`
	} `json:"parent"`
	Source struct {
		FullName string `json:"full_name"`
	} `json:"source"`
}

// pullAnswer replaces the fields of go-github's type that hold a repository, and adds the stack.
type pullAnswer struct {
	github.PullRequest

	Base  branchAnswer `json:"base"`
	Head  branchAnswer `json:"head"`
	Stack struct {
		Number   int          `json:"number"`
		Position int          `json:"position"`
		Base     branchAnswer `json:"base"`
	} `json:"stack"`
}

type branchAnswer struct {
	Ref  string     `json:"ref"`
	SHA  git.Hash   `json:"sha"`
	Repo repoAnswer `json:"repo"`
}

// call is a request whose answer is decoded into a type of ours. The path starts after the repository's name.
func call[T any](method string, repo git.Repo, path string, body any) request[T] {
	return func(ctx context.Context, api *github.Client) (answer T, _ *github.Response, _ error) {
		request, err := api.NewRequest(method, fmt.Sprintf("repos/%s%s", repo, path), body)
		if err != nil {
			return answer, nil, err
		}
		response, err := api.Do(ctx, request, &answer)
		return answer, response, err
	}
}

func pageQuery(page github.ListOptions) url.Values {
	query := url.Values{"per_page": {strconv.Itoa(page.PerPage)}}
	if page.Page != 0 {
		query.Set("page", strconv.Itoa(page.Page))
	}
	return query
}
