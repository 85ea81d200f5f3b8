package cli

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/app/runner"
)

func TestOnATerminalResultsPassThroughOneLineAndWarningsStay(t *testing.T) {
	var screen strings.Builder
	line := &resultLine{progressLine: &progressLine{Log: terminal{runner.Runner{Log: &screen}}, stream: &screen, width: 80}}

	line.show("go")
	line.Info("one")
	line.Warning("careful")
	assert.Equal(t, screen.String(), "\r\rgo…\r   \rone…\r    \rwarning: careful\n")

	line.flush()
	assert.Assert(t, strings.HasSuffix(screen.String(), "careful\none\n"), screen.String())
}
