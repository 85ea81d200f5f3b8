package main

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
)

// A page is a release as GitHub shows it, with notes and files.
type page struct {
	TagName string `json:"tagName"`
	IsDraft bool   `json:"isDraft"`
}

// ensurePage keeps the page a draft until it has all of its files, and never changes a published one.
func (r release) ensurePage(ctx context.Context, assets []string, latest bool) error {
	gh := func(args ...string) (string, error) {
		return r.run(ctx, r.gh, slices.Concat([]string{"release"}, args, []string{"--repo", r.repository})...)
	}
	// A list tells "there is none" from a failure, which the exit code of `gh release view` does not.
	out, err := gh("list", "--limit", "1000", "--json", "tagName,isDraft")
	if err != nil {
		return err
	}
	var pages []page
	if err := json.Unmarshal([]byte(out), &pages); err != nil {
		return fmt.Errorf("read the list of releases: %w", err)
	}
	tag := r.version.String()
	if slices.Contains(pages, page{TagName: tag}) {
		r.say("The page of %s is published already, and keeps its files.", tag)
		return nil
	}
	if !slices.Contains(pages, page{TagName: tag, IsDraft: true}) {
		if _, err := gh("create", tag, "--draft", "--verify-tag", "--title", tag, "--generate-notes"); err != nil {
			return err
		}
	}
	if _, err := gh(slices.Concat([]string{"upload", tag, "--clobber"}, assets)...); err != nil {
		return err
	}
	_, err = gh("edit", tag, "--draft=false", fmt.Sprintf("--prerelease=%t", !r.version.stable()), fmt.Sprintf("--latest=%t", latest))
	return err
}
