package local

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/local/clone"
	"github.com/org/backport-action/internal/markdown"
)

// A Job is an unfinished backport. It is stored as a note on its branch, and holds only what git cannot tell.
type Job struct {
	Repo   git.Repo          `json:"repo"` // the original's
	Number int               `json:"number"`
	Target forge.Target      `json:"target"`
	Flags  map[string]string `json:"flags,omitempty"`
	// Overruled is the target's tip if a person asked with --force.
	Overruled git.Hash `json:"overruled,omitempty"`

	Branch string      `json:"-"`
	Home   clone.Place `json:"home"`             // where the person was
	Before git.Hash    `json:"before,omitempty"` // where the branch was, if it existed
	Start  git.Hash    `json:"start"`            // the target's tip
	Steps  []step      `json:"steps"`

	// When the branch was at At, the steps before Next had been dealt with.
	At    git.Hash `json:"at"`
	Next  int      `json:"next"`
	Phase phase    `json:"phase,omitempty"`
	// PickedFrom is where the branch was when git's cherry-pick began, and where git's --abort puts it.
	PickedFrom git.Hash `json:"pickedFrom,omitempty"`
	// ByHand means that a person has made commits on the branch with git itself.
	ByHand bool `json:"byHand,omitempty"`
	// Pushed are the tips that were sent, whether or not an answer came.
	Pushed []git.Hash `json:"pushed,omitempty"`
}

// A step is one commit to pick.
type step struct {
	Source  git.Hash `json:"source"`
	StandIn git.Hash `json:"standIn"`
	// Empty means that it left nothing to commit.
	Empty bool `json:"empty,omitempty"`
	// Doubted means that it was picked again, although the person may have skipped it.
	Doubted bool       `json:"doubted,omitempty"`
	Settled settlement `json:"settled,omitzero"`
}

// A phase says who had the turn when a Job was stored.
type phase string

const (
	idle    phase = ""
	picking phase = "picking" // we were about to make commits
	stopped phase = "stopped" // the step Next waits for a person
)

func (j *Job) String() string {
	return fmt.Sprintf("#%d to %s", j.Number, markdown.Code(j.Target.String()))
}

// startCommand does not spell out the flags, which may have many lines.
func (j *Job) startCommand() string {
	start := command("backport-action", "resolve", strconv.Itoa(j.Number), j.Target.String())
	if len(j.Flags) > 0 {
		return start + " and the same flags"
	}
	return start
}

// stepOf returns -1 for a commit that is none of the stand-ins.
func (j *Job) stepOf(standIn git.Hash) int {
	return slices.IndexFunc(j.Steps, func(s step) bool { return s.StandIn == standIn })
}

func (j *Job) standIns() []git.Hash {
	var hashes []git.Hash
	for _, s := range j.Steps {
		hashes = append(hashes, s.StandIn)
	}
	return hashes
}

// owns reports whether all that git has under way is this job's pick.
func (j *Job) owns(s clone.Sequence) bool {
	ours := func(commit git.Hash) bool { return commit == "" || j.stepOf(commit) >= 0 }
	return s.Other == "" && ours(s.Current) && ours(s.First)
}

func (j *Job) save(ctx context.Context, c clone.Clone) error {
	note, _ := json.Marshal(j) // nothing in it can fail
	return c.SetNote(ctx, j.Branch, string(note))
}

// mark stores how far the job has got.
func (j *Job) mark(ctx context.Context, c clone.Clone, next int, p phase) error {
	tip, err := c.Tip(ctx, j.Branch)
	if err != nil {
		return err
	}
	j.At, j.Next, j.Phase = tip, next, p
	return j.save(ctx, c)
}

// jobs lists the clone's jobs, by branch. A note that cannot be read is none.
func jobs(ctx context.Context, c clone.Clone) ([]*Job, error) {
	notes, err := c.Notes(ctx)
	var all []*Job
	for _, branch := range slices.Sorted(maps.Keys(notes)) {
		job := &Job{Branch: branch}
		if json.Unmarshal([]byte(notes[branch]), job) == nil && job.Start != "" && job.Next >= 0 && job.Next <= len(job.Steps) {
			all = append(all, job)
		}
	}
	return all, err
}

// Current returns the job of the branch that is checked out, or else the clone's only one.
func Current(ctx context.Context, c clone.Clone) (*Job, error) {
	head, err := c.Head(ctx)
	if err != nil {
		return nil, err
	}
	all, err := jobs(ctx, c)
	if err != nil {
		return nil, err
	}
	var branches []string
	for _, job := range all {
		if job.Branch == head.Branch {
			return job, nil
		}
		branches = append(branches, job.Branch)
	}
	switch len(all) {
	case 0:
		return nil, stopf("no backport is under way in this clone. Start one with `backport-action resolve 123 release/1.0`")
	case 1:
		return all[0], refuseElsewhere(ctx, c, all[0].Branch)
	}
	return nil, stopf("several backports are under way, on %s. Switch to one of them, and run this again", listed(branches))
}

// refuseElsewhere fails if another work tree has the branch checked out.
func refuseElsewhere(ctx context.Context, c clone.Clone, branch string) error {
	head, err := c.Head(ctx)
	if err != nil || head.Branch == branch {
		return err
	}
	dir, err := c.WorkTreeOf(ctx, branch)
	if dir == "" {
		return err
	}
	return stopf("the branch %s is checked out in %s. Run this there, or `git worktree prune` if that folder is gone",
		markdown.Code(branch), markdown.Code(dir))
}
