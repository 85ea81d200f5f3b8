package local

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/change/pick"
	"github.com/org/backport-action/internal/change/resolve"
	"github.com/org/backport-action/internal/change/seal"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/local/clone"
	"github.com/org/backport-action/internal/markdown"
	"github.com/org/backport-action/internal/settle"
)

// A settlement is what was settled in one step without the person.
type settlement struct {
	ByRule []git.SettledFile `json:"byRule,omitempty"`
	Places []resolve.Place   `json:"places,omitempty"`
}

// A rewrite is the new version of a conflicting file.
type rewrite struct {
	path  string
	entry git.Entry // zero deletes the file
	// markers means that conflicts are left in it, so it stays unmerged.
	markers bool
}

// settle applies `conflict_rules`, and then settles the changes that only touch. It leaves alone a file that
// the person or rerere has edited. What it does is stored and shown before any file changes.
func (r *Resolver) settle(ctx context.Context, job *Job, unmerged []clone.Unmerged) error {
	edited, err := r.Clone.EditedSinceMerge(ctx)
	if err != nil {
		return err
	}
	unmerged = slices.DeleteFunc(slices.Clone(unmerged), func(f clone.Unmerged) bool { return slices.Contains(edited, f.Path) })
	var done settlement
	var rewrites []rewrite
	texts := map[string]clone.Unmerged{}
	for _, file := range unmerged {
		keep := r.Settings.Rules.For(file.Path)
		entry, settled, err := r.applyRule(ctx, file, keep)
		switch {
		case err != nil:
			return err
		case settled:
			done.ByRule = append(done.ByRule, git.SettledFile{Path: file.Path, Keep: keep})
			rewrites = append(rewrites, rewrite{path: file.Path, entry: entry})
		case clone.IsFile(file.Target) && clone.IsFile(file.Source):
			texts[file.Path] = file
		}
	}
	results, err := r.settleTexts(ctx, job.Steps[job.Next].StandIn, texts, done.ByRule)
	if err != nil {
		return err
	}
	for _, result := range results {
		for _, diff := range result.Places {
			done.Places = append(done.Places, resolve.Place{Path: result.Path, Diff: diff})
		}
		blob, err := r.Clone.WriteBlob(ctx, result.Content)
		if err != nil {
			return err
		}
		rewrites = append(rewrites, rewrite{result.Path, git.Entry{Mode: modeOf(texts[result.Path], ""), Hash: blob}, result.Left > 0})
	}
	job.Steps[job.Next].Settled = done
	if err := job.save(ctx, r.Clone); err != nil {
		return err
	}
	r.show(done)
	return r.rewrite(ctx, rewrites)
}

// applyRule reports false if there is no rule, or it cannot apply.
func (r *Resolver) applyRule(ctx context.Context, file clone.Unmerged, keep git.Keep) (git.Entry, bool, error) {
	if keep == "" || kindOf(file) == git.Renamed { // one of several paths says too little of a rename
		return git.Entry{}, false, nil
	}
	if clone.IsFile(file.Target) && clone.IsFile(file.Source) {
		merged, isText, err := r.mergeText(ctx, file, keep)
		if err != nil {
			return git.Entry{}, false, err
		}
		if isText {
			blob, err := r.Clone.WriteBlob(ctx, merged)
			return git.Entry{Mode: modeOf(file, keep), Hash: blob}, true, err
		}
	}
	if keep == git.KeepSource {
		return file.Source, true, nil
	}
	return file.Target, keep == git.KeepTarget, nil
}

func (r *Resolver) mergeText(ctx context.Context, file clone.Unmerged, keep git.Keep) (_ []byte, isText bool, _ error) {
	contents, err := r.Clone.Contents(ctx, file.Base, file.Target, file.Source)
	if err != nil {
		return nil, false, err
	}
	base, target, source := contents[file.Base.Hash], contents[file.Target.Hash], contents[file.Source.Hash]
	if keep != git.KeepBoth {
		return r.Clone.MergeFile(ctx, keep, base, target, source)
	}
	merged, isText := settle.Union(settle.File{Base: base, Target: target, Source: source})
	return merged, isText, nil
}

// modeOf takes the side that has changed the mode.
func modeOf(file clone.Unmerged, keep git.Keep) string {
	if file.Base.Mode == file.Target.Mode || file.Base.Mode == "" && keep == git.KeepSource {
		return file.Source.Mode
	}
	return file.Target.Mode
}

// settleTexts also reads the files that git merged by itself, for the guards.
func (r *Resolver) settleTexts(
	ctx context.Context, standIn git.Hash, texts map[string]clone.Unmerged, byRule []git.SettledFile,
) ([]settle.Result, error) {
	if r.Settings.AutoResolve == "" || len(texts) == 0 {
		return nil, nil
	}
	wanted, err := r.Clone.EditsOf(ctx, standIn)
	if err != nil {
		return nil, err
	}
	made, err := r.Clone.StagedEdits(ctx)
	if err != nil {
		return nil, err
	}
	sides := resolve.MergedFiles(wanted, made)
	for _, file := range byRule {
		delete(sides, file.Path)
	}
	for path, file := range texts {
		sides[path] = git.Sides{Base: file.Base, Target: file.Target, Source: file.Source}
	}
	var entries []git.Entry
	for _, side := range sides {
		entries = append(entries, side.Base, side.Target, side.Source)
	}
	contents, err := r.Clone.Contents(ctx, entries...)
	if err != nil {
		return nil, err
	}
	var files []settle.File
	for _, path := range slices.Sorted(maps.Keys(sides)) {
		side := sides[path]
		_, conflicts := texts[path]
		files = append(files, settle.File{
			Path: path, Conflicts: conflicts,
			Base: contents[side.Base.Hash], Target: contents[side.Target.Hash], Source: contents[side.Source.Hash],
		})
	}
	return settle.Files(files), nil
}

func (r *Resolver) rewrite(ctx context.Context, files []rewrite) error {
	for _, file := range files {
		var err error
		if file.markers {
			err = r.Clone.WriteWorking(ctx, file.path, file.entry.Hash)
		} else {
			err = r.Clone.Resolve(ctx, file.path, file.entry)
		}
		if err != nil {
			return fmt.Errorf("cannot write %s: %w", markdown.Code(file.path), err)
		}
	}
	return nil
}

func (r *Resolver) show(done settlement) {
	for _, file := range done.ByRule {
		r.Log.Info(fmt.Sprintf("`conflict_rules` settled %s (%s).", markdown.Code(file.Path), file.Keep))
	}
	for _, place := range done.Places {
		r.Log.Info(fmt.Sprintf("Settled in %s, where the changes only touch. It can be wrong, so check it:", markdown.Code(place.Path)))
		for line := range strings.Lines(place.Diff) {
			r.Log.Info("  " + strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    "))
		}
	}
}

// work sums up what was settled, for the description. It leaves out the steps that the person skipped.
func (j *Job) work(skipped []int) resolve.Result {
	var byRule []git.SettledFile
	var places []resolve.Place
	for i, s := range j.Steps {
		if !slices.Contains(skipped, i) {
			byRule, places = append(byRule, s.Settled.ByRule...), append(places, s.Settled.Places...)
		}
	}
	slices.SortStableFunc(byRule, func(a, b git.SettledFile) int { return cmp.Compare(a.Path, b.Path) })
	work := resolve.Plain(pick.Series{Settled: slices.Compact(byRule)})
	if len(places) > 0 {
		work.Kind, work.Places = seal.Settled, places
	}
	return work
}
