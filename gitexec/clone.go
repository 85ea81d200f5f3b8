package gitexec

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/org/backport-action/internal/environ"
)

// A Clone runs git in the user's own clone, as they would: with their configuration, hooks and terminal.
type Clone struct {
	program string
	dir     string
	options Options
}

// OpenClone finds the top of the work tree that dir is in. All of env reaches git.
func OpenClone(ctx context.Context, dir string, env []string) (Clone, error) {
	program, err := findGit(ctx, env)
	if err != nil {
		return Clone{}, err
	}
	c := Clone{program, dir, Options{Env: env}}
	top, err := c.Run(ctx, "", "rev-parse", "--show-toplevel")
	c.dir = strings.TrimSuffix(top, "\n")
	return c, err
}

// Run returns git's standard output, even with an error. If git failed, the error has the method ExitCode.
func (c Clone) Run(ctx context.Context, stdin string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, c.program, args...)
	// Git stays in our process group, where ssh and gpg can ask for a passphrase. On SIGTERM it removes its locks.
	cmd.Cancel = func() error {
		if cmd.Process.Signal(syscall.SIGTERM) == nil {
			return nil
		}
		return cmd.Process.Kill()
	}
	var stdout, stderr strings.Builder
	cmd.Dir, cmd.Env, cmd.WaitDelay = c.dir, c.environment(), stopTimeout
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	err := cmd.Run()
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case exited:
		return stdout.String(), &exitError{args[0], exit.ExitCode(), c.options.redact(withoutHints(stderr.String()))}
	case errors.Is(err, exec.ErrWaitDelay): // a hook or ssh has left a process running
		return stdout.String(), nil
	}
	return stdout.String(), err
}

// WithToken returns a Clone whose git sends the token to the server, and to no other address.
func (c Clone) WithToken(serverURL, token string) Clone {
	c.options.ServerURL, c.options.Token = serverURL, token
	return c
}

func (c Clone) environment() []string {
	env := append([]string{}, c.options.Env...) // a nil one would inherit ours
	if c.options.Token == "" {
		return env
	}
	server := "http." + c.options.ServerURL + "/."
	count, _ := strconv.Atoi(environ.Get(env, "GIT_CONFIG_COUNT"))
	for _, s := range []setting{
		{server + "extraHeader", ""}, // drops a header of the user's, since GitHub refuses two
		{server + "extraHeader", "Authorization: Basic " + basicCredentials(c.options.Token)},
		{server + "followRedirects", "false"}, // the header would follow them
	} {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", count, s.key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", count, s.value))
		count++
	}
	return append(env, fmt.Sprintf("GIT_CONFIG_COUNT=%d", count))
}

// withoutHints drops git's advice, which names its own commands in the place of ours.
func withoutHints(stderr string) string {
	isHint := func(line string) bool { return strings.HasPrefix(line, "hint:") }
	return strings.Join(slices.DeleteFunc(slices.Collect(strings.Lines(stderr)), isHint), "")
}
