package release

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/ask/target"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/markdown"
)

// rowsOf gives each original the first state that applies on each target.
func rowsOf(f facts, candidates *regexp.Regexp) []Row {
	var rows []Row
	for _, c := range f.originals {
		for i, b := range f.branches {
			if !b.reported || !c.on[i].since {
				continue
			}
			if row := (judge{f, c, i, c.on[i], c.record.Find(b.Target)}).row(candidates); row.State != "" {
				row.Pull, row.Title, row.Target = c.Pull.Number, c.Pull.Title, b.Target
				rows = append(rows, row)
			}
		}
	}
	return rows
}

// heldBy reports whether a branch has the change. The backport of its revert takes it away, even with a
// message that no longer says so.
func (c *change) heldBy(i int) bool {
	revert := c.revertedBy
	return c.on[i].has && (revert == nil || !revert.on[i].has || revert.on[i].byRow || revert.on[i].place <= c.on[i].place)
}

// disabledFor reports whether a person took the request back. That removes the labels, so one that is there asks anew.
func (c *change) disabledFor(b branch, s standing) bool {
	return c.record.Find(b.Target).Disabled() && !s.labelled
}

// A judge decides one original on one target.
type judge struct {
	facts
	*change
	at       int // of the target among the branches
	standing standing
	recorded backport.Result
}

func (j judge) row(candidates *regexp.Regexp) Row {
	s := j.standing
	switch {
	case j.heldBy(j.at):
		return j.held()
	case s.open != nil:
		return j.open()
	case j.asked():
		if row := j.declined(); row.State != "" {
			return row
		}
		return j.missing()
	}
	if reason := j.followsUp(); reason != "" {
		return j.suggested(FollowUp, reason)
	}
	var older []string
	for _, i := range j.branches[j.at].older {
		if j.heldBy(i) {
			older = append(older, j.branches[i].String())
		}
	}
	switch {
	case len(older) > 0:
		return j.suggested(Gap, fmt.Sprintf("It is on %s, so an upgrade would lose it.", markdown.Codes(older)))
	case candidates != nil && candidates.MatchString(j.Pull.Title):
		return j.suggested(Candidate, "")
	}
	return Row{}
}

// asked takes a state label for the target unless the rows, or else the other labels, say whom it is about.
func (j judge) asked() bool {
	s := j.standing
	switch {
	case s.own || s.backported || j.disabledFor(j.branches[j.at], s):
		return true
	case !s.stateLabel:
		return false
	case len(j.record) == 0:
		return j.unread || !j.hasTargets
	}
	return j.recorded.Status != ""
}

func (j judge) held() Row {
	s, revert := j.standing, j.revertedBy
	row := Row{State: Present, Backport: backportOf(s.merged), Reason: s.evidence}
	switch {
	case j.revert == nil && revert == nil:
		return row
	case revert != nil && revert.disabledFor(j.branches[j.at], revert.on[j.at]) && revert.on[j.at].open == nil:
		row.Reason += fmt.Sprintf(" Its revert, #%d, is disabled for the target.", revert.Pull.Number)
		return row
	}
	row.State, row.Reason = Reverted, j.baseRevert()+" The target still has it."
	switch {
	case revert == nil:
		row.Next = Step{Kind: Pick, Commit: j.revert.Hash}
	case revert.on[j.at].open != nil:
		row.Next = Step{Kind: Merge, Pull: revert.on[j.at].open.Number}
	default:
		row.Next = Step{Kind: Ask, Pull: revert.Pull.Number}
	}
	return row
}

// baseRevert words the revert of a change that has one.
func (j judge) baseRevert() string {
	if j.revertedBy != nil {
		return fmt.Sprintf("It was reverted on %s by #%d.", markdown.Code(j.base.Branch), j.revertedBy.Pull.Number)
	}
	return fmt.Sprintf("It was reverted on %s by %s.", markdown.Code(j.base.Branch), j.revert.Hash.Short())
}

// targetRevert words the revert on the target, or returns "" if there is none.
func (j judge) targetRevert() string {
	switch s := j.standing; {
	case s.revert != nil:
		return fmt.Sprintf("It was reverted on the target by %s.", forge.DescribeCommit(*s.revert, j.branches[j.at].In(j.home), j.home))
	case s.has:
		return fmt.Sprintf("The target has its revert, #%d.", j.revertedBy.Pull.Number)
	}
	return ""
}

func (j judge) open() Row {
	open := j.standing.open
	row := Row{State: Open, Backport: backportOf(open), Next: Step{Kind: Merge, Pull: open.Number}}
	switch name := j.refer(open); {
	case j.revert != nil:
		row.Reason, row.Next.Kind = fmt.Sprintf("The backport %s is open. %s", name, j.baseRevert()), Close
	case open.HasLabel(forge.LabelConflict):
		row.Reason, row.Next = fmt.Sprintf("The backport %s has conflicts.", name), Step{Kind: Resolve, Pull: j.Pull.Number}
	case open.Draft:
		row.Reason, row.Next.Kind = fmt.Sprintf("The backport %s is a draft.", name), Finish
	default:
		row.Reason = fmt.Sprintf("The backport %s is open.", name)
	}
	return row
}

