package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
)

// An engine builds and runs images.
type engine interface {
	// build builds the Dockerfile under a name. Each build argument is NAME=value.
	build(ctx context.Context, image string, buildArgs ...string) error
	inspect(ctx context.Context, image string) (imageConfig, error)
	// run returns the container's standard output, also when it fails.
	run(ctx context.Context, c container) (string, error)
	unproven() string
}

type imageConfig struct {
	Entrypoint       []string
	User, WorkingDir string
}

// A container shares the host's network, so that it reaches the fake on loopback.
type container struct {
	image   string
	args    []string // for the entrypoint
	env     []string // NAME=value
	volumes []string // host:container
}

// flags are those that Docker and buildah spell alike.
func (c container) flags() []string {
	flags := []string{"--network", "host"}
	flags = append(flags, repeated("--env", c.env)...)
	return append(flags, repeated("--volume", c.volumes)...)
}

func repeated(flag string, values []string) []string {
	var args []string
	for _, value := range values {
		args = append(args, flag, value)
	}
	return args
}

// output runs a program and returns its trimmed standard output. Its standard error is shown.
func output(ctx context.Context, program string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s: %w", program, err)
	}
	return strings.TrimSpace(string(out)), err
}

// show runs a program for its effect, and shows what it printed.
func show(ctx context.Context, program string, args ...string) error {
	out, err := output(ctx, program, args...)
	fmt.Println(out)
	return err
}
