package status

import (
	"cmp"
	"slices"

	"github.com/org/backport-action/internal/forge"
)

// A journal is this run's writes of comments, oldest first. GitHub's list may lack them for some seconds,
// so the answer to a write is trusted over it.
type journal []entry

// An entry has no before for a post, and no after for a deletion.
type entry struct {
	pull          int
	before, after forge.Comment
	listed        bool // a list has shown it, so later ones are right without it
}

// correct returns a pull request's comments with the writes that the list lacks, and whether it lacks a post.
func (j journal) correct(pull int, listed []forge.Comment) (comments []forge.Comment, lagging bool) {
	comments = slices.Clone(listed)
	var unlisted []int64
	for i, e := range j {
		if e.pull != pull || e.listed {
			continue
		}
		at := slices.IndexFunc(comments, func(c forge.Comment) bool { return c.ID == max(e.before.ID, e.after.ID) })
		switch {
		case e.before.ID == 0 && at < 0:
			comments, unlisted = append(comments, e.after), append(unlisted, e.after.ID)
		case e.after.ID == 0 && at >= 0:
			comments = slices.Delete(comments, at, at+1)
		case e.before.ID != 0 && at >= 0 && comments[at].Body == e.before.Body:
			comments[at] = e.after
		case e.after.ID != 0:
			j[i].listed = true
		}
	}
	slices.SortFunc(comments, func(a, b forge.Comment) int { return cmp.Compare(a.ID, b.ID) })
	return comments, slices.ContainsFunc(comments, func(c forge.Comment) bool { return slices.Contains(unlisted, c.ID) })
}
