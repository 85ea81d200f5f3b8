package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/org/backport-action/internal/testing/fakegithub"
	"github.com/org/backport-action/internal/testing/fakerunner"
)

type screen struct {
	out io.Writer
}

func (s screen) print(format, text string) { _, _ = fmt.Fprintf(s.out, format, text) }

func (s screen) heading(title string) { s.print("\n\n=== %s\n", title) }

func (s screen) step(text string) { s.print("\n> %s\n", text) }

func (s screen) box(title, text string) {
	s.print("\n  %s\n", title)
	for line := range strings.Lines(strings.TrimSpace(text)) {
		s.print("  │ %s\n", strings.TrimRight(line, "\n"))
	}
}

// show prints what is on the fake GitHub now: each backport with its commits, and the original's comment.
func (s screen) show(original *fakegithub.Pull, results []fakerunner.Result) {
	for _, result := range results {
		if result.Number == 0 {
			continue
		}
		b := original.Repo.Pull(result.Number).Snapshot()
		facts := fmt.Sprintf("%s into %s; reviewers %v, assignees %v, labels %v", b.Head, b.Base, b.Reviewers, b.Assignees, b.Labels)
		if b.AutoMerge.Method != "" {
			facts += fmt.Sprintf("\nmilestone %s; auto-merge by %s", b.Milestone, b.AutoMerge.Method)
		}
		s.box(fmt.Sprintf("Pull request #%d: %s", b.Number, b.Title), facts+"\n\n"+b.Body)
		for _, commit := range original.Repo.Log(b.Base + ".." + b.Head) {
			s.box(fmt.Sprintf("Commit %.12s by %s", commit.SHA, commit.Author.Name), commit.Message)
		}
	}
	for _, comment := range original.Comments() {
		if comment.Author == fakegithub.ActionsBot {
			_, visible, _ := strings.Cut(comment.Body, "-->")
			s.box(fmt.Sprintf("Comment on #%d", original.Number), visible)
		}
	}
}
