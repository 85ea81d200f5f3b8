package cli

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/app/serve"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/local"
	"github.com/org/backport-action/internal/local/clone"
	"github.com/org/backport-action/internal/markdown"
)

// findProject returns the clone's remotes, and the repository of the originals. The name may be empty.
func findProject(
	ctx context.Context, work clone.Clone, server serve.Server, forks local.Forks, name string,
) (local.Remotes, git.Repo, error) {
	all, err := work.Remotes(ctx)
	if err != nil {
		return local.Remotes{}, git.Repo{}, err
	}
	name = strings.TrimSpace(name)
	remotes := local.Remotes{ServerURL: server.Web, Named: remotesOn(server, all, name != "")}
	repo, ok := git.ParseRepo(name)
	switch {
	case ok:
	case name != "":
		err = fault.Mistake(fmt.Sprintf("`--repo` cannot be %s: it takes owner/name", markdown.Code(name)))
	case len(remotes.Named) == 0:
		err = fault.Mistake(fmt.Sprintf("this clone has no remote on %s. Set GITHUB_SERVER_URL, or pass `--repo owner/name`", server.Web))
	default:
		repo, err = remotes.Project(ctx, forks)
	}
	return remotes, repo, err
}

// remotesOn returns those on the server: origin, upstream, and then the rest. If there are none, another host
// may be an SSH alias for it. That is assumed of github.com only if the repository was named.
func remotesOn(server serve.Server, all []clone.Remote, named bool) []local.Remote {
	web, _ := url.Parse(server.Web) // findServer has checked it
	var onServer, elsewhere []local.Remote
	for _, remote := range all {
		m := append(remoteURL.FindStringSubmatch(remote.URL), "", "", "")
		repo, ok := git.ParseRepo(m[2])
		switch {
		case !ok || m[1] == "": // a folder
		case strings.HasSuffix(strings.ToLower("."+m[1]), strings.ToLower("."+web.Hostname())):
			onServer = append(onServer, local.Remote{Name: remote.Name, Repo: repo})
		default:
			elsewhere = append(elsewhere, local.Remote{Name: remote.Name, Repo: repo})
		}
	}
	if len(onServer) == 0 && (named || server.Web != publicServer) {
		onServer = elsewhere
	}
	rank := map[string]int{"origin": -2, "upstream": -1}
	slices.SortStableFunc(onServer, func(a, b local.Remote) int { return rank[a.Name] - rank[b.Name] })
	return onServer
}
