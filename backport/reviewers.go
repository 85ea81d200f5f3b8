package backport

import (
	"context"
	"errors"
	"slices"
	"strings"
)

func (r *run) requestReviews(ctx context.Context, j *job, e *extras) error {
	if !e.makeup.reviewable() {
		return nil
	}
	var wanted []string
	var unread error // stops only those who reviewed
	if r.Settings.CopyReviewers {
		var reviewed []User
		reviewed, unread = r.reviewers()
		for _, user := range slices.Concat(reviewed, r.pull.Requested) {
			org, _, team := strings.Cut(user.Login, "/")
			// In another organisation, a team of the same name is other people.
			if !user.Bot && !strings.EqualFold(user.Login, r.pull.Author.Login) && (!team || strings.EqualFold(org, j.repo.Owner)) {
				wanted = append(wanted, user.Login)
			}
		}
	}
	wanted = append(wanted, r.Settings.Reviewers...)

	// With a person's token, that person is the backport's author and cannot be asked.
	asked := slices.Clone(e.backport.Requested)
	asked = append(asked, e.backport.Author)
	if e.commits == nil && len(wanted) > 0 {
		reviewed, err := r.GitHub.Reviewers(ctx, e.backport)
		if err != nil {
			return err
		}
		asked = append(asked, reviewed...)
	}
	logins := make([]string, len(asked))
	for i, user := range asked {
		logins[i] = user.Login
	}
	return errors.Join(unread, addAll(e.lacking(wanted, logins, eventReviewerRemoved), func(names []string) error {
		return r.GitHub.RequestReviews(ctx, e.backport, names)
	}))
}
