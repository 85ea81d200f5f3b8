package main

import (
	"context"
	"fmt"
	"strconv"

	"github.com/org/backport-action/internal/testing/fakegithub"
	"github.com/org/backport-action/internal/testing/fakerunner"
)

const (
	older = "release/1.0"
	newer = "release/1.1"
)

var scenes = []struct {
	title string
	play  func(*demo, context.Context) error
}{
	{`A clean backport, from "Run workflow"`, (*demo).clean},
	{"A conflict with a change on the release branch", (*demo).conflict},
	{"A conflict that an earlier pull request would resolve", (*demo).prerequisite},
	{"A conflict in which the changes only touch", (*demo).settle},
	{"A conflict, resolved in your own clone", (*demo).resolve},
	{"A /backport comment before the merge", (*demo).comment},
	{"A milestone, with auto-merge", (*demo).milestone},
	{"A fix that waits for the backport that it builds on", (*demo).chain},
	{"A hand-made backport that is not quite the same change", (*demo).handMade},
	{"The night before a release", (*demo).report},
}

func newWidgetRepo(hub *fakegithub.Server) *fakegithub.Repo {
	repo := hub.NewRepo("acme/widget", "main")
	repo.Commit("main", fakegithub.Change{Message: "Start", Files: fakegithub.Files{
		"pool.conf":    fakegithub.Text("max_idle = 0\n"),
		"log.conf":     fakegithub.Text("level = debug\n"),
		"retry.conf":   fakegithub.Text("attempts = 1\n"),
		"tls.conf":     fakegithub.Text("min_version = 1.0\n"),
		"queue.conf":   fakegithub.Text("length = 10\n"),
		"workers.conf": fakegithub.Text("count = 1\n"),
		"CHANGES.md":   fakegithub.Text("# Changes\n- Start\n"),
		"cache.conf":   fakegithub.Text("expires = never\n"),
	}})
	repo.CreateBranch(older, "main")
	repo.CreateBranch(newer, "main")
	return repo
}

func (d *demo) open(title, path, text string) *fakegithub.Pull {
	return d.repo.Open(fakegithub.PullSpec{
		Title: title, Body: "Seen in production.", Reviews: []fakegithub.Review{{Login: "reviewer"}},
		Changes: []fakegithub.Change{fakegithub.Write(path, text)},
	})
}

func merge(pull *fakegithub.Pull) *fakegithub.Pull { return pull.Merge(fakegithub.MergeOptions{}) }

func (d *demo) dispatch(ctx context.Context, pull *fakegithub.Pull, want string) error {
	pr := strconv.Itoa(pull.Number)
	d.step("gh workflow run backport.yml -f pr=" + pr + " -f target=" + older)
	results, err := d.act(ctx, fakerunner.WorkflowDispatch(d.repo, "main"), map[string]string{"pr": pr, "target": older}, want)
	d.show(pull, results)
	return err
}

func (d *demo) say(ctx context.Context, pull *fakegithub.Pull, text, want string) error {
	d.step("A maintainer comments: " + text)
	results, err := d.act(ctx, fakerunner.IssueComment(pull.Issue, pull.By(fakegithub.Maintainer).Comment(text)), nil, want)
	d.show(pull, results)
	return err
}

// land merges a pull request, and runs the action on the push that this makes.
func (d *demo) land(ctx context.Context, pull *fakegithub.Pull, with map[string]string, want string) error {
	d.step("It is merged.")
	before := d.repo.SHA("main")
	merge(pull)
	push := fakerunner.Push(d.repo, fakerunner.PushSpec{Ref: "refs/heads/main", Before: before, After: d.repo.SHA("main")})
	results, err := d.act(ctx, push, with, want)
	d.show(pull, results)
	return err
}

func (d *demo) clean(ctx context.Context) error {
	return d.dispatch(ctx, merge(d.open("Reuse idle connections", "pool.conf", "max_idle = 8\n")), "created")
}

func (d *demo) conflict(ctx context.Context) error {
	d.repo.Commit(older, fakegithub.Write("log.conf", "level = warn\n"))
	return d.dispatch(ctx, merge(d.open("Log less", "log.conf", "level = info\n")), "conflict")
}

func (d *demo) prerequisite(ctx context.Context) error {
	merge(d.open("Retry failed requests", "retry.conf", "attempts = 10\n"))
	pull := merge(d.open("Give up sooner", "retry.conf", "attempts = 3\n"))
	if err := d.dispatch(ctx, pull, "conflict"); err != nil {
		return err
	}
	return d.say(ctx, pull, "/backport --with-prerequisites "+older, "created")
}

func (d *demo) comment(ctx context.Context) error {
	pull := d.open("Require TLS 1.2", "tls.conf", "min_version = 1.2\n")
	if err := d.say(ctx, pull, "/backport "+newer, "waiting"); err != nil {
		return err
	}
	return d.land(ctx, pull, nil, "created")
}

func (d *demo) milestone(ctx context.Context) error {
	d.repo.AddMilestones("1.0", "1.1")
	pull := d.open("Expire cached entries", "cache.conf", "expires = 1h\n")
	d.step("A maintainer sets the milestone 1.0, the oldest release that needs it.")
	pull.By(fakegithub.Maintainer).Milestone("1.0")
	return d.land(ctx, pull, map[string]string{"milestone_branch": "release/{milestone}", "auto_merge": "squash"}, "created")
}

func (d *demo) chain(ctx context.Context) error {
	var pulls []*fakegithub.Pull
	for i, title := range []string{"Let the queue grow", "Bound the queue again"} {
		pull := d.open(title, "queue.conf", []string{"length = 0\n", "length = 1000\n"}[i])
		d.step(fmt.Sprintf("#%d, %q, is labelled `backport %s`.", pull.Number, title, newer))
		pull.By(fakegithub.Maintainer).Label("backport " + newer)
		if err := d.land(ctx, pull, nil, []string{"created", "waiting"}[i]); err != nil {
			return err
		}
		pulls = append(pulls, pull)
	}

	opened := d.repo.OpenedByAPI()
	first, before := opened[len(opened)-1], d.repo.SHA(newer)
	d.step(fmt.Sprintf("The first backport, #%d, is merged.", first.Number))
	merge(first)
	results, err := d.act(ctx, fakerunner.Push(d.repo, fakerunner.PushSpec{Ref: newer, Before: before}), nil, "present", "created")
	if err != nil {
		return err
	}
	d.show(pulls[0], nil)
	d.show(pulls[1], results[1:])
	return nil
}
