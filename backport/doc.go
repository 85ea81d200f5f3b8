// Package backport holds the decisions: which branches are targets, which commits a pull request
// landed, what the backport says, and what state each request should be in.
//
// A [TargetFinder] turns what people wrote into requests. A [Pipeline] takes the [Batch] of requests for
// one pull request and returns a [Result] for each. Both reach the world only through [GitHub] and [Git].
package backport
