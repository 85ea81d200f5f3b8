package backport

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/org/backport-action/internal/ask/target"
	"github.com/org/backport-action/internal/change/pick"
	"github.com/org/backport-action/internal/change/prereq"
	"github.com/org/backport-action/internal/change/presence"
	"github.com/org/backport-action/internal/change/resolve"
	"github.com/org/backport-action/internal/change/seal"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/publish/branch"
	"github.com/org/backport-action/internal/template"
)

var (
	widget  = Repo{Owner: "acme", Name: "widget"}
	v1      = Target{Branch: "v1"}
	noon    = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)
	naming  = Settings{Repo: widget}.naming()
	ours    = Pull{Repo: widget, Number: 9, Open: true, Base: Branch{Name: "v1"}, CreatedAt: noon}
	aRevert = Commit{Hash: "abcdef0", Committer: Signature{When: noon.Add(time.Hour)}}
)

// asked is a request for #1, which was merged at noon, to v1.
func asked(via Via, changes ...func(*task)) task {
	t := task{
		Request: Request{Target: v1, Tip: "tip", Source: target.ByHand}, via: via, repo: widget,
		original: Pull{Repo: widget, Number: 1, MergedAt: noon, Base: Branch{Name: "main"}},
	}
	for _, change := range changes {
		change(&t)
	}
	return t
}

func recorded(r Result) func(*task)        { return func(t *task) { t.recorded = r } }
func labelled(names ...string) func(*task) { return func(t *task) { t.original.Labels = names } }
func wishing(ask Ask) func(*task)          { return func(t *task) { t.Ask = ask } }
func stillOpen(t *task)                    { t.original.Open, t.original.MergedAt = true, time.Time{} }
func unasked(t *task)                      { t.Source = target.ByBackport }

