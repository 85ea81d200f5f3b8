//go:build unix

package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/org/backport-action/internal/testing/fakegithub"
	"github.com/org/backport-action/internal/testing/fakerunner"
)

const release = "release/1.0"

var soak = map[string]string{"soak": "1d"}

// A spent is what some work cost, beside the most that it may.
type spent struct {
	work, unit  string
	cost, limit float64
}

// runBudgets fails if any work is over its budget, or was not done.
func runBudgets(binary, dir string) error {
	fmt.Println("| Work | Cost | Budget |")
	fmt.Println("|---|--:|--:|")
	var errs []error
	for _, measure := range []func(stage) ([]spent, error){cleanBackports, quietSweeps, shortSweeps, manyConflicts} {
		hub := fakegithub.New()
		repo := hub.NewRepo("acme/widget", "main")
		repo.Commit("main", fakegithub.Write("start", "start\n"))
		repo.CreateBranch(release, "main")
		rows, err := measure(stage{hub, repo, binary, dir})
		hub.Close()
		errs = append(errs, err)
		for _, s := range rows {
			fmt.Printf("| %s | %.4g %s | %.4g |\n", s.work, s.cost, s.unit, s.limit)
			if s.cost > s.limit {
				errs = append(errs, fmt.Errorf("over budget: %s", s.work))
			}
		}
	}
	return errors.Join(errs...)
}

func count(results []fakerunner.Result, status string) int {
	return len(slices.DeleteFunc(slices.Clone(results), func(r fakerunner.Result) bool { return r.Status != status }))
}

// expect is run, and fails unless so many results have the status.
func (s stage) expect(event fakerunner.Event, inputs map[string]string, want int, status string) (measurement, error) {
	m, err := s.run(event, inputs)
	if got := count(m.results, status); err == nil && got != want {
		err = fmt.Errorf("%d results are %s, not %d", got, status, want)
	}
	return m, err
}

func asking(path string) fakegithub.PullSpec {
	return fakegithub.PullSpec{
		Title: "Change " + path, Labels: []string{"backport " + release}, Changes: []fakegithub.Change{fakegithub.Write(path, "main\n")},
	}
}

func cleanBackports(s stage) ([]spent, error) {
	s.hub.SetLatency(4 * latency) // so that requests which are sent together arrive before any is answered
	var rows []spent
	for _, way := range []string{"dispatch", "push", "command"} {
		before, spec := s.repo.SHA("main"), asking(way)
		spec.Reviews = []fakegithub.Review{{Login: "reviewer"}}
		pull := s.repo.Open(spec).Merge(fakegithub.MergeOptions{})
		var event fakerunner.Event
		inputs, calls := map[string]string{}, 20.0
		switch way {
		case "dispatch":
			event, inputs = fakerunner.WorkflowDispatch(s.repo, "main"), map[string]string{"pr": strconv.Itoa(pull.Number), "target": release}
		case "push":
			event = fakerunner.Push(s.repo, fakerunner.PushSpec{Ref: "main", Before: before, After: s.repo.SHA("main")})
		default:
			event, calls = fakerunner.IssueComment(pull.Issue, pull.By(fakegithub.Maintainer).Comment("/backport "+release)), 24
		}
		m, err := s.expect(event, inputs, 1, "created")
		if err != nil {
			return rows, err
		}
		work := "A clean backport by " + way
		rows = append(rows, spent{work, "requests in a row", float64(m.inARow), 16}, spent{work, "calls", float64(m.apiCalls), calls})
	}
	return rows, nil
}

