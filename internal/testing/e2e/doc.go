// Package e2e holds the tests that run the whole action, on real git and against the fake GitHub,
// and assert what exists afterwards.
package e2e
