package gitexec

import (
	"net/http"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/testing/fakegithub"
)

const encodedSecret = "eC1hY2Nlc3MtdG9rZW46czNjcmV0" // x-access-token:s3cret

func TestSecretsAreTheFormsInWhichATokenIsSent(t *testing.T) {
	t.Parallel()
	assert.DeepEqual(t, Secrets("s3cret"), []string{"s3cret", encodedSecret})
	assert.Equal(t, len(Secrets("")), 0)
}

func TestOnlyATokenIsMaskedInAnError(t *testing.T) {
	t.Parallel()
	const answer = "Unknown: s3cret " + encodedSecret
	w := newWorld(t)
	w.hub.SetFaultHook(func(fakegithub.Request) fakegithub.Fault {
		return fakegithub.Respond(http.StatusNotFound, http.Header{"Content-Type": {"text/plain"}}, answer)
	})
	for token, want := range map[string]string{"s3cret": "remote: Unknown: *** *** ", "": "remote: " + answer} {
		options := w.options()
		options.Token = token
		w.connect(options)

		err := w.git.Fetch(t.Context(), widget, 1, backport.Hash(madeUp("1")))

		assert.ErrorContains(t, err, want)
	}
}
