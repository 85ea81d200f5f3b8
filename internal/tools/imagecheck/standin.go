package main

import (
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
)

var libraryPath = regexp.MustCompile(`(/\S+) \(0x`)

// writeStandInRoot fills a folder with what both base images are for: sh and a git that speaks
// HTTP, copied from this machine with their libraries.
func writeStandInRoot(ctx context.Context, root string) error {
	git, err := exec.LookPath("git")
	if err != nil {
		return err
	}
	gitCore, err := output(ctx, git, "--exec-path")
	if err != nil {
		return err
	}
	programs := []string{"/bin/sh", git, filepath.Join(gitCore, "git"), filepath.Join(gitCore, "git-remote-http")}
	linked, err := output(ctx, "ldd", programs...)
	if err != nil {
		return err
	}
	files := programs
	for _, match := range libraryPath.FindAllStringSubmatch(linked, -1) {
		files = append(files, match[1])
	}
	slices.Sort(files)
	for _, file := range slices.Compact(files) {
		if err := copyProgram(file, filepath.Join(root, file)); err != nil {
			return err
		}
	}
	// Wherever this machine keeps git, the image's PATH must find it.
	if err := copyProgram(git, filepath.Join(root, "usr/bin/git")); err != nil {
		return err
	}
	return os.Mkdir(filepath.Join(root, "tmp"), fs.ModeSticky|0o777)
}

func copyProgram(from, to string) error {
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	return os.WriteFile(to, content, 0o755)
}
