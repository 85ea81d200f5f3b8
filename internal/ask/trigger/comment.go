package trigger

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/ask/slash"
	"github.com/org/backport-action/internal/markdown"
	"github.com/org/backport-action/internal/report/render"
	"github.com/org/backport-action/internal/report/status"
)

// commented serves the /backport commands in a new comment.
func (t *Triggers) commented(ctx context.Context) (Plan, error) {
	p := t.Event.payload
	commands := slash.Parse(p.Comment.Body)
	if p.Action != "created" || p.Issue.PullRequest == nil || len(commands) == 0 || status.Marked(p.Comment.Body) {
		return planOf(), nil
	}
	asker := p.Comment.User.user()
	pull := backport.Pull{Repo: t.Settings.Repo, Number: p.Issue.Number}
	writer, err := t.GitHub.CanWrite(ctx, pull.Repo, asker.Login)
	if err != nil {
		return Plan{}, fmt.Errorf("cannot check the access of %s: %w", asker.Login, err)
	}
	if !writer {
		t.Log.Info(asker.Login + " has no write access, so the command is refused.")
		t.reply(ctx, pull, render.Refusal(asker.Login))
		return planOf(), nil
	}
	if pull, err = t.readPull(ctx, pull.Number); err != nil {
		return Plan{}, err
	}
	record, err := t.Board.Load(ctx, pull)
	if err != nil {
		return Plan{}, err
	}

	batch := backport.Batch{Pull: pull, Via: backport.ViaCommand, Event: backport.Event{Actor: asker}}
	accepted := false
	for _, c := range commands {
		requests := t.requestsOf(ctx, c, batch, record)
		batch.Requests = append(batch.Requests, requests...)
		accepted = accepted || len(requests) == 0 || slices.ContainsFunc(requests, sound)
	}
	if accepted && !t.Settings.DryRun {
		if err := t.GitHub.Acknowledge(ctx, pull.Repo, p.Comment.ID); err != nil {
			t.Log.Warning(backport.Explain(fmt.Errorf("cannot react to the command: %w", err)))
		}
	}
	if slices.ContainsFunc(commands, func(c slash.Command) bool { return c.Help }) {
		t.reply(ctx, pull, render.Help(asker.Login))
	}
	if slices.ContainsFunc(commands, disablesAll) {
		t.tellWhatRemains(ctx, batch)
	}
	if len(batch.Requests) == 0 {
		return planOf(), nil
	}
	return planOf(batch), nil
}

func disablesAll(c slash.Command) bool { return c.Disable && len(c.Words) == 0 }

// tellWhatRemains keeps a bare "disable", which leaves a milestone alone, from seeming to have stopped everything.
func (t *Triggers) tellWhatRemains(ctx context.Context, batch backport.Batch) {
	var remaining []string
	for _, own := range t.Finder.Own(ctx, batch.Pull) {
		if sound(own) && !slices.ContainsFunc(batch.Requests, func(r backport.Request) bool { return r.Target.Is(own.Target) }) {
			remaining = append(remaining, own.Target.String())
		}
	}
	if len(remaining) > 0 {
		t.reply(ctx, batch.Pull, fmt.Sprintf("@%s, `/backport disable` leaves the milestone's branches alone. To stop them too, comment %s.",
			batch.Event.Actor.Login, markdown.Code("/backport disable "+strings.Join(remaining, " "))))
	}
}

// requestsOf takes the batch with the requests of the comment's earlier commands.
func (t *Triggers) requestsOf(ctx context.Context, c slash.Command, batch backport.Batch, record backport.Record) []backport.Request {
	var requests []backport.Request
	switch {
	case c.Help:
	case c.Mistake != "":
		return []backport.Request{{Err: backport.Mistake(c.Mistake)}}
	case len(c.Words) > 0:
		requests = t.Finder.Commanded(ctx, c.Words)
	case c.Disable:
		asked := slices.DeleteFunc(slices.Clone(batch.Requests), func(r backport.Request) bool { return !sound(r) })
		requests = slices.Concat(asked, t.Finder.Remembered(ctx, record), t.Finder.Labelled(ctx, batch.Pull))
	default:
		requests = t.Finder.Implied(ctx, batch.Pull, record)
	}
	if c.Disable {
		requests = t.Finder.Disabling(requests, batch.Pull, record)
	}
	for i := range requests {
		requests[i].Ask = backport.Ask{Now: c.Now, WithPrerequisites: c.WithPrerequisites}
	}
	if len(c.Words) > 0 {
		return unlessMistyped(requests)
	}
	return requests
}

// unlessMistyped keeps only the unknown words, if there are any. One may be a mistyped repository, and
// then the others mean that one's branches.
func unlessMistyped(requests []backport.Request) []backport.Request {
	unknown := slices.DeleteFunc(slices.Clone(requests), func(r backport.Request) bool { return !r.NamesNothing() })
	if len(unknown) == 0 {
		return requests
	}
	if last := &unknown[len(unknown)-1]; len(unknown) < len(requests) {
		last.Err = fmt.Errorf("%w The rest of that command was not carried out", last.Err)
	}
	return unknown
}

func sound(request backport.Request) bool { return request.Err == nil }

func (t *Triggers) reply(ctx context.Context, pull backport.Pull, text string) {
	if err := t.Board.Reply(ctx, pull, text); err != nil {
		t.Log.Warning(backport.Explain(err))
	}
}
