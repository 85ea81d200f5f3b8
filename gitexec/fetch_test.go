package gitexec

import (
	"context"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/testing/fakegithub"
)

func TestFetchBringsCommitsToTheDepthAndNoFiles(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	var line []backport.Hash
	for _, name := range []string{"a", "b", "c"} {
		line = append(line, w.commit(files{name: text(name, nil)}))
	}
	known := func() (found []backport.Hash) {
		for _, hash := range line {
			if _, ok := w.git.Commit(hash); ok {
				found = append(found, hash)
			}
		}
		return found
	}

	w.fetch(2, line[2])
	assert.DeepEqual(t, known(), line[1:])
	w.fetch(3, line[2])
	assert.DeepEqual(t, known(), line)
	w.assertDownloaded()

	w.hub.ResetRequests()
	w.fetch(10, line[2], line[1])
	assert.Equal(t, len(w.hub.Requests()), 0, "the whole history is here already")
}

func TestFetchNamesTheCauseOfAFailure(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	tip := w.commit(nil)
	moved := w.hub.NewRepo("acme/old", "main")
	moved.Configure(fakegithub.Settings{MovedTo: "acme/new"})
	for name, c := range map[string]struct {
		repo string
		tip  backport.Hash
		want backport.Cause
	}{
		"no hash":            {"widget", "main", backport.CauseNotFound},
		"unknown commit":     {"widget", backport.Hash(madeUp("1")), backport.CauseNotFound},
		"unknown repository": {"gadget", tip, backport.CauseNotFound},
		"moved repository":   {"old", tip, backport.CauseMoved},
	} {
		err := w.git.Fetch(t.Context(), backport.Repo{Owner: "acme", Name: c.repo}, 1, c.tip)
		assert.Equal(t, backport.CauseOf(err), c.want, "%s: %v", name, err)
	}
	assert.Equal(t, len(w.pauses), 0)
}

func TestFetchTriesAgainAfterAServerError(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	tip := w.commit(nil)
	w.hub.SetFaultHook(func(request fakegithub.Request) fakegithub.Fault {
		if request.Ordinal == 1 {
			return fakegithub.BadGateway
		}
		return fakegithub.NoFault
	})

	w.fetch(1, tip)

	assert.Equal(t, w.fetched(tip).Hash, tip)
	assert.Equal(t, len(w.pauses), 1)
}

func TestCancellingEndsAFetchThatHangs(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	w.hub.SetFaultHook(func(fakegithub.Request) fakegithub.Fault {
		cancel()
		return fakegithub.Hang
	})

	assert.ErrorIs(t, w.git.Fetch(ctx, widget, 1, backport.Hash(madeUp("1"))), context.Canceled)
}

func TestPrefetchDownloadsOnlyWhatThePickNeeds(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	const attributes = "*.png binary\n"
	fix, drift := changed{3: "fixed"}, changed{15: "drifted"}
	sides := w.fork(
		files{
			"same": text("same", nil), "drifted": text("drifted", nil), "fixed": text("fixed", nil),
			"unrelated": text("unrelated", nil), ".gitattributes": fakegithub.Text(attributes),
		},
		files{"same": text("same", fix), "drifted": text("drifted", fix), "fixed": text("fixed", fix)},
		files{"drifted": text("drifted", drift), "fixed": text("fixed", fix), "unrelated": text("unrelated", drift)},
	)
	change, target := sides[0], after(sides[1])

	assert.NilError(t, w.git.Prefetch(t.Context(), []backport.Change{change}, target, target))

	w.assertDownloaded(attributes, content("same", fix),
		content("drifted", nil), content("drifted", fix), content("drifted", drift))
	w.hub.ResetRequests()
	assert.Equal(t, len(w.pick(change, target, "").Conflicts), 0)
	assert.Equal(t, len(w.hub.Requests()), 0)
}
