package fakegithub

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Commit adds one commit per change to a branch, and returns the branch's new
// tip. The branch must exist, unless the repository is empty.
func (r *Repo) Commit(branch string, changes ...Change) string {
	defer r.server.lock()()
	im := r.newImporter()
	for _, change := range changes {
		im.commitTo(branch, change)
	}
	im.run()
	r.followBranches()
	return r.branches[branch]
}

// Revert undoes a commit on a branch, with git's own message unless one is
// given, and returns the new commit. A merge is undone against its first parent.
func (r *Repo) Revert(branch, rev, message string) string {
	defer r.server.lock()()
	im := r.newImporter()
	tip := im.tip(branch)
	undone := r.commitsNamed(rev)[0]
	if message == "" {
		subject, _ := splitMessage(undone.Message)
		ending := "."
		if len(undone.Parents) > 1 {
			ending = ", reversing\nchanges made to " + undone.Parents[0] + "."
		}
		message = fmt.Sprintf("Revert \"%s\"\n\nThis reverts commit %s%s", subject, undone.SHA, ending)
	}
	tree := r.mergeTrees(undone.SHA, tip, undone.Parents[0])
	im.refs[heads+branch] = im.commit(draft{Change: Change{Message: message}, parents: []string{tip}, tree: tree})
	im.run()
	r.followBranches()
	return r.branches[branch]
}

// CreateBranch makes a branch at a revision, or moves it there.
func (r *Repo) CreateBranch(name, rev string) {
	defer r.server.lock()()
	sha := r.resolve(rev)
	r.mustGit("update-ref", heads+name, sha)
	r.branches[name] = sha
	r.followBranches()
}

// DeleteBranch removes a branch, which closes the pull requests from and to it.
func (r *Repo) DeleteBranch(name string) {
	defer r.server.lock()()
	r.deleteBranch(name)
}

// Branches returns the names of all branches, sorted.
func (r *Repo) Branches() []string {
	defer r.server.lock()()
	return slices.Sorted(maps.Keys(r.branches))
}

func (r *Repo) deleteBranch(name string) {
	r.mustGit("update-ref", "-d", heads+name)
	delete(r.branches, name)
	r.followBranches()
}

// reloadBranches catches up with a push or a caller's own git command.
func (r *Repo) reloadBranches(login string) {
	clear(r.branches)
	for line := range strings.Lines(r.mustGit("for-each-ref", "--format=%(objectname) %(refname:lstrip=2)", heads)) {
		sha, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		r.branches[name] = sha
	}
	r.followBranchesAs(login)
}

// followBranches catches up with what a scenario has done, in Maintainer's name.
func (r *Repo) followBranches() { r.followBranchesAs(Maintainer) }

// followBranchesAs does to open pull requests what GitHub does when their
// branches move or vanish. One that is left without commits is closed too.
func (r *Repo) followBranchesAs(login string) {
	if r.parent != nil {
		r.parent.followBranchesAs(login)
	}
	for _, p := range r.pulls {
		if !p.isOpen() {
			continue
		}
		switch tip := p.branchTip(); {
		case tip == "" || r.branches[p.base] == "":
			p.close(deed{login, r.server.tick()})
		case tip != p.headSHA:
			if p.moveHead(tip); len(p.commits) == 0 {
				p.close(deed{login, r.server.tick()})
			}
		}
	}
}

func splitMessage(message string) (subject, body string) {
	subject, body, _ = strings.Cut(message, "\n")
	return subject, strings.Trim(body, "\n")
}
