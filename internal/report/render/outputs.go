package render

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/git"
)

// A job's outputs share 1 MB, counted in UTF-16.
const maxResultsJSON = 400_000

type resultJSON struct {
	PR                  int             `json:"pr,omitempty"`
	Commit              git.Hash        `json:"commit,omitempty"`
	Target              string          `json:"target"`
	Status              backport.Status `json:"status"`
	Number              int             `json:"number,omitempty"`
	URL                 string          `json:"url,omitempty"`
	Branch              string          `json:"branch,omitempty"`
	Conflicts           []string        `json:"conflicts,omitempty"`
	Resolvable          bool            `json:"resolvable,omitempty"`
	Resolved            []string        `json:"resolved,omitempty"`
	Prerequisites       []int           `json:"prerequisites,omitempty"`
	PrerequisiteCommits []git.Hash      `json:"prerequisite_commits,omitempty"`
	Same                *bool           `json:"same,omitempty"`
	Reason              string          `json:"reason,omitempty"`
}

// JSON returns the results output, on one line. If it would be too large for the runner, the lists
// of conflicts are cut, and their reasons say so.
func JSON(results []backport.Result) string {
	for most := maxResultsJSON; ; most /= 2 {
		rows := make([]resultJSON, len(results))
		for i, r := range results {
			rows[i] = jsonOf(r, most)
		}
		data, _ := json.Marshal(rows) // nothing in it can fail
		if len(data) <= maxResultsJSON || most == 1 {
			// The command line prints this into logs too. Outside a string, "#" cannot occur.
			return strings.ReplaceAll(string(data), "##[", `#\u0023[`)
		}
	}
}

func jsonOf(r backport.Result, mostConflicts int) resultJSON {
	row := resultJSON{
		PR: r.Pull, Commit: r.Commit, Target: r.Target.String(), Status: r.Status,
		Number: r.Number, URL: r.URL, Branch: r.Branch, Reason: r.Reason,
	}
	if row.Conflicts = conflictPaths(r); len(row.Conflicts) > mostConflicts {
		row.Reason += fmt.Sprintf(" Of %d conflicting files, %d are listed.", len(row.Conflicts), mostConflicts)
		row.Conflicts = row.Conflicts[:mostConflicts]
	}
	row.Resolvable = r.Conflict != nil && r.Conflict.Resolvable
	if row.Resolved = r.Resolved; len(r.Resolved) > mostConflicts {
		row.Reason += fmt.Sprintf(" Of %d settled files, %d are listed.", len(r.Resolved), mostConflicts)
		row.Resolved = r.Resolved[:mostConflicts]
	}
	for _, change := range r.Prerequisites {
		if change.Number == 0 {
			row.PrerequisiteCommits = append(row.PrerequisiteCommits, change.Commit)
		} else {
			row.Prerequisites = append(row.Prerequisites, change.Number)
		}
	}
	if verdict := r.Comparison.Verdict; verdict != backport.NotCompared {
		row.Same = new(verdict == backport.SameChange)
	}
	return row
}

func conflictPaths(r backport.Result) []string {
	if r.Conflict == nil {
		return nil
	}
	paths := make([]string, len(r.Conflict.Files))
	for i, file := range r.Conflict.Files {
		paths[i] = file.Path
	}
	return paths
}

// Created returns the created output: the pull requests that this run opened, drafts with conflicts too.
func Created(results []backport.Result) string {
	var numbers []string
	listed := map[string]bool{} // originals that go together share one
	for _, r := range results {
		drafted := r.Status == backport.StatusConflict && !r.Stuck()
		if r.Number != 0 && (r.Status == backport.StatusCreated || drafted) && !listed[r.URL] {
			numbers, listed[r.URL] = append(numbers, strconv.Itoa(r.Number)), r.URL != ""
		}
	}
	return strings.Join(numbers, " ")
}
