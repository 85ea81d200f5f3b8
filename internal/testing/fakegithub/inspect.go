package fakegithub

import (
	"strings"
	"time"
)

// Commit is a commit as git stores it.
type Commit struct {
	SHA, Tree         string
	Parents           []string
	Author, Committer Person
	AuthorDate        time.Time
	CommitDate        time.Time
	Message           string // whole, with its final newline
}

// SHA returns the commit that a revision names.
func (r *Repo) SHA(rev string) string {
	defer r.server.lock()()
	return r.resolve(rev)
}

// Tree returns the hash of a revision's tree.
func (r *Repo) Tree(rev string) string {
	return r.mustGit("rev-parse", "--verify", "--end-of-options", rev+"^{tree}")
}

// File returns a file's exact content at a revision.
func (r *Repo) File(rev, path string) string {
	out, err := r.runGit(nil, nil, "cat-file", "blob", rev+":"+path)
	must(err)
	return string(out)
}

// Log returns the commits of a revision or a range (a..b), oldest first.
func (r *Repo) Log(revs string) []Commit {
	return r.mustLog("--reverse", "--topo-order", "--end-of-options", revs)
}

func (r *Repo) resolve(rev string) string {
	if sha, ok := r.branches[strings.TrimPrefix(rev, heads)]; ok {
		return sha
	}
	if _, ok := r.known.get(rev); ok {
		return rev
	}
	return r.mustGit("rev-parse", "--verify", "--end-of-options", rev+"^{commit}")
}

func (r *Repo) mustLog(args ...string) []Commit {
	commits, err := r.log(args...)
	must(err)
	return commits
}

// commitsNamed reads the given commits, in that order and once each.
func (r *Repo) commitsNamed(shas ...string) []Commit {
	var commits []Commit
	seen := map[string]bool{}
	for _, sha := range shas {
		c, ok := r.known.get(sha)
		if !ok {
			return r.readCommits(shas)
		}
		if !seen[sha] {
			commits, seen[sha] = append(commits, c), true
		}
	}
	return commits
}

func (r *Repo) readCommits(revs []string) []Commit {
	commits := r.mustLog(append([]string{"--no-walk=unsorted"}, revs...)...)
	for _, c := range commits {
		r.known.add(c)
	}
	return commits
}

// log reads any number of commits with one process.
func (r *Repo) log(args ...string) ([]Commit, error) {
	format := []string{"%H", "%T", "%P", "%an", "%ae", "%aI", "%cn", "%ce", "%cI", "%B"}
	args = append([]string{"log", "-z", "--format=" + strings.Join(format, "%x00")}, args...)
	out, err := r.runGit(nil, nil, append(args, "--")...)
	if err != nil {
		return nil, err
	}
	var commits []Commit
	for f := strings.Split(string(out), "\x00"); len(f) >= len(format); f = f[len(format):] {
		commits = append(commits, Commit{
			SHA: f[0], Tree: f[1], Parents: strings.Fields(f[2]),
			Author: Person{f[3], f[4]}, AuthorDate: parseDate(f[5]),
			Committer: Person{f[6], f[7]}, CommitDate: parseDate(f[8]),
			Message: f[9],
		})
	}
	return commits, nil
}

func parseDate(text string) time.Time {
	date, err := time.Parse(time.RFC3339, text)
	must(err)
	return date
}