// gist words a plan's result and its writes.
func gist(p plan) string {
	words := []string{cmp.Or(string(p.result.Status), "undecided"), string(p.result.Cause)}
	for word, applies := range map[string]bool{
		"reply-only": p.result.Mistyped, "conflicted": p.result.Conflict != nil, "repick": p.current != nil && !p.decided(),
		"push": p.create != nil, "stop": p.stop != nil, "close": p.stop != nil && p.stop.Close,
		"comment": p.stop != nil && p.stop.Notice.Text != "", "complete": p.complete != nil,
		"clear": p.complete != nil && p.complete.resolved, "+" + p.addLabel: p.addLabel != "",
	} {
		if applies {
			words = append(words, word)
		}
	}
	for _, label := range p.removeLabels {
		words = append(words, "-"+label)
	}
	slices.Sort(words[2:])
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

func TestWhatIsDecidedWithoutALookAtTheTarget(t *testing.T) {
	disabled := recorded(Result{Status: StatusSkipped, Cause: fault.Disabled})
	noBranch := func(t *task) { t.Err = fault.New(fault.NoBranch, "there is no branch") }
	disabling := func(t *task) { t.Disable = true }
	for name, c := range map[string]struct {
		task task
		want string
	}{
		"an ordinary request":           {asked(ViaCommand), "undecided"},
		"its own base":                  {asked(ViaCommand, func(t *task) { t.Target.Branch = "main" }), "skipped"},
		"a dispatch before the merge":   {asked(ViaDispatch, stillOpen), "failed mistake reply-only"},
		"a command before the merge":    {asked(ViaCommand, stillOpen), "undecided"},
		"closed unmerged":               {asked(ViaCommand, func(t *task) { t.original.MergedAt = time.Time{} }), "failed mistake reply-only"},
		"a mistyped branch":             {asked(ViaCommand, noBranch), "failed no-branch reply-only"},
		"a label's missing branch":      {asked(ViaSweep, noBranch), "failed no-branch"},
		"a branch yet to be cut":        {asked(ViaEvent, stillOpen, noBranch), "waiting unmerged"},
		"too many commits, by an event": {asked(ViaEvent, func(t *task) { t.original.Commits = 1001 }), "failed refused"},
		"disabled":                      {asked(ViaSweep, disabled), "skipped disabled"},
		"disabled, and labelled again":  {asked(ViaSweep, disabled, labelled("backport=v1")), "undecided"},
		"disabled, and asked in person": {asked(ViaCommand, disabled), "undecided"},
		"a disable":                     {asked(ViaCommand, disabling, labelled("backport=v1", "backport=v2")), "skipped disabled -backport=v1"},
		"a disable that fails":          {asked(ViaCommand, disabling, func(t *task) { t.Err = errors.New("down") }), "failed other reply-only"},
	} {
		assert.Check(t, is.Equal(gist(admit(naming, c.task)), c.want), name)
	}
}

func TestTheSoakAndARevertOnTheBase(t *testing.T) {
	for name, c := range map[string]struct {
		task   task
		soak   time.Duration
		revert *Commit
		want   string
	}{
		"too young":                    {asked(ViaCommand), 2 * time.Hour, nil, "waiting soak +backport=v1"},
		"too young, and labelled":      {asked(ViaCommand, labelled("backport=v*")), 2 * time.Hour, nil, "waiting soak"},
		"just old enough":              {asked(ViaCommand), time.Hour, nil, "undecided"},
		"now":                          {asked(ViaCommand, wishing(Ask{Now: true})), 2 * time.Hour, &aRevert, "undecided"},
		"reverted, with a soak":        {asked(ViaCommand), time.Hour, &aRevert, "skipped"},
		"reverted, without one":        {asked(ViaCommand), 0, &aRevert, "undecided"},
		"reverted, in the sweep":       {asked(ViaSweep), 0, &aRevert, "skipped"},
		"reverted while it waited":     {asked(ViaFollow), 0, &aRevert, "skipped"},
		"that revert was overruled":    {asked(ViaSweep, wishing(Ask{Now: true, BaseRevert: aRevert.Hash})), 0, &aRevert, "undecided"},
		"an earlier one was overruled": {asked(ViaSweep, wishing(Ask{Now: true, BaseRevert: "earlier"})), 0, &aRevert, "skipped"},
	} {
		p := judgeBaseRevert(c.soak, planFor(c.task), c.revert)
		if !p.decided() {
			p = judgeSoak(naming, c.soak, noon.Add(time.Hour), p)
		}
		assert.Check(t, is.Equal(gist(p), c.want), name)
	}
}

func TestAChangeThatTheTargetLacks(t *testing.T) {
	closed, reverted := presence.Answer{Closed: Pull{Number: 9}}, presence.Answer{Revert: &aRevert}
	for name, c := range map[string]struct {
		task task
		has  presence.Answer
		want string
	}{
		"nothing is known":          {asked(ViaSweep), presence.Answer{}, "undecided"},
		"nothing asks for it":       {asked(ViaSweep, unasked), presence.Answer{}, "skipped"},
		"closed":                    {asked(ViaSweep), closed, "skipped closed"},
		"closed, and asked since":   {asked(ViaSweep, wishing(Ask{ClosedBackport: 9})), closed, "undecided"},
		"closed a second time":      {asked(ViaSweep, wishing(Ask{ClosedBackport: 8})), closed, "skipped closed"},
		"closed, asked in person":   {asked(ViaCommand), closed, "undecided"},
		"reverted on the target":    {asked(ViaEvent), reverted, "skipped"},
		"reverted, asked in person": {asked(ViaDispatch), reverted, "undecided"},
	} {
		p := planFor(c.task)
		p.has = &c.has
		if c.task.via.personal() {
			p = overrule(p)
		}
		assert.Check(t, is.Equal(gist(judgeAbsent(p)), c.want), name)
	}
}

func state(kind seal.Kind, untouched bool, changes ...func(*openBackport)) openBackport {
	b := openBackport{Pull: ours, State: seal.State{Kind: kind, Untouched: untouched}, merges: true}
	for _, change := range changes {
		change(&b)
	}
	return b
}

func stale(b *openBackport)       { b.merges = false }
func withMarkers(b *openBackport) { b.conflicted = true }

func TestWhatAnOpenBackportNeeds(t *testing.T) {
	known := recorded(Result{Status: StatusExists, Number: 9})
	draft := recorded(Result{Status: StatusConflict, Number: 9, Conflict: &Conflict{Drafted: true}})
	called := recorded(Result{Status: StatusConflict, Number: 9, Conflict: &Conflict{}})
	for name, c := range map[string]struct {
		record   func(*task)
		backport openBackport
		want     string
	}{
		"ours, and recorded":             {known, state(seal.Clean, true), "exists"},
		"ours, from a killed run":        {recorded(Result{}), state(seal.Clean, true), "exists complete"},
		"somebody else's":                {recorded(Result{}), state(seal.None, false), "exists by-hand"},
		"ours no longer merges":          {known, state(seal.Clean, true, stale), "undecided repick"},
		"a person's no longer merges":    {known, state(seal.Clean, false, stale), "exists by-hand"},
		"an empty draft":                 {known, state(seal.Empty, true, stale), "exists"},
		"an untouched conflict draft":    {draft, state(seal.Conflict, true, withMarkers), "undecided repick"},
		"a draft that is half resolved":  {draft, state(seal.Conflict, false, withMarkers), "exists conflicted"},
		"a draft that is resolved":       {draft, state(seal.Conflict, false), "exists by-hand clear complete"},
		"a draft that we picked again":   {draft, state(seal.Clean, true), "exists clear complete"},
		"called, and it is not resolved": {called, state(seal.Clean, false, stale), "conflict conflicted"},
		"called, and it is resolved":     {called, state(seal.Clean, false), "exists by-hand"},
	} {
		assert.Check(t, is.Equal(gist(judgeOpen(planFor(asked(ViaSweep, c.record)), c.backport)), c.want), name)
	}
}

func TestWhatBecomesOfABackportThatIsPickedAgain(t *testing.T) {
	start := planFor(asked(ViaSweep)).linkedTo(ours)
	picked := func(kind seal.Kind) plan {
		return planCreation(start, resolve.Result{Kind: kind}, branch.Built{Kind: kind})
	}
	conflicts := func() plan {
		p := start.ended(StatusConflict, "", "")
		p.result.Conflict = &Conflict{}
		return p
	}
	waits := judgeAwaited(start, []prereq.Awaited{{Prerequisite: Prerequisite{Number: 4}}})
	clean, draft := state(seal.Clean, true, stale), state(seal.Conflict, true, withMarkers)
	for name, c := range map[string]struct {
		pick     plan
		backport openBackport
		want     string
	}{
		"clean":                   {picked(seal.Clean), clean, "exists push"},
		"adapted":                 {picked(seal.Adapted), clean, "exists push stop"},
		"empty":                   {judgeEmpty(start, pick.Series{}), clean, "present close comment stop"},
		"a conflict":              {conflicts(), clean, "conflict conflicted stop"},
		"it must wait":            {waits, clean, "waiting order comment stop"},
		"a draft still conflicts": {conflicts(), draft, "exists complete conflicted"},
		"a draft must wait":       {waits, draft, "exists complete conflicted"},
	} {
		assert.Check(t, is.Equal(gist(judgeRepicked(c.pick, c.backport)), c.want), name)
	}
}

func TestARevertStopsABackportAndClosesOnlyOurUntouchedOne(t *testing.T) {
	revert := baseRevert{commit: aRevert}
	for name, c := range map[string]struct {
		via      Via
		backport openBackport
		want     string
	}{
		"untouched":          {ViaFollow, state(seal.Clean, true), "skipped reverted close comment stop"},
		"touched":            {ViaFollow, state(seal.Clean, false), "exists by-hand comment stop"},
		"somebody else's":    {ViaSweep, state(seal.None, false), "exists by-hand comment stop"},
		"a person is asking": {ViaCommand, state(seal.Clean, true), "exists comment stop"},
	} {
		assert.Check(t, is.Equal(gist(judgeReverted(planFor(asked(c.via)), c.backport, revert)), c.want), name)
	}

	later := ours
	later.CreatedAt = noon.Add(2 * time.Hour)
	assert.Assert(t, !revert.precedes(ours) && revert.precedes(later))
	revert.pull.MergedAt = noon.Add(3 * time.Hour) // it was committed earlier, on a branch of its own
	assert.Assert(t, !revert.precedes(later))
}

func TestTheDoneLabelIsSetOnceAndOnIncludedPrerequisitesToo(t *testing.T) {
	done, err := template.ParseLabel("backported {target}")
	assert.NilError(t, err)
	arrive := func(t task) *arrival {
		p := planFor(t)
		p.has = &presence.Answer{Merged: Pull{Repo: widget, Number: 9, Body: presence.IncludesNote + "#4**"}}
		return planArrival(done, judgePresent(p)).arrival
	}
	merged := Result{Status: StatusPresent, Cause: fault.Merged, Number: 9}

	first := arrive(asked(ViaFollow))
	assert.Equal(t, first.doneLabel, "backported v1")
	assert.DeepEqual(t, first.originals, []int{1, 4})
	assert.Assert(t, arrive(asked(ViaFollow, recorded(merged))) == nil)
	merged.Undone = []string{stepArrival}
	assert.Assert(t, arrive(asked(ViaFollow, recorded(merged))) != nil)
}

func TestWhichWishesALaterRunKeeps(t *testing.T) {
	before := Ask{Now: true, By: "mia", ForcedAt: "then"}
	waiting, open := Result{Status: StatusWaiting, Ask: before}, Result{Status: StatusExists, Number: 9, Ask: before}
	for name, c := range map[string]struct {
		task task
		want Ask
	}{
		"the sweep goes on as asked":    {asked(ViaSweep, recorded(waiting)), before},
		"also with an open backport":    {asked(ViaFollow, recorded(open)), before},
		"a person starts afresh":        {asked(ViaCommand, recorded(waiting)), Ask{Anew: true}},
		"but a forced backport stays":   {asked(ViaCommand, recorded(open)), Ask{Anew: true, ForcedAt: "then"}},
		"force overrules what is there": {asked(ViaCommand, wishing(Ask{Force: true})), Ask{Anew: true, ForcedAt: "tip"}},
	} {
		assert.Check(t, is.Equal(completeAsk(Settings{}, c.task), c.want), name)
	}
}

func TestHowFarAnEarlierChangeIsByItsRow(t *testing.T) {
	row := func(status Status, cause Cause, source Source) Result {
		return Result{Target: v1, Status: status, Cause: cause, Source: source}
	}
	for name, c := range map[string]struct {
		row  Result
		own  bool
		want prereq.Progress
	}{
		"it soaks":           {row(StatusWaiting, fault.Soak, target.ByLabel), true, prereq.Coming},
		"its label is gone":  {row(StatusWaiting, fault.Soak, target.ByLabel), false, prereq.NotAsked},
		"it waits, by hand":  {row(StatusWaiting, fault.Order, target.ByHand), false, prereq.Coming},
		"it conflicts":       {row(StatusConflict, "", target.ByHand), false, prereq.Asked},
		"it was closed":      {row(StatusSkipped, fault.Closed, target.ByLabel), true, prereq.NotAsked},
		"clean in a dry run": {row(StatusClean, "", target.ByHand), false, prereq.Coming},
	} {
		assert.Check(t, is.Equal(progressOf(c.row, c.own), c.want), name)
	}
}
