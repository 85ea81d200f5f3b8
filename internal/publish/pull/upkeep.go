package pull

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/change/seal"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/markdown"
)

// Tender changes a backport after it was opened.
type Tender interface {
	PostComment(ctx context.Context, pull forge.Pull, body string) error
	EditPull(ctx context.Context, pull forge.Pull, title, body string) error
	RemoveLabel(ctx context.Context, pull forge.Pull, label string) error
	DisableAutoMerge(ctx context.Context, pull forge.Pull) error
	MarkReady(ctx context.Context, pull forge.Pull) error
	ClosePull(ctx context.Context, pull forge.Pull) error
}

// A Keeper looks after open backports.
type Keeper struct {
	GitHub  Tender
	Options Options
}

// A Stop holds a backport back.
type Stop struct {
	Close  bool
	Notice Notice // with no Text, none is posted
}

// A Notice is a comment that a backport gets once.
type Notice struct {
	Key, Text string
}

// Stop turns auto-merge off, and closes and comments as asked. The comment comes last, since it tells
// later runs that this has been done.
func (k Keeper) Stop(ctx context.Context, pull forge.Pull, stop Stop) error {
	if pull.Open && pull.AutoMerge {
		if err := k.GitHub.DisableAutoMerge(ctx, pull); err != nil {
			return fmt.Errorf("cannot turn off auto-merge: %w", err)
		}
	}
	if pull.Open && stop.Close {
		if err := k.GitHub.ClosePull(ctx, pull); err != nil {
			return fmt.Errorf("cannot close it: %w", err)
		}
	}
	if stop.Notice.Text == "" {
		return nil
	}
	err := k.GitHub.PostComment(ctx, pull, forge.NoticeMarker(stop.Notice.Key)+"\n"+stop.Notice.Text)
	if err != nil && fault.CauseOf(err) != fault.Locked { // the original's row tells of it too
		return fmt.Errorf("cannot comment on it: %w", err)
	}
	return nil
}

// A NoticeReader reads comments, and tells whose can be trusted.
type NoticeReader interface {
	CanWrite(ctx context.Context, repo git.Repo, login string) (bool, error)
	Comments(ctx context.Context, pull forge.Pull) ([]forge.Comment, error)
}

// Noticed reports whether a backport has had the notice with that key, from a bot or a writer.
func Noticed(ctx context.Context, github NoticeReader, pull forge.Pull, key string) (bool, error) {
	comments, err := github.Comments(ctx, pull)
	for _, comment := range comments {
		if !strings.HasPrefix(comment.Body, forge.NoticeMarker(key)) {
			continue
		}
		if comment.Author.Bot {
			return true, nil
		}
		if writer, err := github.CanWrite(ctx, pull.Repo, comment.Author.Login); writer || err != nil {
			return writer, err
		}
	}
	return false, err
}

// Announce adds the notes of a pick that is about to be pushed, and returns the backport as it then is.
func (k Keeper) Announce(ctx context.Context, pull forge.Pull, notes string) (forge.Pull, error) {
	return k.edit(ctx, pull, pull.Title, markdown.Shorten(withComingNotes(pull.Body, notes), maxBody))
}

// Renote replaces the notes of a backport that was picked again, and returns it as it then is.
func (k Keeper) Renote(ctx context.Context, pull forge.Pull, kind seal.Kind, notes string) (forge.Pull, error) {
	return k.edit(ctx, pull, titleFor(pull, kind), markdown.Shorten(notes+withoutNotes(pull.Body, allNotes...), maxBody))
}

// Clear takes the notice and the label off a backport whose conflict is gone. If the action resolved it,
// the draft is marked ready too; a person does that themselves.
func (k Keeper) Clear(ctx context.Context, pull forge.Pull, byAction bool) (forge.Pull, error) {
	if byAction && pull.Draft && !k.Options.Draft {
		if err := k.GitHub.MarkReady(ctx, pull); err != nil {
			return pull, fmt.Errorf("cannot mark it ready for review: %w", err)
		}
		pull.Draft = false
	}
	pull, err := k.edit(ctx, pull, titleFor(pull, seal.Clean), withoutNotes(pull.Body, conflictNote))
	if err != nil || !pull.HasLabel(forge.LabelConflict) {
		return pull, err
	}
	if err := k.GitHub.RemoveLabel(ctx, pull, forge.LabelConflict); err != nil {
		return pull, fmt.Errorf("cannot remove the label `%s`: %w", forge.LabelConflict, err)
	}
	pull.Labels = slices.DeleteFunc(slices.Clone(pull.Labels), func(l string) bool { return strings.EqualFold(l, forge.LabelConflict) })
	return pull, nil
}

func titleFor(pull forge.Pull, kind seal.Kind) string {
	if kind == seal.Conflict {
		return pull.Title
	}
	return strings.TrimPrefix(pull.Title, titleWarnings[seal.Conflict])
}

func (k Keeper) edit(ctx context.Context, pull forge.Pull, title, body string) (forge.Pull, error) {
	if title == pull.Title && body == pull.Body {
		return pull, nil
	}
	if err := k.GitHub.EditPull(ctx, pull, title, body); err != nil {
		return pull, fmt.Errorf("cannot update its description: %w", err)
	}
	pull.Title, pull.Body = title, body
	return pull, nil
}
