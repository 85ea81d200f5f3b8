package cli

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/app/serve"
)

func TestEveryFormOfOriginGivesItsHostAndRepository(t *testing.T) {
	for _, origin := range []string{
		"https://git.example.com/acme/widget.js", "https://user:secret@git.example.com:8443/acme/widget.js.git/",
		"git@git.example.com:acme/widget.js.git", "ssh://git@git.example.com:22/acme/widget.js.git", "git.example.com:acme/widget.js",
	} {
		assert.DeepEqual(t, remoteURL.FindStringSubmatch(origin), []string{origin, "git.example.com", "acme/widget.js"})
	}
}

func TestEachURLFollowsFromTheOthers(t *testing.T) {
	enterprise := serve.Server{Web: "https://git.example.com", API: "https://git.example.com/api/v3", GraphQL: "https://git.example.com/api/graphql"}
	for env, want := range map[string]serve.Server{
		"": {Web: "https://github.com", API: "https://api.github.com", GraphQL: "https://api.github.com/graphql"},
		"GITHUB_SERVER_URL=https://git.example.com/":    enterprise,
		"GITHUB_API_URL=https://git.example.com/api/v3": enterprise,
		"GITHUB_SERVER_URL=https://acme.ghe.com":        {Web: "https://acme.ghe.com", API: "https://api.acme.ghe.com", GraphQL: "https://api.acme.ghe.com/graphql"},
	} {
		got, err := findServer(serve.Host{Env: []string{env}})
		assert.NilError(t, err)
		assert.Equal(t, got, want)
	}
}

func TestABadURLIsRefusedAndNotShown(t *testing.T) {
	for _, value := range []string{"git.example.com", "ftp://git.example.com", "https://user:secret@git.example.com"} {
		_, err := findServer(serve.Host{Env: []string{"GITHUB_API_URL=" + value}})
		assert.ErrorContains(t, err, "GITHUB_API_URL must be a URL")
		assert.Assert(t, !strings.Contains(err.Error(), "secret"))
	}
}
