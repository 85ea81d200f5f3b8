package fakegithub

import (
	"encoding/base64"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-github/v62/github"
	"gotest.tools/v3/assert"
)

const owner, name = "acme", "widget"

// newWorld has a.txt and b.txt on the branches main and release.
func newWorld(t *testing.T) (*Server, *Repo) {
	t.Helper()
	t.Parallel()
	hub := New()
	t.Cleanup(hub.Close)
	repo := hub.NewRepo(owner+"/"+name, "main")
	repo.Commit("main", Change{Files: Files{"a.txt": Text(Lines("a", 200, nil)), "b.txt": Text("b\n")}})
	repo.CreateBranch("release", "main")
	return hub, repo
}

func editLine(n int, text string) Change {
	return Write("a.txt", Lines("a", 200, map[int]string{n: text}))
}

func apiClient(t *testing.T, hub *Server, token string) *github.Client {
	t.Helper()
	// Its own transport: closing any httptest server disturbs the default one.
	client := github.NewClient(&http.Client{Transport: &http.Transport{}}).WithAuthToken(token)
	base, err := url.Parse(hub.APIURL + "/")
	assert.NilError(t, err)
	client.BaseURL = base
	return client
}

// clone is a real git client with a work tree.
type clone struct {
	t          *testing.T
	dir, token string
}

func newClone(t *testing.T, hub *Server, options ...string) *clone {
	t.Helper()
	c := &clone{t, t.TempDir(), Token}
	c.git(append(append([]string{"clone"}, options...), hub.URL+"/acme/widget", ".")...)
	return c
}

func (c *clone) try(args ...string) (string, error) {
	credentials := base64.StdEncoding.EncodeToString([]byte("x-access-token:" + c.token))
	cmd := exec.CommandContext(c.t.Context(), "git", args...)
	cmd.Dir = c.dir
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_TERMINAL_PROMPT=0", "GIT_CONFIG_COUNT=4",
		"GIT_CONFIG_KEY_0=http.extraHeader", "GIT_CONFIG_VALUE_0=Authorization: basic " + credentials,
		"GIT_CONFIG_KEY_1=user.name", "GIT_CONFIG_VALUE_1=Client",
		"GIT_CONFIG_KEY_2=user.email", "GIT_CONFIG_VALUE_2=client@example.com",
		"GIT_CONFIG_KEY_3=maintenance.auto", "GIT_CONFIG_VALUE_3=false",
	}
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

func (c *clone) git(args ...string) string {
	c.t.Helper()
	out, err := c.try(args...)
	assert.NilError(c.t, err, out)
	return out
}

func (c *clone) fails(want string, args ...string) {
	c.t.Helper()
	out, err := c.try(args...)
	assert.Assert(c.t, err != nil && strings.Contains(out, want), out)
}
