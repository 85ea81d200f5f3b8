// Package local makes one backport in the user's own clone, where a person can resolve its conflicts.
//
// The picks are a plain git cherry-pick, of stand-ins that are the original's commits with the backport's
// messages. So git's own --continue, --skip and --abort work, and each command here starts by reading what git
// has done.
package local

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/change/presence"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/local/clone"
	"github.com/org/backport-action/internal/markdown"
	"github.com/org/backport-action/internal/publish/pull"
)

// The commands that a stop names.
const (
	continueCommand = "`backport-action resolve --continue`"
	abortCommand    = "`backport-action resolve --abort`"
)

// GitHub is what the pipeline needs of GitHub, with forks and the upkeep of a draft.
type GitHub interface {
	backport.GitHub
	presence.Lister
	pull.Tender
	Forks
	Login(ctx context.Context) (string, error)
}

// Log takes one line at a time.
type Log interface {
	Info(message string)
	Warning(message string)
}

// A Resolver takes a backport from the fetch to its pull request.
type Resolver struct {
	Settings backport.Settings
	// Flags are the texts that Settings were made from. They are kept for the next command.
	Flags  map[string]string
	GitHub GitHub
	// Git is the private repository, in which all reading is done.
	Git     backport.Git
	Clone   clone.Clone
	Remotes Remotes
	// Records reads what the action has recorded on an original.
	Records func(ctx context.Context, number int) (backport.Record, error)
	Log     Log
	Now     func() time.Time
}

// A stop is an error whose text ends with the next command.
type stop struct{ error }

func (s stop) Unwrap() error { return s.error }

func stopf(format string, args ...any) error {
	return stop{fault.New(fault.Refused, fmt.Sprintf(format, args...))}
}

// thenRun makes any error a stop, by saying what to do next.
func thenRun(next string, err error) error {
	if _, complete := errors.AsType[stop](err); complete || err == nil {
		return err
	}
	var what string
	switch cause := fault.CauseOf(err); {
	case cause == fault.Interrupted, clone.Interrupted(err):
		what = "It was interrupted."
	case cause == fault.Other: // Explain would advise to backport by hand
		what = err.Error() + "."
	default:
		what = fault.Explain(err)
	}
	return stopf("%s %s", what, next)
}

// Explain words an error for the person. Only one that came before any work on the job lacks its next command.
func Explain(err error) string {
	if fault.CauseOf(err) == fault.Interrupted || clone.Interrupted(err) {
		err = thenRun("To try again, run the same command.", err)
	}
	return fault.Explain(err)
}

// listed names some of the paths.
func listed(paths []string) string {
	const most = 10
	if len(paths) <= most {
		return markdown.Codes(paths)
	}
	return fmt.Sprintf("%s and %d more", markdown.Codes(paths[:most]), len(paths)-most)
}

// command writes a command as code, with each word fit for a shell.
func command(words ...string) string { return markdown.Code(git.ShellWords(words...)) }
