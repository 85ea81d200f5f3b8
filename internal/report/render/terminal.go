package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/markdown"
)

// Subject names a result's request.
func Subject(r backport.Result) string {
	if r.Target.Branch == "" {
		return nameOf(r)
	}
	return fmt.Sprintf("%s to %s", nameOf(r), markdown.Code(r.Target.String()))
}

// Original returns a result's original, with no more than what names it.
func Original(r backport.Result, repo git.Repo) forge.Pull {
	return forge.Pull{Repo: repo, Number: r.Pull, MergeCommit: r.Commit}
}

func nameOf(r backport.Result) string { return forge.NameOf(Original(r, git.Repo{}), git.Repo{}) }

// Line words a result for the log.
func Line(r backport.Result) string {
	return joinWords(slices.Concat([]string{fmt.Sprintf("%s: %s.", Subject(r), r.Status)}, findings(r), []string{r.URL}))
}

// findings returns the sentences that explain a result. Some may be empty.
func findings(r backport.Result) []string {
	parts := []string{r.Reason, verdictWords[r.Comparison.Verdict]}
	if r.Conflict != nil {
		paths := conflictPaths(r)
		if len(paths) > 20 {
			paths = append(paths[:20:20], "…")
		}
		parts = append(parts, "Files: "+markdown.Codes(paths)+".")
		if len(r.Prerequisites) > 0 {
			parts = append(parts, "It needs "+numbers(r.Prerequisites)+" first.")
		}
	}
	return parts
}

func joinWords(parts []string) string {
	return markdown.Printable(strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " "))
}

// Terminal returns what a person at a shell needs besides the log: the address of each open backport,
// and then the commands for each conflict.
func (l Links) Terminal(results []backport.Result) string {
	var addresses, out strings.Builder
	for _, r := range results {
		switch {
		case r.Carrier != "":
		case r.URL != "" && (r.Status == backport.StatusCreated || r.Status == backport.StatusExists || r.Status == backport.StatusConflict):
			fmt.Fprintln(&addresses, r.URL)
		case r.Status == backport.StatusConflict && !takesResolve(r):
			fmt.Fprintf(&out, "\nTo resolve %s in your clone:\n\n%s\n\n%s.\n", Subject(r), l.commands(r), l.afterwards(r))
		case r.Status == backport.StatusConflict:
			fmt.Fprintf(&out, "\nTo resolve %s in your clone:\n\n%s\n\nOr with git alone:\n\n%s\n\n%s.\n",
				Subject(r), l.resolveCommand(r), l.commands(r), l.afterwards(r))
			if r.Conflict.Resolvable {
				fmt.Fprintln(&out, "Or run again with `--auto-resolve apply`, since the changes only touch.")
			}
			if len(r.Prerequisites) > 0 {
				fmt.Fprintln(&out, "Or run again with `--prerequisites include`, which applies cleanly.")
			}
		}
	}
	return addresses.String() + out.String()
}
