package gitexec

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/markdown"
	"github.com/org/backport-action/internal/retry"
)

// exitError is a git command that failed.
type exitError struct {
	command string
	code    int
	stderr  string
}

func (e *exitError) Error() string {
	detail := markdown.Code(markdown.Shorten(oneLine(e.stderr), 500))
	return fmt.Sprintf("git %s exited with %d (%s)", e.command, e.code, detail)
}

// ExitCode returns -1 if a signal ended git.
func (e *exitError) ExitCode() int { return e.code }

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Git exits with 128 for nearly everything, so the cause is only in its words. The first match counts.
var symptoms = []struct {
	pattern *regexp.Regexp
	cause   fault.Cause
	passing bool
}{
	{regexp.MustCompile(`(?i)(error:|HTTP) 429|rate limit`), fault.RateLimit, true},
	{regexp.MustCompile(`(?i)(error:|HTTP) 401|Authentication failed|could not read Username`), fault.BadToken, false},
	{regexp.MustCompile(`(?i)Permission to .* denied|Write access to repository not granted`), fault.Permission, false},
	// Git hides the headers that would tell a rate limit from a refusal.
	{regexp.MustCompile(`(error:|HTTP) 403`), fault.Permission, true},
	{regexp.MustCompile(`(error:|HTTP) 30[1278]`), fault.Moved, false},
	{
		regexp.MustCompile(`(?i)not our ref|unadvertised object|couldn't find remote ref|repository .*not found`),
		fault.NotFound, false,
	},
	// With a space, since the repository's name may hold the word.
	{regexp.MustCompile(`(?i) certificate|certificate `), "", false},
	{
		regexp.MustCompile(`(?i)unable to access|RPC failed|hung up|early EOF|unexpected disconnect|` +
			`invalid index-pack output|expected (flush|response end|'?packfile|'?acknowledgments)|` +
			`bytes of (body|length header)|error reading section header|Internal Server Error`),
		fault.Unavailable, true,
	},
}

// classify turns a failure of the network into a fault, and marks it for another attempt if it may pass.
func classify(err error, attempts int) error {
	if silent, ok := errors.AsType[silentError](err); ok {
		return retry.After(0, &fault.Fault{Cause: fault.Unavailable, Detail: silent.Error()})
	}
	exit, ok := errors.AsType[*exitError](err)
	// For merge-tree, 1 means conflicts.
	if !ok || exit.command == "merge-tree" && exit.code == 1 {
		return err
	}
	for _, symptom := range symptoms {
		if !symptom.pattern.MatchString(exit.stderr) {
			continue
		}
		failure := &fault.Fault{Cause: symptom.cause, Detail: oneLine(exit.stderr)}
		switch {
		case symptom.cause == "":
			return err
		case symptom.cause == fault.RateLimit:
			// Git hides Retry-After too. The four waits add up to the minute that GitHub asks for by default.
			return retry.After(time.Duration(2*attempts*attempts)*time.Second, failure)
		case symptom.passing:
			return retry.After(0, failure)
		}
		return failure
	}
	return err
}
