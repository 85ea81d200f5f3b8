package gitexec

import (
	"context"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/retry"
)

// keepFailing runs a command that always fails in the same way, and returns the pauses and the last error.
func keepFailing(ctx context.Context, failure error) (pauses []time.Duration, err error) {
	sleep := func(_ context.Context, pause time.Duration) error {
		pauses = append(pauses, pause)
		return nil
	}
	err = retry.Do(ctx, sleep, func() error { return classify(failure, len(pauses)+1) })
	return pauses, err
}

func TestGitsWordsGiveTheCauseAndWhetherToTryAgain(t *testing.T) {
	t.Parallel()
	const status = "fatal: unable to access 'https://example.com/a/b.git/': The requested URL returned error: "
	for _, c := range []struct {
		stderr  string
		cause   backport.Cause
		retried bool
	}{
		{status + "301", backport.CauseMoved, false},
		{status + "401", backport.CauseBadToken, false},
		{status + "403", backport.CausePermission, true},
		{status + "429", backport.CauseRateLimit, true},
		{status + "502", backport.CauseUnavailable, true},
		{"remote: API rate limit exceeded " + status + "403", backport.CauseRateLimit, true},
		{"remote: Permission to a/b.git denied to c. " + status + "403", backport.CausePermission, false},
		{"fatal: could not read Username for 'https://example.com'", backport.CauseBadToken, false},
		{"fatal: remote error: upload-pack: not our ref 1111", backport.CauseNotFound, false},
		{"fatal: repository 'https://example.com/a/b.git/' not found", backport.CauseNotFound, false},
		{"fatal: unable to access 'https://example.com/a/certificates.git/'", backport.CauseUnavailable, true},
		{"fatal: early EOF", backport.CauseUnavailable, true},
	} {
		t.Run(c.stderr, func(t *testing.T) {
			pauses, err := keepFailing(t.Context(), &exitError{"fetch", 128, c.stderr + "\n"})

			assert.DeepEqual(t, err, &backport.Fault{Cause: c.cause, Detail: c.stderr})
			assert.Equal(t, len(pauses) > 0, c.retried)
		})
	}
}

func TestOtherFailuresAreNeitherChangedNorRepeated(t *testing.T) {
	t.Parallel()
	for _, failure := range []error{
		nil,
		context.Canceled,
		&exitError{"fetch", 128, "fatal: unable to access 'https://example.com/': SSL certificate problem"},
		&exitError{"mktree", 128, "fatal: No space left on device"},
		&exitError{"merge-tree", 1, "a conflict in the file 'early EOF'"},
	} {
		pauses, err := keepFailing(t.Context(), failure)

		assert.Equal(t, err, failure)
		assert.Equal(t, len(pauses), 0)
	}
}

func TestARateLimitIsGivenAMinuteInAll(t *testing.T) {
	t.Parallel()
	pauses, _ := keepFailing(t.Context(), &exitError{"fetch", 128, "error: RPC failed; HTTP 429"})

	assert.DeepEqual(t, pauses, []time.Duration{2 * time.Second, 8 * time.Second, 18 * time.Second, 32 * time.Second})
}

func TestAFailedCommandIsDescribedInOneLine(t *testing.T) {
	t.Parallel()
	err := &exitError{"mktree", 128, "error: a\nfatal: b\n"}
	assert.Error(t, err, "git mktree exited with 128 (`error: a fatal: b`)")
}