// quietSweeps has as many pull requests that conflict, that are open and that soak.
func quietSweeps(s stage) ([]spent, error) {
	const each, n = 20, 3 * 20
	s.hub.Advance(-36 * time.Hour)
	s.repo.Bulk(func(b *fakegithub.Bulk) {
		for i := range each {
			b.Commit(release, fakegithub.Write(fmt.Sprint("conflict", i), "release\n"))
			b.Squashed(asking(fmt.Sprint("conflict", i)))
			b.Squashed(asking(fmt.Sprint("open", i)))
		}
	})
	s.hub.Advance(36*time.Hour - 10*time.Minute)
	s.repo.Bulk(func(b *fakegithub.Bulk) {
		for i := range each {
			b.Squashed(asking(fmt.Sprint("soak", i)))
		}
	})
	var sweeps []measurement
	for _, moved := range []string{"", "", "main", release} {
		if moved != "" {
			s.repo.Commit(moved, fakegithub.Write("elsewhere", moved))
		}
		m, err := s.expect(fakerunner.Schedule(s.repo), soak, each, "conflict")
		if err != nil {
			return nil, err
		}
		sweeps = append(sweeps, m)
	}
	work := fmt.Sprintf("A sweep over %d that soak, are open or conflict", n)
	return []spent{
		{work, "calls", float64(sweeps[1].apiCalls), n + 15},
		{work, "git requests", float64(sweeps[1].gitRequests), 0},
		{"The same after the base has moved", "calls", float64(sweeps[2].apiCalls), 2*n + 25},
		{
			"The same after the target has moved in other files, against the first sweep with its searches",
			"git requests", float64(sweeps[3].gitRequests), float64(sweeps[0].gitRequests),
		},
	}, nil
}

// shortSweeps hides one lost event behind more soaking pull requests than a sweep has calls for.
func shortSweeps(s stage) ([]spent, error) {
	const soaking, calls = 300, 150
	s.repo.Bulk(func(b *fakegithub.Bulk) {
		for i := range soaking {
			spec := asking(fmt.Sprint("soak", i))
			spec.Labels = append(spec.Labels, "backport-pending")
			b.Squashed(spec)
		}
	})
	if _, err := s.expect(fakerunner.Schedule(s.repo), soak, soaking, "waiting"); err != nil {
		return nil, err
	}
	lost := s.repo.Open(asking("lost")).Merge(fakegithub.MergeOptions{})
	reached, foundAt, sweeps := map[int]bool{}, 0, 0
	for ; len(reached) < soaking+1 && sweeps < 100; sweeps++ {
		s.hub.SetRateLimit(1000, calls, time.Hour)
		m, err := s.run(fakerunner.Schedule(s.repo), soak)
		if err != nil {
			return nil, err
		}
		for _, result := range m.results {
			reached[result.PR] = true
		}
		if !reached[lost.Number] {
			foundAt++
		}
	}
	work := fmt.Sprintf("With %d calls for %d that soak: until ", calls, soaking)
	return []spent{{work + "a lost event is served", "sweeps", float64(foundAt + 1), 1}, {work + "each has had a turn", "sweeps", float64(sweeps), 48}}, nil
}

func manyConflicts(s stage) ([]spent, error) {
	var cpu []float64
	for _, files := range []int{2000, 20000} {
		write := func(text string) fakegithub.Change {
			change := fakegithub.Change{Files: fakegithub.Files{}}
			for i := range files {
				change.Files[fmt.Sprintf("of%d/%d/%d", files, i%100, i)] = fakegithub.Text(fmt.Sprintln(text, files, i))
			}
			return change
		}
		target, number := fmt.Sprint("release/", files), 0
		s.repo.Bulk(func(b *fakegithub.Bulk) {
			b.Commit("main", write("old"))
			b.CreateBranch(target, "main")
			b.Commit(target, write("release"))
			number = b.Squashed(fakegithub.PullSpec{Changes: []fakegithub.Change{write("main")}})
		})
		inputs := map[string]string{"pr": strconv.Itoa(number), "target": target}
		m, err := s.expect(fakerunner.WorkflowDispatch(s.repo, "main"), inputs, 1, "conflict")
		if err != nil {
			return nil, err
		}
		cpu = append(cpu, m.CPU.Seconds())
	}
	work := fmt.Sprintf("Conflicts in 20,000 files against 2,000 (%.1f s and %.1f s of CPU)", cpu[1], cpu[0])
	return []spent{{work, "times", cpu[1] / cpu[0], 12}}, nil
}
