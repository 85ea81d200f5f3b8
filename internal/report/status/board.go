// Package status keeps what the action knows about an original on the original itself: one status
// comment with a row for each target, and the state labels. It also posts replies.
package status

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/githubx"
	"github.com/org/backport-action/internal/report/render"
	"github.com/org/backport-action/internal/retry"
)

// A Board reads and writes for one run, one pull request at a time.
type Board struct {
	GitHub *githubx.Client
	Site   render.Site
	DryRun bool
	// Started is when the run began, before it read anything.
	Started time.Time
	// Key tells this run's replies from those to other requests. A repeated run has the same.
	Key   string
	Sleep retry.Sleeper
	Warn  func(message string)

	loaded  snapshot
	writers map[string]bool
	damaged []int64 // the comments that were warned of
}

// A snapshot is a pull request's comments at one moment.
type snapshot struct {
	pull     int
	all      []githubx.Comment
	statuses []githubx.Comment // the trusted ones; several only after a race, a kill or a change of token
	newest   state             // of the last of them
	merged   state             // of all of them
}

// Load returns what earlier runs recorded. It reads GitHub once for each pull request in turn.
func (b *Board) Load(ctx context.Context, pull backport.Pull) (backport.Record, error) {
	if b.loaded.pull != pull.Number {
		read, err := b.read(ctx, pull)
		if err != nil {
			return nil, err
		}
		b.loaded = read
	}
	return b.loaded.merged.record(pull.Number), nil
}

func (b *Board) read(ctx context.Context, pull backport.Pull) (snapshot, error) {
	comments, err := b.GitHub.Comments(ctx, pull)
	if err != nil {
		return snapshot{}, fmt.Errorf("cannot read the comments of #%d: %w", pull.Number, err)
	}
	s := snapshot{pull: pull.Number, all: comments}
	for _, comment := range comments {
		marker := statusMarker.FindStringSubmatch(comment.Body)
		if marker == nil {
			continue
		}
		if trusted, err := b.trusts(ctx, comment.Author); err != nil {
			return snapshot{}, fmt.Errorf("cannot check who wrote a status comment: %w", err)
		} else if !trusted {
			continue
		}
		if marker[1] != stateVersion {
			return snapshot{}, backport.Mistake(fmt.Sprintf("the status comment of #%d was written by a newer release of this action. Upgrade the action", pull.Number))
		}
		if s.newest, err = decodeState(marker[2]); err != nil {
			s.newest = state{}
			if !slices.Contains(b.damaged, comment.ID) {
				b.damaged = append(b.damaged, comment.ID)
				b.Warn(fmt.Sprintf("The hidden part of the status comment of #%d was damaged, so its rows start afresh.", pull.Number))
			}
		}
		s.statuses, s.merged = append(s.statuses, comment), s.merged.with(s.newest.Rows)
	}
	return s, nil
}

// trusts goes by access rather than by name: a token cannot ask who it is, and may be changed.
func (b *Board) trusts(ctx context.Context, author backport.User) (bool, error) {
	writer, known := b.writers[author.Login]
	if author.Bot || known {
		return author.Bot || writer, nil
	}
	writer, err := b.GitHub.CanWrite(ctx, b.Site.Repo, author.Login)
	if err != nil {
		return false, err
	}
	if b.writers == nil {
		b.writers = map[string]bool{}
	}
	b.writers[author.Login] = writer
	return writer, nil
}

// Reply answers a request in a comment of its own, which holds no state. A repeated run does not repeat it.
func (b *Board) Reply(ctx context.Context, pull backport.Pull, text string) error {
	if b.DryRun {
		return nil
	}
	if _, err := b.Load(ctx, pull); err != nil {
		return err
	}
	body := fmt.Sprintf("%sreply %s -->\n%s", markerPrefix, b.Key, text)
	if slices.ContainsFunc(b.loaded.all, func(c githubx.Comment) bool { return c.Body == body }) {
		return nil
	}
	if err := b.GitHub.PostComment(ctx, pull, body); err != nil {
		return fmt.Errorf("cannot reply on #%d: %w", pull.Number, err)
	}
	return nil
}
