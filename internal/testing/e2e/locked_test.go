package e2e

import (
	"testing"

	"github.com/org/backport-action/internal/testing/fakegithub"
)

func TestALockedConversationKeepsTheRequestAndTheSweepGreen(t *testing.T) {
	w := newWorld(t, release)
	pull := w.conflicting()
	pull.By(fakegithub.Maintainer).Lock()

	run := w.dispatch(pull, release).ended(1, statuses{release: "conflict"})
	assertContains(t, only(t, run.annotations("warning")), "locked")
	assertLabelledWith(t, pull, "backport="+release, "backport-failed")

	assertContains(t, w.sweep().ended(0, statuses{release: "conflict"}).summary, release)

	w.repo.Commit(release, edit("a.txt", nil))
	w.sweep().ended(0, statuses{release: "created"})
	assertLabelledWith(t, pull, "backport="+release)
	w.sweep().ended(0, statuses{release: "exists"})
}

func TestALockedConversationSoaksLikeAnyOther(t *testing.T) {
	w := newWorld(t, release)
	pull := w.merged(fix())
	pull.By(fakegithub.Maintainer).Lock()

	w.dispatch(pull, release, with{"soak": "1d"}).ended(0, statuses{release: "waiting"})
	w.sweep(with{"soak": "1d"}).ended(0, statuses{release: "waiting"})
	w.sweep().ended(0, statuses{release: "created"})
}
