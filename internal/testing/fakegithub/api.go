package fakegithub

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

const (
	restPrefix  = "/api/v3"
	graphQLPath = "/api/graphql"
)

// repoPath also takes the numeric form, to which a moved repository redirects.
var repoPath = regexp.MustCompile(`^` + restPrefix + `/(?:repos/([^/]+/[^/]+)|repositories/(\d+))(.*)$`)

// call is an authenticated API request.
type call struct {
	who   Identity
	repo  *Repo
	write bool
	url   string   // absolute, without the query
	args  []string // what the route's pattern captured, unescaped
	query url.Values
	body  []byte
}

// deed dates what the caller is doing.
func (c *call) deed() deed { return deed{c.who.Login, c.repo.server.tick()} }

// serveAPI takes the lock itself.
func (s *Server) serveAPI(req *http.Request, body []byte) response {
	_, token, _ := strings.Cut(req.Header.Get("Authorization"), " ")
	s.mu.Lock()
	who, known := s.tokens[token]
	paid := known && s.budget.spend()
	left := s.budget
	s.mu.Unlock()

	if !known {
		return refuse(http.StatusUnauthorized, "Bad credentials")
	}
	c := &call{who: who, write: req.Method != http.MethodGet, url: s.URL + req.URL.EscapedPath(), query: req.URL.Query(), body: body}
	var res response
	switch {
	case !paid:
		res = budgetSpent(http.StatusForbidden)
	case req.URL.Path == graphQLPath && req.Method == http.MethodPost:
		res = s.serveGraphQL(c)
	case req.URL.Path == restPrefix+"/user" && !isBot(who.Login):
		res = reply(http.StatusOK, UserPayload(who.Login))
	case req.URL.Path == restPrefix+"/user":
		res = refuse(http.StatusForbidden, notAccessible)
	default:
		res = s.serveRepo(req, c)
	}
	left.describe(res.header)
	return res
}

func (s *Server) serveRepo(req *http.Request, c *call) response {
	match := repoPath.FindStringSubmatch(req.URL.EscapedPath())
	if match == nil {
		return notFound()
	}
	name, id, rest := match[1], match[2], match[3]
	repo, settings := s.lookUp(name, id)
	if repo == nil {
		return notFound()
	}
	if name != "" && settings.movedFrom(name) {
		return redirect(req, fmt.Sprintf("%s/repositories/%d%s", s.APIURL, repo.id, rest), settings)
	}
	handle, args := findRoute(req.Method, rest)
	if handle == nil {
		return refuse(http.StatusNotFound, "Not Found (fakegithub has no such route)")
	}
	if c.write && c.who.ReadOnly {
		needed := "pull_requests=write"
		if strings.HasPrefix(rest, "/issues/") {
			needed = "issues=write; " + needed
		}
		return refuse(http.StatusForbidden, notAccessible).with("X-Accepted-GitHub-Permissions", needed)
	}
	if repo.shutsOut(c.who) && refusesOutsiders(req.Method, rest) {
		return refuse(http.StatusForbidden, "Must have push access to repository.")
	}
	c.repo, c.args = repo, args
	return handle(c)
}

// lookUp finds a repository by name or by ID. It takes the lock itself.
func (s *Server) lookUp(name, id string) (*Repo, Settings) {
	defer s.lock()()
	named := s.repoNamed(name)
	for _, r := range s.repos {
		if r == named || strconv.FormatInt(r.id, 10) == id {
			return r, r.settings
		}
	}
	return nil, Settings{}
}

func (s Settings) movedFrom(name string) bool {
	return s.MovedTo != "" && !strings.EqualFold(name, s.MovedTo)
}

func redirect(req *http.Request, location string, settings Settings) response {
	status := http.StatusMovedPermanently
	if req.Method != http.MethodGet {
		status = cmp.Or(settings.MovedStatusOfWrites, http.StatusTemporaryRedirect)
	}
	if req.URL.RawQuery != "" {
		location += "?" + req.URL.RawQuery
	}
	return refuse(status, "Moved Permanently").with("Location", location)
}
