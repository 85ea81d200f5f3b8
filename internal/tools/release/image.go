package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

var digestPattern = regexp.MustCompile(`^sha256:[0-9a-f]{64}$`)

// imageName is in lower case, as a registry demands.
func (r release) imageName() string { return "ghcr.io/" + strings.ToLower(r.repository) }

// publishImage pushes the image for both architectures, and returns its reference by digest.
func (r release) publishImage(ctx context.Context, commit, scratch string) (string, error) {
	metadataFile := filepath.Join(scratch, "image.json")
	if _, err := r.run(ctx, r.docker, "buildx", "build", "--push",
		"--platform", "linux/amd64,linux/arm64",
		"--tag", r.imageName()+":"+r.version.String(),
		"--build-arg", "VERSION="+r.version.String(),
		"--label", "org.opencontainers.image.source="+r.server+"/"+r.repository,
		"--label", "org.opencontainers.image.revision="+commit,
		"--label", "org.opencontainers.image.version="+r.version.String(),
		"--metadata-file", metadataFile, ".",
	); err != nil {
		return "", fmt.Errorf("publish the image: %w", err)
	}
	digest, err := readDigest(metadataFile)
	if err != nil {
		return "", fmt.Errorf("read the image's digest: %w", err)
	}
	image := r.imageName() + "@" + digest
	return image, r.tryImage(ctx, image, scratch)
}

func readDigest(metadataFile string) (string, error) {
	text, err := os.ReadFile(metadataFile)
	if err != nil {
		return "", err
	}
	var metadata struct {
		Digest string `json:"containerimage.digest"`
	}
	if err := json.Unmarshal(text, &metadata); err != nil {
		return "", err
	}
	if !digestPattern.MatchString(metadata.Digest) {
		return "", fmt.Errorf("%q is not a digest", metadata.Digest)
	}
	return metadata.Digest, nil
}

// tryImage pulls and runs the image without the login, which a user's runner does not have.
func (r release) tryImage(ctx context.Context, image, scratch string) error {
	got, err := r.withEnv("DOCKER_CONFIG="+filepath.Join(scratch, "no-login")).run(ctx, r.docker, "run", "--rm", image, "--version")
	if err != nil {
		return fmt.Errorf("run %s without a login: %w. If the package is private, make it public in its settings, and re-run this job", image, err)
	}
	if want := binaryName + " " + r.version.String(); got != want {
		return fmt.Errorf("%s says that it is %q, not %q", image, got, want)
	}
	return nil
}
