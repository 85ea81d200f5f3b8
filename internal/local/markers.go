package local

import (
	"context"
	"slices"
)

// markedFiles lists the staged files that have conflict markers. Lines that the original adds itself, as in
// a test of merging, are none.
func (r *Resolver) markedFiles(ctx context.Context, job *Job) ([]string, error) {
	markers, err := r.Clone.StagedMarkers(ctx, job.Start)
	if len(markers) == 0 {
		return nil, err
	}
	meant := map[string]int{}
	for _, s := range job.Steps {
		own, err := r.Clone.MarkersOf(ctx, s.StandIn)
		if err != nil {
			return nil, err
		}
		for _, marker := range own {
			meant[marker.Line]++
		}
	}
	var paths []string
	for _, marker := range markers {
		if meant[marker.Line]--; meant[marker.Line] < 0 {
			paths = append(paths, marker.Path)
		}
	}
	var marked []string
	for _, path := range slices.Compact(paths) {
		if copied, err := r.markedAsInOriginal(ctx, job, path); err != nil {
			return nil, err
		} else if !copied {
			marked = append(marked, path)
		}
	}
	return marked, nil
}

// markedAsInOriginal reports whether the original's version of a file has all such lines too. So it is with the
// underline of a heading, in a file that the target lacks and the person has kept.
func (r *Resolver) markedAsInOriginal(ctx context.Context, job *Job, path string) (bool, error) {
	newest := job.Steps[min(job.Next, len(job.Steps)-1)]
	added, err := r.Clone.StagedMarkers(ctx, newest.StandIn, path)
	return len(added) == 0, err
}
