package presence

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/org/backport-action/internal/change/source"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// A History is a target's own commits, fetched by git. With their patches, it knows copies that say nothing.
type History struct {
	checker    *Checker
	branch     Branch
	steps      source.Steps
	statements []statement
	byPaths    map[string][]int // the steps, by the files that they touch
}

// History indexes the commits, oldest first, that a target has gained since it left the base.
func (c *Checker) History(ctx context.Context, b Branch, steps source.Steps) (*History, error) {
	edits, err := c.Git.Edits(ctx, steps.Changes()...)
	if err != nil {
		return nil, err
	}
	h := &History{c, b, steps, readAll(steps.Commits(), b.Repo), map[string][]int{}}
	for i := range steps {
		paths := joinPaths(edits[i])
		h.byPaths[paths] = append(h.byPaths[paths], i)
	}
	return h, nil
}

// Has answers for any change of the base, by the same evidence as [Checker.Check] and by the same patch.
// It reads no further lists, so it knows a merged backport by its description only if Read listed it.
func (h *History) Has(ctx context.Context, l source.Landing) (bool, error) {
	ch := changeOf(l, h.checker.Git)
	known, err := h.samePatch(ctx, ch)
	if err != nil {
		return false, err
	}
	t := newTrace(ch)
	if l.Pull.Merged() { // else it is a guess from a commit's subject
		merged := slices.DeleteFunc(slices.Clone(h.branch.Pulls), func(p forge.Pull) bool { return !p.Merged() })
		backports, err := h.checker.backportsAmong(ctx, ch, Query{Original: l.Pull}, merged)
		if err != nil {
			return false, err
		}
		for _, backport := range backports {
			if !h.checker.isUnfilled(ctx, l.Pull, backport) {
				t.carriedBy(backport.Pull)
				known[backport.MergeCommit] = true
			}
		}
	}
	return t.followWhole(h.statements, known, h.branch.Pulls).holder() != nil, nil
}

// Named returns the pull requests of home that the target's commits since a time say they are backports of.
// With 0, one of them names none, and may be a copy of any.
func (h *History) Named(home git.Repo, since time.Time) map[int]bool {
	named := map[int]bool{}
	for _, s := range h.statements {
		if s.Committer.When.Before(since) {
			continue
		}
		refs := slices.DeleteFunc(h.originalsOf(s, home), func(ref forge.Ref) bool { return !ref.In(home) })
		for _, ref := range refs {
			named[ref.Number] = true
		}
		if len(refs) == 0 {
			named[0] = true
		}
	}
	return named
}

// CheckPatches looks harder than Check, for a pick that conflicts: it also knows a copy by its patch,
// and may fetch the target's whole history.
func (c *Checker) CheckPatches(ctx context.Context, a Answer) (Answer, error) {
	steps, err := c.ownSteps(ctx, a.change.landing, a.Branch)
	if err != nil {
		return a, err
	}
	h, err := c.History(ctx, a.Branch, steps)
	if err != nil {
		return a, err
	}
	samePatch, err := h.samePatch(ctx, a.change)
	if err != nil {
		return a, err
	}
	found := a.conclude(c.trace(a, steps.Commits(), samePatch))
	if len(samePatch) == 0 || !found.Lookalike {
		return found, nil
	}
	if repeats, err := c.repeatsEarlier(ctx, a.change, a.Branch); repeats || err != nil {
		return a.conclude(c.trace(a, steps.Commits(), nil)), err
	}
	return found, nil
}

// repeatsEarlier reports whether the base had a change's patch before, since the target left it. The
// target's copy may then be of that one, and lack what came between the two.
func (c *Checker) repeatsEarlier(ctx context.Context, ch change, b Branch) (bool, error) {
	d, err := c.Source.Diverge(ctx, ch.landing, b.Repo, b.Target.Tip, b.Gain.Fork)
	if err != nil {
		return false, err
	}
	slices.Reverse(d.Base)
	base, err := c.History(ctx, b, d.Base)
	if err != nil {
		return false, err
	}
	earlier, err := base.samePatch(ctx, ch)
	return len(earlier) > 0, err
}

