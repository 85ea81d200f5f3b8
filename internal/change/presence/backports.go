package presence

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/org/backport-action/internal/change/seal"
	"github.com/org/backport-action/internal/change/source"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/markdown"
)

// A Backport is a pull request that carries an original to a target.
type Backport struct {
	forge.Pull
	// Direct means that it was opened for this original. Otherwise only its commits' trailers name it:
	// it includes the original as a prerequisite, or is a backport of one of its backports.
	Direct bool
	// Placeholder means that it may have been opened with one empty commit, to be filled by hand.
	Placeholder bool
}

// Backports lists the original's backports to a target, newest first. Those from our own branches are
// read anew each time.
func (c *Checker) Backports(ctx context.Context, l source.Landing, q Query) ([]Backport, error) {
	pulls, err := c.pullsInto(ctx, q)
	if err != nil {
		return nil, err
	}
	return c.backportsAmong(ctx, changeOf(l, c.Git), q, pulls)
}

// pullsInto lists, newest first, the pull requests into the target that may be the original's backports.
func (c *Checker) pullsInto(ctx context.Context, q Query) ([]forge.Pull, error) {
	// The freshest come first. A pull request that is in the last two was closed between their reads.
	reads := []func() ([]forge.Pull, error){}
	for _, head := range q.Heads {
		reads = append(reads, func() ([]forge.Pull, error) { return PullsFrom(ctx, c.GitHub, q.Repo, q.Fork, head) })
	}
	reads = append(reads,
		func() ([]forge.Pull, error) {
			return c.Lists.Closed(ctx, q.Repo, q.Target.Name, q.since().Add(-time.Hour))
		},
		func() ([]forge.Pull, error) { return c.Lists.Open(ctx, q.Repo, q.Target.Name) })
	lists := make([][]forge.Pull, len(reads))
	var group errgroup.Group
	for i, read := range reads {
		group.Go(func() (err error) {
			lists[i], err = read()
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, fmt.Errorf("cannot look for an earlier backport: %w", err)
	}
	return slices.DeleteFunc(newestFirst(lists...), func(p forge.Pull) bool { return p.Base.Name != q.Target.Name }), nil
}

func (c *Checker) backportsAmong(ctx context.Context, ch change, q Query, pulls []forge.Pull) ([]Backport, error) {
	var found []Backport
	for _, pull := range pulls {
		backport, counts, err := relate(ctx, c.GitHub, c.NumberInHead(pull), ch, q, pull)
		if counts && err == nil {
			counts, err = c.Lists.trusts(ctx, pull, q.Original)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", pull.Repo.Reference(pull.Number, q.Original.Repo), err)
		}
		if counts {
			found = append(found, backport)
		}
	}
	return found, nil
}

// relate reports whether a pull request is the original's backport. It reads the commits where the text
// may be a copied description, or the branch's name a clash: two repositories can each have a #1.
func relate(ctx context.Context, github seal.GitHub, numberInHead int, ch change, q Query, pull forge.Pull) (Backport, bool, error) {
	inHead := forge.RefTo(q.Original.Repo, numberInHead)
	named := slices.Contains(q.Heads, pull.Head.Name) || inHead.Number != 0 && slices.Contains(ch.refs, inHead)
	mentioned := forge.Refs(pull.Title+"\n"+pull.Body, pull.Repo)
	ofSibling := slices.Contains(q.Siblings, inHead)
	if pull.Number == q.Original.Number && pull.Repo.Is(q.Original.Repo) ||
		!named && !ofSibling && !shareRef(mentioned, slices.Concat(ch.refs, q.Siblings)) && !ch.hashIn(pull) {
		return Backport{}, false, nil
	}
	text := textOf(pull)
	says := shareRef(text.pulls, ch.refs) || ch.wholeIn(pull, text.hashes) ||
		slices.Contains(text.numbers, ch.refs[0]) && slices.Contains(ch.subjects, plainSubject(pull.Title))
	// Where the original is only carried along, the title and the description are another's.
	carriedAlong := includesOthers(pull) && !named && !says
	if !carriedAlong && (!ch.isRevert && text.revert || text.partials > ch.partials) {
		return Backport{}, false, nil
	}
	switch {
	case named && pull.Number == q.Recorded:
		return Backport{Pull: pull, Direct: true, Placeholder: true}, true, nil
	case !named && inHead.Number == 0 && !includesOthers(pull) && (says || !shareRef(text.pulls, q.Siblings)):
		return Backport{Pull: pull, Direct: true}, says, nil
	}

	commits, err := github.PullCommits(ctx, pull)
	if err != nil {
		return Backport{}, false, err
	}
	backport := Backport{Pull: pull, Direct: named || says}
	trailed, byAction := false, false
	for _, s := range readAll(commits, pull.Repo) {
		own := ownClaimsIn(strings.Split(s.Message, "\n"), pull.Repo)
		trailed = trailed || shareRef(own.pulls, ch.refs) || q.Original.Lone() && namesHash(own.hashes, ch.merged.Hash)
		byAction = byAction || len(own.pulls) > 0
		backport.Placeholder = backport.Placeholder || placeholder.MatchString(s.Subject())
	}
	if byAction || trailed {
		backport.Direct = named
		return backport, trailed, nil
	}
	// In another repository, the number in a branch's name is that repository's, unless the text says otherwise.
	ofThisRepo := pull.Repo.Is(q.Original.Repo) || shareRef(mentioned, ch.refs)
	return backport, says || named && ofThisRepo && len(text.pulls) == 0, nil
}

// hashIn reports, without parsing it, whether a pull request's text may name the whole change by its commits.
func (c change) hashIn(pull forge.Pull) bool {
	text := strings.ToLower(pull.Title + "\n" + pull.Body)
	return slices.ContainsFunc(c.firstHashes(), func(hash string) bool {
		return len(hash) >= shortestHash && strings.Contains(text, hash[:shortestHash])
	})
}

// A text is what a pull request's title and description say.
type text struct {
	claims
	// numbers end a title such as "[1.0] Fix it (#1)". They are left out where the text names its
	// originals in words, and on the default branch, where they are mostly issues.
	numbers  []forge.Ref
	revert   bool
	partials int
}

func textOf(pull forge.Pull) text {
	lines := markdown.ProseLines(pull.Body)
	t := text{
		claims:   claimsIn(pull.Title, lines, pull.Repo),
		revert:   reversalOf(pull.Title, "", pull.Repo).any(),
		partials: countPartials(pull.Title + "\n" + strings.Join(lines, "\n")),
	}
	if _, numbers := forge.SplitSubject(strings.TrimSpace(pull.Title)); len(t.pulls) == 0 && !pull.IntoDefault {
		t.numbers = forge.Refs(numbers, pull.Repo)
	}
	return t
}

// Originals returns, from its text and its branch's name alone, the pull requests of home that a pull
// request may be a backport of. It was opened for those in direct; the others may only be carried along.
// Only [Checker.Check] can tell whether it counts.
func Originals(pull forge.Pull, home git.Repo, numberInHead int) (direct, others []int) {
	numbers := func(refs []forge.Ref) (numbers []int) {
		for _, ref := range refs {
			if ref.In(home) && ref != forge.RefTo(pull.Repo, pull.Number) && !slices.Contains(numbers, ref.Number) {
				numbers = append(numbers, ref.Number)
			}
		}
		return numbers
	}
	mentioned := numbers(forge.Refs(pull.Title+"\n"+pull.Body, pull.Repo))
	switch {
	case numberInHead != 0:
		carried := slices.Concat(numbers(textOf(pull).pulls), Included(pull, home))
		return []int{numberInHead}, slices.DeleteFunc(carried, func(n int) bool { return n == numberInHead })
	case len(mentioned) > 0:
		text := textOf(pull)
		return numbers(slices.Concat(text.pulls, text.numbers)), nil
	}
	return nil, nil
}

// OpenOriginals is [Originals] for all of a branch's open pull requests.
func (c *Checker) OpenOriginals(b Branch, home git.Repo) (direct, others []int) {
	for _, pull := range b.Pulls {
		if pull.Open {
			its, carried := Originals(pull, home, c.NumberInHead(pull))
			direct, others = append(direct, its...), append(others, carried...)
		}
	}
	return direct, others
}

// IncludesNote starts the note in which a backport of ours names the prerequisites that it includes.
const IncludesNote = "**This also includes "

// Included returns the prerequisites, which are pull requests of home, that a backport of ours says it includes.
func Included(pull forge.Pull, home git.Repo) []int { return included(pull, home, "") }

// TogetherEnd ends that note where it names originals that were asked for together.
const TogetherEnd = "**, as they were asked for together."

// Together returns those of [Included] that were asked for together with the backport's own original.
func Together(pull forge.Pull, home git.Repo) []int { return included(pull, home, TogetherEnd) }

func included(pull forge.Pull, home git.Repo, noteEnd string) []int {
	var numbers []int
	for paragraph := range strings.Lines(pull.Body) {
		if list, ok := strings.CutPrefix(paragraph, IncludesNote); ok && strings.HasSuffix(strings.TrimSpace(list), noteEnd) {
			list, _, _ = strings.Cut(list, "**")
			for _, ref := range forge.Refs(list, pull.Repo) {
				if ref.In(home) {
					numbers = append(numbers, ref.Number)
				}
			}
		}
		if !strings.HasPrefix(paragraph, "**") && strings.TrimSpace(paragraph) != "" { // our notes come first
			break
		}
	}
	return numbers
}

func includesOthers(pull forge.Pull) bool { return strings.Contains(pull.Body, IncludesNote) }

// NamesCommit reports whether a pull request's text says that it is the backport of a commit, or may include one.
func NamesCommit(pull forge.Pull) bool { return len(Commits(pull)) > 0 }

// Commits returns the hashes, which may be abbreviated, of the commits that [NamesCommit] finds.
func Commits(pull forge.Pull) []string {
	return slices.Concat(textOf(pull).hashes, includedCommits(pull))
}

// IncludesCommit reports whether a backport of ours says that it carries along the commit, as [Commits] gives it.
func IncludesCommit(pull forge.Pull, hash string) bool {
	return slices.Contains(includedCommits(pull), hash)
}

func includedCommits(pull forge.Pull) []string {
	return shortHash.FindAllString(strings.Join(includesLine.FindAllString(pull.Body, -1), " "), -1)
}

var (
	includesLine = regexp.MustCompile(`(?m)^` + regexp.QuoteMeta(IncludesNote) + `[^*]*`)
	shortHash    = regexp.MustCompile(`\b[0-9a-f]{12}\b`)
)

// Stamp sums up a backport's state, so that a later run can tell from a list that it has not changed.
func Stamp(pull forge.Pull) string {
	if !pull.Open {
		return fmt.Sprint(pull.Number, " closed")
	}
	return fmt.Sprintf("%d %s %t %t", pull.Number, pull.Head.Tip.Short(), pull.Draft, pull.HasLabel(forge.LabelConflict))
}

// CarriesOthers reports whether the commits of a backport in repo hold other originals too, such as prerequisites.
func CarriesOthers(commits []git.Commit, l source.Landing, repo git.Repo) bool {
	refs := changeOf(l, nil).refs
	return slices.ContainsFunc(commits, func(commit git.Commit) bool {
		trailers := ownClaimsIn(strings.Split(commit.Message, "\n"), repo).pulls
		return len(trailers) > 0 && !shareRef(trailers, refs)
	})
}
