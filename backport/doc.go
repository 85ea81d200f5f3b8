// Package backport holds the decisions: which branches are targets, which commits a pull request
// landed, what the backport says, and what state each request should be in.
//
// [Targets] turns what people wrote into branches. A [Pipeline] takes the [Request] values for one
// pull request and returns a [Result] for each. Both reach the world only through [GitHub] and [Git].
package backport
