package fakegithub

import (
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
)

type handler func(*call) response

type route struct {
	pattern *regexp.Regexp
	handle  handler
}

func on(pattern string, handle handler) route {
	return route{regexp.MustCompile("^" + pattern + "$"), handle}
}

// routes are relative to a repository. Those that mostly run git are not
// locked, so that they do not hold up the rest.
var routes = []route{
	on(`GET `, locked(getRepo)),
	on(`GET /collaborators/([^/]+)/permission`, locked(getPermission)),
	on(`GET /milestones`, locked(listMilestones)),
	on(`GET /git/matching-refs/heads/?(.*)`, locked(listMatchingBranches)),
	on(`GET /rules/branches/(.+)`, locked(listRules)),
	on(`GET /git/commits/([0-9a-f]{40})`, locked(getGitCommit)),
	on(`POST /git/commits`, locked(createGitCommit)),

	on(`GET /commits`, listCommits),
	on(`GET /commits/([^/]+)/pulls`, locked(listPullsOfCommit)),
	on(`GET /commits/(.+)`, getCommit),
	on(`GET /compare/(.+?)\.\.\.(.+)`, compareCommits),

	on(`GET /pulls`, locked(listPulls)),
	on(`POST /pulls`, locked(createPull)),
	on(`GET /pulls/(\d+)`, withPull(getPull)),
	on(`PATCH /pulls/(\d+)`, withPull(editPull)),
	on(`GET /pulls/(\d+)/commits`, withPull(listPullCommits)),
	on(`GET /pulls/(\d+)/reviews`, withPull(listReviews)),
	on(`POST /pulls/(\d+)/requested_reviewers`, withPull(requestReviewers)),

	on(`GET /stacks/(\d+)`, locked(getStack)),

	on(`GET /issues`, locked(listIssues)),
	on(`PATCH /issues/(\d+)`, withIssue(editIssue)),
	on(`GET /issues/(\d+)/events`, withIssue(listEvents)),
	on(`POST /issues/(\d+)/assignees`, withIssue(addAssignees)),
	on(`POST /issues/(\d+)/labels`, withIssue(addLabels)),
	on(`DELETE /issues/(\d+)/labels/([^/]+)`, withIssue(removeLabel)),

	on(`GET /issues/(\d+)/comments`, withIssue(listComments)),
	on(`POST /issues/(\d+)/comments`, withIssue(createComment)),
	on(`PATCH /issues/comments/(\d+)`, withComment(editComment)),
	on(`DELETE /issues/comments/(\d+)`, withComment(deleteComment)),
	on(`POST /issues/comments/(\d+)/reactions`, withComment(addReaction)),
}

// findRoute matches the escaped path, in which %2F is not a separator.
func findRoute(method, escapedPath string) (handler, []string) {
	for _, route := range routes {
		if match := route.pattern.FindStringSubmatch(method + " " + escapedPath); match != nil {
			return route.handle, mapSlice(match[1:], func(arg string) string {
				unescaped, _ := url.PathUnescape(arg) // net/http has refused bad escapes
				return unescaped
			})
		}
	}
	return nil, nil
}

func locked(handle handler) handler {
	return func(c *call) response {
		defer c.repo.server.lock()()
		return handle(c)
	}
}

func withIssue(handle func(*call, *Issue) response) handler {
	return locked(func(c *call) response {
		number, err := strconv.Atoi(c.args[0])
		if err != nil || number < 1 || number > len(c.repo.issues) {
			return notFound()
		}
		issue := c.repo.issues[number-1]
		if c.write && issue.pull != nil && lags(&issue.pull.unresolved) {
			return issue.pull.unresolvedAnswer()
		}
		return handle(c, issue)
	})
}

func withPull(handle func(*call, *Pull) response) handler {
	return withIssue(func(c *call, i *Issue) response {
		if i.pull == nil {
			return notFound()
		}
		return handle(c, i.pull)
	})
}

func withComment(handle func(*call, *Comment) response) handler {
	return locked(func(c *call) response {
		for _, comment := range c.repo.comments {
			if strconv.FormatInt(comment.ID, 10) == c.args[0] {
				return handle(c, comment)
			}
		}
		return notFound()
	})
}

func decode[T any](c *call) (value T, ok bool) {
	err := json.Unmarshal(c.body, &value)
	return value, err == nil
}

func badJSON() response { return refuse(http.StatusBadRequest, "Problems parsing JSON") }