// declined returns the zero Row unless something keeps the change off the target, and nobody has overruled that.
func (j judge) declined() Row {
	s, ask := j.standing, j.recorded.Ask
	row := Row{State: Declined}
	switch {
	case j.disabledFor(j.branches[j.at], s):
		row.Reason = j.recorded.Reason
	case s.has || s.revert != nil && s.revert.Hash != ask.TargetRevert:
		row.Reason = j.targetRevert()
	case j.revert != nil && j.revert.Hash != ask.BaseRevert:
		row.Reason = j.baseRevert()
	case s.closed != nil && s.gone == nil && s.closed.Number != ask.ClosedBackport && !s.askedAgain:
		row.Backport = backportOf(s.closed)
		row.Reason = fmt.Sprintf("The backport %s was closed without bringing the change.", j.refer(s.closed))
	default:
		return Row{}
	}
	return row
}

func (j judge) missing() Row {
	s, recorded := j.standing, j.recorded
	row := Row{State: Missing, Next: Step{Kind: Ask, Pull: j.Pull.Number}}
	switch {
	case j.unread:
		row.Reason = "Its status comment was not read."
	case recorded.Status == backport.StatusConflict && recorded.Number == 0:
		row.Reason, row.Next.Kind = conflictReason(recorded), Resolve
	case recorded.Status == backport.StatusWaiting && recorded.Cause == fault.Soak:
		row.Reason, row.Next.Kind = recorded.Reason, AskNow
	case recorded.Pending() || recorded.Status == backport.StatusFailed:
		row.Reason = recorded.Reason
	case s.askedAgain:
		row.Reason = fmt.Sprintf("It was asked for again after the backport %s was closed.", j.refer(s.closed))
	case s.gone != nil:
		row.Backport = backportOf(s.gone)
		row.Reason = fmt.Sprintf("The backport %s was merged, and the target does not have the change now.", j.refer(s.gone))
	case len(s.lacks) > 0:
		row.Reason = "The target has only a part of it."
	case recorded.Status == backport.StatusPresent:
		row.Reason = "The target had it once, and its history no longer shows that."
	case recorded.Status == backport.StatusSkipped && !recorded.Disabled() && recorded.Source != target.ByBackport:
		row.Reason = recorded.Reason
	default:
		row.Reason = "It was asked for, and no backport was found."
	}
	return row
}

func conflictReason(recorded backport.Result) string {
	reason := "It conflicts"
	if c := recorded.Conflict; c != nil && len(c.Files) > 0 {
		reason += " in " + markdown.Code(c.Files[0].Path)
		if more := len(c.Files) + c.Omitted - 1; more > 0 {
			reason += fmt.Sprintf(" and %d more", more)
		}
	}
	var needs []string
	for _, earlier := range recorded.Prerequisites {
		if earlier.Number != 0 {
			needs = append(needs, fmt.Sprintf("#%d", earlier.Number))
		}
	}
	if len(needs) > 0 {
		reason += ", and needs " + strings.Join(needs, ", ") + " first"
	}
	return reason + "."
}

// followsUp words what the change reverts or fixes that the target has, or returns "".
func (j judge) followsUp() string {
	for _, l := range j.links {
		lacks := l.earlier.on[j.at].lacks
		isPart := func(c backport.Commit) bool { return c.Hash == l.commit }
		hasPart := len(lacks) > 0 && !slices.Contains(lacks, l.commit) && slices.ContainsFunc(l.earlier.Steps.Commits(), isPart)
		if !l.earlier.heldBy(j.at) && !hasPart {
			continue
		}
		verb, name := "fixes", fmt.Sprintf("#%d", l.earlier.Pull.Number)
		if l.reverts {
			verb = "reverts"
		}
		if l.earlier.Pull.Number == 0 {
			name = l.commit.Short()
		}
		if !l.earlier.heldBy(j.at) {
			name = "a commit of " + name
		}
		return fmt.Sprintf("It %s %s, which the target has.", verb, name)
	}
	return ""
}

// suggested is for a change that nobody has asked for. It advises no backport of one that was taken back.
func (j judge) suggested(state State, reason string) Row {
	row := Row{State: state, Reason: reason}
	against := j.targetRevert()
	switch {
	case j.revert != nil:
		against = cmp.Or(against, j.baseRevert())
	case against == "":
		row.Next = Step{Kind: Ask, Pull: j.Pull.Number}
		if len(j.standing.lacks) > 0 {
			against = "The target has only a part of it."
		}
	}
	row.Reason = strings.TrimSpace(reason + " " + against)
	return row
}

func (j judge) refer(backport *forge.Pull) string {
	return backport.Repo.Reference(backport.Number, j.home)
}

func backportOf(pull *forge.Pull) Backport {
	if pull == nil {
		return Backport{}
	}
	return Backport{pull.Number, pull.URL}
}
