package fakegithub

import (
	"slices"
	"sync"
)

// knownCommits are those that a repository has written or read. A commit never
// changes, so they answer the simplest questions without a git process. They
// need no lock.
type knownCommits struct{ byHash sync.Map }

func (k *knownCommits) add(c Commit) { k.byHash.Store(c.SHA, c) }

func (k *knownCommits) get(sha string) (Commit, bool) {
	stored, _ := k.byHash.Load(sha)
	c, ok := stored.(Commit)
	return c, ok
}

// A divergence is how two commits differ.
type divergence struct {
	mergeBase string
	ahead     []string // what only the head has, oldest first
	behind    int      // how many commits only the base has
}

// diverge answers only if short, plain lines of known commits lead from both
// hashes to a common one. Everything else is left to git.
func (k *knownCommits) diverge(base, head string) (divergence, bool) {
	baseLine, headLine := k.line(base), k.line(head)
	for i, sha := range headLine {
		if behind := slices.Index(baseLine, sha); behind >= 0 {
			slices.Reverse(headLine[:i])
			return divergence{sha, headLine[:i], behind}, true
		}
	}
	return divergence{}, false
}

// line lists a commit and its ancestors, newest first. It ends with a merge, a
// root, or the last that is known.
func (k *knownCommits) line(sha string) (line []string) {
	const longest = 100
	for c, ok := k.get(sha); ok && len(line) < longest; c, ok = k.get(c.Parents[0]) {
		line = append(line, c.SHA)
		if len(c.Parents) != 1 {
			break
		}
	}
	return line
}
