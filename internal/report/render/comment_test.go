package render

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/golden"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/change/followup"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

var (
	links  = Links{ServerURL: "https://github.com", Repo: git.Repo{Owner: "acme", Name: "widget"}}
	author = forge.User{Login: "mia"}

	retries = backport.Prerequisite{Number: 118, Title: "Move retries into the client"}
	timeout = backport.Prerequisite{Number: 120, Title: "Give each request a timeout"}
	pushed  = backport.Prerequisite{Commit: "5d41402abc4b2a76b9719d911017c592ae6e4f10", Title: "Tidy the imports"}
)

type results = []backport.Result

func row(branch string, status backport.Status, number int, reason string) backport.Result {
	r := backport.Result{Pull: 123, Target: forge.Target{Branch: branch}, Status: status, Number: number, Reason: reason, Branch: "backport-123-to-" + branch}
	if number != 0 {
		r.URL = fmt.Sprint("https://github.com/acme/widget/pull/", number)
	}
	return r
}

func because(cause fault.Cause, r backport.Result) backport.Result {
	r.Cause = cause
	return r
}

func conflicted(branch string, changes ...func(*backport.Result)) backport.Result {
	r := row(branch, backport.StatusConflict, 0, "It conflicts, and a person must take over.")
	r.Conflict = &backport.Conflict{
		Files: []git.ConflictedFile{{Path: "client/retry.go", Kind: git.BothChanged}},
		Picks: []git.Hash{"9fceb02d0ae598e95dc970b74767f19372d61af8"},
	}
	for _, change := range changes {
		change(&r)
	}
	return r
}

func needing(changes ...backport.Prerequisite) func(*backport.Result) {
	return func(r *backport.Result) { r.Prerequisites = changes }
}

func suspecting(changes ...backport.Prerequisite) func(*backport.Result) {
	return func(r *backport.Result) { r.Conflict.Suspects = changes }
}

func inFiles(count int, folder string) func(*backport.Result) {
	kinds := []git.ConflictKind{
		git.BothChanged, git.BothAdded, git.DeletedOnTarget, git.DeletedBySource,
		git.Renamed, git.Binary, git.Submodule, git.TypeChanged,
	}
	return func(r *backport.Result) {
		r.Conflict.Files = nil
		for i := range count {
			r.Conflict.Files = append(r.Conflict.Files, git.ConflictedFile{Path: fmt.Sprint(folder, "/file", i), Kind: kinds[i%len(kinds)]})
		}
	}
}

func drafted(r *backport.Result) {
	r.Number, r.Reason, r.Conflict.Drafted = 124, "It conflicts, and a person must resolve the draft.", true
}

func touching(r *backport.Result) {
	r.Reason, r.Conflict.Resolvable = "It conflicts, but the changes only touch, so the action can settle it.", true
}

func previewed(r *backport.Result) {
	r.Status, r.Cause, r.Reason = backport.StatusWaiting, "unmerged", "The backport follows the merge. It would conflict today."
}

