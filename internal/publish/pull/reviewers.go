package pull

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/forge"
)

func (p Publisher) requestReviews(ctx context.Context, e *Extras) error {
	if !e.Backport.Kind.Reviewable() {
		return nil
	}
	var reviewed []forge.User
	var unread error // the others can still be asked
	if p.Options.CopyReviewers {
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
		return p.GitHub.RequestReviews(ctx, e.Pull, names)
	}))
}

// reviewers returns whom to ask, given those who reviewed the original.
func (o Options) reviewers(b Backport, reviewed []forge.User) []string {
	if !o.CopyReviewers {
		return o.Reviewers
	}
	var wanted []string
	for _, user := range slices.Concat(reviewed, b.Original.Requested) {
		// In another organisation, a team of the same name is other people.
		org, _, team := strings.Cut(user.Login, "/")
		foreignTeam := team && !strings.EqualFold(org, b.Repo.Owner)
		if !user.Bot && !foreignTeam && !strings.EqualFold(user.Login, b.Original.Author.Login) {
			wanted = append(wanted, user.Login)
		}
	}
	return append(wanted, o.Reviewers...)
}
