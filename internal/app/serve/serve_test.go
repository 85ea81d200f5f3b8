package serve

import (
	"io"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/app/runner"
)

func TestADryRunThatCannotStartStillSaysThatItIsOne(t *testing.T) {
	var config Config
	config.Inputs.Token, config.Inputs.Settings.DryRun = "two words", true

	outcome := Run(t.Context(), Host{}, config, runner.Runner{Log: io.Discard})

	assert.Assert(t, outcome.Failed && outcome.Report.DryRun)
}
