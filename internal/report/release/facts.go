package release

import (
	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/change/source"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// facts are all that the rows are decided from.
type facts struct {
	home      git.Repo
	base      forge.Target
	branches  []branch
	originals []*change // oldest first
}

// A branch is a target, or an older release that is read only to find gaps.
type branch struct {
	forge.Target
	tip      git.Hash
	reported bool
	older    []int // the branches of a lower version, oldest first
}

// A change is a pull request that was merged into the base, or a commit that a revert or a fix names.
type change struct {
	source.Arrival
	on         []standing // for each branch
	hasTargets bool       // of its own, on any branch

	links []link
	// revert took it off the base. Unless that was pushed directly, revertedBy brought it.
	revert     *git.Commit
	revertedBy *change

	record backport.Record
	unread bool // the record was needed, and could not be read
}

// A link says that a change reverts or fixes an earlier one.
type link struct {
	earlier *change
	commit  git.Hash // that the message names, if it names one
	reverts bool
}

// A standing is what one branch has of one change.
type standing struct {
	since bool // it was merged after the branch left

	// What asks for the branch. A state label may be about any target.
	own, stateLabel, backported bool
	labelled                    bool // a label names the branch, and not by a glob

	has      bool
	evidence string
	byRow    bool // only the status comment says so
	place    int  // on the branch, of the commit that brought it
	likeness bool // nothing names it, so the copy may be that of a change which it lands again
	// lacks are its commits that have no copy, if others have one.
	lacks  []git.Hash
	revert *git.Commit // that took it off the branch

	merged, open, closed *forge.Pull
	// closedWith was closed, and was opened for another original. Only the row tells if it was this one's too.
	closedWith *forge.Pull
	// gone is a merged backport that does not hold the change now.
	gone *forge.Pull
	// askedAgain means that a label asked for the branch after the backport was closed.
	askedAgain bool
}
