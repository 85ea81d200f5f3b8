package presence

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// Lister lists the pull requests into a branch, and tells who can write.
type Lister interface {
	OpenInto(ctx context.Context, repo git.Repo, base string) ([]forge.Pull, error)
	ClosedSince(ctx context.Context, repo git.Repo, base string, since time.Time) ([]forge.Pull, error)
	CanWrite(ctx context.Context, repo git.Repo, login string) (bool, error)
}

// Lists reads each branch's pull requests once for a run, which may ask about many originals. It is
// safe for concurrent use.
type Lists struct {
	github Lister

	mu      sync.Mutex
	open    map[forge.Target][]forge.Pull
	closed  map[forge.Target]closedList
	written map[forge.Ref]forge.Pull
	writers map[access]bool
}

type closedList struct {
	since time.Time
	pulls []forge.Pull
}

type access struct {
	repo  git.Repo
	login string
}

// NewLists returns Lists for one run.
func NewLists(github Lister) *Lists {
	return &Lists{
		github: github, open: map[forge.Target][]forge.Pull{}, closed: map[forge.Target]closedList{},
		written: map[forge.Ref]forge.Pull{}, writers: map[access]bool{},
	}
}

// Note takes a pull request that this run has opened or closed. It outranks what the lists say.
func (l *Lists) Note(pull forge.Pull) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.written[forge.RefTo(pull.Repo, pull.Number)] = pull
}

// Open lists the open pull requests into a branch.
func (l *Lists) Open(ctx context.Context, repo git.Repo, base string) ([]forge.Pull, error) {
	key := forge.Target{Repo: repo, Branch: base}
	pulls, known := get(l, l.open, key)
	if !known {
		listed, err := l.github.OpenInto(ctx, repo, base)
		if err != nil {
			return nil, err
		}
		pulls = set(l, l.open, key, listed)
	}
	return slices.DeleteFunc(l.withWritten(key, pulls), func(p forge.Pull) bool { return !p.Open }), nil
}

// Closed lists at least those closed pull requests into a branch that were updated since a time.
func (l *Lists) Closed(ctx context.Context, repo git.Repo, base string, since time.Time) ([]forge.Pull, error) {
	key := forge.Target{Repo: repo, Branch: base}
	list, known := get(l, l.closed, key)
	if !known || list.since.After(since) {
		listed, err := l.github.ClosedSince(ctx, repo, base, since)
		if err != nil {
			return nil, err
		}
		list = set(l, l.closed, key, closedList{since, listed})
	}
	return slices.DeleteFunc(l.withWritten(key, list.pulls), forge.IsOpen), nil
}

func (l *Lists) withWritten(into forge.Target, listed []forge.Pull) []forge.Pull {
	l.mu.Lock()
	defer l.mu.Unlock()
	var written []forge.Pull
	for _, pull := range l.written {
		if pull.Repo.Is(into.Repo) && pull.Base.Name == into.Branch {
			written = append(written, pull)
		}
	}
	return newestFirst(written, listed)
}

// trusts reports whether a pull request may hold a fix back: a stranger's must not.
func (l *Lists) trusts(ctx context.Context, pull, original forge.Pull) (bool, error) {
	author := pull.Author
	if trustedAnyway(pull, original) {
		return true, nil
	}
	key := access{pull.Repo, author.Login}
	if writer, known := get(l, l.writers, key); known {
		return writer, nil
	}
	writer, err := l.github.CanWrite(ctx, pull.Repo, author.Login)
	if err != nil {
		return false, err
	}
	return set(l, l.writers, key, writer), nil
}

// trustedAnyway reports whether a pull request counts whatever access its author has.
func trustedAnyway(pull, original forge.Pull) bool {
	return pull.Author.Bot || pull.Author.Login != "" && strings.EqualFold(pull.Author.Login, original.Author.Login)
}

func get[K comparable, V any](l *Lists, m map[K]V, key K) (V, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	value, ok := m[key]
	return value, ok
}

func set[K comparable, V any](l *Lists, m map[K]V, key K, value V) V {
	l.mu.Lock()
	defer l.mu.Unlock()
	m[key] = value
	return value
}

// newestFirst joins lists of one repository. Of a pull request that is in several, the first list's copy stays.
func newestFirst(lists ...[]forge.Pull) []forge.Pull {
	pulls := slices.Concat(lists...)
	slices.SortStableFunc(pulls, func(a, b forge.Pull) int { return b.Number - a.Number })
	return slices.CompactFunc(pulls, func(a, b forge.Pull) bool { return a.Number == b.Number })
}
