package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"regexp"
	"strings"

	"github.com/org/backport-action/gitexec"
	"github.com/org/backport-action/internal/app/serve"
	"github.com/org/backport-action/internal/ask/inputs"
	"github.com/org/backport-action/internal/ask/trigger"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/markdown"
)

const (
	publicServer = "https://github.com"
	publicAPI    = "https://api.github.com"
)

func configure(ctx context.Context, host serve.Host, f *flags) (serve.Config, error) {
	if strings.TrimSpace(f.input("pr")+f.input("commit")) == "" && !asksForStatus(f) {
		return serve.Config{}, fault.Mistake(
			"`--pr` is missing. Try `backport-action 123 release/1.0`, or `--help`")
	}
	server, err := findServer(host)
	if err != nil {
		return serve.Config{}, err
	}
	repo, err := findRepo(ctx, host, server, strings.TrimSpace(f.repo))
	if err != nil {
		return serve.Config{}, err
	}
	given := func(name string) string {
		if name == inputs.KeyName {
			return host.Getenv("BACKPORT_SIGNING_KEY")
		}
		return f.input(name)
	}
	parsed, err := inputs.Parse(ctx, given, server.Web, repo)
	if err != nil {
		return serve.Config{}, err
	}
	parsed.Token, err = findToken(ctx, host, server)
	return serve.Config{Server: server, Event: trigger.Event{Name: trigger.Dispatch}, Inputs: parsed, Key: rand.Text()}, err
}

// findServer works out each URL that is not set from the others, so that a token for an Enterprise
// Server never goes to github.com.
func findServer(host serve.Host) (serve.Server, error) {
	s, err := serve.ReadServer(host)
	if err != nil {
		return serve.Server{}, err
	}
	if s.Web == "" {
		web, enterprise := strings.CutSuffix(cmp.Or(s.API, publicAPI), "/api/v3")
		s.Web = web
		if !enterprise {
			s.Web = strings.Replace(web, "://api.", "://", 1)
		}
	}
	if s.API == "" {
		s.API = s.Web + "/api/v3"
		if s.Web == publicServer || strings.HasSuffix(s.Web, ".ghe.com") {
			s.API = strings.Replace(s.Web, "://", "://api.", 1)
		}
	}
	s.GraphQL = cmp.Or(s.GraphQL, strings.TrimSuffix(s.API, "/v3")+"/graphql")
	return s, nil
}

func findToken(ctx context.Context, host serve.Host, server serve.Server) (string, error) {
	for _, name := range []string{"GH_TOKEN", "GITHUB_TOKEN"} {
		if token := strings.TrimSpace(host.Getenv(name)); token != "" {
			return token, nil
		}
	}
	_, hostname, _ := strings.Cut(server.Web, "://")
	token, err := gitexec.GHToken(ctx, host.Env, hostname)
	if token == "" || err != nil {
		return "", fault.Mistake("there is no token. Set GH_TOKEN or GITHUB_TOKEN, or log in with `gh auth login`")
	}
	return token, nil
}

// remoteURL takes the host and "owner/name" from any form of a clone's URL.
var remoteURL = regexp.MustCompile(`^(?:[\w+]+://)?(?:[^/]*@)?([^/:]*)(?:.*?[/:])?([^/:]+/[^/]+?)(?:\.git)?/?$`)

func findRepo(ctx context.Context, host serve.Host, server serve.Server, name string) (git.Repo, error) {
	if repo, ok := git.ParseRepo(name); ok {
		return repo, nil
	} else if name != "" {
		return git.Repo{}, fault.Mistake(fmt.Sprintf("`--repo` cannot be %s: it takes owner/name", markdown.Code(name)))
	}
	origin, err := gitexec.OriginURL(ctx, host.Dir, host.Env)
	if fault.CauseOf(err) == fault.NoGit {
		return git.Repo{}, err
	}
	// The URL is never shown: it may hold a token.
	m := append(remoteURL.FindStringSubmatch(origin), "", "", "")
	repo, ok := git.ParseRepo(m[2])
	switch {
	case !ok:
		return git.Repo{}, fault.Mistake(
			"this folder is not a clone with an origin on GitHub. Name the repository with `--repo owner/name`")
	case server.Web == publicServer && !strings.HasSuffix("."+strings.ToLower(m[1]), ".github.com"):
		return git.Repo{}, fault.Mistake(fmt.Sprintf("this clone's origin is on %s, not on github.com. "+
			"Set GITHUB_SERVER_URL, or pass `--repo owner/name`", markdown.Code(m[1])))
	}
	return repo, nil
}
