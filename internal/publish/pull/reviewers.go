package pull

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/template"
)

func (p Publisher) requestReviews(ctx context.Context, e *Extras) error {
	if !e.Backport.Kind.Reviewable() {
		return nil
	}
	var reviewed []forge.User
	var unread error // the others can still be asked
	switch {
	case p.Options.OnlyApprovers:
		reviewed, unread = p.approvers(ctx, e.Backport.Original)
	case p.Options.CopyReviewers:
		reviewed, unread = e.Reviewed()
	}
	wanted := p.Options.reviewers(e.Backport, reviewed)

	// With a person's token, that person is the backport's author and cannot be asked.
	asked := append(slices.Clone(e.Pull.Requested), e.Pull.Author)
	if (e.Commits == nil || e.Events != nil) && len(wanted) > 0 {
		done, err := p.GitHub.Reviewers(ctx, e.Pull)
		if err != nil {
			return err
		}
		asked = append(asked, done...)
	}
	logins := make([]string, len(asked))
	for i, user := range asked {
		logins[i] = user.Login
	}
	return errors.Join(unread, addAll(e.lacking(wanted, logins, forge.EventReviewerRemoved), func(names []string) error {
		return e.unlessOutsideAuthor(names, p.GitHub.RequestReviews(ctx, e.Pull, names))
	}))
}

// approvals tells whose last word on a pull request is an approval.
type approvals interface {
	Approvers(ctx context.Context, pull forge.Pull) ([]forge.User, error)
}

func (p Publisher) approvers(ctx context.Context, original forge.Pull) ([]forge.User, error) {
	github, able := p.GitHub.(approvals)
	if !able {
		return nil, fault.New(fault.Refused, "this program's GitHub client cannot tell who approved")
	}
	return github.Approvers(ctx, original)
}

// reviewers returns whom to ask, given those to copy from the original's reviews.
func (o Options) reviewers(b Backport, reviewed []forge.User) []string {
	if o.CopyReviewers && !o.OnlyApprovers {
		reviewed = slices.Concat(reviewed, b.Original.Requested)
	}
	var wanted []string
	for _, user := range reviewed {
		// In another organisation, a team of the same name is other people.
		org, _, team := strings.Cut(user.Login, "/")
		foreignTeam := team && !strings.EqualFold(org, b.Repo.Owner)
		if !user.Bot && !foreignTeam && !strings.EqualFold(user.Login, b.Original.Author.Login) {
			wanted = append(wanted, user.Login)
		}
	}
	for _, name := range o.Reviewers {
		login, _ := template.ParseLogin(name) // the input has been checked
		wanted = append(wanted, template.Fill(login, b.people()))
	}
	return wanted
}
