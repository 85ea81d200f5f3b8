package gitexec

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/org/backport-action/internal/environ"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/retry"
)

const (
	// commandTimeout is a last resort; a transfer that stalls ends much sooner.
	commandTimeout = 15 * time.Minute
	// stopTimeout is how long git gets to remove its lock files, and we get to read the last of its output.
	stopTimeout = 3 * time.Second
)

// A call is one git command in the private repository.
type call struct {
	args  []string
	stdin string
	// stdinFile is read in place of stdin, for what may be too large to hold. It serves one attempt.
	stdinFile *os.File
	// promisors are the repositories that git may fetch from. Without any, a missing object is an error.
	promisors []git.Repo
	config    []setting
	workTree  string // holds the .gitattributes files; empty for none
}

// usesNetwork reports whether git may ask a server during the call.
func (c call) usesNetwork() bool { return len(c.promisors) > 0 || c.args[0] == "push" }

// output runs a call, again if the network failed it. It returns standard output even with an error.
func (r *Repository) output(ctx context.Context, c call) (out string, err error) {
	err = r.stream(ctx, c, func(stdout *bufio.Reader) error {
		data, err := io.ReadAll(stdout)
		out = string(data)
		return err
	})
	return out, err
}

// stream is output for what may be too large to hold. Each attempt calls read anew.
func (r *Repository) stream(ctx context.Context, c call, read func(*bufio.Reader) error) error {
	attempts := 0
	return retry.Do(ctx, r.options.Sleep, func() error {
		attempts++
		return classify(r.attempt(ctx, c, read), attempts)
	})
}

// attempt runs git in the repository, once. Only a [connection] does not go through it.
func (r *Repository) attempt(parent context.Context, c call, read func(*bufio.Reader) error) error {
	if err := r.start(parent); err != nil {
		return err
	}
	ctx, cancel := withTimeLimit(parent, c.args[0])
	defer cancel()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	clock := newSilence(r.options.StallTimeout, stop)
	defer clock.pause()
	c.workTree = cmp.Or(c.workTree, r.emptyWorkTree())
	cmd := command(ctx, r.program, c.workTree, r.environment(c), c.args...)
	stderr := traceFilter{clock: clock}
	stdout, sink := io.Pipe()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(c.stdin), sink, &stderr
	if c.stdinFile != nil {
		cmd.Stdin = c.stdinFile
	}

	parsed := make(chan error, 1)
	go func() {
		err := read(bufio.NewReaderSize(stdout, 64<<10))
		_, _ = io.Copy(io.Discard, stdout)
		parsed <- err
	}()
	err := cmd.Run()
	_ = sink.Close()
	readErr := <-parsed

	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case parent.Err() != nil:
		return parent.Err()
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case exited:
		return &exitError{c.args[0], exit.ExitCode(), r.redact(stderr.String())}
	}
	return cmp.Or(err, readErr)
}

func withTimeLimit(ctx context.Context, command string) (context.Context, context.CancelFunc) {
	detail := fmt.Sprintf("git %s took over %s", command, commandTimeout)
	return context.WithTimeoutCause(ctx, commandTimeout, &fault.Fault{Cause: fault.Unavailable, Detail: detail})
}

func (r *Repository) redact(text string) string { return r.options.redact(text) }

func (o Options) redact(text string) string {
	for _, secret := range Secrets(o.Token) {
		text = strings.ReplaceAll(text, secret, "***")
	}
	return text
}

func command(ctx context.Context, program, dir string, env []string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = dir, append([]string{}, env...), stopTimeout // a nil Env would inherit ours
	stopWithChildren(cmd)
	return cmd
}

// capture runs a program outside the private repository.
func capture(ctx context.Context, program, dir string, env []string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	out, err := command(ctx, program, dir, env, args...).Output()
	return strings.TrimSpace(string(out)), err
}

// findProgram searches the PATH of env, which need not be this process's.
func findProgram(env []string, name string) (string, error) {
	for _, dir := range filepath.SplitList(environ.Get(env, "PATH")) {
		if !filepath.IsAbs(dir) { // a relative entry would run a file from the workspace
			continue
		}
		if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("no %s on PATH", name)
}

func findGit(ctx context.Context, env []string) (string, error) {
	program, err := findProgram(env, "git")
	if err != nil {
		return "", &fault.Fault{Cause: fault.NoGit, Detail: err.Error()}
	}
	// Even this command fails on a configuration file that it cannot parse.
	version, err := capture(ctx, program, "", slices.Concat(env, noUserConfig), "version")
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	var major, minor int
	_, scanErr := fmt.Sscanf(version, "git version %d.%d", &major, &minor)
	if scanErr != nil || major*1000+minor < 2039 {
		return "", &fault.Fault{Cause: fault.NoGit, Detail: cmp.Or(version, fmt.Sprint(err))}
	}
	return program, nil
}
