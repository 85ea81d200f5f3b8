package trigger

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/ask/slash"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
)

// commented serves the /backport commands in a new comment.
func (t *Triggers) commented(ctx context.Context) (Plan, error) {
	p := t.Event.payload
	commands := t.Settings.Command.Parse(p.Comment.Body)
	if p.Action != "created" || p.Issue.PullRequest == nil || len(commands) == 0 || forge.Marked(p.Comment.Body) {
		return Plan{}, nil
	}
	asker := p.Comment.User.user()
	writer, err := t.GitHub.CanWrite(ctx, t.Settings.Repo, asker.Login)
	if err != nil {
		return Plan{}, fmt.Errorf("cannot check the access of %s: %w", asker.Login, err)
	}
	if !writer {
		t.Log.Info(asker.Login + " has no write access, so the command is refused.")
		return planOf(p.Issue.Number, Work{Replies: []Reply{{Kind: Refusal, To: asker.Login}}}), nil
	}
	read := func(ctx context.Context, thread Thread) (Work, error) {
		// None of these reads needs another, so they share one round trip. Both remember their answers.
		var reads sync.WaitGroup
		reads.Go(func() { _, _ = thread.Record() })
		reads.Go(func() { t.preloadTargets(ctx, commands) })
		pull, err := t.readPull(ctx, p.Issue.Number)
		reads.Wait()
		if err != nil {
			return Work{}, err
		}
		record, err := thread.Record()
		if err != nil {
			return Work{}, err
		}
		batch := backport.Batch{Pull: pull, Via: backport.ViaCommand, Event: forge.Event{Actor: asker}}
		return t.commanded(ctx, commands, batch, record), nil
	}
	return Plan{Originals: []Original{{p.Issue.Number, read}}}, nil
}

func (t *Triggers) preloadTargets(ctx context.Context, commands []slash.Command) {
	for _, c := range commands {
		if len(c.Words) > 0 {
			t.Finder.Commanded(ctx, c.Words)
		}
	}
}

// commanded fills a batch with the requests of a writer's commands.
func (t *Triggers) commanded(ctx context.Context, commands []slash.Command, batch backport.Batch, record backport.Record) Work {
	var work Work
	asker := batch.Event.Actor.Login
	for i, c := range commands {
		for _, word := range c.Below {
			if known, err := t.Finder.Names().Knows(ctx, word); known || err != nil {
				commands[i] = slash.Unclear(word)
				break
			}
		}
	}
	for _, c := range commands {
		requests := t.requestsOf(ctx, c, batch, record)
		batch.Requests = append(batch.Requests, requests...)
		if len(requests) == 0 || slices.ContainsFunc(requests, sound) {
			work.Accepted = t.Event.CommentID()
		}
	}
	if len(batch.Requests) > 0 {
		work.Batch = &batch
	}
	if slices.ContainsFunc(commands, func(c slash.Command) bool { return c.Help }) {
		work.Replies = append(work.Replies, Reply{Kind: Help, To: asker})
	}
	if !slices.ContainsFunc(commands, func(c slash.Command) bool { return c.Disable && len(c.Words) == 0 }) {
		return work
	}
	// A bare "disable" leaves a milestone and a title alone, and must not seem to have stopped everything.
	if remaining := t.ownBeyond(ctx, batch); len(remaining) > 0 {
		work.Replies = append(work.Replies, Reply{Kind: MilestoneRemains, To: asker, Targets: remaining})
	}
	return work
}

// ownBeyond returns the pull request's own targets that the batch has no request for.
func (t *Triggers) ownBeyond(ctx context.Context, batch backport.Batch) []string {
	pull := batch.Pull
	if pull.Open { // its title will ask once it is merged
		pull.MergedAt = pull.UpdatedAt
	}
	var targets []string
	for _, own := range t.Finder.Own(ctx, pull) {
		inBatch := slices.ContainsFunc(batch.Requests, func(r backport.Request) bool { return r.Target.Is(own.Target) })
		if sound(own) && !inBatch {
			targets = append(targets, own.Target.String())
		}
	}
	return targets
}

// requestsOf takes the batch with the requests of the comment's earlier commands.
func (t *Triggers) requestsOf(ctx context.Context, c slash.Command, batch backport.Batch, record backport.Record) []backport.Request {
	var requests []backport.Request
	switch {
	case c.Help:
	case c.Mistake != "":
		return []backport.Request{{Err: fault.Mistake(c.Mistake)}}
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
		requests[i].Ask = backport.Ask{Now: c.Now, WithPrerequisites: c.WithPrerequisites, Force: c.Force, Resolve: c.Resolve}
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
