package backport

import (
	"context"
	"fmt"
	"regexp"
	"time"

	"github.com/org/backport-action/internal/markdown"
)

// writeCommits turns the job's picks into sealed commits on top of the target.
func (r *run) writeCommits(ctx context.Context, j *job) error {
	committer := Signature{r.Settings.Committer, r.Now().UTC().Truncate(time.Second)}
	picks := j.work.series.picks
	if j.work.makeup == makeupEmpty {
		merged, _ := r.Git.Commit(r.pull.MergeCommit)
		picks = []picked{{
			source: Commit{Author: committer, Message: fmt.Sprintf("Backport %s to %s by hand", r.pull.Repo.Reference(r.pull.Number, j.repo), j.Target.Branch)},
			from:   landing{pull: r.pull, after: merged},
			tree:   j.work.series.tree.Hash,
		}}
	}
	parent := j.Tip
	for _, pick := range picks {
		commit := Commit{Tree: pick.tree, Parents: []Hash{parent}, Author: pick.source.Author, Committer: committer, Message: r.message(ctx, j, pick)}
		commit.Seal = seal(commit, r.pull, j.result.Branch, j.work.makeup)
		var err error
		if commit.Hash, err = r.Git.WriteCommit(ctx, commit); err != nil {
			return fmt.Errorf("cannot commit: %w", err)
		}
		parent, j.work.commits = commit.Hash, append(j.work.commits, commit)
	}
	return nil
}

func (r *run) message(ctx context.Context, j *job, pick picked) string {
	m := parseMessage(pick.source.Message)
	if pick.source.Hash != "" {
		m.origin = fmt.Sprintf("(cherry picked from commit %s)", pick.source.Hash)
	}
	original := pick.from.pull
	for i, trailer := range m.trailers {
		// An inherited "#1" would tell another repository that it has its own #1.
		if !j.repo.Is(original.Repo) && originalTrailer.MatchString(trailer) {
			m.trailers[i] = qualifyReferences(trailer, original.Repo)
		}
	}
	from := original.Base.Name
	if version := r.versionAt(ctx, j, pick.from.after); version != "" {
		from += " (" + version + ")"
	}
	m.trailers = append(m.trailers,
		"Backported-from: "+from,
		"Backported-to: "+j.Target.Branch,
		trailerOriginal+": "+original.Repo.Reference(original.Number, j.repo))
	if r.Settings.SignOff {
		m.trailers = append(m.trailers, "Signed-off-by: "+r.Settings.Committer)
	}
	return m.String()
}

var majorMinor = regexp.MustCompile(`\d+\.\d+`)

// versionAt reads version_file. An old change may predate the file, which is no reason to hold it back.
func (r *run) versionAt(ctx context.Context, j *job, merged Commit) string {
	version, known := r.baseVersion[merged.Hash]
	if known || r.Settings.VersionFile == "" {
		return version
	}
	content, err := r.Git.ReadFile(ctx, Tree{r.pull.Repo, merged.Tree}, r.Settings.VersionFile)
	if version = string(majorMinor.Find(content)); version == "" {
		if err == nil {
			err = refuse(CauseRefused, "it is missing from the merged commit, or holds no X.Y. Check its path from the repository's root")
		}
		j.warn("no version was read from the `version_file` "+markdown.Code(r.Settings.VersionFile), err)
	}
	r.baseVersion[merged.Hash] = version
	return version
}
