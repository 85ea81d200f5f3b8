package e2e

import (
	"fmt"
	"os/exec"
	"strconv"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakegithub"
	"github.com/org/backport-action/internal/testing/fakerunner"
)

// BenchmarkConflictingFiles runs the binary on a pull request whose files all conflict, for want of an
// earlier one. Ten times the files should take at most 12 times the CPU time, git's included.
func BenchmarkConflictingFiles(b *testing.B) {
	binary, err := buildBinary()
	assert.NilError(b, err)
	actionFile, err := fakerunner.FindActionFile()
	assert.NilError(b, err)
	for _, count := range []int{2000, 6000, 20000} {
		b.Run(strconv.Itoa(count), func(b *testing.B) {
			hub := fakegithub.New()
			b.Cleanup(hub.Close)
			repo := hub.NewRepo("acme/widget", "main")
			var goal int
			repo.Bulk(func(bulk *fakegithub.Bulk) {
				bulk.Commit("main", rewriteAll(count, "start"))
				bulk.CreateBranch(release, "main")
				for _, text := range []string{"earlier", "fixed"} {
					goal = bulk.Squashed(fakegithub.PullSpec{Title: text, Changes: []fakegithub.Change{rewriteAll(count, text)}})
				}
			})
			var cpu time.Duration
			for b.Loop() {
				job, err := fakerunner.Prepare(b.TempDir(), fakerunner.Step{
					ActionFile: actionFile, Server: hub, Repo: repo, Event: fakerunner.WorkflowDispatch(repo, "main"),
					With: with{"pr": strconv.Itoa(goal), "target": release},
				})
				assert.NilError(b, err)
				cmd := exec.Command(binary)
				cmd.Env, cmd.Dir = job.Env, job.Workspace
				assert.ErrorContains(b, cmd.Run(), "exit status 1")
				cpu += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
				results, err := job.Results()
				assert.NilError(b, err)
				assert.DeepEqual(b, results[0].Prerequisites, []int{goal - 1})
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(cpu.Seconds()/float64(b.N), "CPU-s/op")
		})
	}
}

func rewriteAll(count int, text string) fakegithub.Change {
	files := fakegithub.Files{}
	for n := range count {
		files[fmt.Sprintf("pkg%d/file%d.txt", n/100, n)] = fakegithub.Text(fmt.Sprintln(text, n))
	}
	return fakegithub.Change{Files: files}
}
