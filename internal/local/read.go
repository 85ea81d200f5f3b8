package local

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/ask/target"
	"github.com/org/backport-action/internal/change/pick"
	"github.com/org/backport-action/internal/change/presence"
	"github.com/org/backport-action/internal/change/seal"
	"github.com/org/backport-action/internal/change/source"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/markdown"
	"github.com/org/backport-action/internal/publish/branch"
	"github.com/org/backport-action/internal/publish/pull"
)

// searchTime bounds the search for a copy in the target's history.
const searchTime = 60 * time.Second

// facts are what GitHub says of an original and a target just now.
type facts struct {
	backport pull.Backport
	landing  source.Landing
	has      presence.Answer
	// open is what has become of has.Open, if there is one.
	open     seal.State
	recorded backport.Result
	pushRepo git.Repo

	targets  *target.Finder
	presence *presence.Checker
}

func (r *Resolver) naming() target.Naming {
	s := r.Settings
	return target.Naming{
		Repo: s.Repo, TargetRepos: s.TargetRepos, LabelPattern: s.LabelPattern,
		MilestoneBranch: s.MilestoneBranch, BranchName: s.BranchName, DoneLabel: s.DoneLabel, Aliases: s.Aliases,
	}
}

// findTarget takes the forms of the target input, but only one branch.
func (r *Resolver) findTarget(ctx context.Context, name string) (target.Match, error) {
	matches := target.NewFinder(r.GitHub, r.naming(), "").Named(ctx, []string{name})
	if len(matches) != 1 {
		return target.Match{}, stopf("%s stands for %d branches. Name one of them", markdown.Code(name), len(matches))
	}
	return matches[0], matches[0].Err
}

func (r *Resolver) findOriginal(ctx context.Context, number int, to forge.Target) (forge.Pull, error) {
	original, err := r.GitHub.Pull(ctx, r.Settings.Repo, number)
	switch {
	case err != nil:
		return forge.Pull{}, fmt.Errorf("cannot read %s#%d: %w", r.Settings.Repo, number, err)
	case !original.Merged():
		return forge.Pull{}, stopf("#%d is not merged, so there is nothing to backport yet", number)
	case to.In(original.Repo).Is(original.Repo) && to.Branch == original.Base.Name:
		return forge.Pull{}, stopf("%s is the base of #%d. Name the branch that lacks it", markdown.Code(to.Branch), number)
	case original.Commits > source.MaxCommits:
		return forge.Pull{}, stopf("#%d has %d commits, and the limit is 1,000. Use `git cherry-pick`", number, original.Commits)
	}
	return original, nil
}

// read writes nothing. If the job has no Branch yet, the facts name one.
func (r *Resolver) read(ctx context.Context, job *Job, tip git.Hash) (facts, error) {
	original, err := r.findOriginal(ctx, job.Number, job.Target)
	if err != nil {
		return facts{}, err
	}
	finder := &source.Finder{GitHub: r.GitHub, Git: r.Git}
	f := facts{targets: target.NewFinder(r.GitHub, r.naming(), ""), presence: &presence.Checker{
		GitHub: r.GitHub, Git: r.Git, Lists: presence.NewLists(trusting{r.GitHub}), Source: finder,
		NumberInHead: func(p forge.Pull) int { return target.NumberInHead(r.Settings.BranchName, p) },
	}}
	if f.landing, err = finder.Find(ctx, original); err != nil {
		return facts{}, err
	}
	record, _ := r.Records(ctx, job.Number) // it only adds to what the branches say
	f.recorded = record.Find(job.Target)
	if f.backport, err = r.describe(job, f); err != nil {
		return facts{}, err
	}
	b := f.backport
	if f.pushRepo, err = r.Remotes.pushRepo(ctx, r.GitHub, b.Repo); err != nil {
		return facts{}, err
	}
	onTarget, err := f.presence.Read(ctx, presence.Query{
		Original: original, Repo: b.Repo, Target: forge.Branch{Name: b.Target, Tip: tip},
		Heads: []string{b.Head}, Recorded: f.recorded.Number, Overruled: job.Overruled,
	})
	if err != nil {
		return facts{}, err
	}
	if f.has, err = f.presence.Check(ctx, f.landing, onTarget); err != nil || f.has.Open.Number == 0 {
		return f, err
	}
	// The workflow's `push_repo` is not known here, so the action's draft may be in any fork.
	f.open, err = seal.Inspector{GitHub: r.GitHub, Git: r.Git, Fork: f.has.Open.HeadRepo}.Inspect(ctx, original, f.has.Open)
	return f, err
}