// ownSteps fetches the commits that a target has gained, oldest first. If GitHub has listed them all,
// the base's history is not needed.
func (c *Checker) ownSteps(ctx context.Context, l source.Landing, b Branch) (source.Steps, error) {
	if !b.Gain.Complete {
		d, err := c.Source.Diverge(ctx, l, b.Repo, b.Target.Tip, b.Gain.Fork)
		return d.Target, err
	}
	// Each is asked for with its parents. A depth from the tip would also reach far into the base through merges.
	tips := []git.Hash{b.Target.Tip}
	for _, listed := range b.Gain.Commits {
		tips = append(tips, listed.Hash)
	}
	if err := c.Git.Fetch(ctx, b.Repo, 2, tips...); err != nil {
		return nil, err
	}
	var steps source.Steps
	for _, listed := range b.Gain.Commits {
		commit, _ := c.Git.Commit(listed.Hash)
		if step, ok := source.StepOf(c.Git, b.Repo, commit); ok {
			steps = append(steps, step)
		}
	}
	return steps, nil
}

// samePatch returns the target's commits that repeat a change, whole or commit by commit.
func (h *History) samePatch(ctx context.Context, ch change) (map[git.Hash]bool, error) {
	copies := map[git.Hash]bool{}
	for _, changes := range [][]git.Change{{ch.landing.Change()}, ch.landing.Steps.Changes()} {
		var found []git.Hash
		for _, change := range changes {
			if change.Old == change.New {
				continue
			}
			copied, err := h.lastCopy(ctx, change, ch)
			if err != nil {
				return nil, err
			}
			if copied == "" {
				found = nil
				break
			}
			found = append(found, copied)
		}
		for _, hash := range found {
			copies[hash] = true
		}
	}
	return copies, nil
}

// lastCopy returns the target's last commit with the patch of change. It returns "" if there is none,
// or if the opposite patch has followed it, whatever the message of that one says.
func (h *History) lastCopy(ctx context.Context, change git.Change, of change) (git.Hash, error) {
	edits, err := h.checker.Git.Edits(ctx, change)
	if err != nil {
		return "", err
	}
	lookalikes := h.byPaths[joinPaths(edits[0])]
	if len(lookalikes) == 0 {
		return "", nil
	}
	changes := []git.Change{change, {Repo: change.Repo, Old: change.New, New: change.Old}}
	for _, at := range lookalikes {
		changes = append(changes, h.steps[at].Change)
	}
	ids, err := h.checker.Git.PatchIDs(ctx, changes...)
	if err != nil {
		return "", err
	}
	same, opposite, ids := ids[0], ids[1], ids[2:]
	for i, at := range slices.Backward(lookalikes) {
		// A line can be changed back and forth, so another pull request may have had the same patch.
		s := h.statements[at]
		switch {
		case ids[i] == opposite:
			return "", nil
		case ids[i] == same && !h.isAnothers(s, of):
			return s.Hash, nil
		}
	}
	return "", nil
}

// isAnothers reports whether a commit is said to be the copy of another change.
func (h *History) isAnothers(s statement, of change) bool {
	named := h.originalsOf(s, of.landing.Pull.Repo)
	return len(named) > 0 && !shareRef(named, of.refs) || len(s.copies.hashes) > 0 && of.newerThan(s)
}

// originalsOf returns what a commit, or the pull request that it merged, says that it is a backport of.
func (h *History) originalsOf(s statement, home git.Repo) []forge.Ref {
	named := slices.Clone(s.copies.pulls)
	for _, pull := range h.branch.Pulls {
		if pull.Merged() && pull.MergeCommit == s.Hash {
			direct, carried := Originals(pull, home, h.checker.NumberInHead(pull))
			for _, number := range slices.Concat(direct, carried) {
				named = append(named, forge.RefTo(home, number))
			}
		}
	}
	return named
}

func joinPaths(edits []git.Edit) string {
	var paths strings.Builder
	for _, edit := range edits {
		paths.WriteString(edit.Path + "\x00")
	}
	return paths.String()
}
