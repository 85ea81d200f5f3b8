package fakegithub

import (
	"fmt"
	"hash/crc32"
	"strings"

	"github.com/google/go-github/v62/github"
)

// Token is the workflow's token: it belongs to ActionsBot and may write.
const Token = "fake-token-of-the-workflow"

// The accounts that every repository knows.
const (
	ActionsBot = "github-actions[bot]"
	Author     = "author"     // has RoleWrite; writes commits and pull requests by default
	Maintainer = "maintainer" // has RoleAdmin; labels and merges by default
)

// Identity is who a token acts as.
type Identity struct {
	Login    string // an App's ends in "[bot]"
	ReadOnly bool
	// Outsider may write only to their own repositories. Elsewhere they can open and edit pull requests, and comment.
	Outsider bool
}

// AddToken returns a new token that is good for every repository. A person
// with a writing token has RoleWrite wherever SetRole does not say otherwise.
func (s *Server) AddToken(id Identity) string {
	defer s.lock()()
	token := fmt.Sprintf("fake-token-%d-of-a-test", len(s.tokens))
	s.tokens[token] = id
	return token
}

// Role is a collaborator's role in a repository.
type Role string

// The roles. A stranger can read, as on a public repository, but cannot be
// assigned or asked for a review.
const (
	RoleAdmin    Role = "admin"
	RoleMaintain Role = "maintain"
	RoleWrite    Role = "write"
	RoleTriage   Role = "triage"
	RoleRead     Role = "read"
	RoleStranger Role = "stranger"
)

// SetRole gives a person a role.
func (r *Repo) SetRole(login string, role Role) {
	defer r.server.lock()()
	r.roles[strings.ToLower(login)] = role
}

func (r *Repo) role(login string) Role {
	if role, ok := r.roles[strings.ToLower(login)]; ok {
		return role
	}
	for _, id := range r.server.tokens {
		if strings.EqualFold(id.Login, login) && !id.ReadOnly && !id.Outsider && !isBot(login) {
			return RoleWrite
		}
	}
	return RoleStranger
}

// welcome makes a person a writer, unless they were given a role already.
func (r *Repo) welcome(login string) {
	if _, ok := r.roles[strings.ToLower(login)]; !ok && !isBot(login) {
		r.roles[strings.ToLower(login)] = RoleWrite
	}
}

func isBot(login string) bool { return strings.HasSuffix(login, "[bot]") }

// UserPayload returns an account as the API and webhooks show it, or nil for
// the empty login, which stands for a deleted account.
func UserPayload(login string) *github.User {
	if login == "" {
		return nil
	}
	kind := "User"
	if isBot(login) {
		kind = "Bot"
	}
	return &github.User{Login: &login, Type: &kind, ID: new(int64(crc32.ChecksumIEEE([]byte(login))))}
}
