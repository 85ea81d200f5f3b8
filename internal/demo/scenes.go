package main

import (
	"context"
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
	{"A conflict that an earlier pull request would cure", (*demo).prerequisite},
	{"A /backport comment before the merge", (*demo).comment},
	{"A milestone, with auto-merge", (*demo).milestone},
}

func newWidgetRepo(hub *fakegithub.Server) *fakegithub.Repo {
	repo := hub.NewRepo("acme/widget", "main")
	repo.Commit("main", fakegithub.Change{Message: "Start", Files: fakegithub.Files{
		"pool.conf":  fakegithub.Text("max_idle = 0\n"),
		"log.conf":   fakegithub.Text("level = debug\n"),
		"retry.conf": fakegithub.Text("attempts = 1\n"),
		"tls.conf":   fakegithub.Text("min_version = 1.0\n"),
		"cache.conf": fakegithub.Text("expires = never\n"),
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
func (d *demo) land(ctx context.Context, pull *fakegithub.Pull, with map[string]string) error {
	d.step("It is merged.")
	before := d.repo.SHA("main")
	merge(pull)
	push := fakerunner.Push(d.repo, fakerunner.PushSpec{Ref: "refs/heads/main", Before: before, After: d.repo.SHA("main")})
	results, err := d.act(ctx, push, with, "created")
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
	return d.land(ctx, pull, nil)
}

func (d *demo) milestone(ctx context.Context) error {
	d.repo.AddMilestones("1.0", "1.1")
	pull := d.open("Expire cached entries", "cache.conf", "expires = 1h\n")
	d.step("A maintainer sets the milestone 1.0, the oldest release that needs it.")
	pull.By(fakegithub.Maintainer).Milestone("1.0")
	return d.land(ctx, pull, map[string]string{"milestone_branch": "release/{milestone}", "auto_merge": "squash"})
}
