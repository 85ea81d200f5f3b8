package main

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
)

const standIn = "localhost/stand-in"

// buildah builds on a stand-in base. It never pulls, and keeps its images in the scratch folder.
type buildah struct {
	source, scratch string
	goVolumes       []string
}

func newBuildah(ctx context.Context, source, scratch string) (*buildah, error) {
	b := &buildah{source: source, scratch: scratch}
	// The build gets this machine's Go and caches, and so downloads nothing itself.
	if _, err := output(ctx, "go", "-C", source, "mod", "download"); err != nil {
		return nil, err
	}
	env := []string{"PATH=/GOROOT/bin:/usr/bin:/bin", "GOPROXY=off", "GOTOOLCHAIN=local"}
	for _, name := range []string{"GOROOT", "GOCACHE", "GOMODCACHE"} {
		dir, err := output(ctx, "go", "env", name)
		if err != nil {
			return nil, err
		}
		env = append(env, name+"=/"+name)
		b.goVolumes = append(b.goVolumes, dir+":/"+name)
	}

	root := filepath.Join(scratch, "stand-in")
	if err := writeStandInRoot(ctx, root); err != nil {
		return nil, err
	}
	for _, args := range [][]string{
		{"from", "--pull-never", "--name", "base", "scratch"},
		{"add", "--quiet", "base", root, "/"},
		slices.Concat([]string{"config"}, repeated("--env", env), []string{"base"}),
		{"commit", "--quiet", "--rm", "base", standIn},
	} {
		if _, err := output(ctx, "buildah", b.args(args)...); err != nil {
			return nil, err
		}
	}
	return b, nil
}

// args puts the storage flags first. The vfs driver and chroot isolation also work inside a container.
func (b *buildah) args(parts ...[]string) []string {
	storage := []string{"--storage-driver", "vfs", "--root", filepath.Join(b.scratch, "images"), "--runroot", filepath.Join(b.scratch, "state")}
	return append(storage, slices.Concat(parts...)...)
}

func (b *buildah) build(ctx context.Context, image string, buildArgs ...string) error {
	return show(ctx, "buildah", b.args(
		[]string{"build", "--pull-never", "--isolation", "chroot", "--network", "host", "--tag", image},
		repeated("--build-arg", append([]string{"BUILD_IMAGE=" + standIn, "RUNTIME_IMAGE=" + standIn}, buildArgs...)),
		repeated("--volume", b.goVolumes),
		[]string{b.source},
	)...)
}

func (b *buildah) inspect(ctx context.Context, image string) (imageConfig, error) {
	var info struct {
		OCIv1 struct{ Config imageConfig }
	}
	out, err := output(ctx, "buildah", b.args([]string{"inspect", "--type", "image", image})...)
	if err == nil {
		err = json.Unmarshal([]byte(out), &info)
	}
	return info.OCIv1.Config, err
}

func (b *buildah) run(ctx context.Context, c container) (string, error) {
	config, err := b.inspect(ctx, c.image) // buildah does not run the entrypoint by itself
	if err != nil {
		return "", err
	}
	name, err := output(ctx, "buildah", b.args([]string{"from", "--pull-never", c.image})...)
	if err != nil {
		return "", fmt.Errorf("make a container: %w", err)
	}
	return output(ctx, "buildah", b.args(
		[]string{"run", "--isolation", "chroot", "--workingdir", workspace}, c.flags(), []string{name, "--"}, config.Entrypoint, c.args,
	)...)
}

func (*buildah) unproven() string {
	return "the real base images and their package step (the image's git and certificates), and Docker's reading of the Dockerfile. " +
		"A stand-in took the place of both bases; only the check with Docker proves these."
}
