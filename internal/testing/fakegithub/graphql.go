package fakegithub

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strings"
)

type autoMergeRequest struct {
	Query     string
	Variables struct {
		Input struct {
			PullRequestID   string
			MergeMethod     string
			CommitHeadline  string
			CommitBody      string
			ExpectedHeadOid string
		}
	}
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

// serveGraphQL knows enablePullRequestAutoMerge alone, and takes the lock itself.
func (s *Server) serveGraphQL(c *call) response {
	defer s.lock()()
	request, ok := decode[autoMergeRequest](c)
	if !ok {
		return badJSON()
	}
	in := request.Variables.Input
	method := cmp.Or(in.MergeMethod, "MERGE")
	switch p := s.pullWithNodeID(in.PullRequestID); {
	case !strings.Contains(request.Query, "enablePullRequestAutoMerge"):
		return graphQLFailure("UNPROCESSABLE", "fakegithub has no such query")
	case autoMergeEvents[method] == "":
		return graphQLFailure("UNPROCESSABLE", "Variable $input was provided invalid value for mergeMethod")
	case p == nil:
		return graphQLFailure("NOT_FOUND", "Could not resolve to a node with the global id of '"+in.PullRequestID+"'")
	case c.who.ReadOnly:
		return graphQLFailure("FORBIDDEN", notAccessible)
	case p.Repo.settings.AutoMergeRefusal != "":
		return graphQLFailure("UNPROCESSABLE", p.Repo.settings.AutoMergeRefusal)
	case !p.isOpen():
		return graphQLFailure("UNPROCESSABLE", "Pull request is closed")
	case p.draft:
		return graphQLFailure("UNPROCESSABLE", "Pull request is a draft")
	case in.ExpectedHeadOid != "" && in.ExpectedHeadOid != p.headSHA:
		return graphQLFailure("UNPROCESSABLE", "Head branch was modified. Review and try the merge again.")
	default:
		p.autoMerge = AutoMerge{MergeMethod(strings.ToLower(method)), in.CommitHeadline, in.CommitBody, c.who.Login}
		p.record(autoMergeEvents[method], deed{c.who.Login, s.tick()})
		return reply(http.StatusOK, graphQLAnswer{Data: []byte(`{"enablePullRequestAutoMerge":{"clientMutationId":null}}`)})
	}
}

// graphQLFailure has status 200, like every GraphQL error.
func graphQLFailure(kind, message string) response {
	return reply(http.StatusOK, graphQLAnswer{[]byte(`{"enablePullRequestAutoMerge":null}`), []graphQLError{{kind, message}}})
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