func TestEachKindOfComment(t *testing.T) {
	const release = "release/1.0"
	for name, rows := range map[string]results{
		"statuses": {
			row("release/1.4", backport.StatusExists, 124, ""),
			because(fault.Merged, row("release/1.3", backport.StatusPresent, 125, "The backport #125 was merged.")),
			row("release/1.2", backport.StatusWaiting, 0, "The backport follows the merge. It would apply cleanly today."),
			row("release/1.1", backport.StatusSkipped, 0, "The target is the pull request's base."),
			row(release, backport.StatusFailed, 0, "Cannot push `backport-123-to-release/1.0`."),
		},
		"conflict":                   {conflicted(release, func(r *backport.Result) { r.Conflict.NothingMissing = true })},
		"prerequisite":               {row("release/1.1", backport.StatusExists, 124, ""), conflicted(release, needing(retries))},
		"prerequisites":              {conflicted(release, needing(retries, timeout))},
		"resolvable":                 {conflicted(release, touching), conflicted("release/1.1", touching)},
		"resolvable-or-prerequisite": {conflicted(release, touching, needing(retries))},
		"together":                   {conflicted(release, func(r *backport.Result) { r.Ask.Together = "118 123" })},
		"unproven":                   {conflicted(release, suspecting(timeout, pushed))},
		"draft":                      {conflicted(release, drafted, suspecting(timeout))},
		"draft-cure":                 {conflicted(release, drafted, needing(retries))},
		"preview":                    {conflicted(release, previewed)},
		"many-files":                 {conflicted(release, inFiles(8, "client"), func(r *backport.Result) { r.Conflict.Omitted = 30 })},
		"many-targets":               {conflicted("1.3", needing(retries)), conflicted("1.2", drafted), conflicted("1.1"), conflicted("<b>&", previewed)},
		"another-repository": {conflicted("master", func(r *backport.Result) {
			r.Target.Repo, r.Ask.By = git.Repo{Owner: "acme", Name: "gadget"}, "noor"
			r.Conflict.Picks, r.Conflict.Range = append(r.Conflict.Picks, pushed.Commit), true
		})},
		"same-conflict":      {conflicted(release), conflicted("release/1.10"), conflicted("release/1.2")},
		"same-prerequisite":  {conflicted(release, needing(retries)), conflicted("release/1.1", needing(retries))},
		"resolved-elsewhere": {because(fault.ByHand, row("release/1.1", backport.StatusExists, 124, "")), conflicted(release)},
		"no-longer-merges": {conflicted(release, func(r *backport.Result) {
			r.Number, r.Reason = 124, "It no longer merges, and picking it again conflicts. A person must take over."
		})},
		"odd-text": {conflicted("a|b`$(c)'", inFiles(1, "@all\n```"), needing(backport.Prerequisite{Number: 1, Title: "</details> @all `x`"}))},
	} {
		t.Run(name, func(t *testing.T) {
			golden.Assert(t, links.Comment(author, rows, 65536)+"\n", "comment-"+name+".md")
		})
	}
}

func TestEachKindOfReply(t *testing.T) {
	mistyped := row("relaese/1.0", backport.StatusFailed, 0, "There is no branch `relaese/1.0`. Did you mean `release/1.0`?")
	golden.Assert(t, links.Mistakes("mia", results{mistyped, mistyped})+"\n", "reply-mistake.md")
	golden.Assert(t, links.FollowUp("mia", []followup.Gap{
		{Link: followup.Link{Original: 118}, Target: forge.Target{Branch: "release/1.1"}, Open: true},
		{Link: followup.Link{Original: 120, Reverts: true}, Target: forge.Target{Branch: "release/1.0"}},
	})+"\n", "notice-follow-up.md")
	golden.Assert(t, links.Help("mia")+"\n", "reply-help.md")
	golden.Assert(t, links.Refusal("mia")+"\n", "reply-refusal.md")
}

func TestFiftyConflictsFitInOneCommentWithTheirCommands(t *testing.T) {
	var rows results
	for i := range 50 {
		rows = append(rows, conflicted(fmt.Sprint("release/1.", i), inFiles(100, fmt.Sprint("some/long/path/to/package", i))))
	}

	comment := links.Comment(author, rows, 60000)

	assert.Assert(t, len(comment) <= 60000)
	assert.Equal(t, strings.Count(comment, "```sh\n"), 50)
}

func TestACommentKeepsToAnyLimitAndStaysWellFormed(t *testing.T) {
	var rows results
	for i := range 50 {
		rows = append(rows, conflicted(fmt.Sprint(strings.Repeat("é", 100), i), inFiles(12, fmt.Sprint(i, strings.Repeat("é", 400))), needing(retries, timeout)))
		rows[i].Reason = strings.Repeat("<é>", 1000)
	}
	for _, limit := range []int{1000, 10000, 41536, 65536} {
		comment := links.Comment(author, rows, limit)

		assert.Assert(t, len(comment) <= limit && utf8.ValidString(comment), "%d bytes for %d", len(comment), limit)
		assert.Assert(t, strings.Contains(comment, "@mia") && strings.Contains(comment, "does not fit"))
		assert.Equal(t, strings.Count(comment, "<details>"), strings.Count(comment, "</details>"))
		assert.Assert(t, limit < 41536 || strings.Count(comment, "❌ conflict") == 50, "rows were lost")
	}
}

func TestABotIsNotMentioned(t *testing.T) {
	comment := links.Comment(forge.User{Login: "renovate[bot]", Bot: true}, results{conflicted("1.0")}, 65536)
	assert.Assert(t, !strings.Contains(comment, "@"), comment)
}
