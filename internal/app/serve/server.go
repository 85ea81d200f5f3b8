package serve

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/org/backport-action/internal/fault"
)

// A Server is where one GitHub is. Its URLs have no trailing slash.
type Server struct {
	Web, API, GraphQL string
}

// ReadServer returns the URLs that the environment sets, and leaves the others empty.
func ReadServer(host Host) (Server, error) {
	web, webErr := readURL(host, "GITHUB_SERVER_URL")
	api, apiErr := readURL(host, "GITHUB_API_URL")
	graphQL, graphQLErr := readURL(host, "GITHUB_GRAPHQL_URL")
	return Server{web, api, graphQL}, cmp.Or(webErr, apiErr, graphQLErr)
}

// readURL never shows the value, which may hold a password.
func readURL(host Host, name string) (string, error) {
	value := strings.TrimRight(strings.TrimSpace(host.Getenv(name)), "/")
	u, err := url.Parse(value)
	if value == "" || err == nil && u.Host != "" && u.User == nil && (u.Scheme == "https" || u.Scheme == "http") {
		return value, nil
	}
	return "", fault.Mistake(name + " must be a URL such as `https://github.example.com`, without a user or password")
}
