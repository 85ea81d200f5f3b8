// Package backport is the pipeline: it brings each request, an original and a target, to its right state.
//
// A [TargetFinder] turns what people wrote into requests. A [Pipeline] takes the [Batch] of requests for
// one pull request, reads the facts, decides on a plan for each, writes, and returns a [Result] for each.
// Both reach the world only through [GitHub] and [Git].
package backport
