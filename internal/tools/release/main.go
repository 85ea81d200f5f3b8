// Command release publishes the commit that is checked out. The Release workflow runs it, with
// git, docker and gh logged in:
//
//	go run ./internal/tools/release v1.2.3
//
// Each step first looks at what is there, so after a failure it can be run again on the same commit.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:])
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string) error {
	repository, server := os.Getenv("GITHUB_REPOSITORY"), os.Getenv("GITHUB_SERVER_URL")
	if len(args) != 1 || repository == "" || server == "" {
		return errors.New("this takes one version, GITHUB_REPOSITORY and GITHUB_SERVER_URL. Start it with `gh workflow run release.yml -f version=v1.2.3`")
	}
	v, err := parseVersion(args[0])
	if err != nil {
		return err
	}
	return release{
		version: v, repository: repository, server: server,
		platforms: []platform{{"linux", "amd64"}, {"linux", "arm64"}, {"darwin", "amd64"}, {"darwin", "arm64"}},
		tools:     tools{docker: "docker", gh: "gh", log: os.Stderr},
	}.publish(ctx)
}
