// Package clone is the git commands that package local needs in the user's own clone. It holds no policy.
package clone

import (
	"context"
	"errors"
	"strings"

	"github.com/org/backport-action/internal/git"
)

// Git runs one git command at the top of the work tree. If git failed, the error has the method ExitCode.
type Git interface {
	Run(ctx context.Context, stdin string, args ...string) (string, error)
}

// A Clone is one work tree of the user's repository.
type Clone struct {
	Git Git

	online Git
}

func (c Clone) run(ctx context.Context, args ...string) error {
	_, err := c.Git.Run(ctx, "", args...)
	return err
}

// line returns the one line that a command prints.
func (c Clone) line(ctx context.Context, args ...string) (string, error) {
	out, err := c.Git.Run(ctx, "", args...)
	return strings.TrimSuffix(out, "\n"), err
}

// lookUp is line for a command that exits with 1 if there is nothing to print.
func (c Clone) lookUp(ctx context.Context, args ...string) (string, error) {
	out, err := c.line(ctx, args...)
	if exitCode(err) == 1 {
		return "", nil
	}
	return out, err
}

// holds runs a command that answers no by exiting with 1.
func (c Clone) holds(ctx context.Context, args ...string) (bool, error) {
	err := c.run(ctx, args...)
	if exitCode(err) == 1 {
		return false, nil
	}
	return err == nil, err
}

func (c Clone) writeObject(ctx context.Context, kind, content string) (git.Hash, error) {
	out, err := c.Git.Run(ctx, content, "hash-object", "-t", kind, "-w", "--stdin")
	return git.Hash(strings.TrimSpace(out)), err
}

type exit interface {
	error
	ExitCode() int
}

// exitCode returns 0 unless git itself failed.
func exitCode(err error) int {
	if failure, ok := errors.AsType[exit](err); ok {
		return failure.ExitCode()
	}
	return 0
}

// Interrupted reports whether a signal ended git. Ctrl-C may reach it before it reaches us.
func Interrupted(err error) bool { return exitCode(err) < 0 }

// records splits output in which each record ends with NUL.
func records(out string) []string {
	all := strings.Split(out, "\x00")
	return all[:len(all)-1]
}

// linesOf writes hashes for a command's standard input.
func linesOf(hashes []git.Hash) string {
	var lines strings.Builder
	for _, hash := range hashes {
		lines.WriteString(string(hash) + "\n")
	}
	return lines.String()
}
