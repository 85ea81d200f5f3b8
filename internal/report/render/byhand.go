package render

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/markdown"
)

// byHand offers the resolve command, and then plain git: the commands that stop at the conflict, and apart
// from them, what to do afterwards.
func (l Links) byHand(r backport.Result, opening string) string {
	repo := r.Target.In(l.Repo)
	offer, plain := l.offerResolve(r, opening, "opens the pull request"), "Or with git alone,"
	if !takesResolve(r) {
		offer, plain = "", fmt.Sprintf("%s a clone of %s or of a fork,", opening, markdown.Text(repo.String()))
	}
	if len(r.Conflict.Picks) == 0 {
		return markdown.Paragraphs(offer, fmt.Sprintf("Or cherry-pick its commits with `-x` onto a new branch %s.", markdown.Code(r.Branch)))
	}
	compare := fmt.Sprintf("%s/compare/%s...%s?expand=1", l.url(repo), escapeBranch(r.Target.Branch), escapeBranch(r.Branch))
	// Without its last commit, only the title would tell a later run that this is the backport.
	if len(r.Conflict.Picks) > 1 {
		compare += "&title=" + url.QueryEscape(fmt.Sprintf("Backport %s to %s", forge.NameOf(Original(r, l.Repo), repo), r.Target.Branch))
	}
	return markdown.Paragraphs(offer,
		plain+" this stops at the conflict:",
		markdown.Block("sh", l.commands(r)),
		fmt.Sprintf("%s, and [open the pull request](%s). From a fork, choose it there under “compare across forks”.",
			l.afterwards(r), compare))
}

// takesResolve reports whether the resolve command, which backports one pull request, can serve.
func takesResolve(r backport.Result) bool { return r.Commit == "" && r.Ask.Together == "" }

// offerResolve gives the command, and says what it does in the end.
func (l Links) offerResolve(r backport.Result, opening, ending string) string {
	return markdown.Paragraphs(
		fmt.Sprintf("%s a clone of %s or of a fork, this stops at the conflict, and %s once you have resolved it:",
			opening, markdown.Text(r.Target.In(l.Repo).String()), ending),
		markdown.Block("shell", l.resolveCommand(r)))
}

// resolveCommand names the repository only where the clone's would not be the original's.
func (l Links) resolveCommand(r backport.Result) string {
	words := []string{"backport-action", "resolve", strconv.Itoa(r.Pull), r.Target.String()}
	if repo := r.Target.In(l.Repo); !repo.Is(l.Repo) {
		words = append(words, "--repo", l.Repo.String(), "--target-repos", repo.String())
	}
	return git.ShellWords(words...)
}

// afterwards warns of further stops: a push at one of them would leave commits out.
func (l Links) afterwards(r backport.Result) string {
	remote := "origin"
	if repo := r.Target.In(l.Repo); !repo.Is(l.Repo) { // the clone may be of either
		remote = l.cloneURL(repo)
	}
	push := markdown.Code("git push " + remote + " HEAD")
	if len(r.Conflict.Picks) == 1 {
		return "Then fix the files, `git add` them, run `git cherry-pick --continue` and " + push
	}
	return "Then fix the files, `git add` them and run `git cherry-pick --continue`, each time that git stops " +
		"(`git cherry-pick --skip` if it finds a commit empty). When all are picked, run " + push
}

// commands fetch all that they need, and by URL, so the clone may be stale or a fork's. They are chained, so
// that a failure cannot leave the pick on whatever branch was checked out.
func (l Links) commands(r backport.Result) string {
	picks := make([]string, len(r.Conflict.Picks))
	for i, hash := range r.Conflict.Picks {
		picks[i] = git.ShellWords(hash.Short())
	}
	commits := strings.Join(picks, " ")
	if r.Conflict.Range {
		commits = strings.Join(picks, "~1..")
	}
	if r.Conflict.Mainline {
		commits = "-m 1 " + commits
	}
	source, target := l.cloneURL(l.Repo), l.cloneURL(r.Target.In(l.Repo))
	return strings.Join([]string{
		fmt.Sprintf("git fetch %s %s", source, git.ShellWords(string(r.Conflict.Picks[len(picks)-1]))),
		fmt.Sprintf("git fetch %s %s", target, git.ShellWords("refs/heads/"+r.Target.Branch)),
		fmt.Sprintf("git switch -c %s FETCH_HEAD", git.ShellWords(r.Branch)),
		"git cherry-pick -x " + commits,
	}, " &&\n")
}

func (l Links) cloneURL(repo git.Repo) string { return git.ShellWords(l.url(repo) + ".git") }

func escapeBranch(name string) string {
	return strings.ReplaceAll(url.QueryEscape(name), "%2F", "/")
}
