package githubx

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// StackMembers returns the pull requests of a stack, lowest first. Only Number, Open, MergedAt and Head are sure to be set.
func (c *Client) StackMembers(ctx context.Context, repo git.Repo, stack int) ([]forge.Pull, error) {
	type stackAnswer struct {
		Pulls []pullAnswer `json:"pull_requests"`
	}
	answer, err := read(ctx, c, call[stackAnswer](http.MethodGet, repo, fmt.Sprint("/stacks/", stack), nil))
	var members []forge.Pull
	for _, member := range answer.Pulls {
		members = append(members, pullIn(repo)(member))
	}
	return members, err
}

// withStacked lists the pull requests into a base, or all if that is "". GitHub's filter passes only the lowest
// member of a stack, so a list that has one is read again without the filter.
func withStacked(base string, listInto func(base string) ([]forge.Pull, error)) ([]forge.Pull, error) {
	pulls, err := listInto(base)
	if base == "" {
		return pulls, err
	}
	if slices.ContainsFunc(pulls, func(p forge.Pull) bool { return p.Stack.Number != 0 }) {
		pulls, err = listInto("")
		pulls = slices.DeleteFunc(pulls, func(p forge.Pull) bool { return p.Base.Name != base && p.Stack.Parent != base })
	}
	return pulls, err
}
