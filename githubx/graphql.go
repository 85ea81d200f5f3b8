package githubx

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/google/go-github/v62/github"

	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

type mutation struct {
	Query     string `json:"query"`
	Variables struct {
		Input pullInput `json:"input"`
	} `json:"variables"`
}

// pullInput has the fields of all the mutations that we send.
type pullInput struct {
	PullRequestID string `json:"pullRequestId"`
	MergeMethod   string `json:"mergeMethod,omitempty"`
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
	input := pullInput{pull.NodeID, strings.ToUpper(string(merge.Method)), merge.Headline, merge.Body, pull.Head.Tip}
	done := func(now forge.Pull) bool { return now.AutoMerge || now.Merged() }
	return c.mutate(ctx, "enablePullRequestAutoMerge", pull, input, done)
}

// mutate sends a GraphQL mutation of a pull request. After a lost answer, done tells whether it took effect.
func (c *Client) mutate(
	ctx context.Context, name string, pull forge.Pull, input pullInput, done func(forge.Pull) bool,
) error {
	inputType := strings.ToUpper(name[:1]) + name[1:] + "Input"
	body := mutation{Query: fmt.Sprintf("mutation($input: %s!) { %s(input: $input) { clientMutationId } }", inputType, name)}
	body.Variables.Input = input
	look := c.lookAtPull(ctx, pull, done)
	_, err := writeTo(ctx, c, pull, look, func(ctx context.Context, api *github.Client) (nothing, *github.Response, error) {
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
