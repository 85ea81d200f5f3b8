package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/org/backport-action/internal/testing/fakegithub"
	"github.com/org/backport-action/internal/testing/fakerunner"
)

func (d *demo) handMade(ctx context.Context) error {
	const faithful = "verify = true\nredirects = 3\n"
	original := merge(d.open("Verify the proxy", "proxy.conf", faithful))
	backport := d.repo.Open(fakegithub.PullSpec{
		Title: fmt.Sprintf("Backport of #%d", original.Number), Base: older,
		Changes: []fakegithub.Change{fakegithub.Write("proxy.conf", faithful+"timeout = 30s\n")},
	})
	d.step(fmt.Sprintf("A person opens #%d, %q, and slips in a line.", backport.Number, backport.Snapshot().Title))
	if err := d.compare(ctx, original, backport, "opened"); err != nil {
		return err
	}
	d.step("They take it out again.")
	backport.AddCommits(fakegithub.Write("proxy.conf", faithful))
	return d.compare(ctx, original, backport, "synchronize")
}

func (d *demo) compare(ctx context.Context, original, backport *fakegithub.Pull, action string) error {
	_, err := d.act(ctx, fakerunner.PullRequest(backport, fakerunner.Activity{Action: action}), nil, "exists")
	for _, comment := range backport.Comments() {
		_, visible, _ := strings.Cut(comment.Body, "-->")
		d.box(fmt.Sprintf("Comment on #%d, which has the labels %v", backport.Number, backport.Snapshot().Labels), visible)
	}
	d.show(original, nil)
	return err
}
