package fakegithub

import (
	"slices"
	"time"
)

// Comment is a snapshot of a comment on an issue or a pull request.
type Comment struct {
	ID        int64
	Number    int // of the issue or pull request
	Author    string
	Body      string
	Reactions []Reaction
	CreatedAt time.Time
	UpdatedAt time.Time
}

// Reaction is somebody's reaction to a comment.
type Reaction struct {
	Login   string
	Content string // such as "eyes" or "+1"
}

// Comments returns the comments that have not been deleted, in the order in
// which they were posted.
func (i *Issue) Comments() []Comment {
	defer i.Repo.server.lock()()
	return mapSlice(i.comments(), func(c *Comment) Comment {
		snapshot := *c
		snapshot.Reactions = slices.Clone(c.Reactions)
		return snapshot
	})
}

func (i *Issue) comments() []*Comment {
	return filter(i.Repo.comments, func(c *Comment) bool { return c.Number == i.Number })
}

func (i *Issue) addComment(body string, by deed) *Comment {
	c := &Comment{
		ID: i.Repo.server.nextID(), Number: i.Number, Author: by.login, Body: body,
		CreatedAt: by.at, UpdatedAt: by.at,
	}
	i.Repo.comments = append(i.Repo.comments, c)
	i.touch(by.at)
	return c
}
