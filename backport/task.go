package backport

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/ask/slash"
	"github.com/org/backport-action/internal/ask/target"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
)

// MaxTargets is the most that one pull request may have in a run.
const MaxTargets = 50

// A task is one request, with what its batch and earlier runs say about it.
type task struct {
	Request
	original Pull
	via      Via
	event    Event
	repo     Repo        // the target's
	recorded Result      // by an earlier run
	names    slash.Names // of the command
}

// tasksOf returns a task for each target, or one that fails if there are too many.
func tasksOf(settings Settings, batch Batch, record Record) []task {
	taskOf := func(request Request) task {
		return task{
			Request: request, original: batch.Pull, via: batch.Via, event: batch.Event,
			repo: request.Target.In(settings.Repo), recorded: record.Find(request.Target), names: settings.Command,
		}
	}
	var tasks []task
	for _, request := range batch.Requests {
		t := taskOf(request)
		t.Ask = completeAsk(settings, t)
		// What was also asked for by hand does not end with a label.
		if t.via.automatic() && t.Source == target.ByLabel && t.recorded.Source == target.ByHand &&
			(t.recorded.unfinished() || t.recorded.open()) {
			t.Source = target.ByHand
		}
		repeats := func(other task) bool { return t.Target.Branch != "" && other.Target.Is(t.Target) }
		if i := slices.IndexFunc(tasks, repeats); i >= 0 {
			tasks[i] = t
		} else {
			tasks = append(tasks, t)
		}
	}
	if len(tasks) <= MaxTargets {
		return tasks
	}
	t := taskOf(Request{})
	t.Err = t.overLimit(fmt.Sprintf("%d targets, and the limit is %d. Ask for fewer at a time", len(tasks), MaxTargets))
	return []task{t}
}

// completeAsk lets a merge or a sweep carry on with the wishes of whoever asked before.
func completeAsk(settings Settings, t task) Ask {
	ask, before := t.Ask, t.recorded.Ask
	switch {
	case t.via.automatic() && (t.recorded.unfinished() || t.recorded.open()):
		ask = before
	case t.recorded.open(): // what it was opened in spite of still does not stop it
		ask.ForcedAt, ask.BaseRevert = before.ForcedAt, before.BaseRevert
		ask.WithPrerequisites = ask.WithPrerequisites || before.WithPrerequisites
		ask.Resolve = ask.Resolve || before.Resolve
	}
	// A command that follows the advice on a conflict is for all that conflict together.
	if t.recorded.open() || t.via == ViaCommand && t.recorded.unfinished() && t.recorded.Carrier == "" {
		ask.Together = cmp.Or(ask.Together, before.Together)
	}
	ask.ClosedBackport = before.ClosedBackport
	if t.Ask.Force {
		ask.Force, ask.ForcedAt = false, t.Tip
	}
	ask.Empty = ask.Empty || settings.EmptyCommit
	ask.Anew = ask.Anew || t.via.personal()
	if asker := t.event.Actor; !asker.Bot && (!t.via.automatic() || settings.naming().AsksFor(t.event, t.Target)) {
		ask.By = asker.Login
	}
	return ask
}

// onlyFollows reports whether nothing asks for the target, so that no backport may be made for it.
func (t task) onlyFollows() bool { return t.Source == target.ByBackport }

// overLimit is a mistake for a person. From an event it is remembered, or the sweep would report it every time.
func (t task) overLimit(text string) error {
	text = t.name() + " has " + text
	if t.via.automatic() {
		return fault.New(fault.Refused, text)
	}
	return Mistake(text)
}

// askAgain tells a person how to ask for this target with the options, as in "comment `/backport v1`".
func (t task) askAgain(options ...string) string {
	if !t.original.Lone() && !t.names.IsOff() {
		return "comment " + t.command(options...)
	}
	inputs := map[string]string{"--now": " with `soak: 0`", "--force": " with `force: true`"}
	return "run the workflow by hand" + inputs[strings.Join(options, "")]
}

// command returns the command, as code, that asks for this target with the options.
func (t task) command(options ...string) string {
	return t.names.Code(append(options, t.Target.String())...)
}

// name refers to the original, for readers in its repository.
func (t task) name() string { return forge.NameOf(t.original, t.original.Repo) }

// refer names a pull request of the target's repository, for readers of the original.
func (t task) refer(number int) string { return t.repo.Reference(number, t.original.Repo) }

// describe names a commit of the target, for readers of the original.
func (t task) describe(commit Commit) string {
	return forge.DescribeCommit(commit, t.repo, t.original.Repo)
}

// step words a step of the task for the log.
func (t task) step(doing string) string {
	return fmt.Sprintf("%s to %s: %s", t.name(), t.Target, doing)
}

// tipsOf returns, by repository, the tips of the targets that may need a pick.
func tipsOf(tasks []task) map[Repo][]Hash {
	tips := map[Repo][]Hash{}
	for _, t := range tasks {
		if t.Tip != "" && !t.Disable && !t.UpToDate {
			tips[t.repo] = append(tips[t.repo], t.Tip)
		}
	}
	return tips
}
