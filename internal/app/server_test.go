package app

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"
)

func TestEachURLFollowsFromTheOthers(t *testing.T) {
	enterprise := server{"https://git.example.com", "https://git.example.com/api/v3", "https://git.example.com/api/graphql"}
	for env, want := range map[string]server{
		"": {"https://github.com", "https://api.github.com", "https://api.github.com/graphql"},
		"GITHUB_SERVER_URL=https://git.example.com/":    enterprise,
		"GITHUB_API_URL=https://git.example.com/api/v3": enterprise,
		"GITHUB_SERVER_URL=https://acme.ghe.com":        {"https://acme.ghe.com", "https://api.acme.ghe.com", "https://api.acme.ghe.com/graphql"},
	} {
		got, err := findServer(Host{Env: []string{env}})
		assert.NilError(t, err)
		assert.Equal(t, got, want)
	}
}

func TestABadURLIsRefusedAndNotShown(t *testing.T) {
	for _, value := range []string{"git.example.com", "ftp://git.example.com", "https://user:secret@git.example.com"} {
		_, err := findServer(Host{Env: []string{"GITHUB_API_URL=" + value}})
		assert.ErrorContains(t, err, "GITHUB_API_URL must be a URL")
		assert.Assert(t, !strings.Contains(err.Error(), "secret"))
	}
}
