package serve

import (
	"strings"
	"unicode"

	"github.com/org/backport-action/gitexec"
	"github.com/org/backport-action/githubx"
	"github.com/org/backport-action/internal/fault"
)

// Adapters are GitHub's API and the private repository of one run.
type Adapters struct {
	GitHub *githubx.Client
	Git    *gitexec.Repository
}

// Connect makes no request. The caller must close the Adapters.
func Connect(host Host, server Server, token string) (Adapters, error) {
	if strings.ContainsFunc(token, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }) {
		return Adapters{}, fault.Mistake("the token has white space in it. Pass the token alone")
	}
	github, err := githubx.New(githubx.Options{
		APIURL: server.API, GraphQLURL: server.GraphQL, Token: token,
		UserAgent: "backport-action/" + host.Version, Timeout: host.Timeout, Sleep: host.Sleep,
	})
	if err != nil {
		return Adapters{}, err
	}
	return Adapters{github, gitexec.New(gitexec.Options{
		ServerURL: server.Web, Token: token, Env: host.Env, StallTimeout: host.Timeout, Sleep: host.Sleep,
	})}, nil
}

// Close removes the private repository.
func (a Adapters) Close(log Log) {
	if err := a.Git.Close(); err != nil {
		log.Warning("Cannot remove the temporary repository: " + err.Error())
	}
}
