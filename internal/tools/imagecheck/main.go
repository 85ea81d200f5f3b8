// Command imagecheck builds the Dockerfile and runs a backport through the image's entrypoint, as
// the runner would, against the fake GitHub on loopback. It needs Linux.
//
//	go run ./internal/tools/imagecheck docker
//	go run ./internal/tools/imagecheck buildah
//
// With buildah it needs no daemon and no registry, because a stand-in made of this machine's own
// git and Go takes the place of both base images. That proves the build context, the build and final
// stages, the entrypoint and the runner's variables. It does not prove the real base images, their
// package step (so neither the image's git nor its certificates), or Docker's reading of the Dockerfile.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/org/backport-action/internal/testing/fakerunner"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:])
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "imagecheck:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string) (err error) {
	if len(args) != 1 || args[0] != "docker" && args[0] != "buildah" {
		return errors.New("usage: go run ./internal/tools/imagecheck docker|buildah")
	}
	actionFile, err := fakerunner.FindActionFile()
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "imagecheck-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()

	source := filepath.Dir(actionFile)
	c := checker{engine: docker{source}, actionFile: actionFile, scratch: scratch}
	if args[0] == "buildah" {
		if c.engine, err = newBuildah(ctx, source, scratch); err != nil {
			return fmt.Errorf("make the stand-in base: %w", err)
		}
	}
	if err := c.checkAll(ctx); err != nil {
		return err
	}
	fmt.Println("The image opened the right backport, and knows its version.")
	fmt.Println("Not proven:", c.engine.unproven())
	return nil
}
