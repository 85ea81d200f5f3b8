//go:build unix

package main

import (
	"fmt"
	"strings"

	"github.com/org/backport-action/internal/testing/fakegithub"
	"github.com/org/backport-action/internal/testing/fakerunner"
)

var reportTargets = []string{"release/1.0", "release/1.1", "release/1.2"}

// runReports measures the release report on three targets, and then with ten times the pull requests.
func runReports(binary, dir string) error {
	fmt.Println("| Pull requests | Time | CPU time | Memory | API calls | Status comments among them | Git requests | Git traffic |")
	fmt.Println("|--:|--:|--:|--:|--:|--:|--:|--:|")
	for _, pulls := range []int{2000, 20000} {
		if err := runReport(binary, dir, pulls); err != nil {
			return fmt.Errorf("%d pull requests: %w", pulls, err)
		}
	}
	return nil
}

func runReport(binary, dir string, pulls int) error {
	hub := fakegithub.New()
	defer hub.Close()
	repo := newReleases(hub, pulls)
	hub.SetLatency(latency)
	inputs := map[string]string{"mode": "status", "target": "release/*", "candidates": "^fix"}
	var all []measurement
	for range rounds {
		m, err := stage{hub, repo, binary, dir}.run(fakerunner.WorkflowDispatch(repo, "main"), inputs)
		if err != nil {
			return err
		}
		// A run that did less than the work must not count as fast.
		n := pulls / 100
		want := fmt.Sprintf("`release/1.2`: %d reverted, %d missing, %d follow-ups, %d gaps, %d candidates, %d present",
			n, n, 2*n, n, 5*n, 8*n)
		if !strings.Contains(m.summary, want) || strings.Contains(m.summary, "incomplete") {
			return fmt.Errorf("the summary does not say %q:\n%.600s", want, m.summary)
		}
		all = append(all, m)
	}
	comments := 0
	for _, request := range hub.Requests() {
		if strings.Contains(request.Path, "/comments") {
			comments++
		}
	}
	m := median(all)
	fmt.Printf("| %d | %.1f s | %.1f s | %.0f MB | %d | %d | %d | %.1f MB |\n",
		pulls, m.Time.Seconds(), m.CPU.Seconds(), float64(m.Memory)/1e6, m.apiCalls, comments, m.gitRequests, m.megabytes)
	return nil
}

// newReleases makes a history in which, of each hundred pull requests, ten ask for every target. Nine of those
// were backported, and one of the nine was then reverted on main. One more reached only the oldest target.
func newReleases(hub *fakegithub.Server, pulls int) *fakegithub.Repo {
	body := strings.Repeat("The pool kept a connection open after its peer had gone, and the next request waited for it.\n", 10)
	repo := hub.NewRepo("acme/widget", "main")
	start := repo.Commit("main", fakegithub.Write("README", "A widget.\n"))
	repo.Bulk(func(b *fakegithub.Bulk) {
		var labels []string
		for _, target := range reportTargets {
			b.CreateBranch(target, "main")
			labels = append(labels, "backport "+target)
		}
		var first int // of the hundred
		for i := range pulls {
			change := fakegithub.Write(fmt.Sprintf("pkg%d/file%d.txt", i%40, i%1000), fmt.Sprintln(i))
			spec := fakegithub.PullSpec{Title: fmt.Sprint("Change ", i), Body: body, Changes: []fakegithub.Change{change}}
			var targets []string
			switch at := i % 100; {
			case at < 9:
				spec.Labels, targets = labels, reportTargets
			case at == 9:
				spec.Labels = labels
			case at == 10:
				targets = reportTargets[:1]
			case at == 11:
				spec.Title = fmt.Sprintf(`Revert "Change %d (#%d)"`, i-at, first)
			case at == 12:
				spec.Body += "\nFixes: " + start
			case at < 18:
				spec.Title = fmt.Sprint("fix: Leak ", i)
			}
			number := b.Squashed(spec)
			if i%100 == 0 {
				first = number
			}
			for _, target := range targets {
				change.Message = fmt.Sprintf("%s\n\nBackported-to: %s\nBackport-of: #%d", spec.Title, target, number)
				b.Squashed(fakegithub.PullSpec{
					Base: target, Head: fmt.Sprintf("backport-%d-to-%s", number, target), Author: fakegithub.ActionsBot,
					Title: fmt.Sprintf("[%s] %s", target, spec.Title), Changes: []fakegithub.Change{change},
					Body: fmt.Sprintf("Backport of #%d to `%s`.\n\n---\n\n%s", number, target, body),
				})
			}
		}
	})
	repo.Git("repack", "-adq")
	return repo
}
