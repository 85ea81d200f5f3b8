package fakegithub

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

type graphQLRequest struct {
	Query     string
	Variables struct{ Input mutationInput }
}

// mutationInput has the fields of all mutations.
type mutationInput struct {
	PullRequestID   string
	MergeMethod     string
	CommitHeadline  string
	CommitBody      string
	ExpectedHeadOid string
}

type graphQLError struct {
	Type    string `json:"type"`
	Message string `json:"message"`
}

type graphQLAnswer struct {
	Data   json.RawMessage `json:"data"`
	Errors []graphQLError  `json:"errors,omitempty"`
}

var autoMergeEvents = map[string]string{
	"MERGE":  "auto_merge_enabled",
	"SQUASH": "auto_squash_enabled",
	"REBASE": "auto_rebase_enabled",
}

// A mutation changes a pull request, or returns why it will not.
type mutation func(p *Pull, in mutationInput, login string) (refusal string)

var mutations = map[string]mutation{
	"enablePullRequestAutoMerge":    enableAutoMerge,
	"disablePullRequestAutoMerge":   disableAutoMerge,
	"markPullRequestReadyForReview": markReadyForReview,
}

// serveGraphQL knows the mutations alone, and takes the lock itself.
func (s *Server) serveGraphQL(c *call) response {
	defer s.lock()()
	request, ok := decode[graphQLRequest](c)
	if !ok {
		return badJSON()
	}
	for name, mutate := range mutations {
		if !strings.Contains(request.Query, name) {
			continue
		}
		in := request.Variables.Input
		p := s.pullWithNodeID(in.PullRequestID)
		if p == nil || lags(&p.unresolved) {
			return graphQLFailure(name, "NOT_FOUND", unresolvedNode(in.PullRequestID))
		}
		if c.who.ReadOnly {
			return graphQLFailure(name, "FORBIDDEN", notAccessible)
		}
		if refusal := mutate(p, in, c.who.Login); refusal != "" {
			return graphQLFailure(name, "UNPROCESSABLE", refusal)
		}
		return reply(http.StatusOK, graphQLAnswer{Data: fmt.Appendf(nil, `{%q:{"clientMutationId":null}}`, name)})
	}
	return graphQLFailure("unknown", "UNPROCESSABLE", "fakegithub has no such query")
}

func enableAutoMerge(p *Pull, in mutationInput, login string) (refusal string) {
	method := cmp.Or(in.MergeMethod, "MERGE")
	switch {
	case autoMergeEvents[method] == "":
		return "Variable $input was provided invalid value for mergeMethod"
	case p.Repo.settings.AutoMergeRefusal != "":
		return p.Repo.settings.AutoMergeRefusal
	case !p.isOpen():
		return "Pull request is closed"
	case lags(&p.Repo.settings.UnstableLag):
		return "Pull request is in unstable status"
	case p.draft:
		return "Pull request is a draft"
	case in.ExpectedHeadOid != "" && in.ExpectedHeadOid != p.headSHA:
		return "Head branch was modified. Review and try the merge again."
	}
	p.autoMerge = AutoMerge{MergeMethod(strings.ToLower(method)), in.CommitHeadline, in.CommitBody, login}
	p.record(autoMergeEvents[method], deed{login, p.Repo.server.tick()})
	return ""
}

// disableAutoMerge errs on the strict side: it refuses when there is nothing to disable.
func disableAutoMerge(p *Pull, _ mutationInput, login string) (refusal string) {
	if !p.isOpen() || p.autoMerge.Method == "" {
		return "Can't disable auto-merge for this pull request."
	}
	p.disableAutoMerge(deed{login, p.Repo.server.tick()})
	return ""
}

func markReadyForReview(p *Pull, _ mutationInput, login string) (refusal string) {
	if !p.isOpen() {
		return "Pull request is closed"
	}
	p.markReady(deed{login, p.Repo.server.tick()})
	return ""
}

// graphQLFailure has status 200, like every GraphQL error.
func graphQLFailure(field, kind, message string) response {
	return reply(http.StatusOK, graphQLAnswer{fmt.Appendf(nil, `{%q:null}`, field), []graphQLError{{kind, message}}})
}

func (s *Server) pullWithNodeID(id string) *Pull {
	for _, r := range s.repos {
		for _, p := range r.pulls {
			if p.nodeID() == id {
				return p
			}
		}
	}
	return nil
}
