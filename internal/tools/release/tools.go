package main

import (
	"context"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
)

// tools runs programs in the checkout.
type tools struct {
	dir        string   // empty for the working directory
	env        []string // on top of the process's own
	docker, gh string
	log        io.Writer
}

func (t tools) withEnv(env ...string) tools {
	t.env = slices.Concat(t.env, env)
	return t
}

// run returns a program's trimmed standard output. Its standard error goes to the log.
func (t tools) run(ctx context.Context, program string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Stderr = t.dir, t.log
	cmd.Env = append(cmd.Environ(), t.env...)
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w", program, args[0], err)
	}
	return strings.TrimSpace(string(out)), nil
}

func (t tools) git(ctx context.Context, args ...string) (string, error) {
	return t.run(ctx, "git", args...)
}

func (t tools) say(format string, args ...any) {
	_, _ = fmt.Fprintf(t.log, format+"\n", args...)
}
