package runner

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/testing/fakerunner"
)

func TestCommandsAreWrittenAsTheRunnerReadsThem(t *testing.T) {
	var log strings.Builder
	r := Runner{Log: &log}

	r.Mask("secret")
	end := r.Group("Work")
	r.Info("plain")
	r.Notice("100%")
	r.Warning("a\r\nb")
	r.Error("%0A")
	end()

	assert.Equal(t, log.String(), "::add-mask::secret\n::group::Work\nplain\n::notice::100%25\n::warning::a%0D%0Ab\n::error::%250A\n::endgroup::\n")
}

func TestOutputsAndSummariesAreAppended(t *testing.T) {
	r := Runner{OutputPath: filepath.Join(t.TempDir(), "output"), SummaryPath: filepath.Join(t.TempDir(), "summary")}
	const value = "a\nEOF\nok=true"

	for range 2 {
		assert.NilError(t, r.SetOutput("results", value))
		assert.NilError(t, r.AddSummary("text\n"))
	}

	summary, err := os.ReadFile(r.SummaryPath)
	assert.NilError(t, err)
	assert.Equal(t, string(summary), "text\ntext\n")
	output, err := os.ReadFile(r.OutputPath)
	assert.NilError(t, err)
	first, rest, _ := strings.Cut(string(output), "\n")
	delimiter := strings.TrimPrefix(first, "results<<")
	assert.Assert(t, strings.HasPrefix(rest, value+"\n"+delimiter+"\nresults<<"), rest)
	assert.Equal(t, strings.Count(rest, delimiter), 1, "each output has its own delimiter")
}

func TestOnlyAFileThatIsNamedMustBeWritable(t *testing.T) {
	assert.NilError(t, Runner{}.SetOutput("ok", "true"))
	assert.ErrorIs(t, Runner{OutputPath: filepath.Join(t.TempDir(), "gone", "output")}.SetOutput("ok", "true"), os.ErrNotExist)
}

func assertGivesNoCommand(t *testing.T, text string) {
	t.Helper()
	var log strings.Builder
	r := Runner{Log: &log}

	r.Info(text)
	r.Warning(text)

	commands := fakerunner.Commands(log.String())
	assert.Assert(t, len(commands) == 1 && commands[0].Name == "warning", "%q gave %v", text, commands)
	assert.Equal(t, commands[0].Data, strings.ReplaceAll(text, "##[", "## ["))
}

func TestRandomTextGivesNoCommand(t *testing.T) {
	pieces := []string{"::error::", "::stop-commands::x", "##[error]", "#", "[", ":", " ", "\t", "\u00a0", "\n", "\r", "%", "%0A", "a"}
	random := rand.New(rand.NewPCG(9, 10))
	for range 2000 {
		var text strings.Builder
		for range random.IntN(7) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		assertGivesNoCommand(t, text.String())
	}
}

func FuzzGivesNoCommand(f *testing.F) {
	f.Add(" ::error::a\n###[error]%0A")
	f.Fuzz(assertGivesNoCommand)
}
