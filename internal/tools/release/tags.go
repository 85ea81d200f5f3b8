package main

import (
	"context"
	"fmt"
	"io"
	"regexp"
	"strings"
)

const tagPrefix = "refs/tags/"

// workflowRefusal matches what GitHub says to a token that may not change workflows, and its time-out in finding that out.
var workflowRefusal = regexp.MustCompile(`create or update workflow|workflow can be created or updated`)

// tags holds the object that each tag points at, by the tag's name.
type tags map[string]string

// remoteTags asks the origin, because a workflow's checkout has no tags.
func (r release) remoteTags(ctx context.Context) (tags, error) {
	out, err := r.git(ctx, "ls-remote", "--tags", "--refs", "origin")
	found := tags{}
	for line := range strings.Lines(out) {
		if object, name, ok := strings.Cut(strings.TrimSpace(line), "\t"+tagPrefix); ok {
			found[name] = object
		}
	}
	return found, err
}

func (t tags) versions() []version {
	var versions []version
	for name := range t {
		if v, err := parseVersion(name); err == nil {
			versions = append(versions, v)
		}
	}
	return versions
}

// pushTag creates or moves a tag, unless someone else has done so since the tags were read.
func (r release) pushTag(ctx context.Context, name, commit string, before tags) error {
	ref := tagPrefix + name
	var said strings.Builder
	watched := r.tools
	watched.log = io.MultiWriter(r.log, &said)
	_, err := watched.git(ctx, "push", "--force-with-lease="+ref+":"+before[name], "origin", commit+":"+ref)
	switch {
	case err == nil:
		return nil
	case workflowRefusal.MatchString(said.String()):
		return fmt.Errorf("push the tag %s: GitHub counts it as a change to a workflow file. Store a token that can write "+
			"contents and workflows as the secret RELEASE_TOKEN, and re-run this job: %w", name, err)
	}
	return fmt.Errorf("push the tag %s: %w", name, err)
}

// resumeTag returns the commit of the version's tag, if an earlier run made it from the same source.
func (r release) resumeTag(ctx context.Context, source source) (string, error) {
	if _, err := r.git(ctx, "fetch", "--quiet", "--no-tags", "origin", tagPrefix+r.version.String()); err != nil {
		return "", err
	}
	commit, err := r.git(ctx, "rev-parse", "FETCH_HEAD^{commit}")
	if err != nil {
		return "", err
	}
	made, err := r.git(ctx, "show", "--no-patch", "--format=%P %s", commit)
	if err != nil {
		return "", err
	}
	if made != source.commit+" "+r.commitSubject() {
		return "", fmt.Errorf("the tag %s exists and is not a release of this commit. A version is never moved: choose a new one, or re-run the job that made the tag", r.version)
	}
	r.say("The tag %s is there already, and keeps its image.", r.version)
	return commit, nil
}
