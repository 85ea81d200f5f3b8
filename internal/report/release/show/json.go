// Package show words a release report for programs, for a terminal and for a job summary. Its functions are pure.
package show

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/report/release"
)

// A job's outputs share 1 MB, counted in UTF-16.
const maxOutput = 480_000

type rowJSON struct {
	PR     int           `json:"pr"`
	Target string        `json:"target"`
	State  release.State `json:"state"`
	Title  string        `json:"title"`
	Number int           `json:"number,omitempty"`
	URL    string        `json:"url,omitempty"`
	Reason string        `json:"reason,omitempty"`
}

// JSON returns the rows on one line.
func JSON(rows []release.Row) string {
	objects := make([]rowJSON, len(rows))
	for i, r := range rows {
		objects[i] = rowJSON{r.Pull, r.Target.String(), r.State, r.Title, r.Backport.Number, r.Backport.URL, r.Reason}
	}
	data, _ := json.Marshal(objects) // nothing in it can fail
	// The command line prints this into logs too. Outside a string, "#" cannot occur.
	return strings.ReplaceAll(string(data), "##[", `#\u0023[`)
}

// Output is JSON within the size that the runner allows. It drops the details of what is present, and then the
// least urgent rows, and returns how many of those.
func Output(rows []release.Row) (text string, dropped int) {
	if text = JSON(rows); len(text) <= maxOutput {
		return text, 0
	}
	rows = slices.Clone(rows)
	for i := range rows {
		if rows[i].State == release.Present {
			rows[i].Reason, rows[i].Backport.URL = "", ""
		}
	}
	kept, size := make([]bool, len(rows)), 1
	for _, state := range release.ByUrgency {
		for i, row := range rows {
			if row.State == state {
				size += len(JSON(rows[i:i+1])) - 1
				kept[i] = size <= maxOutput
			}
		}
	}
	var fitting []release.Row
	for i, row := range rows {
		if kept[i] {
			fitting = append(fitting, row)
		}
	}
	return JSON(fitting), len(rows) - len(fitting)
}
