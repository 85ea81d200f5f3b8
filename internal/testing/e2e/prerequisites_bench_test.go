//go:build linux

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
	"github.com/org/backport-action/internal/testing/fakerunner"
)

// BenchmarkPrerequisites runs the binary on a conflict with a target that is 2,000 pull requests
// behind, at 50 ms a request. The answer should come within 15 s and 200 MB.
func BenchmarkPrerequisites(b *testing.B) {
	binary, err := buildBinary()
	assert.NilError(b, err)
	actionFile, err := fakerunner.FindActionFile()
	assert.NilError(b, err)
	for _, c := range []struct {
		name string
		// lineAt is the line of the fixed file that a pull request changes, or 0 if it changes another file.
		lineAt func(number int) int
		want   []int
	}{
		{"quiet file", func(int) int { return 0 }, []int{101, 901, 1701}},
		{"busy file", func(n int) int { return everyFourth(n, 100+n*7%800) }, []int{101, 901, 1701}},
		{"busy lines without a cure", func(n int) int { return everyFourth(n, 1+n*7%19) }, nil},
	} {
		b.Run(c.name, func(b *testing.B) {
			hub := fakegithub.New()
			b.Cleanup(hub.Close)
			repo := hub.NewRepo("acme/widget", "main")
			goal := buildLongHistory(repo, c.lineAt)
			hub.SetLatency(50 * time.Millisecond)
			var peak, gitRequests int
			for b.Loop() {
				job, err := fakerunner.Prepare(b.TempDir(), fakerunner.Step{
					ActionFile: actionFile, Server: hub, Repo: repo, Event: fakerunner.WorkflowDispatch(repo, "main"),
					With: with{"pr": strconv.Itoa(goal), "target": release},
				})
				assert.NilError(b, err)
				hub.ResetRequests()
				cmd := exec.Command(binary)
				cmd.Env, cmd.Dir = job.Env, job.Workspace
				peak = max(peak, runForPeakMemory(b, cmd))
				results, err := job.Results()
				assert.NilError(b, err)
				assert.Equal(b, results[0].Status, "conflict")
				assert.DeepEqual(b, results[0].Prerequisites, c.want)
			}
			for _, request := range hub.Requests() {
				if request.Git {
					gitRequests++
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(b.Elapsed().Seconds()/float64(b.N), "s/op")
			b.ReportMetric(float64(peak)/1e6, "peak-MB")
			b.ReportMetric(float64(gitRequests), "git-requests")
			b.ReportMetric(float64(len(hub.Requests())-gitRequests), "API-calls")
		})
	}
}

func everyFourth(number, line int) int {
	if number%4 != 0 {
		return 0
	}
	return line
}

// buildLongHistory returns a fix to line 10 of core.txt, which #101, #901 and #1701 changed before it.
func buildLongHistory(repo *fakegithub.Repo, lineAt func(number int) int) (goal int) {
	other := func(n int) string { return fmt.Sprintf("pkg%d/file%d.txt", n%40, n%2000) }
	core := changed{}
	editCore := func(line int, text string) fakegithub.Change {
		core[line] = text
		return fakegithub.Write("core.txt", fakegithub.Lines("a line of the core, which is number", 1000, core))
	}
	repo.Bulk(func(b *fakegithub.Bulk) {
		start := editCore(10, "start")
		for n := range 2000 {
			start.Files[other(n)] = fakegithub.Text(lines(other(n), nil))
		}
		b.Commit("main", start)
		b.CreateBranch(release, "main")
		for n := 1; n <= 2001; n++ {
			text := fmt.Sprint("change ", n)
			change := edit(other(n), changed{5: text})
			if n%800 == 101 || n == 2001 {
				change = editCore(10, text)
			} else if line := lineAt(n); line != 0 {
				change = editCore(line, text)
			}
			goal = b.Squashed(fakegithub.PullSpec{Title: text, Changes: []fakegithub.Change{change}})
		}
	})
	return goal
}

// runForPeakMemory samples the resident bytes of a process and its descendants together. The kernel's
// own peak would not do: it is that of one process, and starts at the size of this one.
func runForPeakMemory(b *testing.B, cmd *exec.Cmd) (peak int) {
	b.Helper()
	assert.NilError(b, cmd.Start())
	done := make(chan error)
	go func() { done <- cmd.Wait() }()
	for {
		select {
		case <-done: // a conflict exits with 1
			return peak
		case <-time.After(10 * time.Millisecond):
			peak = max(peak, residentWithChildren(strconv.Itoa(cmd.Process.Pid)))
		}
	}
}

// residentWithChildren counts a process that has just ended as nothing.
func residentWithChildren(pid string) int {
	var size, pages int
	statm, _ := os.ReadFile("/proc/" + pid + "/statm")
	_, _ = fmt.Sscan(string(statm), &size, &pages)
	total := pages * os.Getpagesize()
	threads, _ := os.ReadDir("/proc/" + pid + "/task")
	for _, thread := range threads {
		children, _ := os.ReadFile("/proc/" + pid + "/task/" + thread.Name() + "/children")
		for child := range strings.FieldsSeq(string(children)) {
			total += residentWithChildren(child)
		}
	}
	return total
}
