package app

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/markdown"
)

const (
	publicServer = "https://github.com"
	publicAPI    = "https://api.github.com"
)

// A server is where one GitHub is. Its URLs have no trailing slash.
type server struct {
	web, api, graphQL string
}

// findServer works out each URL that is not set from the others, so that a token for an Enterprise
// Server never goes to github.com.
func findServer(host Host) (server, error) {
	var s server
	for name, value := range map[string]*string{"GITHUB_SERVER_URL": &s.web, "GITHUB_API_URL": &s.api, "GITHUB_GRAPHQL_URL": &s.graphQL} {
		*value = strings.TrimRight(strings.TrimSpace(host.getenv(name)), "/")
		if u, err := url.Parse(*value); *value != "" && (err != nil || u.Host == "" || u.User != nil || u.Scheme != "https" && u.Scheme != "http") {
			return server{}, backport.Mistake(fmt.Sprintf("%s must be a URL such as %s, without a user or password", name, markdown.Code("https://github.example.com")))
		}
	}
	if s.web == "" {
		var enterprise bool
		if s.web, enterprise = strings.CutSuffix(cmp.Or(s.api, publicAPI), "/api/v3"); !enterprise {
			s.web = strings.Replace(s.web, "://api.", "://", 1)
		}
	}
	if s.api == "" {
		s.api = s.web + "/api/v3"
		if s.web == publicServer || strings.HasSuffix(s.web, ".ghe.com") {
			s.api = strings.Replace(s.web, "://", "://api.", 1)
		}
	}
	s.graphQL = cmp.Or(s.graphQL, strings.TrimSuffix(s.api, "/v3")+"/graphql")
	return s, nil
}

func (s server) host() string {
	_, host, _ := strings.Cut(s.web, "://")
	return host
}
