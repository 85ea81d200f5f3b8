package fakegithub

import (
	"net/http"
	"slices"
	"strings"

	"github.com/google/go-github/v62/github"
)

var reactionContents = []string{"+1", "-1", "laugh", "confused", "heart", "hooray", "rocket", "eyes"}

func listComments(c *call, i *Issue) response {
	listed := filter(i.comments(), func(comment *Comment) bool { return c.repo.listed(comment.ID) })
	return replyPage(c, listed, c.repo.commentPayload)
}

func createComment(c *call, i *Issue) response {
	if i.locked {
		return refuse(http.StatusForbidden, "Unable to create comment because issue is locked.")
	}
	return withCommentBody(c, func(body string) response {
		comment := i.addComment(body, c.deed())
		c.repo.unlisted[comment.ID] = c.repo.settings.CommentsLag
		return reply(http.StatusCreated, c.repo.commentPayload(comment))
	})
}

func editComment(c *call, comment *Comment) response {
	if !c.mayChange(comment) {
		return refuse(http.StatusForbidden, notAccessible)
	}
	return withCommentBody(c, func(body string) response {
		comment.Body, comment.UpdatedAt = body, c.repo.server.tick()
		c.repo.issues[comment.Number-1].touch(comment.UpdatedAt)
		return reply(http.StatusOK, c.repo.commentPayload(comment))
	})
}

func deleteComment(c *call, comment *Comment) response {
	if !c.mayChange(comment) {
		return refuse(http.StatusForbidden, notAccessible)
	}
	c.repo.comments = filter(c.repo.comments, func(other *Comment) bool { return other != comment })
	return response{status: http.StatusNoContent, header: http.Header{}}
}

func addReaction(c *call, comment *Comment) response {
	in, ok := decode[struct{ Content string }](c)
	if !ok {
		return badJSON()
	}
	if c.repo.issues[comment.Number-1].locked {
		return refuse(http.StatusForbidden, "Unable to create reaction because issue is locked.")
	}
	if !slices.Contains(reactionContents, in.Content) {
		return invalidField("Reaction", "content")
	}
	status := http.StatusOK
	if reaction := (Reaction{c.who.Login, in.Content}); !slices.Contains(comment.Reactions, reaction) {
		comment.Reactions = append(comment.Reactions, reaction)
		status = http.StatusCreated
	}
	return reply(status, github.Reaction{User: UserPayload(c.who.Login), Content: &in.Content})
}

func (c *call) mayChange(comment *Comment) bool {
	return !c.repo.settings.NoForeignEdits || comment.Author == c.who.Login
}

func withCommentBody(c *call, handle func(body string) response) response {
	in, ok := decode[struct{ Body string }](c)
	switch {
	case !ok:
		return badJSON()
	case strings.TrimSpace(in.Body) == "":
		return validationFailed(fieldError{Resource: "IssueComment", Field: "body", Code: "custom", Message: "body cannot be blank"})
	case longerThan(maxBody, in.Body):
		return tooLong("IssueComment", "body", maxBody)
	}
	return handle(in.Body)
}
