package status

import (
	"cmp"
	"slices"
	"sort"

	"github.com/org/backport-action/backport"
)

const (
	maxComment = 65536
	// maxMarker leaves the rest of a comment for people.
	maxMarker   = 24000
	storedFiles = 100
)

func (s state) fits() bool { return len(s.marker()) <= maxMarker }

// fitted gives up details until the state fits in a comment, the least useful first. What a later
// run acts on goes only with a whole row, and that takes several hundred targets.
func (s state) fitted() state {
	if s.fits() {
		return s
	}
	for files := storedFiles / 2; files > 0 && !s.fits(); files /= 2 {
		s = s.shortened(len(s.Rows), func(r row) row { return withFewerFiles(r, files) })
	}
	for _, cut := range []func(s state, rows int) state{
		func(s state, rows int) state { return s.shortened(rows, withoutSeen) },
		func(s state, rows int) state { return s.shortened(rows, withoutInstructions) },
		func(s state, rows int) state { return s.shortened(rows, withoutDetails) },
		state.withoutLightest,
	} {
		s = cut(s, sort.Search(len(s.Rows), func(rows int) bool { return cut(s, rows).fits() }))
	}
	return s
}

// shortened changes the last rows.
func (s state) shortened(rows int, shorten func(row) row) state {
	s.Rows = slices.Clone(s.Rows)
	for i := len(s.Rows) - rows; i < len(s.Rows); i++ {
		s.Rows[i] = shorten(s.Rows[i])
	}
	return s
}

func (s state) withoutLightest(rows int) state {
	lightest := state{slices.SortedStableFunc(slices.Values(s.Rows), func(a, b row) int {
		return cmp.Or(cmp.Compare(a.weight(), b.weight()), cmp.Compare(a.At, b.At))
	})[:rows]}
	return state{slices.DeleteFunc(slices.Clone(s.Rows), func(r row) bool { return lightest.index(r.Target) >= 0 })}
}

// weight is what forgetting a row would cost. A finished one can be worked out again.
func (r row) weight() int {
	switch result := r.result(); {
	case result.Disabled():
		return 2
	case result.NeedsPerson() || r.Status == backport.StatusWaiting:
		return 1
	}
	return 0
}

func withFewerFiles(r row, most int) row {
	r.Resolved = r.Resolved[:min(len(r.Resolved), most)]
	if r.Conflict != nil && len(r.Conflict.Files) > most {
		c := *r.Conflict
		c.Files, c.Omitted = c.Files[:most], c.Omitted+len(c.Files)-most
		r.Conflict = &c
	}
	return r
}

// withoutSeen only costs later runs some calls.
func withoutSeen(r row) row {
	r.Seen = storedSeen{Own: r.Seen.Own}
	r.Comparison.Head, r.Comparison.Base = "", ""
	return r
}

func withoutInstructions(r row) row {
	if c := r.Conflict; c != nil {
		r.Conflict = &storedConflict{Files: c.Files, Omitted: c.Omitted, Drafted: c.Drafted, Resolvable: c.Resolvable}
	}
	return r
}

func withoutDetails(r row) row {
	r = withFewerFiles(r, 0)
	r.Reason, r.Prerequisites = "", nil
	return r
}
