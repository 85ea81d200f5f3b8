package show

import (
	"fmt"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/report/release"
	"github.com/org/backport-action/internal/report/render"
)

// A section is what people are shown of one target.
type section struct {
	target forge.Target
	rows   []release.Row // by urgency, without those that are present
	counts map[release.State]int
	// ready means that it is certain that nothing blocks a release.
	ready bool
}

func sectionsOf(report release.Report) []section {
	var sections []section
	for _, target := range report.Targets {
		s := section{target: target, counts: map[release.State]int{}, ready: report.Incomplete == ""}
		for _, row := range report.Rows {
			if row.Target != target {
				continue
			}
			s.counts[row.State]++
			s.ready = s.ready && !row.State.Blocks()
			if row.State != release.Present {
				s.rows = append(s.rows, row)
			}
		}
		slices.SortStableFunc(s.rows, func(a, b release.Row) int { return urgency(a.State) - urgency(b.State) })
		sections = append(sections, s)
	}
	return sections
}

// urgency is lowest for what needs doing first.
func urgency(state release.State) int { return slices.Index(release.ByUrgency, state) }

// tally sums a section up in one line.
func (s section) tally() string {
	var counts []string
	for _, state := range release.ByUrgency {
		count, plural := s.counts[state], ""
		if count != 1 && (state == release.FollowUp || state == release.Gap || state == release.Candidate) {
			plural = "s"
		}
		if count > 0 || state == release.Present && s.ready {
			counts = append(counts, fmt.Sprintf("%d %s%s", count, state, plural))
		}
	}
	switch text := strings.Join(counts, ", "); {
	case s.ready:
		return "nothing is missing; " + text
	case text == "":
		return "not known"
	default:
		return text
	}
}

func pullURL(links render.Links, repo git.Repo, number int) string {
	return fmt.Sprintf("%s/%s/pull/%d", links.ServerURL, repo, number)
}

// command returns the words of the shell command for a row's next step. Without inClone, it names the repository.
func command(links render.Links, row release.Row, inClone bool) []string {
	number, target := fmt.Sprint(row.Next.Pull), git.ShellWords(row.Target.String())
	ours, theirs := []string{"--repo " + links.Repo.String()}, []string{"--repo " + row.Target.In(links.Repo).String()}
	if elsewhere := row.Target.Repo != (git.Repo{}); inClone && elsewhere {
		ours = []string{"--target-repos " + row.Target.Repo.String()}
	} else if elsewhere {
		ours = append(ours, "--target-repos "+row.Target.Repo.String())
	} else if inClone {
		ours, theirs = nil, nil
	}
	switch row.Next.Kind {
	case release.Ask, release.AskNow: // the command line has no soak unless it is given one
		return append([]string{"backport-action", "--pr " + number, "--target " + target}, ours...)
	case release.Resolve:
		return append([]string{"backport-action", "resolve " + number, target}, ours...)
	case release.Merge:
		return append([]string{"gh pr merge " + number}, theirs...)
	case release.Finish:
		return append([]string{"gh pr checkout " + number}, theirs...)
	case release.Close:
		return append([]string{"gh pr close " + number}, theirs...)
	case release.Pick:
		return append([]string{"backport-action", "--commit " + row.Next.Commit.Short(), "--target " + target}, ours...)
	default:
		return nil
	}
}
