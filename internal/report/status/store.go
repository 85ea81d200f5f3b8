// Package status keeps what the action knows about an original on the original itself: one status
// comment with a row for each target, and the state labels. It also posts replies.
package status

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/report/render"
	"github.com/org/backport-action/internal/retry"
)

// GitHub reads and writes comments and labels.
type GitHub interface {
	CanWrite(ctx context.Context, repo git.Repo, login string) (bool, error)
	Login(ctx context.Context) (string, error)
	Comments(ctx context.Context, pull forge.Pull) ([]forge.Comment, error)
	PostedComment(ctx context.Context, pull forge.Pull, body string) (forge.Comment, error)
	EditComment(ctx context.Context, pull forge.Pull, old forge.Comment, body string) error
	DeleteComment(ctx context.Context, repo git.Repo, id int64) error
	AddLabels(ctx context.Context, pull forge.Pull, labels []string) error
	RemoveLabel(ctx context.Context, pull forge.Pull, label string) error
}

// A Store reads and writes status comments for one run.
type Store struct {
	GitHub GitHub
	Links  render.Links
	// Started is when the run began, before it read anything.
	Started time.Time
	// Key tells this run's replies from those to other requests. A repeated run has the same.
	Key string
	// RequestLabel returns the label that asks for a target.
	RequestLabel func(forge.Target) string
	Sleep        retry.Sleeper
	Warn         func(message string)

	trusted map[string]bool // by login
	login   *string         // the token's own, once asked
	written journal
	damaged []int64 // the comments that were warned of
}

// A Thread is the comments of one original. It reads them once, when first needed.
type Thread struct {
	store *Store
	pull  forge.Pull // only its Repo and Number are set
	first func() (snapshot, error)
}

// Thread makes no request.
func (s *Store) Thread(ctx context.Context, number int) Thread {
	pull := forge.Pull{Repo: s.Links.Repo, Number: number}
	return Thread{s, pull, sync.OnceValues(func() (snapshot, error) { return s.read(ctx, pull) })}
}

// Record returns what earlier runs recorded.
func (t Thread) Record() (backport.Record, error) {
	first, err := t.first()
	return first.merged.record(t.pull.Number), err
}

// Reply answers a request in a comment of its own, which holds no state. A repeated run does not repeat it.
func (t Thread) Reply(ctx context.Context, text string) error {
	first, err := t.first()
	body := fmt.Sprintf("%sreply %s -->\n%s", forge.MarkerPrefix, t.store.Key, text)
	if err != nil || slices.ContainsFunc(first.all, func(c forge.Comment) bool { return c.Body == body }) {
		return err
	}
	return t.post(ctx, body)
}

// Noticed reports whether a bot or a writer has posted the notice with that key.
func (t Thread) Noticed(ctx context.Context, key string) (bool, error) {
	first, err := t.first()
	for _, comment := range first.all {
		if !strings.HasPrefix(comment.Body, forge.NoticeMarker(key)) {
			continue
		}
		if trusted, err := t.store.trusts(ctx, comment.Author); trusted || err != nil {
			return trusted, err
		}
	}
	return false, err
}

// Notify posts a notice, which Noticed then finds by its key.
func (t Thread) Notify(ctx context.Context, key, text string) error {
	return t.post(ctx, forge.NoticeMarker(key)+"\n"+text)
}

func (t Thread) post(ctx context.Context, body string) error {
	if err := t.store.post(ctx, t.pull, body); err != nil {
		return fmt.Errorf("cannot reply on #%d: %w", t.pull.Number, err)
	}
	return nil
}

// A snapshot is a pull request's comments at one moment.
type snapshot struct {
	all      []forge.Comment
	statuses []forge.Comment // the trusted ones; several only after a race, a kill or a change of token
	newest   state           // of the last of them
	merged   state           // of all of them
	lagging  bool            // GitHub's list lacked a comment that this run has posted
}

func (s *Store) read(ctx context.Context, pull forge.Pull) (snapshot, error) {
	comments, err := s.GitHub.Comments(ctx, pull)
	if err != nil {
		return snapshot{}, fmt.Errorf("cannot read the comments of #%d: %w", pull.Number, err)
	}
	comments, lagging := s.written.correct(pull.Number, comments)
	read := snapshot{all: comments, lagging: lagging}
	for _, comment := range comments {
		marker := statusMarker.FindStringSubmatch(comment.Body)
		if marker == nil {
			continue
		}
		if trusted, err := s.trusts(ctx, comment.Author); err != nil {
			return snapshot{}, fmt.Errorf("cannot check who wrote a status comment: %w", err)
		} else if !trusted {
			continue
		}
		if marker[1] != stateVersion {
			return snapshot{}, fault.Mistake(fmt.Sprintf(
				"the status comment of #%d was written by a newer release of this action. Upgrade the action", pull.Number))
		}
		read.newest = s.decode(pull, comment.ID, marker[2])
		read.statuses, read.merged = append(read.statuses, comment), read.merged.with(read.newest.Rows)
	}
	return read, nil
}

// decode returns an empty state for damaged data, and warns once for each comment.
func (s *Store) decode(pull forge.Pull, comment int64, data string) state {
	decoded, err := decodeState(data)
	if err == nil {
		return decoded
	}
	if !slices.Contains(s.damaged, comment) {
		s.damaged = append(s.damaged, comment)
		s.Warn(fmt.Sprintf("The hidden part of the status comment of #%d was damaged, so its rows start afresh.", pull.Number))
	}
	return state{}
}

// trusts goes by access, since the token may be changed. The token's own comments count without any.
func (s *Store) trusts(ctx context.Context, author forge.User) (bool, error) {
	trusted, known := s.trusted[author.Login]
	if author.Bot || known {
		return author.Bot || trusted, nil
	}
	writer, err := s.GitHub.CanWrite(ctx, s.Links.Repo, author.Login)
	if !writer && s.isOwn(ctx, author) { // GitHub may refuse to tell a reader anyone's access
		writer, err = true, nil
	}
	if err == nil {
		s.setTrust(author, writer)
	}
	return writer, err
}

func (s *Store) isOwn(ctx context.Context, author forge.User) bool {
	if s.login == nil {
		login, _ := s.GitHub.Login(ctx) // an app's token cannot ask, and writes as a bot
		s.login = &login
	}
	return author.Login != "" && strings.EqualFold(author.Login, *s.login)
}

func (s *Store) setTrust(author forge.User, trusted bool) {
	if s.trusted == nil {
		s.trusted = map[string]bool{}
	}
	s.trusted[author.Login] = trusted
}

func (s *Store) post(ctx context.Context, pull forge.Pull, body string) error {
	posted, err := s.GitHub.PostedComment(ctx, pull, body)
	if err == nil {
		s.written = append(s.written, entry{pull: pull.Number, after: posted})
		s.setTrust(posted.Author, true)
	}
	return err
}
