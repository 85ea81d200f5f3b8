package cli

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/app/runner"
	"github.com/org/backport-action/internal/app/serve"
	"github.com/org/backport-action/internal/report/release/show"
)

func TestAPipeGetsNoEscapesAndOnlyTheWidthThatIsAskedFor(t *testing.T) {
	assert.Equal(t, screenOf(serve.Host{}, &strings.Builder{}), show.Screen{})
	assert.Equal(t, screenOf(serve.Host{Env: []string{"COLUMNS=60"}}, &strings.Builder{}), show.Screen{Width: 60})
}

func TestProgressOnATerminalKeepsToOneLineAndGivesWayToAMessage(t *testing.T) {
	var out strings.Builder
	line := &progressLine{Log: terminal{lines: runner.Runner{Log: &out}}, stream: &out, width: 6}

	line.show("Listing: 100")
	line.Warning("Oh")

	assert.Equal(t, out.String(), "\r\rList…\r     \rwarning: Oh\n")
}
