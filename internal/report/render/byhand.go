package render

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/markdown"
)

// byHand gives the commands that stop at the conflict, and apart from them, what to do afterwards.
func (l Links) byHand(r backport.Result, opening string) string {
	repo := r.Target.In(l.Repo)
	if len(r.Conflict.Picks) == 0 {
		return fmt.Sprintf("%s a clone of %s, cherry-pick its commits with `-x` onto a new branch %s.", opening, markdown.Text(repo.String()), markdown.Code(r.Branch))
	}
	compare := fmt.Sprintf("%s/compare/%s...%s?expand=1", l.url(repo), escapeBranch(r.Target.Branch), escapeBranch(r.Branch))
	// Without its last commit, only the title would tell a later run that this is the backport.
	if len(r.Conflict.Picks) > 1 {
		compare += "&title=" + url.QueryEscape(fmt.Sprintf("Backport %s to %s", l.Repo.Reference(r.Pull, repo), r.Target.Branch))
	}
	return markdown.Paragraphs(
		fmt.Sprintf("%s a clone of %s, this stops at the conflict:", opening, markdown.Text(repo.String())),
		markdown.Block("sh", l.commands(r)),
		fmt.Sprintf("%s, and [open the pull request](%s).", l.afterwards(r), compare))
}

// afterwards warns of further stops: a push at one of them would leave commits out.
func (l Links) afterwards(r backport.Result) string {
	_, target := l.remotes(r.Target)
	push := markdown.Code("git push " + target + " HEAD")
	if len(r.Conflict.Picks) == 1 {
		return "Then fix the files, `git add` them, run `git cherry-pick --continue` and " + push
	}
	return "Then fix the files, `git add` them and run `git cherry-pick --continue`, each time that git stops " +
		"(`git cherry-pick --skip` if it finds a commit empty). When all are picked, run " + push
}

// commands fetch all that they need, so the clone may be stale. They are chained, so that a
// failure cannot leave the pick on whatever branch was checked out.
func (l Links) commands(r backport.Result) string {
	picks := make([]string, len(r.Conflict.Picks))
	for i, hash := range r.Conflict.Picks {
		picks[i] = quote(hash.Short())
	}
	commits := strings.Join(picks, " ")
	if r.Conflict.Range {
		commits = strings.Join(picks, "~1..")
	}
	if r.Conflict.Mainline {
		commits = "-m 1 " + commits
	}
	source, target := l.remotes(r.Target)
	return strings.Join([]string{
		fmt.Sprintf("git fetch %s %s", source, quote(string(r.Conflict.Picks[len(picks)-1]))),
		fmt.Sprintf("git fetch %s %s", target, quote("refs/heads/"+r.Target.Branch)),
		fmt.Sprintf("git switch -c %s FETCH_HEAD", quote(r.Branch)),
		"git cherry-pick -x " + commits,
	}, " &&\n")
}

// remotes uses URLs across repositories, since "origin" could be either.
func (l Links) remotes(t forge.Target) (source, target string) {
	if repo := t.In(l.Repo); !repo.Is(l.Repo) {
		return quote(l.url(l.Repo) + ".git"), quote(l.url(repo) + ".git")
	}
	return "origin", "origin"
}

var plainWord = regexp.MustCompile(`^\w[\w./:@+-]*$`)

// quote makes one shell word: git allows $, ; and quotes in a branch's name.
func quote(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

func escapeBranch(name string) string {
	return strings.ReplaceAll(url.QueryEscape(name), "%2F", "/")
}
