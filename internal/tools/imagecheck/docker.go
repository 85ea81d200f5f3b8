package main

import (
	"context"
	"encoding/json"
	"slices"
)

// docker builds on the real base images, with the runner's own plain command.
type docker struct {
	source string
}

func (d docker) build(ctx context.Context, image string, buildArgs ...string) error {
	return show(ctx, "docker", slices.Concat([]string{"build", "--tag", image}, repeated("--build-arg", buildArgs), []string{d.source})...)
}

func (docker) inspect(ctx context.Context, image string) (imageConfig, error) {
	var config imageConfig
	out, err := output(ctx, "docker", "image", "inspect", "--format", "{{json .Config}}", image)
	if err == nil {
		err = json.Unmarshal([]byte(out), &config)
	}
	return config, err
}

func (docker) run(ctx context.Context, c container) (string, error) {
	return output(ctx, "docker", slices.Concat([]string{"run", "--rm", "--workdir", workspace}, c.flags(), []string{c.image}, c.args)...)
}

func (docker) unproven() string {
	return "other architectures than this machine's, and HTTPS (the fake speaks plain HTTP)."
}
