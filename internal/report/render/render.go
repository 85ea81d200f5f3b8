// Package render words results for people and programs: the status comment, replies, the job summary,
// the outputs and the terminal. Its functions are pure.
package render

import (
	"fmt"
	"strings"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/ask/slash"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/markdown"
)

// Links says what a text can point to: the server, the repository of the originals, and the command.
type Links struct {
	ServerURL string
	Repo      git.Repo
	Command   slash.Names
}

func (l Links) url(repo git.Repo) string { return l.ServerURL + "/" + repo.String() }

// link also works in a job summary, where a bare "#12" does not.
func (l Links) link(repo git.Repo, number int) string {
	return fmt.Sprintf("[%s](%s/pull/%d)", markdown.Text(repo.Reference(number, l.Repo)), l.url(repo), number)
}

func (l Links) linkOriginal(r backport.Result) string {
	if r.Commit != "" {
		return fmt.Sprintf("[%s](%s/commit/%s)", markdown.Text(r.Commit.Short()), l.url(l.Repo), r.Commit)
	}
	return l.link(l.Repo, r.Pull)
}

var statusWords = map[backport.Status]string{
	backport.StatusCreated:  "🟢 created",
	backport.StatusClean:    "✅ clean",
	backport.StatusExists:   "🟢 open",
	backport.StatusPresent:  "✅ present",
	backport.StatusWaiting:  "⏳ waiting",
	backport.StatusSkipped:  "⏭️ skipped",
	backport.StatusConflict: "❌ conflict",
	backport.StatusFailed:   "❌ failed",
}

var verdictWords = map[backport.Verdict]string{
	backport.SameChange: "It is the same change as the original.",
	backport.Differs:    "It differs from the original.",
}

// namesBackport has the causes whose reasons name the backport, so that a link before them would repeat it.
var namesBackport = map[fault.Cause]bool{fault.Merged: true, fault.Closed: true, fault.Disabled: true}

// table has a column for the original if there may be several.
func (l Links) table(results []backport.Result, withOriginal bool, longestReason int) string {
	head, rule := "| Target | Status | Details |", "|---|---|---|"
	if withOriginal {
		head, rule = "| Original "+head, "|---"+rule
	}
	lines := []string{head, rule}
	for _, r := range results {
		target, status := "", statusWords[r.Status]
		if r.Target.Branch != "" {
			target = markdown.Code(r.Target.String())
		}
		switch {
		case r.Status == backport.StatusExists && r.Conflict != nil:
			status = statusWords[backport.StatusConflict]
		case r.Status == backport.StatusPresent && r.Cause == fault.Merged:
			status = "🟣 merged"
		}
		reason := r.Reason
		if other, ok := reuses(r, results); ok {
			reason = fmt.Sprintf("The action will try the resolution for %s here.", markdown.Code(other.Target.String()))
		}
		details := strings.TrimSpace(markdown.Sentence(markdown.Shorten(reason, longestReason)) + " " + verdictWords[r.Comparison.Verdict])
		if r.Number != 0 && !namesBackport[r.Cause] {
			details = strings.TrimSpace(l.link(r.Target.In(l.Repo), r.Number) + " " + details)
		}
		line := fmt.Sprintf("| %s | %s | %s |", markdown.Cell(target), status, markdown.Cell(details))
		if withOriginal {
			line = "| " + l.linkOriginal(r) + " " + line
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func fold(summary, content string) string {
	return fmt.Sprintf("<details><summary>%s</summary>\n\n%s\n\n</details>", summary, content)
}

// andList joins "a", "b" and "c" as a person would.
func andList(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}
