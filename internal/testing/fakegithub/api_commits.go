package fakegithub

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/google/go-github/v62/github"
)

// maxCommits is where GitHub cuts a pull request's commits and an unpaged comparison.
const maxCommits = 250

func listCommits(c *call) response {
	args := []string{"rev-list"}
	if since := c.query.Get("since"); since != "" {
		args = append(args, "--since="+since)
	}
	out, err := c.repo.tryGit(append(args, "--end-of-options", cmp.Or(c.query.Get("sha"), c.repo.DefaultBranch), "--")...)
	if err != nil {
		return notFound()
	}
	return replyCommits(c, strings.Fields(out))
}

// getCommit takes a branch, a tag, or a hash that may be abbreviated.
func getCommit(c *call) response {
	r := c.repo
	sha, err := r.lookUpCommit(c.args[0])
	if err != nil {
		return noSuchCommit(c.args[0])
	}
	commit := r.commitsNamed(sha)[0]
	before := emptyTree
	if len(commit.Parents) > 0 {
		before = r.commitsNamed(commit.Parents[0])[0].Tree
	}
	payload := commitPayload(commit)
	payload.HTMLURL = new(r.htmlURL() + "/commit/" + sha)
	payload.Files = r.changedFiles(before, commit.Tree)
	return reply(http.StatusOK, payload)
}

func (r *Repo) lookUpCommit(rev string) (sha string, err error) {
	if _, ok := r.known.get(rev); ok {
		return rev, nil
	}
	return r.tryGit("rev-parse", "--verify", "--end-of-options", rev+"^{commit}")
}

func noSuchCommit(rev string) response { return unprocessable("No commit found for SHA: " + rev) }

func listPullCommits(c *call, p *Pull) response {
	return replyCommits(c, p.commits[:min(len(p.commits), maxCommits)])
}

// replyCommits reads only the commits of the requested page.
func replyCommits(c *call, shas []string) response {
	commits := c.repo.commitsNamed(cut(shas, c.page())...)
	return c.withLinks(reply(http.StatusOK, mapSlice(commits, commitPayload)), len(shas))
}

// listPullsOfCommit errs on the generous side: any open or merged pull request
// that holds the commit is listed, so a client has to filter.
func listPullsOfCommit(c *call) response {
	r := c.repo
	if lags(&r.settings.CommitPullsLag) {
		return replyPage(c, nil, (*Pull).listAnswer)
	}
	holding := func(sha string) []*Pull {
		return filter(r.pulls, func(p *Pull) bool {
			return slices.Contains(p.landed, sha) || (p.isOpen() || p.isMerged()) && slices.Contains(p.commits, sha)
		})
	}
	pulls := holding(c.args[0])
	if len(pulls) == 0 {
		sha, err := r.lookUpCommit(c.args[0])
		if err != nil {
			return noSuchCommit(c.args[0])
		}
		pulls = holding(sha)
	}
	return replyPage(c, pulls, (*Pull).listAnswer)
}

func compareCommits(c *call) response {
	r, base, head := c.repo, c.args[0], c.args[1]
	d, err := r.compare(base, head)
	switch {
	case errors.Is(err, errUnrelated):
		return refuse(http.StatusNotFound, fmt.Sprintf("No common ancestor between %s and %s.", base, head))
	case err != nil:
		return notFound()
	}
	mergeBase, ahead, behind := d.mergeBase, d.ahead, d.behind

	shown := ahead[max(0, len(ahead)-maxCommits):]
	paged := c.query.Has("page") || c.query.Has("per_page")
	if paged {
		shown = cut(ahead, c.page())
	}
	commits := mapSlice(r.commitsNamed(append([]string{mergeBase}, shown...)...), commitPayload)
	var files []*github.CommitFile
	if len(ahead) > 0 && c.page().number == 1 {
		files = r.changedFiles(commits[0].Commit.Tree.GetSHA(), r.commitsNamed(ahead[len(ahead)-1])[0].Tree)
	}
	res := reply(http.StatusOK, github.CommitsComparison{
		Status:          new(comparisonStatus(len(ahead), behind)),
		AheadBy:         new(len(ahead)),
		BehindBy:        &behind,
		TotalCommits:    new(len(ahead)),
		MergeBaseCommit: commits[0],
		Commits:         commits[1:],
		Files:           files,
	})
	if paged {
		return c.withLinks(res, len(ahead))
	}
	return res
}

var errUnrelated = errors.New("no common ancestor")

func (r *Repo) compare(base, head string) (divergence, error) {
	if d, ok := r.known.diverge(base, head); ok {
		return d, nil
	}
	return r.compareWithGit(base, head)
}

func (r *Repo) compareWithGit(base, head string) (d divergence, err error) {
	both, err := r.tryGit("rev-list", "--left-right", "--reverse", "--topo-order",
		"--end-of-options", base+"..."+head, "--")
	if err != nil {
		return d, err
	}
	if d.mergeBase, err = r.tryGit("merge-base", "--end-of-options", base, head); err != nil {
		return d, errUnrelated
	}
	for line := range strings.FieldsSeq(both) {
		if sha, isAhead := strings.CutPrefix(line, ">"); isAhead {
			d.ahead = append(d.ahead, sha)
		} else {
			d.behind++
		}
	}
	return d, nil
}

func comparisonStatus(ahead, behind int) string {
	switch {
	case ahead > 0 && behind > 0:
		return "diverged"
	case ahead > 0:
		return "ahead"
	case behind > 0:
		return "behind"
	}
	return "identical"
}
