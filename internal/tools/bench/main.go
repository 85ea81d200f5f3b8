//go:build unix

// Command bench measures the built action on the fake GitHub, where every request takes 50 ms longer.
// With arguments, it runs only the cases whose names contain one of them. "budgets" and "report" run those instead.
package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/org/backport-action/internal/testing/fakegithub"
)

const (
	latency = 50 * time.Millisecond
	rounds  = 3
)

func main() {
	run := runCases
	if len(os.Args) > 1 && os.Args[1] == watchFlag {
		run = watch
	}
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func runCases(words []string) error {
	dir, err := os.MkdirTemp("", "bench-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	binary := filepath.Join(dir, "backport-action")
	if out, err := exec.Command("go", "build", "-o", binary, "github.com/org/backport-action").CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	if slices.Equal(words, []string{"budgets"}) {
		return runBudgets(binary, dir)
	}
	if slices.Equal(words, []string{"report"}) {
		return runReports(binary, dir)
	}
	fmt.Println("| Case | Time | Git traffic | Git requests | API calls | Memory | Baseline | Faster | Fewer bytes |")
	fmt.Println("|---|--:|--:|--:|--:|--:|--:|--:|--:|")
	for _, c := range cases {
		if len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return strings.Contains(c.name, word) }) {
			continue
		}
		row, err := c.run(binary, dir)
		if err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
		fmt.Println(row)
	}
	return nil
}

// run gives each round a new pull request, and lets the action and the baseline take turns.
func (c benchCase) run(binary, dir string) (string, error) {
	hub := fakegithub.New()
	defer hub.Close()
	repo := c.newRepo(hub)
	hub.SetLatency(latency)
	var ours, theirs []measurement
	for round := range rounds {
		pull := c.newPull(repo, round)
		m, err := measureAction(hub, pull, c, binary, dir)
		if err != nil {
			return "", err
		}
		if ours = append(ours, m); c.baseline {
			if m, err = measureBaseline(hub, pull, c.targetNames(), dir); err != nil {
				return "", err
			}
			theirs = append(theirs, m)
		}
	}
	m := median(ours)
	row := fmt.Sprintf("| %s | %.2f s | %.2f MB | %d | %d | %.0f MB |", c.name, m.Time.Seconds(), m.megabytes, m.gitRequests, m.apiCalls, float64(m.Memory)/1e6)
	if !c.baseline {
		return row + " | | |", nil
	}
	b := median(theirs)
	return row + fmt.Sprintf(" %.1f s, %.0f MB | %.1fx | %.0fx |", b.Time.Seconds(), b.megabytes, b.Time.Seconds()/m.Time.Seconds(), b.megabytes/m.megabytes), nil
}

// median returns the round with the middle time.
func median(all []measurement) measurement {
	slices.SortFunc(all, func(a, b measurement) int { return cmp.Compare(a.Time, b.Time) })
	return all[len(all)/2]
}
