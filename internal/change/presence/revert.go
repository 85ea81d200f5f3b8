package presence

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/change/source"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

var (
	revertedCommit = regexp.MustCompile(`(?i)This reverts commit (` + hashPattern + `)`)
	revertedPull   = regexp.MustCompile(`(?mi)^[ \t]*(?:This )?Reverts:? ` + forge.LinkPattern)
	// The quotation may be followed by more words, or be cut off.
	revertSubject = regexp.MustCompile(`^(?:\[[^\]]*\] )*(?:\S+: )?` +
		`((?i:Revert(?:s|ed|ing)?|Reapply|Undo|Back ?out|Roll ?back)):? "(?:(.*)"([^"]*)|([^"]+))$`)
	looseRevert = regexp.MustCompile(`^(?:\[[^\]]*\] ?)*(?i:revert(?:\([^)]*\))?!?:? [^"]|\[revert\])`)
	// successor starts the words on what takes the place of a reverted change.
	successor = regexp.MustCompile(`(?i)\b(?:now that|in favou?r of|(?:superseded|replaced) by)\b`)
)

// A reversal is what a message says that it reverts.
type reversal struct {
	hashes []string
	pulls  []forge.Ref // from a line such as "Reverts #1"
	// quoted is the subject in `Revert "Fix it (#1)"`, and quotedPulls are the numbers that it ends with.
	quoted      string
	quotedPulls []forge.Ref
	// loose marks a subject such as "revert: Fix it (#1) (#2)", and loosePulls are its numbers, but for a successor's.
	loose      bool
	loosePulls []forge.Ref
}

func reversalOf(subject, text string, repo git.Repo) reversal {
	r := reversal{
		pulls:  forge.Refs(strings.Join(revertedPull.FindAllString(text, -1), "\n"), repo),
		quoted: quotedByRevert(subject), loose: looseRevert.MatchString(subject),
	}
	for _, m := range revertedCommit.FindAllStringSubmatch(text, -1) {
		r.hashes = append(r.hashes, strings.ToLower(m[1]))
	}
	_, numbers := forge.SplitSubject(r.quoted)
	r.quotedPulls = forge.Refs(numbers, repo)
	if r.loose {
		r.loosePulls = forge.Refs(successor.Split(subject, 2)[0], repo)
	}
	return r
}

// any reports whether the message is that of a revert.
func (r reversal) any() bool { return r.hashes != nil || r.pulls != nil || r.quoted != "" || r.loose }

// quotedByRevert returns the subject that a revert quotes, or "". Git words the revert of a revert as "Reapply".
func quotedByRevert(subject string) string {
	m := revertSubject.FindStringSubmatch(bareSubject(subject))
	switch {
	case m == nil:
		return ""
	case strings.EqualFold(m[1], "Reapply"):
		return `Revert "` + m[2] + m[4] + `"`
	}
	return m[2] + m[4]
}

// ownWords returns a subject, or of a revert only what follows the subject that it quotes.
func ownWords(subject string) string {
	if m := revertSubject.FindStringSubmatch(subject); m != nil {
		return m[3]
	}
	return subject
}

func bareSubject(subject string) string {
	words, _ := forge.SplitSubject(subject)
	return words
}

// Reverted reports whether a commit of repo is a revert, and returns what it names as reverted.
func Reverted(commit git.Commit, repo git.Repo) (Mention, bool) {
	r := reversalOf(commit.Subject(), commit.Message, repo)
	own := forge.RefTo(repo, forge.SquashNumber(commit.Subject()))
	loose := slices.DeleteFunc(r.loosePulls, func(ref forge.Ref) bool { return ref == own })
	// In a revert of a revert, only the last number is that of the change that it undoes.
	quoted := r.quotedPulls[max(0, len(r.quotedPulls)-1):]
	return Mention{r.hashes, slices.Concat(r.pulls, quoted, loose)}, r.any()
}

// A Base is what an original's base has gained since the merge.
type Base struct {
	commits []git.Commit
}

// ReadBase takes the base's tip. It runs no git, so it may be called concurrently.
func (c *Checker) ReadBase(ctx context.Context, original forge.Pull, tip git.Hash) (Base, error) {
	if tip == "" || tip == original.MergeCommit {
		return Base{}, nil
	}
	gain, err := c.GitHub.SinceMerge(ctx, original.Repo, tip, original)
	return Base{gain.Commits}, err
}

// Revert returns the commit that reverted the change on its base, or nil if none did or that was undone.
// The texts are other messages for some of its commits, since a squash may keep no more than a title of
// its pull request. They count only where the commits themselves say nothing of the change.
func (b Base) Revert(l source.Landing, texts ...git.Commit) *git.Commit {
	t := b.trace(l)
	if len(texts) > 0 && len(t.reverts)+len(t.pieces) == 0 {
		t = b.described(texts).trace(l)
	}
	return t.revert()
}

func (b Base) trace(l source.Landing) *trace {
	t := newTrace(changeOf(l, nil))
	t.inherited = true
	return t.follow(readAll(b.commits, l.Pull.Repo), nil)
}

// described adds to each commit's message what its texts say that it reverts.
func (b Base) described(texts []git.Commit) Base {
	commits := slices.Clone(b.commits)
	for _, text := range texts {
		if at := slices.IndexFunc(commits, func(c git.Commit) bool { return c.Hash == text.Hash }); at >= 0 {
			said := slices.Concat(revertedPull.FindAllString(text.Message, -1), revertedCommit.FindAllString(text.Message, -1))
			commits[at].Message += "\n\n" + strings.Join(said, "\n")
		}
	}
	return Base{commits}
}
