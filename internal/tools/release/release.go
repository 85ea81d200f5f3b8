package main

import (
	"context"
	"fmt"
	"os"
)

// A release is one version of the commit that is checked out.
type release struct {
	tools

	version    version
	repository string // owner/name
	server     string
	platforms  []platform // of the command-line binaries
}

// publish moves the major tag last, because that is what reaches the workflows of users.
func (r release) publish(ctx context.Context) error {
	scratch, err := os.MkdirTemp("", "release-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()

	source, err := r.readSource(ctx)
	if err != nil {
		return err
	}
	tags, err := r.remoteTags(ctx)
	if err != nil {
		return fmt.Errorf("list the tags: %w", err)
	}
	assets, err := r.buildAssets(ctx, scratch)
	if err != nil {
		return fmt.Errorf("build the binaries: %w", err)
	}
	commit, err := r.ensureTag(ctx, source, tags, scratch)
	if err != nil {
		return err
	}
	if err := r.ensurePage(ctx, assets, r.version.leads(tags.versions())); err != nil {
		return fmt.Errorf("publish the release page: %w", err)
	}
	if !r.version.leadsItsMajor(tags.versions()) {
		r.say("Released %s. The tag %s stays: this is a pre-release, or there is a newer version.", r.version, r.version.majorTag())
		return nil
	}
	if err := r.pushTag(ctx, r.version.majorTag(), commit, tags); err != nil {
		return err
	}
	r.say("Released %s, and %s points at it.", r.version, r.version.majorTag())
	return nil
}

// ensureTag returns the commit that the version's tag points at. Once there is a tag, its image is
// not built again: the digest would change.
func (r release) ensureTag(ctx context.Context, source source, tags tags, scratch string) (string, error) {
	if tags[r.version.String()] != "" {
		return r.resumeTag(ctx, source)
	}
	image, err := r.publishImage(ctx, source.commit, scratch)
	if err != nil {
		return "", err
	}
	commit, err := r.commitPinned(ctx, source, image, scratch)
	if err != nil {
		return "", fmt.Errorf("commit %s: %w", actionFile, err)
	}
	return commit, r.pushTag(ctx, r.version.String(), commit, tags)
}
