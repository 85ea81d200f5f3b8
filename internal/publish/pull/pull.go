// Package pull opens a backport's pull request, and gives it its text, labels, assignees, milestone,
// reviewers and auto-merge.
package pull

import (
	"context"
	"strings"

	"github.com/org/backport-action/internal/change/seal"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/markdown"
	"github.com/org/backport-action/internal/template"
)

// GitHub opens pull requests and sets what goes with them.
type GitHub interface {
	PullCommits(ctx context.Context, pull forge.Pull) ([]git.Commit, error)
	Reviewers(ctx context.Context, pull forge.Pull) ([]forge.User, error)

	CreatePull(ctx context.Context, repo git.Repo, pull forge.NewPull) (forge.Pull, error)
	EditPull(ctx context.Context, pull forge.Pull, title, body string) error
	AddLabels(ctx context.Context, pull forge.Pull, labels []string) error
	Assign(ctx context.Context, pull forge.Pull, logins []string) ([]string, error)
	SetMilestone(ctx context.Context, pull forge.Pull, milestone forge.Milestone) error
	RequestReviews(ctx context.Context, pull forge.Pull, reviewers []string) error
	EnableAutoMerge(ctx context.Context, pull forge.Pull, merge forge.AutoMerge) error
}

// Options say how the project wants its backports.
type Options struct {
	Title, Body template.Template
	Draft       bool
	Labels      []string
	// CopiesLabel reports whether a label of the original goes onto the backport.
	CopiesLabel   func(label string) bool
	CopyReviewers bool
	OnlyApprovers bool                // of the reviewers that are copied
	Reviewers     []string            // logins, {author}, {merger}, and teams as "org/slug"
	Assignees     []template.Template // each gives one login
	AutoMerge     forge.MergeMethod   // empty: off
}

// A Backport says what a pull request is for.
type Backport struct {
	Original forge.Pull
	Subject  string   // of the original's merged commit
	Repo     git.Repo // the target's
	Target   string
	Head     string
	Kind     seal.Kind
	// Carried are the older originals that were asked for together with it, and are in it.
	Carried []forge.Pull
	// CarriedReverts are those of them that were reverted on their base.
	CarriedReverts []Reverted
	// Revert is the commit that reverted the original on its base, or nil.
	Revert *git.Commit
	// Fork holds the head. It is zero if Repo does.
	Fork git.Repo
	// OwnFork means that the token is that of the person who owns the fork.
	OwnFork bool
	// Outsider means that the token can probably set no extras in Repo.
	Outsider bool
}

// Values returns what the fields of a template stand for.
func (b Backport) Values() template.Values {
	return template.Values{
		template.Number:  forge.ShortID(b.Original),
		template.Title:   strings.TrimPrefix(b.Original.Title, "["+b.Original.Base.Name+"] "),
		template.Body:    b.Original.Body,
		template.Author:  b.Original.Author.Login,
		template.URL:     b.Original.URL,
		template.Subject: strings.ToValidUTF8(b.Subject, "\uFFFD"),
		template.Base:    b.Original.Base.Name,
		template.Target:  b.Target,
	}
}

// people returns the Values for logins. GitHub can neither assign nor ask a bot, so one is left out.
func (b Backport) people() template.Values {
	values := b.Values()
	for field, user := range map[template.Field]forge.User{template.Author: b.Original.Author, template.Merger: b.Original.MergedBy} {
		if values[field] = user.Login; user.Bot {
			values[field] = ""
		}
	}
	return values
}

// isOutsideAuthor reports whether login is the original's author, and is not expected to have access to the target's repository.
func (b Backport) isOutsideAuthor(login string) bool {
	return strings.EqualFold(login, b.Original.Author.Login) && (!b.Original.Insider || !b.Repo.Is(b.Original.Repo))
}

// link is how the backport's text refers to the original.
func (b Backport) link() string { return forge.NameOf(b.Original, b.Repo) }

// A Publisher writes a backport's pull request.
type Publisher struct {
	GitHub  GitHub
	Options Options
}

// Open opens the pull request of a branch that has been pushed, with notes above its description.
// Where the repository has no drafts, it opens an ordinary one and returns a warning.
func (p Publisher) Open(ctx context.Context, b Backport, notes string) (opened forge.Pull, warnings []string, err error) {
	text := p.Options.text(b, 0)
	wanted := forge.NewPull{
		Head: b.Head, Base: b.Target, Title: text.title, Body: markdown.Shorten(notes+text.body, maxBody),
		Draft: p.Options.Draft || !b.Kind.Reviewable(), Fork: b.Fork, MaintainersMayPush: b.OwnFork,
	}
	if b.Outsider {
		wanted.Body = withHandOver(wanted.Body)
	}
	opened, err = p.GitHub.CreatePull(ctx, b.Repo, wanted)
	if fault.CauseOf(err) != fault.NoDrafts {
		return opened, nil, err
	}
	warning := fault.Warning("the backport is an ordinary pull request, since this repository has no drafts", err)
	wanted.Draft, wanted.Title = false, text.undraftedTitle
	opened, err = p.GitHub.CreatePull(ctx, b.Repo, wanted)
	return opened, []string{warning}, err
}
