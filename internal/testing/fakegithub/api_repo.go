package fakegithub

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/google/go-github/v62/github"
)

func getRepo(c *call) response {
	payload := c.repo.payload()
	if c.repo.parent != nil {
		payload.Parent = c.repo.parent.payload()
	}
	return reply(http.StatusOK, c.repo.answer(payload))
}

func getPermission(c *call) response {
	login := c.args[0]
	if isBot(login) {
		return refuse(http.StatusNotFound, login+" is not a user")
	}
	role := c.repo.role(login)
	var permission Role
	switch role {
	case RoleMaintain:
		permission = RoleWrite
	case RoleTriage:
		permission = RoleRead
	case RoleStranger:
		role, permission = RoleRead, RoleRead
	default:
		permission = role
	}
	return reply(http.StatusOK, struct {
		Permission Role         `json:"permission"`
		RoleName   Role         `json:"role_name"`
		User       *github.User `json:"user"`
	}{permission, role, UserPayload(login)})
}

func listMilestones(c *call) response {
	wanted := filter(c.repo.milestones, func(m *milestone) bool { return c.wantsState(m.state) })
	return replyPage(c, wanted, milestonePayload)
}

func listMatchingBranches(c *call) response {
	names := filter(slices.Sorted(maps.Keys(c.repo.branches)), func(name string) bool {
		return strings.HasPrefix(name, c.args[0])
	})
	return reply(http.StatusOK, mapSlice(names, func(name string) *github.Reference {
		return &github.Reference{
			Ref:    new(heads + name),
			Object: &github.GitObject{Type: new("commit"), SHA: new(c.repo.branches[name])},
		}
	}))
}