// describe takes the branch's name from the action where it can: the workflow's `branch_name` is not known here.
func (r *Resolver) describe(job *Job, f facts) (pull.Backport, error) {
	merged, _ := r.Git.Commit(f.landing.Pull.MergeCommit)
	b := pull.Backport{
		Original: f.landing.Pull, Subject: merged.Subject(), Repo: job.Target.In(job.Repo), Target: job.Target.Branch,
	}
	name, err := branch.Name(r.Settings.BranchName, b.Values())
	namedByAction := f.recorded.Conflict != nil && (f.recorded.Number == 0 || f.recorded.Seen.Own)
	if namedByAction && r.Flags["branch_name"] == "" && git.ValidBranch(f.recorded.Branch) {
		name = f.recorded.Branch
	}
	b.Head = cmp.Or(job.Branch, name)
	return b, err
}

// A trial is the pick as it comes out in the private repository.
type trial struct {
	pick.Series
	onto git.Tree
}

func (r *Resolver) tryPick(ctx context.Context, f facts) (t trial, err error) {
	repo, tip, picker := f.backport.Repo, f.tip(), pick.Picker{Git: r.Git}
	if err := r.Git.Fetch(ctx, repo, 1, tip); err != nil {
		return trial{}, err
	}
	commit, _ := r.Git.Commit(tip)
	t.onto = git.Tree{Repo: repo, Hash: commit.Tree}
	if err := picker.Prefetch(ctx, f.has.Rest, t.onto); err != nil {
		return trial{}, err
	}
	t.Series, err = picker.Apply(ctx, pick.Series{Tree: t.onto}, f.has.Rest)
	return t, err
}

// withPatches also knows a copy by its patch. That costs the target's history, so only a conflict is worth it.
func (f facts) withPatches(ctx context.Context) (facts, error) {
	ctx, cancel := context.WithTimeout(ctx, searchTime)
	defer cancel()
	has, err := f.presence.CheckPatches(ctx, f.has)
	if err == nil && has.Has() {
		f.has = has
	}
	return f, err
}

func (f facts) tip() git.Hash { return f.has.Branch.Target.Tip }

// draft returns the action's conflict draft, if it is open and untouched.
func (f facts) draft() (forge.Pull, bool) {
	return f.has.Open, f.open.Kind == seal.Conflict && f.open.Untouched
}

// evidence says how the target has the change.
func (f facts) evidence() string {
	b := f.backport
	switch {
	case f.has.Merged.Number != 0:
		return "the backport " + b.Repo.Reference(f.has.Merged.Number, b.Original.Repo) + " was merged"
	case f.has.Inherited:
		return "it holds the merged commit"
	}
	return "it holds the copy " + forge.DescribeCommit(*f.has.Copy, b.Repo, b.Original.Repo)
}

// ownPull returns the open pull request that comes from the job's branch, as that was pushed. It may be one
// that does not count as a backport, since its author has no write access.
func (f facts) ownPull(job *Job) (forge.Pull, bool) {
	return forge.Newest(f.has.Branch.Pulls, func(p forge.Pull) bool { return p.Open && slices.Contains(job.Pushed, p.Head.Tip) })
}

// trusting takes everybody for a writer if GitHub will not say, as it will not to an outsider. A second
// backport would be the worse mistake.
type trusting struct{ presence.Lister }

func (t trusting) CanWrite(ctx context.Context, repo git.Repo, login string) (bool, error) {
	writer, err := t.Lister.CanWrite(ctx, repo, login)
	if fault.CauseOf(err) == fault.Permission {
		return true, nil
	}
	return writer, err
}
