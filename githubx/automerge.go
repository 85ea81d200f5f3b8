package githubx

import (
	"context"
	"net/http"
	"strings"

	"github.com/google/go-github/v62/github"

	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

const enableAutoMerge = `mutation($input: EnablePullRequestAutoMergeInput!) ` +
	`{ enablePullRequestAutoMerge(input: $input) { clientMutationId } }`

type autoMergeRequest struct {
	Query     string `json:"query"`
	Variables struct {
		Input autoMergeInput `json:"input"`
	} `json:"variables"`
}

type autoMergeInput struct {
	PullRequestID string `json:"pullRequestId"`
	MergeMethod   string `json:"mergeMethod"`
	Headline      string `json:"commitHeadline,omitempty"`
	Body          string `json:"commitBody,omitempty"`
	// ExpectedHead keeps it from applying to commits that someone has pushed meanwhile.
	ExpectedHead git.Hash `json:"expectedHeadOid,omitempty"`
}

// graphQLErrors come with HTTP 200.
type graphQLErrors []struct {
	Message string `json:"message"`
}

func (errs graphQLErrors) Error() string {
	messages := make([]string, len(errs))
	for i, e := range errs {
		messages[i] = e.Message
	}
	return strings.Join(messages, "; ")
}

// EnableAutoMerge implements [backport.GitHub]. Only GraphQL has it.
func (c *Client) EnableAutoMerge(ctx context.Context, pull forge.Pull, merge forge.AutoMerge) error {
	body := autoMergeRequest{Query: enableAutoMerge}
	body.Variables.Input = autoMergeInput{
		PullRequestID: pull.NodeID, MergeMethod: strings.ToUpper(string(merge.Method)),
		Headline: merge.Headline, Body: merge.Body, ExpectedHead: pull.Head.Tip,
	}
	look := c.lookAtPull(ctx, pull, func(now forge.Pull) bool { return now.AutoMerge || now.Merged() })
	_, err := write(ctx, c, look, func(ctx context.Context, api *github.Client) (nothing, *github.Response, error) {
		request, err := api.NewRequest(http.MethodPost, c.options.GraphQLURL, body)
		if err != nil {
			return nothing{}, nil, err
		}
		var answer struct {
			Errors graphQLErrors `json:"errors"`
		}
		response, err := api.Do(ctx, request, &answer)
		if err == nil && len(answer.Errors) > 0 {
			err = answer.Errors
		}
		return nothing{}, response, err
	})
	return err
}
