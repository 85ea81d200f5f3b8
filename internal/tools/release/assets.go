package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
)

const (
	binaryName    = "backport-action"
	checksumsName = "checksums.txt"
)

type platform struct {
	os, arch string
}

// assetName has no version in it, so that a link to the latest release's download stays good.
func (p platform) assetName() string { return binaryName + "_" + p.os + "_" + p.arch }

// buildAssets writes a static binary for each platform, and their checksums as sha256sum reads
// them. It returns the files' paths.
func (r release) buildAssets(ctx context.Context, dir string) ([]string, error) {
	var paths []string
	var checksums []byte
	for _, p := range r.platforms {
		path := filepath.Join(dir, p.assetName())
		if _, err := r.withEnv("CGO_ENABLED=0", "GOOS="+p.os, "GOARCH="+p.arch).run(ctx,
			"go", "build", "-trimpath", "-ldflags", "-s -w -X main.version="+r.version.String(), "-o", path, ".",
		); err != nil {
			return nil, err
		}
		binary, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		checksums = fmt.Appendf(checksums, "%x  %s\n", sha256.Sum256(binary), p.assetName())
		paths = append(paths, path)
	}
	path := filepath.Join(dir, checksumsName)
	return append(paths, path), os.WriteFile(path, checksums, 0o644)
}
