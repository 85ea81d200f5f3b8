// Package comparison tells a backport's reviewers how it differs from its original: by a label, and by
// one comment that is kept current.
package comparison

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/org/backport-action/internal/change/compare"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// GitHub reads and writes a backport's comments and labels.
type GitHub interface {
	Pull(ctx context.Context, repo git.Repo, number int) (forge.Pull, error)
	CanWrite(ctx context.Context, repo git.Repo, login string) (bool, error)
	Login(ctx context.Context) (string, error)
	Comments(ctx context.Context, pull forge.Pull) ([]forge.Comment, error)
	PostComment(ctx context.Context, pull forge.Pull, body string) error
	EditComment(ctx context.Context, pull forge.Pull, old forge.Comment, body string) error
	DeleteComment(ctx context.Context, repo git.Repo, id int64) error
	AddLabels(ctx context.Context, pull forge.Pull, labels []string) error
	RemoveLabel(ctx context.Context, pull forge.Pull, label string) error
}

// A Finding is the comparison of a backport, at its head, with an original.
type Finding struct {
	Original, Backport forge.Pull
	Differences        []compare.Difference
	// KeepLabel means that the backport has the label for another reason.
	KeepLabel bool
}

// The first line of the comment names the original and the verdict. Later releases must know it.
const (
	markerStart = forge.MarkerPrefix + "comparison "
	endSame     = "same -->"
	endDiffers  = "differs -->"
)

func (f Finding) differs() bool { return len(f.Differences) > 0 }

func (f Finding) original() string {
	return forge.NameOf(f.Original, f.Backport.Repo)
}

// key starts the comments that are about this original. A backport may name several.
func (f Finding) key() string { return markerStart + strings.ToLower(f.original()) + " " }

func (f Finding) body() string {
	end := endSame
	if f.differs() {
		end = endDiffers
	}
	return f.key() + end + "\n" + Text(f.original(), f.Backport.Head.Tip, f.Differences)
}

// ErrMoved means that the backport was pushed to after it was compared, so that nothing was written.
var ErrMoved = errors.New("it has changed since it was compared")

// A Publisher writes findings.
type Publisher struct{ GitHub GitHub }

// Publish brings the label and the comment up to date. A backport that has never differed gets no comment.
func (p Publisher) Publish(ctx context.Context, f Finding) error {
	now, err := p.GitHub.Pull(ctx, f.Backport.Repo, f.Backport.Number)
	if err != nil {
		return err
	}
	if now.Head.Tip != f.Backport.Head.Tip {
		return ErrMoved
	}
	f.Backport = now
	own, othersDiffer, err := p.read(ctx, f)
	if err != nil {
		return err
	}
	switch labelled := now.HasLabel(forge.LabelAdapted); {
	case f.differs() && !labelled:
		err = p.GitHub.AddLabels(ctx, now, []string{forge.LabelAdapted})
	case !f.differs() && labelled && !f.KeepLabel && !othersDiffer:
		err = p.GitHub.RemoveLabel(ctx, now, forge.LabelAdapted)
	}
	if err != nil {
		err = fmt.Errorf("cannot update the label `%s`: %w", forge.LabelAdapted, err)
	}
	return errors.Join(err, p.comment(ctx, f, own))
}

// read returns the comments about the finding's original, oldest first. It also reports whether one says
// that the backport differs from another original.
func (p Publisher) read(ctx context.Context, f Finding) (own []forge.Comment, othersDiffer bool, _ error) {
	comments, err := p.GitHub.Comments(ctx, f.Backport)
	if err != nil {
		return nil, false, err
	}
	for _, comment := range comments {
		marker, _, _ := strings.Cut(comment.Body, "\n")
		if !strings.HasPrefix(marker, markerStart) {
			continue
		}
		switch trusted, err := p.trusts(ctx, f.Backport.Repo, comment.Author); {
		case err != nil:
			return nil, false, err
		case trusted && strings.HasPrefix(marker, f.key()):
			own = append(own, comment)
		case trusted && strings.Contains(marker, endDiffers):
			othersDiffer = true
		}
	}
	return own, othersDiffer, nil
}

// trusts goes by access, since the token may be changed. The token's own comments count without any.
func (p Publisher) trusts(ctx context.Context, repo git.Repo, author forge.User) (bool, error) {
	if author.Bot || author.Login == "" {
		return author.Bot, nil
	}
	writer, err := p.GitHub.CanWrite(ctx, repo, author.Login)
	if writer {
		return true, nil
	}
	if login, _ := p.GitHub.Login(ctx); strings.EqualFold(login, author.Login) { // an app's token cannot ask
		return true, nil
	}
	return false, err
}

// comment leaves the newest of the comments, with the finding in it.
func (p Publisher) comment(ctx context.Context, f Finding, own []forge.Comment) error {
	if len(own) == 0 && f.differs() {
		return p.post(ctx, f)
	} else if len(own) == 0 {
		return nil
	}
	if newest, body := own[len(own)-1], f.body(); newest.Body != body {
		err := p.GitHub.EditComment(ctx, f.Backport, newest, body)
		if cause := fault.CauseOf(err); cause == fault.Permission || cause == fault.NotFound { // another token's, or deleted
			return p.post(ctx, f)
		} else if err != nil {
			return fmt.Errorf("cannot edit the comment: %w", err)
		}
	}
	return p.deleteOlder(ctx, f, own)
}

// post looks again afterwards, since a racing run may have posted too.
func (p Publisher) post(ctx context.Context, f Finding) error {
	if err := p.GitHub.PostComment(ctx, f.Backport, f.body()); err != nil {
		return fmt.Errorf("cannot comment: %w", err)
	}
	own, _, err := p.read(ctx, f)
	if err != nil {
		return err
	}
	return p.deleteOlder(ctx, f, own)
}

// deleteOlder leaves another token's comment if it must.
func (p Publisher) deleteOlder(ctx context.Context, f Finding, own []forge.Comment) error {
	for _, comment := range own[:max(len(own)-1, 0)] {
		if err := p.GitHub.DeleteComment(ctx, f.Backport.Repo, comment.ID); err != nil && fault.CauseOf(err) != fault.Permission {
			return fmt.Errorf("cannot delete an outdated comment: %w", err)
		}
	}
	return nil
}
